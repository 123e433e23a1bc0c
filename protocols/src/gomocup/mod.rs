//! The Gomocup pipe protocol, with the extensions of Yixin-Board.
//!
//! A manager sends [`Command`]s and an engine answers with [`Reply`]s. Both print themselves
//! without a final line ending. Some commands span several lines, so a [`Decoder`] reads them.
//! Letter case never matters.

mod command;
pub mod database;
mod decoder;
mod info;
mod reply;
mod soosorv;

use std::fmt;
use std::str::FromStr;

use crate::lines::LineTooLong;
pub use command::{Command, Owner, Stone};
pub use decoder::Decoder;
pub use info::Info;
pub use reply::{Live, Reply};
pub use soosorv::Soosorv;

/// Text is quoted in errors up to this many characters.
const QUOTED_CHARS: usize = 60;

/// A point of the board, counted from zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Point {
    pub x: u8,
    pub y: u8,
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

impl FromStr for Point {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match points(text).as_deref() {
            Some(&[point]) => Ok(point),
            _ => Err(ParseError::malformed(text, "a point such as 7,7")),
        }
    }
}

/// Why a line could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ParseError {
    /// The first word is none of the protocol's. An engine answers `UNKNOWN`.
    #[error("{0:?} is not a command")]
    Unknown(String),
    /// A known word with bad arguments. An engine answers `ERROR`.
    #[error("bad text {text:?}: expected {expected}")]
    Malformed { text: String, expected: &'static str },
    /// `INFO` is never answered, so an engine reports this with its next move.
    #[error("bad INFO {text:?}: expected {expected}")]
    BadInfo { text: String, expected: &'static str },
    #[error(transparent)]
    TooLong(#[from] LineTooLong),
}

impl ParseError {
    fn malformed(text: &str, expected: &'static str) -> Self {
        Self::Malformed { text: quoted(text), expected }
    }
}

fn quoted(text: &str) -> String {
    text.chars().take(QUOTED_CHARS).collect()
}

/// The first word in capitals, and the rest of the line.
fn split_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim_start())
}

/// The whole numbers of a line, parted by commas or spaces.
fn numbers<T: FromStr>(text: &str) -> Option<Vec<T>> {
    let fields = text.split(|c: char| c == ',' || c.is_whitespace());
    fields.filter(|field| !field.is_empty()).map(|field| field.parse().ok()).collect()
}

fn points(text: &str) -> Option<Vec<Point>> {
    let numbers = numbers(text)?;
    let (pairs, odd) = numbers.as_chunks();
    odd.is_empty().then(|| pairs.iter().map(|&[x, y]| Point { x, y }).collect())
}

fn spaced(points: &[Point]) -> String {
    points.iter().map(Point::to_string).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests;
