//! Trilude's trainer: one learner, one self-play loop, one duel and one tuner, to which each game
//! adds its model and its samples. No result depends on the number of threads, or on whether the
//! job was killed and resumed. docs/training.md is the manual.
//!
//! This crate is internal and may change in any release; its programs keep their flags.

pub mod backgammon;
pub mod checkers;
mod checkpoint;
pub mod duel;
mod files;
mod generations;
pub mod gomoku;
mod learn;
pub mod pool;
mod progress;
pub mod race_formula;
mod selfplay;
pub mod tune;

pub use learn::fit::non_negative;

/// The generator behind everything random.
type Random = rand_xoshiro::Xoshiro256PlusPlus;

/// The generator for one unit of work, whichever thread or shard runs it.
fn random(seed: u64, unit: u64) -> Random {
    rand::SeedableRng::seed_from_u64(trilude_core::job::derive_seed(seed, unit))
}
