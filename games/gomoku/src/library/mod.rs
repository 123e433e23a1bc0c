//! Libraries: trees of moves from the empty board, with notes and the results of games.
//!
//! A [`Library`] is read from RenLib's .lib or gathered from records, and [`Library::explore`]
//! finds a position in it by any order of moves and in any mirror image.

mod explore;
mod lines;
pub mod renlib;
mod symmetry;
mod tree;

pub use explore::{Continuation, Known, Occurrence};
pub use symmetry::Symmetry;
pub use tree::{Figures, Library, MAX_DEPTH, MAX_NODES, NodeId, Note, Results};
