//! The backgammon engine. docs/backgammon.md describes how it evaluates and searches.

mod cache;
pub mod cube;
mod decide;
pub mod eval;
mod knowledge;
mod lookahead;
mod params;
mod player;
mod resign;
mod roller;
pub mod rollout;
mod root;
mod trial;
mod value;

pub use decide::{Assessment, Rated};
pub use player::Engine;
pub use roller::Roller;
