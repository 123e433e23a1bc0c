//! Endgame tables: who wins (WDL), and in how many plies the next capture or man's move is forced
//! (MTC). Up to four pieces are built in; users build up to eight. See docs/endgames.md.

mod advice;
pub mod build;
mod layout;
mod probe;
pub mod proof;
mod recovery;
mod storage;
pub mod verify;

#[cfg(test)]
mod tests;

pub use advice::MoveValue;
pub use layout::{MAX_PIECES, Slice};
pub use probe::{Miss, Tables, Value, Wdl};
pub use storage::{Kind, SliceFile, Tally, slices_in};

/// Where the checkers tables live inside the user's folder of tables.
pub fn folder(tables: &std::path::Path) -> std::path::PathBuf {
    tables.join("checkers")
}
