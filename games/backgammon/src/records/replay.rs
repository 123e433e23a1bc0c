//! Plays the rows of one game of a .mat file, checking every move.

use super::syntax::{self, Cell, Entry, Verb};
use super::{POINTERS, Record, START_TAG};
use crate::board::Dice;
use crate::position::{Action, Phase};
use crate::{Move, Position, Rules};
use trilude_core::Game;
use trilude_core::record::{append, stated};

/// A game that is checked as it is read.
pub(super) struct Replay {
    pub record: Record,
    pub position: Position,
    /// The index of each player's latest move.
    latest: [Option<usize>; 2],
}

impl Replay {
    pub fn new(start: Position) -> Self {
        Self { record: Record::new(start.clone()), position: start, latest: [None; 2] }
    }

    pub fn follow(&mut self, entry: &Entry) -> Result<(), String> {
        match entry {
            Entry::Cells(cells) => cells.iter().try_for_each(|cell| self.cell(cell)),
            Entry::Comment(text) => self.comment(text),
        }
    }

    fn comment(&mut self, text: &str) -> Result<(), String> {
        let main = &mut self.record.main;
        if let Some((START_TAG, id)) = syntax::tag(text).filter(|_| main.steps.is_empty()) {
            let start = Position::parse(id, &Rules::default());
            self.position = start.map_err(|error| error.to_string())?;
            self.record.start = self.position.clone();
            return Ok(());
        }
        let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(") ");
        let pointed = POINTERS
            .into_iter()
            .zip(self.latest)
            .find_map(|(pointer, step)| Some((step, after_number?.strip_prefix(pointer)?)));
        match pointed {
            Some((Some(step), text)) => append(&mut main.steps[step].comment, text),
            Some((None, text)) => append(&mut main.comment, text),
            None => main.remark(text),
        }
        Ok(())
    }

    fn cell(&mut self, cell: &Cell) -> Result<(), String> {
        let last = self.record.main.steps.last().map(|step| step.mv.0);
        let action = match cell.verb {
            Verb::Win => return self.win(cell),
            Verb::Resign => return Ok(()),
            Verb::Take if last == Some(Action::Beaver) => return Ok(()),
            Verb::Throw(a, b) => {
                Action::Throw(Dice::new(a, b).ok_or_else(|| format!("{a}{b} is not a throw"))?)
            }
            Verb::Double if self.position.phase() != Phase::Doubled => Action::Double,
            Verb::Double | Verb::Beaver => Action::Beaver,
            Verb::Take => Action::Take,
            Verb::Drop => Action::Drop,
        };
        if let Some(dice) = self.position.dice().filter(|_| last.is_some()) {
            return Err(format!("the play of the {dice} before this is missing"));
        }
        if cell.side != self.position.turn() && last.is_some() && self.position.outcome().is_none()
        {
            return Err("a move is in the wrong column, or the one before it is missing".into());
        }
        if matches!(action, Action::Throw(_)) && self.position.has_cube_decision() {
            self.play(Move(Action::Roll))?;
        }
        // A set-up position may hold its dice already.
        if self.position.dice().map(Action::Throw) != Some(action) {
            self.play(Move(action))?;
        }
        if let Action::Throw(_) = action {
            // A player who resigns after throwing leaves the dice unplayed.
            match self.position.parse_move(cell.rest) {
                Ok(play) => self.play(play)?,
                Err(_) if cell.rest.chars().all(|c| c == '?') => {}
                Err(error) => return Err(error.to_string()),
            }
        }
        Ok(())
    }

    fn play(&mut self, mv: Move) -> Result<(), String> {
        self.latest[self.position.turn().index()] = Some(self.record.main.steps.len());
        self.position.play(mv).map_err(|error| error.to_string())?;
        self.record.main.push(mv);
        Ok(())
    }

    fn win(&mut self, cell: &Cell) -> Result<(), String> {
        let points = cell.rest.split_whitespace().next().and_then(|points| points.parse().ok());
        let points = points.ok_or("expected the points won, as in Wins 2 points")?;
        self.record.result = Some(stated(Some(cell.side), points));
        Ok(())
    }
}
