//! Statistics of paired games: Elo, error bars, the sequential test and ratings.
//!
//! The two games of a pair share an opening or dice, so they are not independent. Everything here
//! therefore treats a pair as one observation.

mod ratings;
mod sprt;

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

pub use ratings::ratings;
use serde::Serialize;
pub use sprt::{Sprt, Verdict};

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z_95: f64 = 1.959_963_984_540_054;

/// The share of the points that a lead of `elo` is expected to take.
pub fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

/// The lead that takes `score` of the points; infinite for none or all of them.
fn elo(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

/// A figure and the half-width of its 95% interval. Either may be infinite.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub error: f64,
    /// The interval's ends. One or both may be known even where the error is infinite.
    pub interval: [f64; 2],
}

impl Estimate {
    pub fn new(value: f64, error: f64) -> Self {
        Self { value, error, interval: [value - error, value + error] }
    }

    /// The figure with as much as is known of its error. It shows no infinity.
    pub fn format(self, decimals: usize) -> String {
        let Self { value, error, interval: [low, high] } = self;
        match (low.is_finite(), high.is_finite()) {
            _ if error.is_finite() => format!("{value:+.decimals$} +/- {error:.decimals$}"),
            (true, true) => {
                format!("{value:+.decimals$} ({low:+.decimals$} to {high:+.decimals$})")
            }
            (true, false) => format!("at least {low:+.decimals$}"),
            (false, true) => format!("at most {high:+.decimals$}"),
            _ if value.is_finite() => format!("{value:+.decimals$} (too few games)"),
            _ => "unknown (too few games)".into(),
        }
    }
}

/// How many pairs ended with each margin: the points that one engine won in the two games, less
/// those it lost. Where a game is worth one point, the margins are -2 to 2.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pairs(BTreeMap<i64, u64>);

impl Pairs {
    pub fn add(&mut self, margin: i64, count: u64) {
        *self.0.entry(margin).or_default() += count;
    }

    pub fn margins(&self) -> impl Iterator<Item = (i64, u64)> {
        self.0.iter().map(|(&margin, &count)| (margin, count))
    }

    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The numbers of pairs in which the engine scored 0, 0.5, 1, 1.5 and 2.
    pub fn pentanomial(&self) -> [u64; 5] {
        [-2, -1, 0, 1, 2].map(|margin| self.0.get(&margin).copied().unwrap_or(0))
    }

    /// The mean margin of a game and its standard error, which one pair cannot show.
    fn mean_and_deviation(&self) -> (f64, f64) {
        let pairs = self.count().max(1) as f64;
        let weighted = || self.margins().map(|(margin, n)| (margin as f64 / 2.0, n as f64 / pairs));
        let mean = weighted().fold(0.0, |sum, (x, share)| sum + x * share);
        let variance: f64 = weighted().map(|(x, share)| (x - mean).powi(2) * share).sum();
        // A few pairs that happen to agree prove little: allow for one more that does not.
        let variance = variance.max(1.0 / pairs);
        (mean, if self.count() < 2 { f64::INFINITY } else { (variance / pairs).sqrt() })
    }

    pub fn points_per_game(&self) -> Estimate {
        let (value, deviation) = self.mean_and_deviation();
        Estimate::new(value, Z_95 * deviation)
    }

    /// For games that are worth one point each.
    pub fn elo(&self) -> Estimate {
        let Estimate { value: margin, interval, .. } = self.points_per_game();
        let at = |margin: f64| elo((1.0 + margin) / 2.0);
        let (value, [low, high]) = (at(margin), interval.map(at));
        if low.is_finite() && high.is_finite() {
            return Estimate { value, error: (high - low) / 2.0, interval: [low, high] };
        }
        let interval = match self.count() {
            0 | 1 => [f64::NEG_INFINITY, f64::INFINITY],
            pairs => wilson((1.0 + margin) / 2.0, pairs as f64).map(elo),
        };
        Estimate { value, error: f64::INFINITY, interval }
    }

    /// The likelihood of superiority: the chance that the engine is the stronger one.
    pub fn superiority(&self) -> f64 {
        let (mean, deviation) = self.mean_and_deviation();
        if mean == 0.0 { 0.5 } else { (1.0 + erf(mean / deviation / SQRT_2)) / 2.0 }
    }
}

/// Wilson's 95% interval for the mean `score` of so many `pairs`, where the normal one would pass 0
/// or 1. It takes every pair as won or lost outright, so it errs on the wide side.
fn wilson(score: f64, pairs: f64) -> [f64; 2] {
    let k = Z_95 * Z_95 / pairs;
    // In this form a sweep's end is exact.
    let low = |p: f64| p * p / (p + k / 2.0 + (k * p * (1.0 - p) + k * k / 4.0).sqrt());
    [low(score), 1.0 - low(1.0 - score)]
}

/// The error function to within 2e-7: formula 7.1.26 of Abramowitz and Stegun.
fn erf(x: f64) -> f64 {
    const TERMS: [f64; 5] = [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592];
    let t = 1.0 / (1.0 + 0.3275911 * x.abs());
    let tail = TERMS.iter().fold(0.0, |sum, term| (sum + term) * t) * (-x * x).exp();
    (1.0 - tail).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    pub fn pairs(pentanomial: [u64; 5]) -> Pairs {
        Pairs((-2..).zip(pentanomial).collect())
    }

    /// The worked cases of fastchess's `elo_test.cpp`.
    #[test]
    fn elo_and_its_error_match_published_cases() {
        for (counts, value, error) in [
            ([34, 54, 63, 64, 75], 55.58, 27.65),
            ([332, 433, 498, 333, 334], -8.64, 10.33),
            ([7895, 8757, 5685, 568, 9999], -21.04, 2.95),
        ] {
            let elo = pairs(counts).elo();
            assert!(
                (elo.value - value).abs() < 0.01 && (elo.error - error).abs() < 0.01,
                "{elo:?}"
            );
        }
        assert!((pairs([332, 433, 498, 333, 334]).superiority() - 0.0505).abs() < 0.0001);
    }

    #[test]
    fn sweeps_and_tiny_samples_give_no_false_precision() {
        for (counts, text) in [
            ([0, 0, 0, 0, 9], "at least +148"),
            ([9, 0, 0, 0, 0], "at most -148"),
            ([1, 0, 0, 0, 3], "+191 (-147 to +528)"),
            ([0, 0, 0, 0, 1], "unknown (too few games)"),
            ([0, 0, 1, 0, 0], "+0 (too few games)"),
            ([0; 5], "+0 (too few games)"),
        ] {
            let elo = pairs(counts).elo();
            assert_eq!((elo.format(0).as_str(), elo.error), (text, f64::INFINITY));
        }
        assert_eq!(pairs([0, 0, 9, 0, 0]).superiority(), 0.5);
        assert!(pairs([0, 0, 9, 0, 0]).elo().error > 50.0);
    }

    #[test]
    fn points_per_game_halve_the_pairs_margins() {
        let points = Pairs([(-2, 50), (6, 50)].into()).points_per_game();
        assert_eq!(points.value, 1.0);
        assert!((points.error - Z_95 * 0.2).abs() < 1e-12);
    }
}
