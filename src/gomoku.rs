//! Gomoku, renju and caro.

pub use crate::api::gomoku::{Attack, Chain, Defences, Prover, Solution, Verdict, chains};
pub use trilude_gomoku::{Engine, Move, Position, Rule, Rules};
