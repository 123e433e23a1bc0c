//! Races: exact bear-off tables, and the counts that players use at the table.

mod advice;
pub mod build;
pub mod counts;
pub mod embedded;
pub mod formula;
mod index;
mod one_sided;
pub mod optimal;
pub mod outfield;
mod rolls;
pub mod side;
pub mod slice;
mod tables;
#[cfg(test)]
mod tests;
mod two_sided;
pub mod verify;
pub mod woolsey;

pub use index::Goal;
pub use rolls::{PIPS_PER_ROLL, Rolls};
pub use tables::{Cubeful, Probe, Source, Tables};
