//! eXtreme Gammon's .xg matches and .xgp positions. They are only read.

mod archive;
mod entry;
mod reader;
mod rtf;

pub use archive::MAGIC;
pub use reader::read;
