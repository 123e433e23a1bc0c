//! The course of a game: whose turn it is, what may be done, and how it ends.

use super::board::{BAR, Board, Dice, HOME, MEN, Play};
use super::stakes::Stakes;
use trilude_core::{Outcome, Side};

/// A throw, a cube action, a play or a resignation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(#[doc(hidden)] pub Action);

/// What a [`Move`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Legal where dice are due, and in place of `Roll`.
    Throw(Dice),
    /// Declines to double, or to raccoon.
    Roll,
    Double,
    Take,
    Drop,
    Beaver,
    /// Redoubles a beaver. The cube stays with the player who beavered.
    Raccoon,
    /// One of the plays that [`Board::plays`] gives.
    Play(Play),
    /// Gives up 1, 2 for a gammon or 3 for a backgammon, times the cube.
    Resign(u8),
}

/// How far the roller's turn has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Phase {
    /// The game's first throw is due: no cube action, and no doublet.
    Opening,
    /// The turn begins. The roller doubles, if the cube allows it, or throws.
    Turn,
    /// The roller has doubled, and the other side must answer.
    Doubled,
    /// The double has been beavered, and the roller may raccoon before the throw.
    Beavered,
    /// The cube action is past, and the throw is due.
    Throw,
    /// These dice are to be played.
    Play(Dice),
    /// The game has ended; see [`trilude_core::Game::outcome`].
    Over,
}

/// A moment in one game of a money session or match.
///
/// It is read from an XGID, a GNU position and match ID, or a Nactation sequence, and is written
/// as an XGID. An XGID does not record that the roller has declined to double, or that a game
/// was dropped or resigned.
///
/// ```
/// use trilude_core::Game;
/// use trilude_backgammon::{Position, Rules};
///
/// let mut position = Position::start(&Rules::default());
/// position.play_text("31")?;
/// position.play_text("8/5 6/5")?;
/// assert_eq!(position.to_string(), "XGID=-b---BD-B---eE---c-e----B-:0:0:-1:00:0:0:0:0:10");
/// # Ok::<(), trilude_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    board: Board,
    roller: Side,
    phase: Phase,
    stakes: Stakes,
    pub(crate) outcome: Option<Outcome>,
}

impl Position {
    /// Checks a position given in parts; `board` is seen by `roller`. `Phase::Turn` stands for
    /// "no dice yet": it becomes `Opening` on the starting board, as any phase becomes `Over`
    /// once a side is off.
    #[doc(hidden)]
    pub fn new(board: Board, roller: Side, phase: Phase, stakes: Stakes) -> Result<Self, String> {
        let stakes = stakes.checked()?;
        let (variant, most) = (stakes.variant, stakes.variant.men());
        let men = MEN - board.mover().off().min(board.opponent().off());
        if men > most {
            return Err(format!("a side has {men} men, and in {variant} may have at most {most}"));
        }
        let unplayed = board == variant.start() && stakes.cube_owner.is_none();
        let phase = match phase {
            Phase::Turn if unplayed => Phase::Opening,
            Phase::Doubled if !stakes.may_double(roller) => {
                return Err("a double is offered by a player who may not double".into());
            }
            Phase::Beavered if stakes.cube_owner != Some(!roller) => {
                return Err("a beaver leaves the cube with the player who was doubled".into());
            }
            Phase::Beavered if !stakes.may_raccoon() => Phase::Throw,
            Phase::Over if board.result().is_none() => {
                return Err("the game is said to be over, but both sides have men left".into());
            }
            phase => phase,
        };
        let mut position = Self { board, roller, phase, stakes, outcome: None };
        position.end_if_borne_off();
        Ok(position)
    }

    /// The start of a game in which `starter` has the first throw.
    #[doc(hidden)]
    pub fn opening(stakes: Stakes, starter: Side) -> Self {
        let board = stakes.variant.start();
        Self { board, roller: starter, phase: Phase::Opening, stakes, outcome: None }
    }

    /// The men, seen by [`Position::roller`].
    #[doc(hidden)]
    pub fn board(&self) -> Board {
        self.board
    }

    /// The men, seen by `side`.
    #[doc(hidden)]
    pub fn board_of(&self, side: Side) -> Board {
        if side == self.roller { self.board } else { self.board.flip() }
    }

    /// How many men `side` has borne off. A [`Board`] adds those that its variant lacks of 15.
    #[doc(hidden)]
    pub fn off(&self, side: Side) -> u8 {
        self.board_of(side).mover().off() - (MEN - self.stakes.variant.men())
    }

    /// Whose turn it is. It differs from [`trilude_core::Game::turn`] while that player's
    /// double is offered.
    #[doc(hidden)]
    pub fn roller(&self) -> Side {
        self.roller
    }

    #[doc(hidden)]
    pub fn phase(&self) -> Phase {
        self.phase
    }

    #[doc(hidden)]
    pub fn stakes(&self) -> Stakes {
        self.stakes
    }

    /// The dice that are to be played.
    #[doc(hidden)]
    pub fn dice(&self) -> Option<Dice> {
        if let Phase::Play(dice) = self.phase { Some(dice) } else { None }
    }

    /// Whether the roller must now choose between `roll` and `double`.
    pub(crate) fn has_cube_decision(&self) -> bool {
        self.phase == Phase::Turn && self.stakes.has_live_cube(self.roller)
    }

