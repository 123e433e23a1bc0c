//! A position as `train/distil/rows.py` and its kernels read it.

use bytemuck::{Pod, Zeroable};
use trilude_core::Side;
use trilude_gomoku::Move;
use trilude_gomoku::board::{Board, PointSet};
use trilude_gomoku::net::Danger;

/// The points of the largest board in self-play.
const POINTS: usize = 400;
/// A cell has 1 for a black stone or 2 for a white one, or else any of these.
const CANDIDATE: u8 = 4;
const FORBIDDEN: u8 = 8;

/// Points are numbered row by row, and -1 is none.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    size: i16,
    /// The mover's: twice the rule's number, and one more for White.
    vocabulary: i16,
    danger: i16,
    /// Left for the reader to fill in.
    age: i16,
    /// The mover's expected results, as shares of the highest number.
    results: [i16; 3],
    padding: i16,
    /// The last move and the one before it.
    history: [i16; 2],
    sequel: [i16; 6],
    cells: [u8; POINTS],
}

impl Row {
    pub fn new(
        board: &Board,
        (danger, candidates): (Danger, PointSet),
        results: [f32; 3],
        mut sequel: impl Iterator<Item = Move>,
    ) -> Self {
        let rules = board.rules();
        let number = |mv: Move| match mv.is_pass() {
            true => -1,
            false => i16::from(mv.y()) * i16::from(rules.width) + i16::from(mv.x()),
        };
        let mut cells = [0; POINTS];
        for point in rules.points() {
            cells[number(point) as usize] = match board.stone(point) {
                Some(side) => 1 + side.index() as u8,
                None => {
                    CANDIDATE * u8::from(candidates.contains(point))
                        + FORBIDDEN * u8::from(board.is_forbidden(point, Side::First))
                }
            };
        }
        Self {
            size: rules.width.into(),
            vocabulary: 2 * rules.rule as i16 + board.turn().index() as i16,
            danger: danger as i16,
            age: 0,
            results: results.map(|result| (result * f32::from(i16::MAX)).round() as i16),
            padding: 0,
            history: [1, 2].map(|plies| number(board.move_ago(plies))),
            sequel: std::array::from_fn(|_| sequel.next().map_or(-1, number)),
            cells,
        }
    }
}
