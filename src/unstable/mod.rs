//! Internals that the workspace's trainers, benchmarks and fuzzers need.
//!
//! Unstable: anything here may change or vanish in any release.

pub mod backgammon;
pub mod checkers;
pub mod endgame;
pub mod gomoku;
pub mod records;

pub use crate::arena::Pairs;
pub use crate::cli::main;
pub use crate::job::{Shard, derive_seed, write_atomically};
pub use crate::sealed::Format;
