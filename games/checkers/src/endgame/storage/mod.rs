//! A slice's two files: what their blocks hold, and where they are found.

mod file;
mod folder;
pub(super) mod mtc;
mod summary;
pub(super) mod wdl;

pub(super) use file::BUILT_IN_PIECES;
#[cfg(test)]
pub(super) use file::bundle;
pub use file::{Kind, SliceFile, slices_in};
pub(super) use folder::TableFolder;
pub use summary::{Summary, Tally};
