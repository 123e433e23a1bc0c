//! What an engine says in Yixin-Board's Soosõrv opening, after `MESSAGE SOOSORV`.

use std::fmt;

use super::{Point, numbers, split_word};

/// The GUI cuts these lines at fixed places, and wants spaces between their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Soosorv {
    /// Stone 1, 2 or 3.
    Stone {
        number: u8,
        at: Point,
    },
    /// Whether the engine swaps after three stones (round 1) or four (round 2).
    Choice {
        round: u8,
        swap: bool,
    },
    Fourth {
        at: Point,
        fifths: u8,
    },
    /// Makes the GUI show the next stones as offers.
    OffersBegin,
    Offer(Point),
    OffersEnd,
    Keep(Point),
}

impl Soosorv {
    pub(super) fn parse(text: &str) -> Option<Self> {
        let (name, value) = split_word(text);
        let value = value.to_ascii_uppercase();
        Some(match (name.as_str(), numbers(&value).as_deref()) {
            ("MOVE4", Some(&[x, y, fifths])) => Self::Fourth { at: Point { x, y }, fifths },
            ("MOVE5", Some(&[x, y])) => Self::Offer(Point { x, y }),
            ("MOVE5C", Some(&[x, y])) => Self::Keep(Point { x, y }),
            ("MOVE5", _) if value == "REFRESH" => Self::OffersBegin,
            ("MOVE5", _) if value == "DONE" => Self::OffersEnd,
            (_, Some(&[x, y])) => {
                Self::Stone { number: name.strip_prefix("MOVE")?.parse().ok()?, at: Point { x, y } }
            }
            _ => Self::Choice {
                round: name.strip_prefix("SWAP")?.parse().ok()?,
                swap: value.starts_with('Y'),
            },
        })
    }
}

impl fmt::Display for Soosorv {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Stone { number, at } => write!(f, "MOVE{number} {} {}", at.x, at.y),
            Self::Choice { round, swap } => {
                write!(f, "SWAP{round} {}", if swap { "YES" } else { "NO" })
            }
            Self::Fourth { at, fifths } => write!(f, "MOVE4 {} {} {fifths}", at.x, at.y),
            Self::OffersBegin => f.write_str("MOVE5 REFRESH"),
            Self::Offer(at) => write!(f, "MOVE5 {} {}", at.x, at.y),
            Self::OffersEnd => f.write_str("MOVE5 DONE"),
            Self::Keep(at) => write!(f, "MOVE5C {} {}", at.x, at.y),
        }
    }
}
