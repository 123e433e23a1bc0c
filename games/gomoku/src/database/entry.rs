//! What is known of one position.

use std::collections::BTreeMap;

use trilude_core::Score;

use super::key::Place;
use crate::Move;
use crate::net::SCORE_SCALE;

/// A five that is made `n` plies from now scores this less `n`, down to `FIVE - LONGEST`.
const FIVE: i32 = 30_000;
const LONGEST: i32 = 500;
/// The score of a result whose length is not known.
const RESULT: i32 = 6000;
/// Starts a text that has marks, which a backspace parts from the comment.
const MARKS: &str = "@BTXT@";
const BACKSPACE: char = '\u{8}';
/// Rapfi gives a value's length in 16 bits.
const MAX_TEXT_BYTES: usize = 65_000;

/// Labels. Each speaks of the move that led to the position.
pub mod label {
    pub const NONE: u8 = 0xff;
    pub const WIN: u8 = b'w';
    pub const LOSS: u8 = b'l';
    pub const DRAW: u8 = b'd';
    /// It is never to be played.
    pub const BLOCKED: u8 = b'x';
    /// It is always to be played.
    pub const FORCED: u8 = b'!';
}

/// The bound of a score that is neither an upper nor a lower one.
pub const EXACT: u8 = 3;

/// Its points are those of the image that its key describes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub label: u8,
    /// For the side to move.
    pub score: i16,
    pub depth: i16,
    /// 0 if there is no score, 1 for an upper bound, 2 for a lower one, or [`EXACT`].
    pub bound: u8,
    /// The move that our own search found, and the nodes behind it.
    pub best: Option<Move>,
    pub nodes: u64,
    pub comment: String,
    /// A few letters to show on some points.
    pub marks: BTreeMap<Move, String>,
}

impl Default for Entry {
    fn default() -> Self {
        let (comment, marks) = Default::default();
        Self {
            label: label::NONE,
            score: 0,
            depth: 0,
            bound: 0,
            best: None,
            nodes: 0,
            comment,
            marks,
        }
    }
}

impl Entry {
    /// A search's score for the side to move.
    pub fn scored(score: Score, depth: u32) -> Self {
        let label = match score {
            Score::Win(_) => label::LOSS,
            Score::Loss(_) => label::WIN,
            _ => label::NONE,
        };
        Self {
            label,
            score: score.centi() as i16,
            depth: depth as i16,
            bound: EXACT,
            ..Self::default()
        }
    }

    /// The entry of the position that a move with this score leads to.
    pub fn after_move(score: Score, depth: u32) -> Self {
        let reply = match score {
            Score::Win(plies) => Score::Loss(plies.saturating_sub(1)),
            Score::Loss(plies) => Score::Win(plies.saturating_sub(1)),
            other => Score::Centi(-other.centi()),
        };
        Self::scored(reply, depth.saturating_sub(1))
    }

    /// The score of the move that led here, if it is known.
    pub fn move_score(&self) -> Option<Score> {
        let score = -i32::from(self.score);
        let plies = |score: i32| {
            (FIVE - LONGEST..=FIVE).contains(&score).then(|| (FIVE + 1 - score) as u32)
        };
        Some(match self.label {
            label::WIN => plies(score).map_or(Score::Centi(RESULT), Score::Win),
            label::LOSS => plies(-score).map_or(Score::Centi(-RESULT), Score::Loss),
            label::DRAW => Score::Centi(0),
            _ if self.bound == EXACT => Score::Centi(score.clamp(-RESULT, RESULT)),
            _ => return None,
        })
    }

    /// How a board shows the move that led here: `w5`, `l*`, `!` or `53%`. Empty if unknown.
    pub fn tag(&self) -> String {
        let letter = char::from(self.label);
        match (self.label, self.move_score()) {
            (label::WIN | label::LOSS, Some(Score::Win(plies) | Score::Loss(plies))) => {
                format!("{letter}{plies}")
            }
            (label::WIN | label::LOSS, _) => format!("{letter}*"),
            (label::NONE, Some(score)) => {
                let rate = 100.0 / (1.0 + (-score.centi() as f32 / SCORE_SCALE).exp());
                format!("{}%", (rate as u8).min(99))
            }
            (label::NONE, None) => String::new(),
            _ => letter.into(),
        }
    }

    pub fn is_decided(&self) -> bool {
        matches!(self.label, label::WIN | label::LOSS | label::DRAW)
    }

    /// Anything but a printable character is no label.
    pub fn set_label(&mut self, label: u8) {
        self.label =
            if label.is_ascii_graphic() { label.to_ascii_lowercase() } else { label::NONE };
    }

    /// Sets the letters on a point, or clears them.
    pub fn mark(&mut self, point: Move, text: &str) {
        let text: String = text.chars().filter(|c| !c.is_whitespace() && !c.is_control()).collect();
        if text.is_empty() {
            self.marks.remove(&point);
        } else {
            self.marks.insert(point, text);
        }
    }

