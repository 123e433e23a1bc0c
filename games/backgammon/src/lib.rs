//! Backgammon: one game of a money session or match, with the cube.
//!
//! This crate is internal and may change in any release. `trilude::backgammon` is its stable part.

pub mod board;
pub mod engine;
mod game;
pub mod hypergammon;
pub mod nactation;
pub mod notation;
mod parallel;
mod plugin;
pub mod position;
pub mod race;
pub mod records;
pub mod stakes;
pub mod svg;
pub mod tutor;
mod variant;

pub use engine::Engine;
pub use position::{Move, Position};
pub use stakes::Rules;
pub use variant::Variant;
