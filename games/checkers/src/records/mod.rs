//! Checkers games in PDN, Portable Draughts Notation.

mod lexer;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::write;

use super::Position;
use trilude_core::record::stated;
use trilude_core::{Outcome, Side};

pub type Record = trilude_core::record::Record<Position>;

/// An only move, as a record marks it and as PDN 3.0 must: there a `*` would end the game.
const ONLY_MOVE: &str = "*";
const ONLY_MOVE_GLYPH: &str = " $7";
/// The tag for [`Record::opening`].
const OPENING_TAG: &str = "OpeningPlies";
/// Within a comment, this and `H:MM:SS.mmm]` give the time that a move took.
const TIME_COMMAND: &str = "[%emt ";

/// In English checkers the first figure is Black's.
fn result(text: &str) -> Option<Outcome> {
    match text.replace(|c: char| c == ' ' || c.is_control(), "").as_str() {
        "1-0" | "2-0" => Some(stated(Some(Side::First), 1)),
        "0-1" | "0-2" => Some(stated(Some(Side::Second), 1)),
        "1/2-1/2" | "½-½" | "1/2" | "1-1" => Some(stated(None, 0)),
        _ => None,
    }
}
