//! What an engine sends.

use std::fmt;
use std::str::FromStr;

use super::{ParseError, Point, Soosorv, numbers, points, quoted, spaced, split_word};

/// One line from an engine.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    Ok,
    /// One move; two or three only in answer to swap2 and balancing.
    Moves(Vec<Point>),
    /// `-1,-1`: there is no move to make.
    NoMove,
    Swap,
    /// A move that the engine has not put on its board.
    Suggest(Point),
    /// The keys and values that answer `ABOUT`.
    About(Vec<(String, String)>),
    Forbid(Vec<Point>),
    Error(String),
    Unknown(String),
    /// Text for the user.
    Message(String),
    Debug(String),
    /// A `MESSAGE` that Yixin-Board acts on.
    Live(Live),
    /// A line of Yixin-Board's analysis table, such as `INFO DEPTH 12`.
    Info {
        key: String,
        value: String,
    },
}

/// The messages that Yixin-Board acts on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Live {
    Best(Point),
    Lose(Point),
    Value(i32),
    Line(Vec<Point>),
    /// Clears the marks on the board.
    Refresh,
    MaxThreads(u32),
    /// The largest transposition table, as a power of two of KiB.
    MaxHash(u32),
    /// The engine places this stone, 1 to 5, of a swap2 opening.
    Swap2Stone {
        number: u8,
        at: Point,
    },
    /// Whether the engine takes Black after three stones (round 1) or five (round 2).
    Swap2Choice {
        round: u8,
        swap: bool,
    },
    Soosorv(Soosorv),
}

impl Reply {
    /// Whether this line only informs, so that a manager goes on waiting for its answer.
    pub fn is_chatter(&self) -> bool {
        matches!(self, Self::Message(_) | Self::Debug(_) | Self::Live(_) | Self::Info { .. })
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A line break in the text would be read as another reply.
        let mut say = |word, text: &str| write!(f, "{word} {}", text.replace(['\r', '\n'], " "));
        match self {
            Self::Error(text) => say("ERROR", text),
            Self::Unknown(text) => say("UNKNOWN", text),
            Self::Message(text) => say("MESSAGE", text),
            Self::Debug(text) => say("DEBUG", text),
            Self::Ok => f.write_str("OK"),
            Self::Moves(moves) => f.write_str(&spaced(moves)),
            Self::NoMove => f.write_str("-1,-1"),
            Self::Swap => f.write_str("SWAP"),
            Self::Suggest(point) => write!(f, "SUGGEST {point}"),
            Self::About(pairs) => {
                let pairs = pairs.iter().map(|(key, value)| format!("{key}=\"{value}\""));
                f.write_str(&pairs.collect::<Vec<_>>().join(", "))
            }
            Self::Forbid(points) => {
                f.write_str("FORBID ")?;
                points.iter().try_for_each(|Point { x, y }| write!(f, "{x:02}{y:02}"))?;
                f.write_str(".")
            }
            Self::Live(live) => write!(f, "MESSAGE {live}"),
            Self::Info { key, value } => write!(f, "INFO {key} {value}"),
        }
    }
}

impl FromStr for Reply {
    type Err = ParseError;

    fn from_str(line: &str) -> Result<Self, ParseError> {
        let (word, rest) = split_word(line);
        Ok(match word.as_str() {
            "OK" => Self::Ok,
            "SWAP" => Self::Swap,
            "SUGGEST" => Self::Suggest(rest.parse()?),
            "FORBID" => Self::Forbid(
                forbidden(rest)
                    .ok_or_else(|| ParseError::malformed(rest, "four digits a point, and a dot"))?,
            ),
            "ERROR" => Self::Error(rest.into()),
            "UNKNOWN" => Self::Unknown(rest.into()),
            "DEBUG" => Self::Debug(rest.into()),
            "MESSAGE" => Live::parse(rest).map_or_else(|| Self::Message(rest.into()), Self::Live),
            "INFO" => {
                let (key, value) = split_word(rest);
                Self::Info { key, value: value.into() }
            }
            _ if line.contains("=\"") => Self::About(about(line)),
            _ if numbers(line) == Some(vec![-1, -1]) => Self::NoMove,
            _ => match points(line) {
                Some(moves) if line.contains(',') && !moves.is_empty() => Self::Moves(moves),
                _ => return Err(ParseError::Unknown(quoted(line))),
            },
        })
    }
}

fn forbidden(text: &str) -> Option<Vec<Point>> {
    let (points, []) = text.strip_suffix('.')?.as_bytes().as_chunks::<4>() else { return None };
    let number = |digits: &[u8]| str::from_utf8(digits).ok()?.parse().ok();
    points.iter().map(|xy| Some(Point { x: number(&xy[..2])?, y: number(&xy[2..])? })).collect()
}

fn about(line: &str) -> Vec<(String, String)> {
    let pieces: Vec<_> = line.split('"').collect();
    let pair = |&[key, value]: &[&str; 2]| (key.trim_matches([',', ' ', '=']).into(), value.into());
    pieces.as_chunks().0.iter().map(pair).collect()
}

impl Live {
    fn parse(text: &str) -> Option<Self> {
        let (group, rest) = split_word(text);
        let (name, value) = split_word(rest);
        Some(match (group.as_str(), name.as_str()) {
            ("REALTIME", "BEST") => Self::Best(value.parse().ok()?),
            ("REALTIME", "LOSE") => Self::Lose(value.parse().ok()?),
            ("REALTIME", "VAL") => Self::Value(value.parse().ok()?),
            ("REALTIME", "PV") => Self::Line(points(value)?),
            ("REALTIME", "REFRESH") => Self::Refresh,
            ("INFO", "MAX_THREAD_NUM") => Self::MaxThreads(value.parse().ok()?),
            ("INFO", "MAX_HASH_SIZE") => Self::MaxHash(value.parse().ok()?),
            ("SOOSORV", _) => Self::Soosorv(Soosorv::parse(rest)?),
            ("SWAP2", name) => match name.strip_prefix("SWAP") {
                Some(round) => Self::Swap2Choice {
                    round: round.parse().ok()?,
                    swap: value.eq_ignore_ascii_case("YES"),
                },
                None => Self::Swap2Stone {
                    number: name.strip_prefix("MOVE")?.parse().ok()?,
                    at: value.parse().ok()?,
                },
            },
            _ => return None,
        })
    }
}

impl fmt::Display for Live {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Best(point) => write!(f, "REALTIME BEST {point}"),
            Self::Lose(point) => write!(f, "REALTIME LOSE {point}"),
            Self::Value(value) => write!(f, "REALTIME VAL {value}"),
            Self::Line(line) => write!(f, "REALTIME PV {}", spaced(line)),
            Self::Refresh => f.write_str("REALTIME REFRESH"),
            Self::MaxThreads(threads) => write!(f, "INFO MAX_THREAD_NUM {threads}"),
            Self::MaxHash(power) => write!(f, "INFO MAX_HASH_SIZE {power}"),
            Self::Soosorv(message) => write!(f, "SOOSORV {message}"),
            Self::Swap2Stone { number, at } => write!(f, "SWAP2 MOVE{number} {} {}", at.x, at.y),
            Self::Swap2Choice { round, swap } => {
                write!(f, "SWAP2 SWAP{round} {}", if *swap { "YES" } else { "NO" })
            }
        }
    }
}
