//! Smart Game Format, FF\[4\], for game type 4. The point `hh` is h8.

mod reader;
mod syntax;
mod writer;

pub use reader::Reader;
pub use writer::write;

/// The properties that belong to each player, by [`trilude_core::Side::index`].
const MOVES: [&str; 2] = ["B", "W"];
const STONES: [&str; 2] = ["AB", "AW"];
const PLAYERS: [&str; 2] = ["PB", "PW"];
const GAME_TYPE: &str = "4";
