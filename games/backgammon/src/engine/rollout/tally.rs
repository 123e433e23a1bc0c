//! The sums of a rollout's trials, and the file that keeps them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::engine::eval::Chances;
use trilude_core::job::write_atomically;

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 28;
/// Sums are kept in whole multiples of this, which text stores exactly.
const UNIT: f64 = 1.0 / (1u64 << 32) as f64;
/// The five chances and the equity.
const FIGURES: usize = 6;

/// The sums of some trials of one move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    trials: u32,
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
pub struct Estimate {
    pub chances: Chances,
    pub equity: f32,
    pub chance_errors: [f32; 5],
    pub equity_error: f32,
}

/// The blocks of one rollout that have been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    rollout: String,
    moves: usize,
    /// By number, with a tally for each move.
    blocks: BTreeMap<u64, Vec<Tally>>,
}

impl Ledger {
    pub(super) fn new(rollout: String, moves: usize) -> Self {
        Self { version: VERSION, rollout, moves, blocks: BTreeMap::new() }
    }

    pub(super) fn has(&self, block: u64) -> bool {
        self.blocks.contains_key(&block)
    }

    pub(super) fn insert(&mut self, block: u64, tallies: Vec<Tally>) {
        self.blocks.insert(block, tallies);
    }

    /// How many trials of each move it holds.
    pub fn trials(&self) -> u64 {
        self.blocks.values().map(|tallies| u64::from(tallies[0].trials)).sum()
    }

    /// One for each move; none if no trial has been played.
    pub fn estimates(&self) -> Vec<Estimate> {
        let count = self.trials() as f64;
        let estimate = |mv: usize| {
            let mean = |term: &dyn Fn(&Tally) -> i64| {
                self.blocks.values().map(|block| term(&block[mv]) as f64).sum::<f64>() * UNIT
                    / count
            };
            let figures: [_; FIGURES] = std::array::from_fn(|index| {
                let (mean, square) = (mean(&|t| t.sums[index]), mean(&|t| t.squares[index]));
                let variance = (square - mean * mean).max(0.0) / (count - 1.0).max(1.0);
                (mean as f32, variance.sqrt() as f32)
            });
            let [chances @ .., (equity, equity_error)] = figures;
            let chance_errors = chances.map(|(_, error)| error);
            let chances = Chances::from(chances.map(|(mean, _)| mean)).clamped();
            Estimate { chances, equity, chance_errors, equity_error }
        };
        (0..self.moves).filter(|_| count > 0.0).map(estimate).collect()
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_atomically(path, &serde_json::to_vec(self)?)
    }

    /// Adds the blocks in a file that the same rollout saved.
    pub fn merge(&mut self, path: &Path) -> io::Result<()> {
        let refuse = |reason: &str| io::Error::new(io::ErrorKind::InvalidData, reason);
        let saved: Self = serde_json::from_str(&trilude_core::text::read(path, MOST_BYTES)?)
            .map_err(|error| refuse(&format!("it is not the state of a rollout: {error}")))?;
        if saved.version != VERSION {
            Err(refuse("it was written by another version of Trilude"))
        } else if saved.rollout != self.rollout {
            Err(refuse("it belongs to a rollout with another position, settings or nets"))
        } else if saved.blocks.values().any(|tallies| tallies.len() != self.moves) {
            Err(refuse("it is damaged"))
        } else {
            self.blocks.extend(saved.blocks);
            Ok(())
        }
    }
}
