//! Gomoku games in SGF and in Piskvork's psq.
//!
//! A line of play may end with a move that renju forbids: it was played, and it lost.

pub mod psq;
pub mod sgf;

use super::{Move, Position};
use trilude_core::record::{RecordError, Variation};
use trilude_core::{Game, Outcome, Side};

pub type Record = trilude_core::record::Record<Position>;

/// The result, if `mv` is forbidden to the player who makes it.
pub fn foul(position: &Position, mv: Move) -> Option<Outcome> {
    let is_black = position.turn() == Side::First && position.outcome().is_none();
    (is_black && position.is_forbidden(mv)).then_some(Outcome::win(
        Side::Second,
        1,
        "forbidden move",
    ))
}

/// A line of play that is checked as it is read.
struct Replay {
    position: Position,
    foul: Option<Outcome>,
    variation: Variation<Move>,
}

impl Replay {
    fn new(position: Position) -> Self {
        Self { position, foul: None, variation: Variation::default() }
    }

    /// Plays a move that stands at `line` of the file.
    fn play(&mut self, mv: Move, line: u64) -> Result<(), RecordError> {
        if self.foul.is_some() {
            return Err(RecordError::new(line, "play goes on after a forbidden move"));
        }
        self.variation.check_room(line)?;
        self.foul = foul(&self.position, mv);
        if self.foul.is_none() {
            self.position.play(mv).map_err(|error| RecordError::new(line, error))?;
        }
        self.variation.push(mv);
        Ok(())
    }
}
