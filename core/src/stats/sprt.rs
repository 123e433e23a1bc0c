//! The generalised sequential probability ratio test, on pairs.
//!
//! Each hypothesis fixes only the mean result. Its likelihood is that of the distribution of
//! margins which, among all with that mean, fits the observed pairs best.

use serde::{Deserialize, Serialize};

use super::{Pairs, expected_score};

/// The weight of a result that has not been seen, so that every mean stays possible.
const UNSEEN: f64 = 1e-3;
const BISECTIONS: u32 = 60;

/// A test of "the first engine leads by `bounds[0]`" (H0) against "by `bounds[1]`" (H1).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    /// In Elo, or in points per game where those are what counts.
    pub bounds: [f64; 2],
    /// The chance of accepting H1 when H0 is true.
    pub alpha: f64,
    /// The chance of accepting H0 when H1 is true.
    pub beta: f64,
}

/// The hypothesis that a finished test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Verdict {
    H0,
    H1,
}

impl Sprt {
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub fn limits(&self) -> [f64; 2] {
        [(self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln()]
    }

    pub fn verdict(&self, llr: f64) -> Option<Verdict> {
        let [lower, upper] = self.limits();
        (llr <= lower).then_some(Verdict::H0).or((llr >= upper).then_some(Verdict::H1))
    }

    /// The log-likelihood ratio, with the bounds read as Elo.
    pub fn llr_of_elo(&self, pairs: &Pairs) -> f64 {
        llr(pairs, 2, self.bounds.map(|elo| 4.0 * expected_score(elo) - 2.0))
    }

    /// The log-likelihood ratio, with the bounds read as points per game.
    pub fn llr_of_points(&self, pairs: &Pairs) -> f64 {
        const TWO_BACKGAMMONS: i64 = 6;
        llr(pairs, TWO_BACKGAMMONS, self.bounds.map(|points| 2.0 * points))
    }
}

/// `means` are the hypotheses' margins for a pair. Margins of `reach` either way are known to be
/// possible, seen or not.
fn llr(pairs: &Pairs, reach: i64, means: [f64; 2]) -> f64 {
    let seen = pairs.margins().map(|(margin, count)| (margin as f64, count as f64));
    let counts: Vec<_> = seen.chain([-reach, reach].map(|end| (end as f64, UNSEEN))).collect();
    log_likelihood(&counts, means[1]) - log_likelihood(&counts, means[0])
}

/// The best log-likelihood under `mean`, less the best under any mean. The best fit divides each
/// observed frequency by `1 + tilt * (margin - mean)`, for the one tilt that gives it that mean.
fn log_likelihood(counts: &[(f64, f64)], mean: f64) -> f64 {
    let offsets = || counts.iter().map(|&(margin, count)| (margin - mean, count));
    let (least, most) = offsets().fold((0f64, 0f64), |(a, b), (x, _)| (a.min(x), b.max(x)));
    let (mut low, mut high) = (-1.0 / most, -1.0 / least);
    for _ in 0..BISECTIONS {
        let tilt = low.midpoint(high);
        let excess: f64 = offsets().map(|(x, count)| count * x / (1.0 + tilt * x)).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    -offsets().map(|(x, count)| count * (low.midpoint(high) * x).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::super::tests::pairs;
    use super::*;

    fn sprt(low: f64, high: f64) -> Sprt {
        Sprt { bounds: [low, high], alpha: 0.05, beta: 0.05 }
    }

    /// The worked cases of fastchess's `sprt_test.cpp`.
    #[test]
    fn the_ratio_matches_published_cases() {
        let llr = sprt(0.5, 2.5).llr_of_elo(&pairs([223, 9863, 21279, 10037, 246]));
        assert!((llr + 3.07).abs() < 0.01, "{llr}");
        let llr = sprt(0.0, 2.0).llr_of_elo(&pairs([871, 26175, 55983, 26678, 821]));
        assert!((llr + 4.98).abs() < 0.01, "{llr}");
    }

    #[test]
    fn a_few_equal_results_decide_nothing_and_many_do() {
        let test = sprt(0.0, 15.0);
        let verdict = |counts| test.verdict(test.llr_of_elo(&pairs(counts)));
        assert_eq!(verdict([0, 0, 0, 0, 5]), None);
        assert_eq!(verdict([0, 0, 5, 0, 0]), None);
        assert_eq!(verdict([0, 0, 0, 0, 100]), Some(Verdict::H1));
        assert_eq!(verdict([0, 0, 100, 0, 0]), Some(Verdict::H0));
    }

    /// The share of simulated tests that end with `wrong`.
    fn error_rate(
        test: Sprt,
        llr: fn(&Sprt, &Pairs) -> f64,
        wrong: Verdict,
        pair: impl Fn(&mut Xoshiro256PlusPlus) -> i64,
    ) -> f64 {
        const TESTS: u32 = 2000;
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut run = || {
            let mut pairs = Pairs::default();
            loop {
                pairs.add(pair(&mut rng), 1);
                if let Some(verdict) = test.verdict(llr(&test, &pairs)) {
                    return verdict;
                }
            }
        };
        let rate = (0..TESTS).filter(|_| run() == wrong).count() as f64 / f64::from(TESTS);
        println!("{:?}: {wrong:?} accepted wrongly in {:.2}%", test.bounds, 100.0 * rate);
        rate
    }

    #[test]
    fn simulated_error_rates_are_the_stated_ones() {
        // Lopsided openings, as real ones are: the games of a pair pull in opposite directions.
        let pair = |elo: f64| {
            move |rng: &mut Xoshiro256PlusPlus| {
                let bias = rng.random_range(-0.2..0.2);
                let game = |score: f64| match rng.random::<f64>() {
                    luck if luck < score - 0.2 => 1,
                    luck if luck < score + 0.2 => 0,
                    _ => -1,
                };
                [bias, -bias].map(|bias| expected_score(elo) + bias).map(game).iter().sum()
            }
        };
        let test = Sprt { beta: 0.1, ..sprt(0.0, 40.0) };
        let alpha = error_rate(test, Sprt::llr_of_elo, Verdict::H1, pair(0.0));
        let beta = error_rate(test, Sprt::llr_of_elo, Verdict::H0, pair(40.0));
        assert!((0.03..0.06).contains(&alpha) && (0.07..0.11).contains(&beta), "{alpha} {beta}");
    }

    #[test]
    fn money_games_keep_their_error_rate_too() {
        let game =
            |rng: &mut Xoshiro256PlusPlus| [-4, -2, -1, -1, 1, 1, 2, 4][rng.random_range(0..8)];
        let pair = |rng: &mut Xoshiro256PlusPlus| game(rng) + game(rng);
        let alpha = error_rate(sprt(0.0, 0.5), Sprt::llr_of_points, Verdict::H1, pair);
        assert!((0.02..0.06).contains(&alpha), "{alpha}");
    }
}
