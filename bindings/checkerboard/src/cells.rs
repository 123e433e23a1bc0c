//! CheckerBoard's arrays for a board and a move.

use std::ffi::c_int;

use trilude_checkers::Move;
use trilude_checkers::board::{Board, Piece};
use trilude_checkers::squares::column_and_row;
use trilude_core::Side;

const WHITE: c_int = 1;
const BLACK: c_int = 2;
const MAN: c_int = 4;
const KING: c_int = 8;
/// What older hosts put on an empty square.
const FREE: c_int = 16;

/// By column, then by row from Black's side.
pub type Cells = [[c_int; 8]; 8];
/// A column and a row.
type Point = [c_int; 2];

/// A move as the GUI animates it.
#[derive(Default)]
#[repr(C)]
pub struct MoveRecord {
    jumps: c_int,
    piece_after: c_int,
    piece_before: c_int,
    from: Point,
    to: Point,
    path: [Point; 12],
    captured: [Point; 12],
    captured_pieces: [c_int; 12],
}

impl MoveRecord {
    pub fn new(board: &Board, mv: Move) -> Self {
        let mut record = Self {
            jumps: mv.captured().count() as c_int,
            piece_after: code(board.after(mv).piece_at(mv.to())),
            piece_before: code(board.piece_at(mv.from())),
            from: point(mv.from()),
            to: point(mv.to()),
            ..Self::default()
        };
        for (place, square) in record.path.iter_mut().zip(mv.route()) {
            *place = point(square);
        }
        let cells = write(board);
        for jump in 0..record.jumps as usize {
            let [x, y] =
                [0, 1].map(|axis| (record.path[jump][axis] + record.path[jump + 1][axis]) / 2);
            record.captured[jump] = [x, y];
            record.captured_pieces[jump] = cells[x as usize][y as usize];
        }
        record
    }
}

fn point(square: u8) -> Point {
    let (column, row) = column_and_row(square);
    [7 - column as c_int, row as c_int]
}

fn code(piece: Option<Piece>) -> c_int {
    piece.map_or(0, |Piece { side, king }| {
        [BLACK, WHITE][side.index()] | if king { KING } else { MAN }
    })
}

fn side(colour: c_int) -> Option<Side> {
    match colour {
        BLACK => Some(Side::First),
        WHITE => Some(Side::Second),
        _ => None,
    }
}

pub fn read(cells: &Cells, colour: c_int) -> Result<Board, String> {
    let turn = side(colour).ok_or_else(|| format!("{colour} is no colour"))?;
    let mut pieces = Vec::new();
    for square in 1..=32 {
        let [x, y] = point(square);
        match cells[x as usize][y as usize] {
            0 | FREE => {}
            cell => {
                let side = side(cell & !MAN).or(side(cell & !KING)).filter(|_| cell > MAN);
                let side = side.ok_or_else(|| format!("square {square} holds {cell}: no piece"))?;
                pieces.push((square, Piece { side, king: cell & KING != 0 }));
            }
        }
    }
    Board::from_pieces(pieces, turn).map_err(|reason| format!("impossible position: {reason}"))
}

pub fn write(board: &Board) -> Cells {
    let mut cells = Cells::default();
    for square in 1..=32 {
        let [x, y] = point(square);
        cells[x as usize][y as usize] = code(board.piece_at(square));
    }
    cells
}
