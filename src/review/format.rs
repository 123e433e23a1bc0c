//! Tells the record formats apart.

use std::fmt;
use std::str::FromStr;

use crate::Error;

/// A kind of record file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    /// Checkers.
    Pdn,
    /// Gomoku, from Piskvork and Gomocup.
    Psq,
    /// Piskvork's older format.
    Rec,
    /// Gomoku.
    Sgf,
    /// Backgammon.
    Mat,
    /// Any game, as `play --save` keeps it.
    Saved,
}

/// Each format's name and extension, in the order of the enum.
const FORMATS: &[(Format, &str, &str)] = &[
    (Format::Pdn, "pdn", "pdn"),
    (Format::Psq, "psq", "psq"),
    (Format::Rec, "rec", "rec"),
    (Format::Sgf, "sgf", "sgf"),
    (Format::Mat, "mat", "mat"),
    (Format::Saved, "saved", "json"),
];
const FIRST_CHECKERS_MOVES: [&str; 7] =
    ["9-13", "9-14", "10-14", "10-15", "11-15", "11-16", "12-16"];

impl Format {
    pub fn all() -> impl Iterator<Item = Self> {
        FORMATS.iter().map(|&(format, ..)| format)
    }

    pub fn name(self) -> &'static str {
        FORMATS[self as usize].1
    }

    pub fn extension(self) -> &'static str {
        FORMATS[self as usize].2
    }

    /// The format that a file's extension shows.
    pub fn of_name(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::all().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The format that the start of a file shows, for names such as `match.txt`.
    pub(super) fn of_text(start: &str) -> Option<Self> {
        let start = start.to_ascii_lowercase();
        if start.trim_start().starts_with('{') && start.contains("\"engine_is_first\"") {
            return Some(Self::Saved);
        }
        let mut lines = start.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
        let is_rec = || lines.clone().skip(2).any(is_rec_move);
        let rec = is_rec().then_some(Self::Rec);
        lines.find_map(Self::of_line).or(rec)
    }

    fn of_line(line: &str) -> Option<Self> {
        let packed = line.replace(char::is_whitespace, "").replace('–', "-");
        let after_number = packed.trim_start_matches(|c: char| c.is_ascii_digit());
        let starts = |text: &str, starts: &[&str]| starts.iter().any(|s| text.starts_with(s));
        let first_move = packed.trim_start_matches("1.").trim_start_matches('0');
        if packed.starts_with("piskvorky") {
            Some(Self::Psq)
        } else if packed.starts_with("(;") || packed == "(" {
            Some(Self::Sgf)
        } else if packed.starts_with(";[") || starts(after_number, &["pointmatch", "-pointmatch"]) {
            Some(Self::Mat)
        } else if packed.starts_with('[')
            || starts(first_move, &FIRST_CHECKERS_MOVES) && !is_date(line)
        {
            Some(Self::Pdn)
        } else {
            None
        }
    }
}

/// Whether a title starts like `11-15-2024`, which is no move.
fn is_date(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| {
        word.matches('-').count() == 2 && word.chars().all(|c| c == '-' || c.is_ascii_digit())
    })
}

fn is_rec_move(line: &str) -> bool {
    let mut fields = line.split([',', ';', '\t']);
    fields.clone().count() == 3 && fields.all(|field| field.trim().parse::<u32>().is_ok())
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::all().find(|format| text.eq_ignore_ascii_case(format.name())).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            Error::setting(text, format!("the formats are {}", names.join(", ")))
        })
    }
}
