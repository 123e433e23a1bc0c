//! Builds the record of a game from what a file says was done, checking every move.

use super::notes::Note;
use crate::board::{Board, Dice};
use crate::position::{Action, Move, Phase, Position};
use crate::stakes::Stakes;
use crate::variant::Variant;
use trilude_core::record::{MAX_MOVES, Step, stated};
use trilude_core::{Game, Side};

pub type Record = trilude_core::record::Record<Position>;

/// A game that is checked as it is read.
pub(super) struct Replay {
    pub record: Record,
    pub position: Position,
    /// Whether a player has dropped where the rules have no such move, and so given up.
    is_given_up: bool,
}

impl Replay {
    pub fn new(start: Position) -> Self {
        Self { record: Record::new(start.clone()), position: start, is_given_up: false }
    }

    /// A game from `board`, which the first player sees, with `roller` on turn.
    pub fn set_up(
        board: Board,
        roller: Side,
        dice: Option<Dice>,
        stakes: Stakes,
    ) -> Result<Self, String> {
        let board = if roller == Side::First { board } else { board.flip() };
        Position::new(board, roller, dice.map_or(Phase::Turn, Phase::Play), stakes).map(Self::new)
    }

    pub fn finish(mut self) -> Record {
        self.record.result = self.record.result.or(self.position.outcome());
        self.record
    }

    /// Throws `dice`, having declined to double if there was the choice. Returns whether there was.
    pub fn throw(&mut self, side: Side, dice: Dice) -> Result<bool, String> {
        self.check_turn(side)?;
        let declines = self.position.has_cube_decision();
        if declines {
            self.play(Move(Action::Roll))?;
        }
        // A set-up position may hold its dice already.
        if self.position.dice() != Some(dice) {
            self.play(Move(Action::Throw(dice)))?;
        }
        Ok(declines)
    }

    /// Turns the cube: a double, a beaver where it answers one, or a raccoon where it answers that.
    pub fn double(&mut self, side: Side) -> Result<(), String> {
        self.check_turn(side)?;
        self.play(Move(match self.position.phase() {
            Phase::Doubled => Action::Beaver,
            Phase::Beavered => Action::Raccoon,
            _ => Action::Double,
        }))
    }

    /// Accepting a beaver or a raccoon is no move of its own.
    pub fn take(&mut self, side: Side) -> Result<(), String> {
        if self.follows_beaver() {
            return Ok(());
        }
        self.check_turn(side)?;
        self.play(Move(Action::Take))
    }

    /// Declines a double, a beaver or a raccoon. With none on offer, it is a resignation.
    pub fn drop(&mut self, side: Side) -> Result<(), String> {
        let cube = self.position.stakes().cube;
        if self.position.phase() == Phase::Doubled || self.position.outcome().is_some() {
            self.check_turn(side)?;
            return self.play(Move(Action::Drop));
        }
        let points = if self.follows_beaver() { cube / 2 } else { cube };
        self.record.result = self.record.result.or(Some(stated(Some(!side), points)));
        self.is_given_up = true;
        Ok(())
    }

    /// Plays the dice. A player who resigns after throwing leaves them unplayed: `text` is then
    /// empty, or question marks.
    pub fn play_text(&mut self, text: &str) -> Result<(), String> {
        match self.position.parse_move(text) {
            Ok(play) => self.play(play),
            Err(_) if text.chars().all(|c| c == '?') => Ok(()),
            Err(error) => Err(error.to_string()),
        }
    }

    pub fn play(&mut self, mv: Move) -> Result<(), String> {
        if self.record.main.steps.len() >= MAX_MOVES {
            return Err(format!("more than the limit of {MAX_MOVES} moves"));
        }
        self.position.play(mv).map_err(|error| error.to_string())?;
        self.record.main.push(mv);
        Ok(())
    }

    /// The index that the next move will have.
    pub fn next_step(&self) -> usize {
        self.record.main.steps.len()
    }

    /// The first move from index `from` on that `wanted` accepts.
    pub fn step(&mut self, from: usize, wanted: fn(Action) -> bool) -> Option<&mut Step<Move>> {
        self.record.main.steps[from..].iter_mut().find(|step| wanted(step.mv.0))
    }

    /// Gives each move from index `from` on the part of `note` that is about it.
    pub fn annotate(&mut self, from: usize, note: &Note) {
        for step in &mut self.record.main.steps[from..] {
            note.about(step.mv).attach(step);
        }
    }

    fn follows_beaver(&self) -> bool {
        self.record
            .main
            .steps
            .last()
            .is_some_and(|step| matches!(step.mv.0, Action::Beaver | Action::Raccoon))
    }

    fn check_turn(&self, side: Side) -> Result<(), String> {
        if self.is_given_up {
            Err("play goes on after a drop".into())
        } else if self.record.main.steps.is_empty() || self.position.outcome().is_some() {
            Ok(())
        } else if let Some(dice) = self.position.dice() {
            Err(format!("the play of the {dice} before this is missing"))
        } else if side != self.position.turn() {
            Err("a move is in the wrong column, or the one before it is missing".into())
        } else {
            Ok(())
        }
    }
}

/// A play's text, from each step's start and end.
pub(super) fn spell(steps: impl Iterator<Item = (u8, u8)>) -> String {
    steps.map(|(from, to)| format!("{from}/{to}")).collect::<Vec<_>>().join(" ")
}

pub(super) fn dice(a: impl Into<i64>, b: impl Into<i64>) -> Result<Dice, String> {
    let (a, b) = (a.into(), b.into());
    let die = |pips| u8::try_from(pips).unwrap_or(0);
    Dice::new(die(a), die(b)).ok_or_else(|| format!("{a}{b} is not a throw"))
}

/// Who gave up the game of `record`, which stands at `end`, in answer to a beaver or a raccoon.
pub(super) fn beaver_dropper(record: &Record, end: &Position) -> Option<Side> {
    let dropper = match record.main.steps.last()?.mv.0 {
        Action::Beaver => end.roller(),
        Action::Raccoon => !end.roller(),
        _ => return None,
    };
    let result = record.result?;
    ((result.winner, result.points) == (Some(!dropper), end.stakes().cube / 2)).then_some(dropper)
}

/// The variant that a file names, such as `NackGammon` or `HyperGammon (3)`.
pub(super) fn variant(name: &str) -> Result<Variant, String> {
    let known = name.trim_end_matches([' ', '(', '3', ')']).parse();
    known.map_err(|_| format!("the variation {name:?} is not played"))
}
