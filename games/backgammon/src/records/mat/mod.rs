//! Jellyfish's .mat format.

mod reader;
mod rows;
mod syntax;
mod writer;

pub use reader::Reader;
pub use writer::{Writer, write};
