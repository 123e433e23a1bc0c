//! A board with as much of its past as the draw rules need.

use std::fmt;

use arrayvec::ArrayVec;

use super::Move;
use super::board::Board;
use trilude_core::{Error, Game, Outcome, Side};

/// The game is drawn after this many plies with no capture and no man's move.
pub const QUIET_PLY_LIMIT: usize = 80;

/// A checkers position. Black moves first, from squares 1 to 12.
///
/// ```
/// use trilude_checkers::Position;
/// use trilude_core::Game;
///
/// let mut position = Position::parse("B:W18,K10:B15,K32", &())?;
/// position.play_text("15x22")?;
/// assert_eq!(position.to_string(), "W:WK10:B22,K32");
/// # Ok::<(), trilude_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    board: Board,
    /// The board after the last capture or man's move.
    anchor: Board,
    /// The bit indices that kings have stepped from and to since then.
    king_steps: ArrayVec<[u8; 2], QUIET_PLY_LIMIT>,
    repeated_thrice: bool,
}

impl Position {
    /// A position with no past.
    #[doc(hidden)]
    pub fn new(board: Board) -> Self {
        Self { board, anchor: board, king_steps: ArrayVec::new(), repeated_thrice: false }
    }

    #[doc(hidden)]
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The plies since the last capture or man's move.
    #[doc(hidden)]
    pub fn quiet_plies(&self) -> usize {
        self.king_steps.len()
    }

    /// The board after the last capture or man's move, and the moves made since.
    #[doc(hidden)]
    pub fn since_conversion(&self) -> (Board, impl Iterator<Item = Move>) {
        let moves = self.king_steps.iter().map(|&[from, to]| Move::new(from.into(), to.into(), 0));
        (self.anchor, moves)
    }

    /// The earlier boards that could come again, oldest first.
    pub(crate) fn earlier_boards(&self) -> impl Iterator<Item = Board> {
        let (anchor, moves) = self.since_conversion();
        moves.scan(anchor, |board, mv| Some(std::mem::replace(board, board.after(mv))))
    }

    /// Forgets the past if it has drawn the game, for players who go on regardless.
    #[doc(hidden)]
    pub fn waive_draw(&mut self) {
        if self.draw().is_some() {
            *self = Self::new(self.board);
        }
    }

    fn draw(&self) -> Option<Outcome> {
        if self.repeated_thrice {
            Some(Outcome::draw("threefold repetition"))
        } else {
            self.king_steps.is_full().then_some(Outcome::draw("40-move rule"))
        }
    }

    fn check_unfinished(&self, text: &str) -> Result<(), Error> {
        let refuse = |end: Outcome| Error::mv(text, format!("the game is over: {}", end.reason));
        self.outcome().map(refuse).map_or(Ok(()), Err)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.board.fmt(f)
    }
}

impl Game for Position {
    const NAME: &'static str = "checkers";
    const SIDES: [&'static str; 2] = ["Black", "White"];

    type Move = Move;
    type Rules = ();

    fn start((): &()) -> Self {
        Self::new(Board::START)
    }

    fn parse(text: &str, (): &()) -> Result<Self, Error> {
        text.parse().map(Self::new)
    }

    fn turn(&self) -> Side {
        self.board.turn
    }

    fn moves(&self) -> Vec<Move> {
        if self.outcome().is_some() { Vec::new() } else { self.board.moves().to_vec() }
    }

    fn parse_move(&self, text: &str) -> Result<Move, Error> {
        self.check_unfinished(text)?;
        self.board.parse_move(text)
    }

    fn format_move(&self, mv: Move) -> String {
        self.board.format_move(mv)
    }

    fn play(&mut self, mv: Move) -> Result<(), Error> {
        if self.outcome().is_some() || !self.board.moves().contains(&mv) {
            let text = format!("{mv:?}");
            self.check_unfinished(&text)?;
            return Err(Error::mv(&text, "it is not legal here"));
        }
        let next = self.board.after(mv);
        if self.board.converts(mv) {
            *self = Self::new(next);
        } else {
            self.king_steps.push([mv.origin_index() as u8, mv.target_index() as u8]);
            self.board = next;
            self.repeated_thrice = self.earlier_boards().filter(|&old| old == next).count() >= 2;
        }
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let Board { own, enemy, turn, .. } = self.board;
        if own == 0 || enemy == 0 {
            Some(Outcome::win(if own == 0 { !turn } else { turn }, 1, "no pieces left"))
        } else if !self.board.can_move() {
            Some(Outcome::win(!turn, 1, "no legal move"))
        } else {
            self.draw()
        }
    }

    fn diagram(&self) -> String {
        self.board.diagram()
    }
}
