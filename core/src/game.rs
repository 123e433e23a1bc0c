//! The two traits that everything above the games is written against.

use std::fmt::{Debug, Display};
use std::ops::Not;

use crate::{Analysis, Error, OptionSpec, OptionValue, Progress, Request, Signals};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Black in checkers and gomoku; in backgammon the bottom player of an XGID.
    First,
    /// White in checkers and gomoku; in backgammon the top player of an XGID.
    Second,
}

impl Side {
    /// The first player and then the second.
    pub const BOTH: [Self; 2] = [Self::First, Self::Second];

    /// 0 for the first player and 1 for the second.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Side {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::First => Self::Second,
            Self::Second => Self::First,
        }
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Side>,
    /// What the game is worth to its winner: 1, except for gammons and the cube. 0 for a draw.
    pub points: u32,
    /// The rule that ended the game, in a few lower-case words.
    pub reason: &'static str,
}

impl Outcome {
    #[doc(hidden)]
    pub const fn win(winner: Side, points: u32, reason: &'static str) -> Self {
        Self { winner: Some(winner), points, reason }
    }

    #[doc(hidden)]
    pub const fn draw(reason: &'static str) -> Self {
        Self { winner: None, points: 0, reason }
    }
}

/// A game's rules and notation, implemented by its position.
///
/// A position holds as much of its past as the rules need, and is always well formed. `Display`
/// writes the text that [`Game::parse`] reads.
pub trait Game: Clone + Debug + Display + Send + Sync + 'static {
    /// The game's name on the command line.
    const NAME: &'static str;
    /// What the players are called, by [`Side::index`].
    const SIDES: [&'static str; 2];

    /// Anything that advances the game. In backgammon that includes cube actions and throws.
    type Move: Copy + Debug + Eq + Send + Sync + 'static;
    /// The variant being played, as far as the text of a position may leave it open.
    type Rules: Clone + Debug + Default + Send + Sync + 'static;

    /// The starting position.
    fn start(rules: &Self::Rules) -> Self;

    /// Reads a position, or `startpos`.
    fn parse(text: &str, rules: &Self::Rules) -> Result<Self, Error>;

    /// The player who must act next.
    fn turn(&self) -> Side;

    /// The legal moves, one for each distinct resulting position. Empty once the game is over.
    fn moves(&self) -> Vec<Self::Move>;

    /// Reads a move and checks that it is legal here.
    fn parse_move(&self, text: &str) -> Result<Self::Move, Error>;

    /// Writes a move that is legal here.
    fn format_move(&self, mv: Self::Move) -> String;

    /// Plays a move. An illegal one is refused and changes nothing.
    fn play(&mut self, mv: Self::Move) -> Result<(), Error>;

    /// The result, once the game is over.
    fn outcome(&self) -> Option<Outcome>;

    /// The board as lines of plain text.
    fn diagram(&self) -> String;

    /// Where dice must be thrown before anyone can decide anything: the throw that the uniformly
    /// distributed `random` selects.
    fn throw(&self, _random: u64) -> Option<Self::Move> {
        None
    }

    /// Whether `mv` gives up the turn without moving anything.
    fn is_pass(_mv: Self::Move) -> bool {
        false
    }

    /// Reads a move and plays it. A refused move changes nothing.
    fn play_text(&mut self, text: &str) -> Result<Self::Move, Error> {
        let mv = self.parse_move(text)?;
        self.play(mv)?;
        Ok(mv)
    }

    /// Writes a sequence of moves that starts here, as far as it is legal.
    fn format_line(&self, line: &[Self::Move]) -> Vec<String> {
        let mut position = self.clone();
        let write = |&mv| {
            let before = position.clone();
            position.play(mv).ok().map(|()| before.format_move(mv))
        };
        line.iter().map_while(write).collect()
    }
}

/// The type of move that engine `E` plays.
pub type MoveOf<E> = <<E as Engine>::Game as Game>::Move;

/// A player of one game. Creating one is cheap.
pub trait Engine: Default + Send + 'static {
    /// The game that it plays.
    type Game: Game;

    /// The options that it has. Every engine has `Hash`, `Threads` and `Level`.
    fn options() -> Vec<OptionSpec>;

    /// Sets the option with exactly this name to a value that its [`OptionSpec`] has read.
    /// Callers use [`Engine::set_option`].
    #[doc(hidden)]
    fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error>;

    /// Sets an option, named in any letter case. A refused value changes nothing.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let options = Self::options();
        let option = OptionSpec::find(&options, name)?;
        self.apply_option(option.name, option.parse(value)?)
    }

    /// Forgets what earlier searches learned, so that the next one repeats exactly.
    fn new_game(&mut self);

    /// Searches until a limit is reached, the stop signal is given or nothing is left to find.
    ///
    /// The answer has a legal move unless the game is over or dice must be thrown first.
    fn search(
        &mut self,
        position: &Self::Game,
        request: &Request<MoveOf<Self>>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, MoveOf<Self>>),
    ) -> Analysis<MoveOf<Self>>;

    /// Searches with no progress reports and no way to stop early.
    fn analyse(
        &mut self,
        position: &Self::Game,
        request: &Request<MoveOf<Self>>,
    ) -> Analysis<MoveOf<Self>> {
        self.search(position, request, &Signals::default(), &mut |_| {})
    }
}
