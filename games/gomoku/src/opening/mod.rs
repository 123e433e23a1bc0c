//! Opening rules, as phases that a game goes through before its players simply take turns.
//!
//! Stones always alternate, Black first. A swap changes only which player holds which colour, and
//! the player who opens holds Black until then.

mod names;
mod phase;
pub mod record;
mod shape;
mod state;

pub use names::name;
pub use phase::{Phase, Zone};
pub use shape::Shape;
pub(crate) use state::Opening;

#[cfg(test)]
mod tests;