    /// The worst that `side` could still lose, as far as the places of its men tell: 1, 2 for a
    /// gammon or 3 for a backgammon. Resigning less than this takes the opponent's consent.
    #[doc(hidden)]
    pub fn worst_loss(&self, side: Side) -> u8 {
        let board = self.board_of(side);
        if self.off(side) > 0 {
            1
        } else if board.has_contact() || board.mover().rearmost() >= BAR - HOME {
            3
        } else {
            2
        }
    }

    /// The start of the next game. `None` while this one goes on, and if it has won the match.
    #[doc(hidden)]
    pub fn next_game(&self, starter: Side) -> Option<Self> {
        let outcome = self.outcome?;
        let stakes = self.stakes.next_game(outcome.winner?, outcome.points)?;
        Some(Self::opening(stakes, starter))
    }

    /// Why `action` is not legal here, if it is not.
    pub(crate) fn refusal(&self, action: Action) -> Option<String> {
        let reason = match (self.phase, action) {
            (Phase::Over, _) => "the game is over",
            (_, Action::Resign(1..=3)) => return None,
            (_, Action::Resign(_)) => "a resignation is of a game, a gammon or a backgammon",
            (Phase::Opening, Action::Throw(dice)) if dice.is_double() => {
                "the opening throw is never a doublet"
            }
            (Phase::Opening, Action::Double) => "nobody may double before the opening throw",
            (Phase::Turn, Action::Double) if self.stakes.crawford => {
                "nobody may double in the Crawford game"
            }
            (Phase::Turn, Action::Double) if self.stakes.cube_owner == Some(!self.roller) => {
                "the opponent owns the cube"
            }
            (Phase::Turn, Action::Double) if !self.stakes.may_double(self.roller) => {
                "the cube is not in use, or is at its limit"
            }
            (Phase::Doubled, Action::Beaver) if !self.stakes.may_beaver() => {
                "beavers are not allowed here"
            }
            (_, Action::Raccoon) if !self.stakes.raccoons => "raccoons are not allowed here",
            (Phase::Opening | Phase::Turn | Phase::Throw, Action::Throw(_))
            | (Phase::Beavered, Action::Throw(_) | Action::Roll | Action::Raccoon)
            | (Phase::Turn, Action::Roll | Action::Double)
            | (Phase::Doubled, Action::Take | Action::Drop | Action::Beaver) => return None,
            (Phase::Play(dice), Action::Play(play)) if self.after(dice, play).is_some() => {
                return None;
            }
            _ => return Some(self.expectation()),
        };
        Some(reason.into())
    }

    /// What must come next, as the reason for refusing anything else.
    pub(super) fn expectation(&self) -> String {
        match self.phase {
            Phase::Turn if self.has_cube_decision() => {
                "expected roll, double or a throw such as 31".into()
            }
            Phase::Opening | Phase::Turn | Phase::Throw => "expected a throw such as 31".into(),
            Phase::Doubled => "a double is offered: expected take or drop".into(),
            Phase::Beavered => "the double is beavered: expected roll or raccoon".into(),
            Phase::Play(dice) => format!("expected a legal play of {dice}"),
            Phase::Over => "the game is over".into(),
        }
    }

    /// The board after `play`, if it is legal.
    fn after(&self, dice: Dice, play: Play) -> Option<Board> {
        let mut found = None;
        self.board.for_each_play(dice, |legal, board| {
            if legal == play {
                found = Some(board);
            }
        });
        found
    }

    /// The player who must act next.
    pub(crate) fn decider(&self) -> Side {
        if self.phase == Phase::Doubled { !self.roller } else { self.roller }
    }

    /// Does what [`Position::refusal`] has let pass.
    pub(crate) fn apply(&mut self, action: Action) {
        match action {
            Action::Throw(dice) => self.phase = Phase::Play(dice),
            Action::Roll => self.phase = Phase::Throw,
            Action::Double => self.phase = Phase::Doubled,
            Action::Take => self.accept_double(2),
            Action::Beaver => {
                self.accept_double(4);
                if self.stakes.may_raccoon() {
                    self.phase = Phase::Beavered;
                }
            }
            Action::Raccoon => self.accept_double(2),
            Action::Drop => self.end(self.roller, 1, "double dropped"),
            Action::Resign(kind) => self.end(!self.decider(), kind.into(), "resignation"),
            Action::Play(play) => {
                self.board = self.board.after(play).flip();
                self.roller = !self.roller;
                self.phase = Phase::Turn;
                self.end_if_borne_off();
            }
        }
    }

    fn accept_double(&mut self, factor: u32) {
        self.stakes.cube *= factor;
        self.stakes.cube_owner = Some(!self.roller);
        self.phase = Phase::Throw;
    }

    fn end(&mut self, winner: Side, kind: u32, reason: &'static str) {
        self.phase = Phase::Over;
        self.outcome = Some(Outcome::win(winner, self.stakes.points(kind), reason));
    }

    fn end_if_borne_off(&mut self) {
        if let Some(result) = self.board.result_with(self.stakes.variant.men()) {
            let winner = if result > 0 { self.roller } else { !self.roller };
            let kind = result.unsigned_abs();
            self.end(winner, kind, ["borne off", "gammon", "backgammon"][kind as usize - 1]);
        }
    }

    /// The throws that can come, where one is due.
    pub(crate) fn throws(&self) -> impl Iterator<Item = Dice> + use<> {
        let opening = self.phase == Phase::Opening;
        Dice::ALL.into_iter().filter(move |dice| !(opening && dice.is_double()))
    }
}
