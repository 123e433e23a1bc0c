//! Backgammon matches and money sessions in Jellyfish's .mat format.
//!
//! The left column is [`trilude_core::Side::First`]. Declining to double, the throw and the play are
//! separate moves of a record, though the file has one cell for them.

mod reader;
mod replay;
mod syntax;
mod writer;

pub use reader::Reader;
pub use writer::{Writer, write};

pub type Record = trilude_core::record::Record<super::Position>;

/// Within a game, this tag gives a start other than the opening position.
const START_TAG: &str = "XGID";
/// After a row's number, these tie a comment to the row's left or right cell.
const POINTERS: [&str; 2] = ["<", ">"];
