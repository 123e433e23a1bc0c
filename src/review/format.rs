//! Tells the record formats apart.

use std::fmt;
use std::str::FromStr;

use trilude_backgammon::records::xg;
use trilude_gomoku::library::renlib;
use trilude_gomoku::records::bdt;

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
    /// Gomoku, or backgammon from GNU Backgammon.
    Sgf,
    /// RenLib's library of renju lines.
    Lib,
    /// One renju game.
    Pos,
    /// Renju games, one a line.
    Bdt,
    /// RenjuNet's database.
    Rif,
    /// Gomoku and renju from that site.
    PlayOk,
    /// Backgammon.
    Mat,
    /// A match from eXtreme Gammon.
    Xg,
    /// A position from eXtreme Gammon.
    Xgp,
    /// A match from BGBlitz.
    Bgf,
    /// Any game, as `play --save` keeps it.
    Saved,
}

/// Each format's name and extension, in the order of the enum.
const FORMATS: &[(Format, &str, &str)] = &[
    (Format::Pdn, "pdn", "pdn"),
    (Format::Psq, "psq", "psq"),
    (Format::Rec, "rec", "rec"),
    (Format::Sgf, "sgf", "sgf"),
    (Format::Lib, "lib", "lib"),
    (Format::Pos, "pos", "pos"),
    (Format::Bdt, "bdt", "bdt"),
    (Format::Rif, "rif", "rif"),
    (Format::PlayOk, "playok", "playok"),
    (Format::Mat, "mat", "mat"),
    (Format::Xg, "xg", "xg"),
    (Format::Xgp, "xgp", "xgp"),
    (Format::Bgf, "bgf", "bgf"),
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

    /// The binary format that a file's first bytes show.
    pub(super) fn of_magic(start: &[u8]) -> Option<Self> {
        let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let is_bgf =
            start.starts_with(b"{") && first_line.windows(5).any(|word| word == b"\"BGF\"");
        let marks = [
            (Self::Lib, start.starts_with(renlib::MAGIC)),
            (Self::Xg, start.starts_with(xg::MAGIC)),
            (Self::Bgf, is_bgf),
        ];
        marks.into_iter().find_map(|(format, is_marked)| is_marked.then_some(format))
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
        let is_playok = lines.clone().find_map(first_move).is_some_and(is_point);
        match lines.find_map(Self::of_line) {
            Some(Self::Pdn) | None if is_playok => Some(Self::PlayOk),
            found => found.or(rec),
        }
    }

    fn of_line(line: &str) -> Option<Self> {
        let packed = line.replace(char::is_whitespace, "").replace('–', "-");
        let after_number = packed.trim_start_matches(|c: char| c.is_ascii_digit());
        let starts = |text: &str, starts: &[&str]| starts.iter().any(|s| text.starts_with(s));
        let unnumbered = packed.trim_start_matches("1.").trim_start_matches('0');
        if packed.starts_with("piskvorky") {
            Some(Self::Psq)
        } else if packed.starts_with("(;") || packed == "(" {
            Some(Self::Sgf)
        } else if packed.contains("<database") {
            Some(Self::Rif)
        } else if packed.contains(bdt::OPENER)
            && packed.ends_with(']')
            && !starts(&packed, &["[", ";"])
        {
            Some(Self::Bdt)
        } else if packed.starts_with(";[") || starts(after_number, &["pointmatch", "-pointmatch"]) {
            Some(Self::Mat)
        } else if packed.starts_with('[')
            || starts(unnumbered, &FIRST_CHECKERS_MOVES) && !is_date(line)
        {
            Some(Self::Pdn)
        } else {
            None
        }
    }
}

/// What follows the number of a game's first move.
fn first_move(line: &str) -> Option<&str> {
    line.strip_prefix("1.")?.split_whitespace().next()
}

fn is_point(word: &str) -> bool {
    word.parse::<trilude_gomoku::Move>().is_ok()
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
