//! The sums of a rollout's trials.

use serde::{Deserialize, Serialize};

use crate::engine::eval::Chances;

/// Sums are kept in whole multiples of this, which text stores exactly.
const UNIT: f64 = 1.0 / (1u64 << 32) as f64;
/// The five chances and the equity.
const FIGURES: usize = 6;

/// The sums of some trials of one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub trials: u32,
    sums: [i64; FIGURES],
    squares: [i64; FIGURES],
}

impl Tally {
    pub fn add(&mut self, chances: Chances, equity: f32) {
        self.trials += 1;
        for (index, figure) in
            chances.to_array().into_iter().chain([equity]).map(f64::from).enumerate()
        {
            let add =
                |sum: &mut i64, term: f64| *sum = sum.saturating_add((term / UNIT).round() as i64);
            add(&mut self.sums[index], figure);
            add(&mut self.squares[index], figure * figure);
        }
    }
}

/// What a rollout says of one move. The errors are standard errors of the means.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    pub chances: Chances,
    pub equity: f32,
    /// In the order of the fields of [`Chances`].
    pub chance_errors: [f32; 5],
    pub equity_error: f32,
    pub trials: u64,
}

impl Estimate {
    /// Whether its equity is below the other's by more than so many joint standard errors.
    pub(super) fn is_behind(&self, other: &Self, errors: f32) -> bool {
        other.equity - self.equity > errors * self.equity_error.hypot(other.equity_error)
    }

    /// `None` if the tallies hold no trial.
    pub(super) fn of<'a>(tallies: impl Iterator<Item = &'a Tally> + Clone) -> Option<Self> {
        let trials: u64 = tallies.clone().map(|tally| u64::from(tally.trials)).sum();
        let count = (trials > 0).then_some(trials as f64)?;
        let mean = |term: &dyn Fn(&Tally) -> i64| {
            tallies.clone().map(|tally| term(tally) as f64).sum::<f64>() * UNIT / count
        };
        let figures: [_; FIGURES] = std::array::from_fn(|index| {
            let (mean, square) = (mean(&|t| t.sums[index]), mean(&|t| t.squares[index]));
            let variance = (square - mean * mean).max(0.0) / (count - 1.0).max(1.0);
            (mean as f32, variance.sqrt() as f32)
        });
        let [chances @ .., (equity, equity_error)] = figures;
        let chance_errors = chances.map(|(_, error)| error);
        let chances = Chances::from(chances.map(|(mean, _)| mean)).clamped();
        Some(Self { chances, equity, chance_errors, equity_error, trials })
    }
}
