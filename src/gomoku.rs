//! Gomoku, renju and caro.

pub use crate::api::gomoku::{Attack, Defences, Prover, Solution, Verdict};
pub use trilude_gomoku::{Engine, Move, Position, Rule, Rules};
