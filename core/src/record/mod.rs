//! A recorded game, whatever its file format: tags, moves, comments and variations.

mod scanner;
pub mod sgf;

pub use scanner::Scanner;

use crate::{Game, Outcome, Side};

/// The most text that one game may take up, in bytes. A long annotated game takes about 20 KB.
pub const MAX_GAME_BYTES: usize = 4 << 20;
/// How deep variations may nest: more than a branch at every move on the largest gomoku board.
pub const MAX_NESTING: usize = 500;
/// The most tags that one game, or properties that one move, may have.
pub const MAX_TAGS: usize = 256;
/// The most moves in one line of play.
pub const MAX_MOVES: usize = 20_000;

/// Why a game could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{reason}", if *.line == 0 { String::new() } else { format!("line {line}: ") })]
pub struct RecordError {
    /// Counted from 1; 0 in a format that has no lines.
    pub line: u64,
    pub reason: String,
}

impl RecordError {
    pub fn new(line: u64, reason: impl ToString) -> Self {
        Self { line, reason: reason.to_string() }
    }

    /// Something at `line` passed a limit: `what` says what there is too much of.
    pub fn limit(line: u64, limit: usize, what: &str) -> Self {
        Self::new(line, format!("more than the limit of {limit} {what}"))
    }

    /// `text` stands where `expected` should.
    pub fn unexpected(line: u64, text: &str, expected: &str) -> Self {
        const QUOTED_CHARS: usize = 40;
        let text: String = text.chars().take(QUOTED_CHARS).collect();
        Self::new(line, format!("expected {expected}, found {text:?}"))
    }
}

/// Named values in the order of the file. Names are those of the format, in any letter case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tags(Vec<(String, String)>);

impl Tags {
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Adds a value, even if its name already has one.
    pub fn push(&mut self, name: &str, value: impl ToString) {
        self.0.push((name.to_owned(), value.to_string()));
    }

    /// Adds a value unless its name already has one.
    pub fn supply(&mut self, name: &str, value: impl ToString) {
        if self.get(name).is_none() {
            self.push(name, value);
        }
    }

    /// Takes out every value of a name, and returns the first.
    pub fn remove(&mut self, name: &str) -> Option<String> {
        let first = self.get(name).map(str::to_owned);
        self.0.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        first
    }

    /// Replaces a name's first value where it stands, or else adds it.
    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.0.iter_mut().find(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some((_, old)) => *old = value.to_string(),
            None => self.push(name, value),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value.as_str()))
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MAX_TAGS
    }
}

/// One move, and all that is said about it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step<M> {
    pub mv: M,
    /// `!`, `?` and their like; `*` marks an only move.
    pub marks: String,
    /// Stands after the move.
    pub comment: String,
    /// How long the player thought; 0 if that is unknown.
    pub millis: u32,
    /// What else the format says about the move, such as SGF's board markup.
    pub tags: Tags,
    /// Lines that could have been played instead, each from the position before this move.
    pub alternatives: Vec<Variation<M>>,
}

impl<M> Step<M> {
    pub fn new(mv: M) -> Self {
        let (marks, comment, tags, alternatives) = Default::default();
        Self { mv, marks, comment, millis: 0, tags, alternatives }
    }
}

/// A line of play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation<M> {
    /// Stands before the first move.
    pub comment: String,
    pub steps: Vec<Step<M>>,
}

impl<M> Default for Variation<M> {
    fn default() -> Self {
        Self { comment: String::new(), steps: Vec::new() }
    }
}

impl<M> FromIterator<M> for Variation<M> {
    fn from_iter<I: IntoIterator<Item = M>>(moves: I) -> Self {
        Self { comment: String::new(), steps: moves.into_iter().map(Step::new).collect() }
    }
}

impl<M> Variation<M> {
    /// Adds a move, and returns it for annotation.
    pub fn push(&mut self, mv: M) -> &mut Step<M> {
        self.steps.push_mut(Step::new(mv))
    }

    /// Adds to what is said after the last move, or before the first if there is none yet.
    pub fn remark(&mut self, text: &str) {
        append(self.steps.last_mut().map_or(&mut self.comment, |step| &mut step.comment), text);
    }

    pub fn moves(&self) -> impl Iterator<Item = M>
    where
        M: Copy,
    {
        self.steps.iter().map(|step| step.mv)
    }

    /// This line and every variation within it, at any depth.
    pub fn lines(&self) -> impl Iterator<Item = &Self> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let line = pending.pop()?;
            pending.extend(line.steps.iter().flat_map(|step| &step.alternatives));
            Some(line)
        })
    }

    /// Refuses a further move, read at `line`, if there are too many.
    pub fn check_room(&self, line: u64) -> Result<(), RecordError> {
        if self.steps.len() < MAX_MOVES {
            Ok(())
        } else {
            Err(RecordError::limit(line, MAX_MOVES, "moves"))
        }
    }
}

/// Adds `text` to a comment.
pub fn append(comment: &mut String, text: &str) {
    let text = text.trim();
    if !comment.is_empty() && !text.is_empty() {
        comment.push(' ');
    }
    comment.push_str(text);
}

/// `text` with each control character, line breaks among them, turned into a space.
pub fn one_line(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// One game. Readers check that all its moves are legal; writers stop at one that is not.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    /// Writers add the tags for the start, players and result where they are missing.
    pub tags: Tags,
    /// By [`Side::index`]; empty where unknown.
    pub players: [String; 2],
    /// The result that the record states, which the moves need not bear out.
    pub result: Option<Outcome>,
    pub start: G,
    pub main: Variation<G::Move>,
    /// How many of the first moves were imposed, or placed under an opening rule to balance the
    /// game. They are nobody's mistake.
    pub opening: usize,
    /// The line of the file on which the game starts; 0 if it was not read from one.
    pub line: u64,
    /// What the reader had to assume or leave out, a sentence each.
    pub warnings: Vec<String>,
}

impl<G: Game> Record<G> {
    pub fn new(start: G) -> Self {
        let (tags, players, main, warnings) = Default::default();
        Self { tags, players, result: None, start, main, opening: 0, line: 0, warnings }
    }

    /// A player's name, or failing that their colour.
    pub fn player(&self, side: Side) -> &str {
        match self.players[side.index()].as_str() {
            "" => G::SIDES[side.index()],
            name => name,
        }
    }
}

/// A result that a record states, without saying how it came about.
pub const fn stated(winner: Option<Side>, points: u32) -> Outcome {
    const REASON: &str = "as recorded";
    match winner {
        Some(winner) => Outcome::win(winner, points, REASON),
        None => Outcome::draw(REASON),
    }
}

/// A result as `1-0` for the first player's win, `0-1`, `1/2-1/2`, or `*` if there is none.
pub fn result_text(result: Option<Outcome>) -> &'static str {
    match result.map(|result| result.winner) {
        Some(Some(Side::First)) => "1-0",
        Some(Some(Side::Second)) => "0-1",
        Some(None) => "1/2-1/2",
        None => "*",
    }
}
