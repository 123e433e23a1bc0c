//! The .pos of RenLib and Renju Solver: the number of moves, and a byte for each, which counts the
//! points of a 15x15 board from its top left.

use std::io::Read;

use trilude_core::Game;
use trilude_core::record::RecordError;

use super::{RENJU_FIRST, Record, played, read_whole, unset_moves};
use crate::{Move, Position, Rule, Rules};

const SIZE: u8 = 15;
const PASS: u8 = 0xf0;

/// The file's one game. Without a `rule` it is renju, if its moves allow that.
pub fn read(input: impl Read, rule: Option<Rule>) -> Result<Record, RecordError> {
    let bytes = read_whole(input)?;
    let (&count, rest) = bytes.split_first().ok_or_else(|| RecordError::new(0, "it is empty"))?;
    let moves = match rest.get(..count.into()) {
        _ if rest.len() != count.into()
            && let Some(moves) = written_out(&bytes) =>
        {
            moves
        }
        Some(points) => (1..).zip(points).map(decode).collect::<Result<_, _>>()?,
        None => {
            let reason = format!("it ends after {} of its {count} moves", rest.len());
            return Err(RecordError::new(0, reason));
        }
    };
    played(&moves, Rules::default(), rule, &RENJU_FIRST, 0)
}

/// Text such as `h8i9j10` goes by the same name.
fn written_out(bytes: &[u8]) -> Option<Vec<Move>> {
    let text = str::from_utf8(bytes).ok()?.trim_start_matches('\u{feff}');
    Some(Position::parse(text, &Rules::default()).ok()?.record()?.collect())
}

fn decode((at, &point): (usize, &u8)) -> Result<Move, RecordError> {
    match (point / SIZE, point % SIZE) {
        _ if point == PASS => Ok(Move::PASS),
        (row @ ..SIZE, column) => Ok(Move::at(column, SIZE - 1 - row)),
        _ => Err(RecordError::new(0, format!("byte {at}: this is no point of the board"))),
    }
}

/// The main line. `None` on another board, or with set-up stones.
pub fn write(record: &Record) -> Option<Vec<u8>> {
    let moves = unset_moves(record, SIZE)?;
    let encode = |mv: &Move| if mv.is_pass() { PASS } else { SIZE * (SIZE - 1 - mv.y()) + mv.x() };
    Some([u8::try_from(moves.len()).ok()?].into_iter().chain(moves.iter().map(encode)).collect())
}
