//! Typed requests and answers. The crate's root and its game modules re-export the stable ones.

pub(crate) mod backgammon;
pub mod board;
pub(crate) mod checkers;
pub(crate) mod gomoku;
pub mod json;
pub(crate) mod records;
pub(crate) mod review;
