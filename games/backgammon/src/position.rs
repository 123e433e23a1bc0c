//! The course of a game: whose turn it is, what may be done, and how it ends.

use std::fmt;

use super::board::{BAR, Board, Dice, HOME, Play};
use super::notation;
use super::stakes::{Rules, Stakes};
use trilude_core::{Error, Game, Outcome, Side};

/// A throw, a cube action, a play or a resignation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move(#[doc(hidden)] pub Action);

/// What a [`Move`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Legal where dice are due, and in place of `Roll`.
    Throw(Dice),
    /// Declines to double.
    Roll,
    Double,
    Take,
    Drop,
    Beaver,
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
    /// The cube action is past, and the throw is due.
    Throw,
    /// These dice are to be played.
    Play(Dice),
    /// The game has ended; see [`Game::outcome`].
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
    outcome: Option<Outcome>,
}

impl Position {
    /// Checks a position given in parts; `board` is seen by `roller`. `Phase::Turn` stands for
    /// "no dice yet": it becomes `Opening` on the starting board, as any phase becomes `Over`
    /// once a side is off.
    #[doc(hidden)]
    pub fn new(board: Board, roller: Side, phase: Phase, stakes: Stakes) -> Result<Self, String> {
        let stakes = stakes.checked()?;
        let unplayed = board == Board::START && stakes.cube_owner.is_none();
        let phase = match phase {
            Phase::Turn if unplayed => Phase::Opening,
            Phase::Doubled if !stakes.may_double(roller) => {
                return Err("a double is offered by a player who may not double".into());
            }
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
        Self { board: Board::START, roller: starter, phase: Phase::Opening, stakes, outcome: None }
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

    /// Whose turn it is. It differs from [`Game::turn`] while that player's double is offered.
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
        if board.mover().off() > 0 {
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
    fn refusal(&self, action: Action) -> Option<String> {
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
            (Phase::Opening | Phase::Turn | Phase::Throw, Action::Throw(_))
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
        if let Some(result) = self.board.result() {
            let winner = if result > 0 { self.roller } else { !self.roller };
            let kind = result.unsigned_abs();
            self.end(winner, kind, ["borne off", "gammon", "backgammon"][kind as usize - 1]);
        }
    }

    /// The throws that can come, where one is due.
    fn throws(&self) -> impl Iterator<Item = Dice> + use<> {
        let opening = self.phase == Phase::Opening;
        Dice::ALL.into_iter().filter(move |dice| !(opening && dice.is_double()))
    }
}

impl Game for Position {
    const NAME: &'static str = "backgammon";
    const SIDES: [&'static str; 2] = ["X", "O"];

    type Move = Move;
    type Rules = Rules;

    fn start(rules: &Rules) -> Self {
        Self::opening(rules.nearest_stakes(), Side::First)
    }

    fn parse(text: &str, rules: &Rules) -> Result<Self, Error> {
        notation::read_position(text.trim(), rules)
    }

    fn turn(&self) -> Side {
        if self.phase == Phase::Doubled { !self.roller } else { self.roller }
    }

    /// Resignations are legal but not listed, and nor is a double that can gain nothing because
    /// the cube already wins the match.
    fn moves(&self) -> Vec<Move> {
        let actions = match self.phase {
            Phase::Turn if self.has_cube_decision() => vec![Action::Roll, Action::Double],
            Phase::Opening | Phase::Turn | Phase::Throw => {
                self.throws().map(Action::Throw).collect()
            }
            Phase::Doubled if self.stakes.may_beaver() => {
                vec![Action::Take, Action::Drop, Action::Beaver]
            }
            Phase::Doubled => vec![Action::Take, Action::Drop],
            Phase::Play(dice) => {
                self.board.plays(dice).into_iter().map(|(play, _)| Action::Play(play)).collect()
            }
            Phase::Over => Vec::new(),
        };
        actions.into_iter().map(Move).collect()
    }

    fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let action = notation::read_action(self, text.trim());
        let legal = action.and_then(|action| self.refusal(action).map_or(Ok(Move(action)), Err));
        legal.map_err(|reason| Error::mv(text, reason))
    }

    fn format_move(&self, mv: Move) -> String {
        notation::write_action(self.board, mv.0)
    }

    fn play(&mut self, mv: Move) -> Result<(), Error> {
        if let Some(reason) = self.refusal(mv.0) {
            return Err(Error::mv(&self.format_move(mv), reason));
        }
        match mv.0 {
            Action::Throw(dice) => self.phase = Phase::Play(dice),
            Action::Roll => self.phase = Phase::Throw,
            Action::Double => self.phase = Phase::Doubled,
            Action::Take => self.accept_double(2),
            Action::Beaver => self.accept_double(4),
            Action::Drop => self.end(self.roller, 1, "double dropped"),
            Action::Resign(kind) => self.end(!self.turn(), kind.into(), "resignation"),
            Action::Play(play) => {
                let after = play.steps().try_fold(self.board, Board::step);
                self.board = after.expect("the steps of a legal play are legal").flip();
                self.roller = !self.roller;
                self.phase = Phase::Turn;
                self.end_if_borne_off();
            }
        }
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn diagram(&self) -> String {
        notation::diagram(self)
    }

    fn throw(&self, random: u64) -> Option<Move> {
        let dice = match self.phase {
            Phase::Opening => {
                self.throws().nth((random % self.throws().count() as u64) as usize)?
            }
            Phase::Turn | Phase::Throw if !self.has_cube_decision() => Dice::from_random(random),
            _ => return None,
        };
        Some(Move(Action::Throw(dice)))
    }

    fn is_pass(mv: Move) -> bool {
        mv.0 == Action::Play(Play::PASS)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&notation::xgid::write(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::gnu_id;

    fn at(text: &str) -> Position {
        Position::parse(text, &Rules::default()).unwrap()
    }

    /// The game after the one that `loser` resigns.
    fn after_loss(stakes: Stakes, loser: Side) -> Option<Position> {
        let mut position = Position::opening(stakes, loser);
        position.play_text("resign").unwrap();
        position.next_game(Side::First)
    }

    #[test]
    fn a_match_passes_through_one_crawford_game_to_its_end() {
        let stakes = Rules { match_length: 5, score: [0, 3], ..Rules::default() }.stakes();
        let crawford = after_loss(stakes, Side::First).unwrap().stakes();
        assert_eq!((crawford.score, crawford.crawford), ([0, 4], true));
        let later = after_loss(crawford, Side::Second).unwrap().stakes();
        assert_eq!((later.score, later.crawford), ([1, 4], false));
        assert_eq!(after_loss(later, Side::First), None);
    }

    #[test]
    fn the_worst_loss_follows_the_men() {
        assert_eq!(at("startpos").worst_loss(Side::First), 3);
        let race = at("-A----------o-------------");
        assert_eq!((race.worst_loss(Side::First), race.worst_loss(Side::Second)), (1, 2));
    }

    #[test]
    fn gnu_ids_are_written_as_they_are_read() {
        let known = "4HPwAyDgc8UBMA:cIk2AQAACAAE";
        assert_eq!(gnu_id::write(&at(known)), known);
        for xgid in [
            "XGID=bBA-B-BAB---cB---c-cd-B-A-:0:0:-1:62:0:0:1:0:10",
            "XGID=--CBCBC------B--b--cabbcb-:2:-1:-1:D:3:1:0:11:10",
            "XGID=--CBCBC------B--b--cabbcb-:0:0:1:00:4:2:1:5:10",
            "XGID=-------------------cabbcb-:1:1:-1:00:0:0:0:0:10",
        ] {
            assert_eq!(at(&gnu_id::write(&at(xgid))), at(xgid));
        }
    }
}
