//! Smart Game Format, FF\[4\], for game type 4. The point `aa` is the top left corner: a15 on the
//! usual board.

mod reader;
mod writer;

pub use reader::Reader;
pub use writer::write;

use crate::{Move, Rules};

/// The properties that belong to each player, by [`trilude_core::Side::index`].
const MOVES: [&str; 2] = ["B", "W"];
const STONES: [&str; 2] = ["AB", "AW"];
const PLAYERS: [&str; 2] = ["PB", "PW"];
const GAME_TYPE: &str = "4";
/// The property for [`super::Record::opening`].
const OPENING: &str = "XO";

/// A point as SGF writes it; nothing for a pass.
pub fn point_name(mv: Move, rules: Rules) -> String {
    if mv.is_pass() {
        return String::new();
    }
    [mv.x(), rules.height - 1 - mv.y()].map(|index| char::from(b'a' + index)).iter().collect()
}

/// The point of the board that SGF writes so.
pub fn named_point(text: &str, rules: Rules) -> Option<Move> {
    let &[x, y] = text.trim().as_bytes() else { return None };
    let index =
        |letter: u8, side| letter.to_ascii_lowercase().checked_sub(b'a').filter(|&at| at < side);
    Some(Move::at(index(x, rules.width)?, rules.height - 1 - index(y, rules.height)?))
}
