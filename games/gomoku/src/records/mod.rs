//! Gomoku games in SGF, and in the formats of other programs and sites.
//!
//! A line of play may end with a move that renju forbids: it was played, and it lost.

pub mod bdt;
pub mod playok;
pub mod pos;
pub mod psq;
pub mod rif;
pub mod sgf;

use std::io::Read;

use super::{Move, Position, Rule, Rules};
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

/// The most that a file may hold if it is read in one piece.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The rules that a game which names none may have, the likeliest first.
const FREESTYLE_FIRST: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Caro];
pub(crate) const RENJU_FIRST: [Rule; 3] = [Rule::Renju, Rule::Standard, Rule::Freestyle];
/// The index of the move for which others may be offered.
const FIFTH: usize = 4;

/// Reads a game under the rule that is `known`, or else under the first of `likely` that allows its
/// moves: play that goes on past six in a row is not freestyle.
fn under_some_rule(
    known: Option<Rule>,
    likely: &[Rule],
    read: impl Fn(Rule) -> Result<Record, RecordError>,
) -> Result<Record, RecordError> {
    let first = known.unwrap_or(likely[0]);
    read(first).or_else(|error| {
        let mut others = likely[1..].iter().filter(|_| known.is_none());
        let Some(mut record) = others.find_map(|&rule| read(rule).ok()) else { return Err(error) };
        let rule = record.start.rules().rule;
        record.warnings.push(format!("Read under the {rule} rule, since in {first}: {error}."));
        Ok(record)
    })
}

/// The game with these moves, which starts at `line`. Its rule is as for [`under_some_rule`].
fn played(
    moves: &[Move],
    board: Rules,
    known: Option<Rule>,
    likely: &[Rule],
    line: u64,
) -> Result<Record, RecordError> {
    under_some_rule(known, likely, |rule| {
        let start = Position::start(&Rules { rule, ..board });
        let mut replay = Replay::new(start.clone());
        moves.iter().try_for_each(|&mv| replay.play(mv, line))?;
        Ok(Record { main: replay.variation, line, ..Record::new(start) })
    })
}

/// Notes that the players could swap after this many stones, and whether they did.
fn note_swap(record: &mut Record, stones: usize, has_swapped: bool) {
    if let Some(step) = record.main.steps.get_mut(stones.wrapping_sub(1)) {
        record.opening = record.opening.max(stones);
        if has_swapped {
            step.tags.supply(SWAP, "");
        }
    }
}

/// Notes the fifths that were offered. The one that was kept need not be among them.
fn note_offers(record: &mut Record, offers: &[Move]) {
    if let Some(step) = record.main.steps.get_mut(FIFTH).filter(|_| !offers.is_empty()) {
        record.opening = record.opening.max(FIFTH + 1);
        let kept = Some(step.mv).filter(|kept| !offers.contains(kept));
        offers.iter().copied().chain(kept).for_each(|offer| step.tags.push(OFFER, offer));
    }
}

/// The main line from the empty board, if the board has this size and no stones were set up.
fn unset_moves(record: &Record, size: u8) -> Option<Vec<Move>> {
    let Rules { width, height, .. } = record.start.rules();
    let opening = record.start.record().filter(|_| [width, height] == [size; 2])?;
    Some(opening.chain(record.main.moves()).collect())
}

pub(crate) fn read_whole(input: impl Read) -> Result<Vec<u8>, RecordError> {
    let mut bytes = Vec::new();
    let read = input.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|error| RecordError::new(0, error))? > MAX_FILE_BYTES {
        return Err(RecordError::limit(0, MAX_FILE_BYTES, "bytes in a file of this format"));
    }
    Ok(bytes)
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
