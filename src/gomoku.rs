//! Gomoku, renju and caro.

pub use trilude_gomoku::{Engine, Move, Position, Rule, Rules};