    /// All that two entries know, whichever comes first: a result before a score, a deeper score
    /// before a shallower one, and the texts of both.
    #[must_use]
    pub fn merged(self, other: Self) -> Self {
        let rank = |one: &Self| {
            let surety = if one.is_decided() { i32::from(one.score).abs() } else { 0 };
            (
                one.is_decided(),
                surety,
                one.bound == EXACT,
                one.depth,
                one.nodes,
                one.score,
                one.bound,
            )
        };
        let mut both = [self, other];
        both.sort_by(|a, b| (rank(a), b.label, &a.marks).cmp(&(rank(b), a.label, &b.marks)));
        let [worse, mut kept] = both;
        if kept.label == label::NONE {
            kept.label = worse.label;
        }
        (kept.nodes, kept.best) = (kept.nodes, kept.best).max((worse.nodes, worse.best));
        kept.marks = worse.marks.into_iter().chain(kept.marks).collect();
        let mut comments = [kept.comment, worse.comment];
        comments.sort_by(|a, b| (b.len(), b).cmp(&(a.len(), a)));
        let [longer, shorter] = comments;
        kept.comment =
            if longer.contains(&shorter) { longer } else { format!("{longer}\n{shorter}") };
        kept
    }

    /// As Rapfi stores it: the label, the score, the depth with the bound, and the text.
    pub(super) fn to_rapfi(&self) -> Vec<u8> {
        let digit = |at: u8| char::from_digit(at.into(), 36).unwrap_or('0').to_ascii_uppercase();
        let mark = |(at, text): (&Move, _)| format!("{}{}{text}", digit(at.x()), digit(at.y()));
        let marks: Vec<_> = self.marks.iter().map(mark).collect();
        let mut text = self.comment.replace(BACKSPACE, "\n");
        if !marks.is_empty() || text.starts_with(MARKS) {
            text = format!("{MARKS}{}{BACKSPACE}{text}", marks.join("\n"));
        }
        let text = &text[..text.floor_char_boundary(MAX_TEXT_BYTES)];
        let depth = self.depth.clamp(i16::MIN / 4, i16::MAX / 4) << 2 | i16::from(self.bound);
        [&[self.label][..], &self.score.to_le_bytes(), &depth.to_le_bytes(), text.as_bytes()]
            .concat()
    }

    /// Reads what [`Entry::to_rapfi`] writes, which may be cut short after any field.
    pub(super) fn from_rapfi(bytes: &[u8], decode: impl FnOnce(&[u8]) -> String) -> Self {
        let number =
            |at| bytes.get(at..at + 2).map_or(0, |two: &[u8]| i16::from_le_bytes([two[0], two[1]]));
        let (score, depth, bound) = (number(1), number(3) >> 2, (number(3) & 3) as u8);
        let mut entry = Self { score, depth, bound, ..Self::default() };
        entry.set_label(bytes.first().copied().unwrap_or_default());
        let text = decode(bytes.get(5..).unwrap_or_default());
        let marked =
            text.strip_prefix(MARKS).map(|rest| rest.split_once(BACKSPACE).unwrap_or((rest, "")));
        let (marks, comment) = marked.unwrap_or(("", &text));
        for mark in marks.split('\n') {
            let mut chars = mark.chars();
            let [x, y] = [(); 2].map(|()| chars.next()?.to_digit(36));
            if let Some(point) = x.zip(y).and_then(|(x, y)| Move::new(x as usize, y as usize)) {
                entry.mark(point, chars.as_str());
            }
        }
        entry.comment = comment.trim_end_matches('\0').replace(BACKSPACE, "\n");
        entry
    }

    /// As our own files store it: the nodes and the best move, and then Rapfi's fields.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let best = self.best.map_or([0xff; 2], |best| [best.x(), best.y()]);
        [&self.nodes.to_le_bytes()[..], &best, &self.to_rapfi()].concat()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (nodes, [x, y, rest @ ..]) = bytes.split_first_chunk()? else { return None };
        let entry = Self::from_rapfi(rest, |text| String::from_utf8_lossy(text).into());
        let (nodes, best) = (u64::from_le_bytes(*nodes), Move::new((*x).into(), (*y).into()));
        Some(Self { nodes, best, ..entry })
    }

    /// Takes its points from a position to the image of that position's key.
    #[must_use]
    pub fn inward(mut self, place: &Place) -> Self {
        let on_board = self.marks.into_iter().filter(|(at, _)| place.rules().contains(*at));
        self.marks = on_board.map(|(at, text)| (place.inward(at), text)).collect();
        self.best = self.best.filter(|&at| place.rules().contains(at)).map(|at| place.inward(at));
        self
    }
}
