//! Yixin-Board's database commands, and the answers to them.

use std::fmt;

use super::{ParseError, Point, numbers};

/// A command about the position whose moves follow it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Query {
    /// The known moves from it; with `and_text`, its comment too.
    All {
        and_text: bool,
    },
    One,
    Text,
    /// The bits of `mask` say which to set: 1 the label, 2 the value, 4 the depth.
    Edit {
        mask: i16,
        label: i16,
        value: i16,
        depth: i16,
    },
    EditText(String),
    EditLabel(Point, String),
    DeleteOne,
    /// Deletes what follows it. The filter is in lower case, and may be empty.
    DeleteAll(String),
    /// Sets or clears the mark of the best move on the last move.
    Best(bool),
}

/// A command about the file whose path is on the next line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileVerb {
    Set,
    Merge,
    FromLibrary,
    ToLibrary,
}

impl FileVerb {
    const ALL: [Self; 4] = [Self::Set, Self::Merge, Self::FromLibrary, Self::ToLibrary];

    pub(super) fn word(self) -> &'static str {
        ["YXSETDATABASE", "YXDBMERGE", "YXLIBTODB", "YXDBTOLIB"][self as usize]
    }

    pub(super) fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verb| verb.word() == word)
    }
}

impl Query {
    /// Reads a first line, but not that of [`Query::EditText`], whose text may go on.
    pub(super) fn parse(word: &str, rest: &str) -> Option<Result<Self, ParseError>> {
        Some(Ok(match word {
            "YXQUERYDATABASEALL" => Self::All { and_text: false },
            "YXQUERYDATABASEALLT" => Self::All { and_text: true },
            "YXQUERYDATABASEONE" => Self::One,
            "YXQUERYDATABASETEXT" => Self::Text,
            "YXEDITTVDDATABASE" => match numbers(rest).as_deref() {
                Some(&[mask, label, value, depth]) => Self::Edit { mask, label, value, depth },
                _ => {
                    return Some(Err(ParseError::malformed(
                        rest,
                        "a mask, label, value and depth",
                    )));
                }
            },
            "YXEDITLABELDATABASE" => {
                let (point, text) = rest.split_once(' ').unwrap_or((rest, ""));
                return Some(point.parse().map(|point| Self::EditLabel(point, text.into())));
            }
            "YXDELETEDATABASEONE" => Self::DeleteOne,
            "YXDELETEDATABASEALL" => Self::DeleteAll(rest.to_ascii_lowercase()),
            "YXSETBESTMOVEDATABASE" => Self::Best(true),
            "YXCLEARBESTMOVEDATABASE" => Self::Best(false),
            _ => return None,
        }))
    }
}

/// Adds a line of a quoted text to `text`, and returns whether the closing quote was in it.
pub(super) fn unquote(text: &mut String, line: &str) -> bool {
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        match c {
            '"' => return true,
            '\\' => text.extend(chars.next()),
            _ => text.push(c),
        }
    }
    text.push('\n');
    false
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::All { and_text } => {
                write!(f, "YXQUERYDATABASEALL{}", if *and_text { "T" } else { "" })
            }
            Self::One => f.write_str("YXQUERYDATABASEONE"),
            Self::Text => f.write_str("YXQUERYDATABASETEXT"),
            Self::Edit { mask, label, value, depth } => {
                write!(f, "YXEDITTVDDATABASE {mask} {label} {value} {depth}")
            }
            Self::EditText(text) => write!(f, "YXEDITTEXTDATABASE {}", quote(text)),
            Self::EditLabel(point, text) => write!(f, "YXEDITLABELDATABASE {point} {text}"),
            Self::DeleteOne => f.write_str("YXDELETEDATABASEONE"),
            Self::DeleteAll(filter) => write!(f, "YXDELETEDATABASEALL {filter}"),
            Self::Best(true) => f.write_str("YXSETBESTMOVEDATABASE"),
            Self::Best(false) => f.write_str("YXCLEARBESTMOVEDATABASE"),
        }
    }
}

/// What the database holds on a position.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// A few letters for the board, such as `w5` or `53%`.
    pub tag: String,
    pub value: i16,
    pub depth: i16,
    pub bound: u8,
}

/// A `MESSAGE DATABASE`. That of a text may be several lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Begins the list of moves.
    Refresh,
    Move {
        at: Point,
        row: Row,
        has_comment: bool,
        text: String,
    },
    Done,
    /// `label` is a character's code, -1 for none, or 0 for a position that is not known.
    One {
        label: i8,
        row: Row,
    },
    Text(String),
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("MESSAGE DATABASE ")?;
        match self {
            Self::Refresh => f.write_str("REFRESH"),
            Self::Done => f.write_str("DONE"),
            Self::Move { at, row: Row { tag, value, depth, bound }, has_comment, text } => {
                let packed = tag.bytes().take(4).map(i32::from).reduce(|packed, c| packed << 8 | c);
                let (tag, has_comment) = (packed.unwrap_or(-1), u8::from(*has_comment));
                write!(f, "{} {} {tag} {value} {depth} {bound} {has_comment} {text}", at.x, at.y)
            }
            Self::One { label, row: Row { tag, value, depth, bound } } => {
                write!(f, "ONE {label} {value} {depth} {bound} {tag}")
            }
            Self::Text(text) => write!(f, "TEXT {}", quote(text)),
        }
    }
}
