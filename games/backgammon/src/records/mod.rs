//! Backgammon matches and money sessions in files, with the analysis that they store.
//!
//! A file's first or left-hand player is [`trilude_core::Side::First`]. Declining to double, the
//! throw and the play are separate moves of a record, though a file has one entry for them. Every
//! reader names a record's tags as .mat does.

pub mod bgf;
mod binary;
pub mod forum;
mod mat;
pub mod notes;
mod replay;
pub mod sgf;
#[cfg(test)]
mod tests;
pub mod xg;

pub use binary::MAX_BYTES;
pub use mat::{Reader, Writer, write};
pub use replay::Record;
