//! Gomoku games in SGF and in Piskvork's psq.
//!
//! A line of play may end with a move that renju forbids: it was played, and it lost.

pub mod psq;
pub mod sgf;

use super::{Move, Position, Rule};
use trilude_core::record::{RecordError, Variation};
use trilude_core::{Game, Outcome, Side};

pub type Record = trilude_core::record::Record<Position>;

/// The tag of a game that names its opening rule.
pub const OPENING_RULE: &str = "OR";
/// The tag, with no value, of a move after which the players changed colours. A record names its
/// players by the colours that they ended with.
pub const SWAP: &str = "SW";
/// The tag of the move with which the number of fifths was named.
pub const FIFTHS: &str = "NF";
/// The tag of the fifth move, once for each fifth that was offered, itself included: `h8`.
pub const OFFER: &str = "OF";

/// Reads a game under the rule that is `known`. With none known it is freestyle, unless the moves
/// are legal only under another rule, as when play goes on past six in a row.
fn under_some_rule(
    known: Option<Rule>,
    read: impl Fn(Rule) -> Result<Record, RecordError>,
) -> Result<Record, RecordError> {
    read(known.unwrap_or_default()).or_else(|error| {
        let others = [Rule::Standard, Rule::Caro].into_iter().filter(|_| known.is_none());
        let mut record = others.map(&read).find_map(Result::ok).ok_or(error)?;
        let rule = record.start.rules().rule;
        let warning =
            format!("Read under the {rule} rule, since play goes on past a freestyle win.");
        record.warnings.push(warning);
        Ok(record)
    })
}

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

    fn outcome(&self) -> Option<Outcome> {
        self.foul.or(self.position.outcome())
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
