//! The book's file: after the header, one record for each move, sorted by board.

use std::fs::File;
use std::io::Read as _;
use std::path::Path;

use super::{Book, Scored};
use crate::Move;
use crate::board::Board;
use crate::squares::pack;
use trilude_core::Side;
use trilude_core::sealed::Format;

const FORMAT: Format = Format { name: "checkers book", magic: *b"TRCB", version: 1 };
/// Room for several million boards.
const MAX_BYTES: u64 = 1 << 28;

/// Black's men, White's men, the squares that the move changes, and its score above the side to
/// move: four little-endian words.
type Record = [u32; 4];

fn changed_squares(mv: Move) -> u32 {
    pack(mv.origin() | mv.target() | mv.taken())
}

fn read_record([black, white, changed, rest]: Record) -> Result<(Board, Scored), String> {
    let turn = if rest & 1 == 0 { Side::First } else { Side::Second };
    let board = Board::from_masks(black, white, 0, turn)?;
    let mv = board.moves().into_iter().find(|&mv| changed_squares(mv) == changed);
    Ok((board, (mv.ok_or_else(|| format!("a move is not legal in {board}"))?, rest as i32 >> 16)))
}

impl Book {
    pub fn load(path: &Path) -> Result<Self, String> {
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| error.to_string())? as u64 > MAX_BYTES {
            return Err(format!("a book may have at most {MAX_BYTES} bytes"));
        }
        Self::from_bytes(&bytes)
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        let mut book = Self::default();
        for words in FORMAT.open(bytes)?.as_chunks().0.as_chunks().0 {
            let (board, scored) = read_record(words.map(u32::from_le_bytes))?;
            book.searched.entry(board).or_default().push(scored);
        }
        Ok(book)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut boards: Vec<_> = self.searched.iter().collect();
        boards.sort_by_key(|(board, _)| (board.masks(), board.turn.index()));
        let mut body = Vec::new();
        for (board, moves) in boards {
            let [black, white, _] = board.masks();
            for &(mv, score) in moves {
                let rest = (score << 16) as u32 | board.turn.index() as u32;
                let record: Record = [black, white, changed_squares(mv), rest];
                body.extend(record.map(u32::to_le_bytes).as_flattened());
            }
        }
        FORMAT.seal(&body)
    }
}
