//! Plays the rows of one game of a .mat file.

use super::syntax::{self, Cell, Entry, POINTERS, START_TAG, Verb};
use crate::position::Position;
use crate::records::replay::{self, Record, Replay};
use crate::stakes::Rules;
use trilude_core::record::{append, stated};
use trilude_core::{Game, Outcome};

pub(super) struct Rows {
    pub replay: Replay,
    /// The terms of a set-up position, as far as its text leaves them open.
    rules: Rules,
    /// The index of each player's latest move.
    latest: [Option<usize>; 2],
    /// What a resignation gives up. One that play goes on after was refused.
    conceded: Option<Outcome>,
}

impl Rows {
    pub fn new(start: Position, rules: Rules) -> Self {
        Self { replay: Replay::new(start), rules, latest: [None; 2], conceded: None }
    }

    pub fn follow(&mut self, entry: &Entry) -> Result<(), String> {
        match entry {
            Entry::Cells(cells) => cells.iter().try_for_each(|cell| self.cell(cell)),
            Entry::Comment(text) => self.comment(text),
        }
    }

    pub fn finish(self) -> Record {
        let record = self.replay.finish();
        Record { result: record.result.or(self.conceded), ..record }
    }

    fn comment(&mut self, text: &str) -> Result<(), String> {
        let Replay { record, position, .. } = &mut self.replay;
        let main = &mut record.main;
        if let Some((START_TAG, id)) = syntax::tag(text).filter(|_| main.steps.is_empty()) {
            *position = Position::parse(id, &self.rules).map_err(|error| error.to_string())?;
            record.start = position.clone();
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
        let (replay, side) = (&mut self.replay, cell.side);
        let (actor, before) = (replay.position.turn(), replay.next_step());
        let points = cell.rest.split_whitespace().find_map(|word| word.parse().ok());
        match cell.verb {
            Verb::Throw(a, b) => {
                replay.throw(side, replay::dice(a, b)?)?;
                replay.play_text(cell.rest)?;
            }
            Verb::Double | Verb::Beaver => replay.double(side)?,
            Verb::Take => replay.take(side)?,
            Verb::Drop => replay.drop(side)?,
            Verb::Win => {
                let points = points.ok_or("expected the points won, as in Wins 2 points")?;
                replay.record.result = Some(stated(Some(side), points));
            }
            Verb::Resign => {
                let words = cell.rest.to_ascii_lowercase();
                let kinds = ["gammon", "backgammon"].iter().filter(|&kind| words.contains(kind));
                let worth = replay.position.stakes().points(1 + kinds.count() as u32);
                self.conceded = Some(stated(Some(!side), points.unwrap_or(worth)));
            }
        }
        if replay.next_step() > before {
            self.latest[actor.index()] = Some(replay.next_step() - 1);
            self.conceded = None;
        }
        Ok(())
    }
}
