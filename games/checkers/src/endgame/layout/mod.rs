//! How positions are numbered and divided into files.
//!
//! Each side's pieces are an [`Army`], seen from its own end of the board, so colour plays no
//! part. Armies that king steps can turn into one another share a [`Group`]. A [`Sheet`] is the
//! matrix of one group to move (the rows) against another (the columns), and a [`Slice`] is the
//! set of sheets in one file.

mod army;
pub(super) mod geometry;
mod sheet;
mod slice;
mod strip;

pub(super) use army::{Army, Force, Group};
pub use sheet::MAX_PIECES;
pub(super) use sheet::{BLOCK_ROWS, Place, Sheet};
pub use slice::Slice;
pub(super) use strip::{Contacts, Pair, Strip, WIDTH};
