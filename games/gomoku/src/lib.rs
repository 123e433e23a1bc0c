//! Gomoku, renju and caro.
//!
//! This crate is internal and may change in any release. `trilude::gomoku` is its stable part.

pub mod board;
pub mod database;
pub mod engine;
pub mod library;
mod moves;
pub mod net;
mod notation;
pub mod opening;
mod plugin;
mod position;
pub mod records;
mod rules;
pub mod svg;
pub mod threats;

pub use engine::{Engine, win_rate};
pub use moves::Move;
pub use position::Position;
pub use rules::{OpeningRule, Rule, Rules};
