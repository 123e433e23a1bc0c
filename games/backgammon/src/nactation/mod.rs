//! Nactation: a play is named by its roll and one letter, which gives its family and its rank.

mod areal;
mod facts;
mod name;
mod names;
mod ranking;
pub mod sequence;
mod style;
#[cfg(test)]
mod tests;

pub use name::{Family, Name};
pub use names::{Names, Place, Spelling};
pub use ranking::Convention;
