//! Recorded games: reading, building and writing them.

use std::fmt::Display;
use std::io::Read;

use trilude_core::record;
use trilude_core::{Error, Game, Outcome, Side};

use crate::review::{Hints, Reviewed, Source};

/// The position type of a game whose records can be read, written and reviewed: any of the three.
#[expect(private_bounds, reason = "that seals the trait")]
pub trait Recorded: Game + Reviewed {}

impl Recorded for trilude_checkers::Position {}
impl Recorded for trilude_gomoku::Position {}
impl Recorded for trilude_backgammon::Position {}

/// Why a file, or one game of it, cannot be read. The message names the cause and the place.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ReadError(String);

impl ReadError {
    fn new(cause: impl Display) -> Self {
        Self(cause.to_string())
    }
}

/// What is known of a file besides its bytes. By default its content must show everything.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// The file's name, whose extension shows the format.
    pub name: Option<String>,
    /// The format, by the name that `trilude review --format` takes.
    pub format: Option<String>,
    /// For text that is not UTF-8 and does not say what it is: `latin1`, `gbk` and so on.
    pub encoding: Option<String>,
    /// For gomoku games that name no rule.
    pub rule: Option<trilude_gomoku::Rule>,
}

/// A file of games, in any format that `trilude review` reads.
///
/// ```
/// use trilude::records::{ReadOptions, Reader};
/// use trilude::{Game, Side, checkers};
///
/// let pdn = "[Black \"Ann\"]\n1. 11-15 23-19 {Old Fourteenth?} 2. 8-11 *";
/// let reader = Reader::new(pdn.as_bytes(), &ReadOptions::default())?;
/// assert_eq!(reader.game(), checkers::Position::NAME);
///
/// let game = reader.records::<checkers::Position>()?.next().unwrap()?;
/// assert_eq!((game.player(Side::First), game.moves().len()), ("Ann", 3));
/// assert_eq!(game.comment(1), Some("Old Fourteenth?"));
/// # Ok::<(), trilude::records::ReadError>(())
/// ```
pub struct Reader<'a>(Source<'a>);

impl<'a> Reader<'a> {
    /// Reads enough to tell the format and the game.
    pub fn new(input: impl Read + Send + 'a, options: &ReadOptions) -> Result<Self, ReadError> {
        let ReadOptions { name, format, encoding, rule } = options.clone();
        let format = format.map(|name| name.parse()).transpose().map_err(ReadError::new)?;
        let hints = Hints { name, format, encoding, rule };
        Source::open(input, &hints).map(Self).map_err(ReadError::new)
    }

    /// The [`Game::NAME`] of the game that the file holds.
    pub fn game(&self) -> &'static str {
        self.0.game.name()
    }

    /// The games, read as they are asked for. A bad game is one error, and the next follows it.
    /// Text that cannot be decoded is reported once, as an error before the game that met it.
    pub fn records<G: Recorded>(
        self,
    ) -> Result<impl Iterator<Item = Result<Record<G>, ReadError>> + Send + 'a, ReadError> {
        if self.game() != G::NAME {
            return Err(ReadError(format!("the file holds {}, not {}", self.game(), G::NAME)));
        }
        let mut charset = Some(self.0.charset.clone());
        Ok(G::read(self.0).flat_map(move |game| {
            let damaged = charset.take_if(|charset| charset.damage().is_some());
            let damage = damaged.as_ref().and_then(|charset| charset.damage());
            let damage = damage.map(|damage| ReadError(format!("{damage}; name its encoding")));
            damage.map(Err).into_iter().chain([game.map(Record::of).map_err(ReadError::new)])
        }))
    }
}

/// One game, with all its tags, comments and variations. Its moves are legal, but for a last one
/// that loses by breaking the rules. A backgammon match is one record a game.
#[derive(Clone, Debug)]
pub struct Record<G: Game> {
    pub(super) inner: record::Record<G>,
    end: G,
}

impl<G: Recorded> Record<G> {
    /// A game with no moves yet.
    pub fn new(start: G) -> Self {
        Self::of(record::Record::new(start))
    }

    pub(super) fn of(inner: record::Record<G>) -> Self {
        let mut end = inner.start.clone();
        for mv in inner.main.moves() {
            advance(&mut end, mv);
        }
        Self { inner, end }
    }

    pub fn start(&self) -> &G {
        &self.inner.start
    }

    /// The position after the last move.
    pub fn end(&self) -> &G {
        &self.end
    }

    /// The position before each move.
    pub fn positions(&self) -> impl Iterator<Item = G> {
        let mut position = self.inner.start.clone();
        self.inner.main.moves().map(move |mv| advance(&mut position, mv))
    }

    /// The main line. In backgammon it includes the throws.
    pub fn moves(&self) -> Vec<G::Move> {
        self.inner.main.moves().collect()
    }

    /// Adds a move to the main line. An illegal one is refused and changes nothing.
    pub fn push(&mut self, mv: G::Move) -> Result<(), Error> {
        self.inner.main.check_room(0).map_err(|full| Error::mv("", full.reason))?;
        self.end.play(mv)?;
        self.inner.main.push(mv);
        self.inner.result = self.end.outcome().or(self.inner.result);
        Ok(())
    }

    /// What is said after the move with this index, if anything.
    pub fn comment(&self, index: usize) -> Option<&str> {
        Some(self.inner.main.steps.get(index)?.comment.as_str()).filter(|text| !text.is_empty())
    }

    /// Adds to what is said after the last move.
    pub fn remark(&mut self, text: &str) {
        self.inner.main.remark(text);
    }

    /// A player's name, or failing that their colour.
    pub fn player(&self, side: Side) -> &str {
        self.inner.player(side)
    }

    pub fn set_player(&mut self, side: Side, name: &str) {
        self.inner.players[side.index()] = name.into();
    }

    /// The result that the record states, which the moves need not bear out.
    pub fn result(&self) -> Option<Outcome> {
        self.inner.result
    }

    /// The names and values of the tags, as the file's format has them.
    pub fn tags(&self) -> impl Iterator<Item = (&str, &str)> {
        self.inner.tags.iter()
    }

    /// What the reader had to assume or leave out.
    pub fn warnings(&self) -> &[String] {
        &self.inner.warnings
    }
}

/// Plays a recorded move, and gives the position before it.
fn advance<G: Recorded>(position: &mut G, mv: G::Move) -> G {
    position.admit(mv);
    let before = position.clone();
    // A last move that breaks the rules leaves the position as it was.
    position.play(mv).ok();
    before
}

/// The text of a file that holds these games: PDN for checkers, SGF for gomoku and .mat for
/// backgammon.
///
/// ```
/// use trilude::records::{Record, write};
/// use trilude::{Game, checkers};
///
/// let mut game = Record::new(checkers::Position::start(&()));
/// game.push(game.end().parse_move("11-15")?)?;
/// assert!(write([&game]).contains("1. 11-15 *"));
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn write<'a, G: Recorded>(records: impl IntoIterator<Item = &'a Record<G>>) -> String {
    let mut writer = G::writer();
    records.into_iter().map(|record| writer(&record.inner)).collect()
}
