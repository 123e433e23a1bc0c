//! GNU Backgammon's SGF, game type 6, with its analysis. White is the first player.

mod analysis;
mod reader;
mod words;
mod writer;

pub use reader::Reader;
pub use writer::Writer;
