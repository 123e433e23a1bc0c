//! What the net sees of a position, listed for a trainer.

use trilude_core::Side;

use super::geometry::{Danger, offset};
use super::stations::Reach;
use super::vocabulary::Vocabulary;
use crate::Move;
use crate::board::{Board, Direction, PointSet, Threat};
use crate::engine::tactics::{self, FourSearch};

/// An empty point as the net sees it.
pub struct PointInput {
    pub point: Move,
    /// The words in each direction, the mover's first.
    pub words: [[u16; 4]; 2],
    /// If the search would try it as a move, how it lies from the last move and the one before.
    pub offsets: Option<[usize; 2]>,
}

/// The danger, and the points that the net is asked to rank. `None` for a position that the search
/// settles without asking the net, or by trying so many `fours`.
pub fn question(board: &mut Board, fours: u32) -> Option<(Danger, PointSet)> {
    let threatens_five = |side: Side| board.has_at_least(side, Threat::Five);
    let is_settled = Side::BOTH.into_iter().any(threatens_five)
        || tactics::immediate_win(board).is_some()
        || fours > 0 && (FourSearch { fuel: fours }).run(board).is_some();
    (!is_settled).then(|| tactics::candidates(board))
}

/// Lists the points that matter to the net, given Black's and White's vocabularies, if there is a
/// [`question`].
pub fn net_inputs(
    board: &mut Board,
    fours: u32,
    reach: &Reach,
    vocabularies: &[Vocabulary; 2],
    inputs: &mut Vec<PointInput>,
) -> Option<Danger> {
    let (danger, candidates) = question(board, fours)?;
    let board = &*board;
    inputs.clear();
    for point in board.empties() & (reach.points | candidates) {
        let shapes =
            Direction::ALL.map(|line| board.tables().shapes(board.lines().window(point, line)));
        let words = [board.turn(), !board.turn()].map(|side| {
            shapes.map(|shapes| vocabularies[side.index()].word(shapes[side.index()]) as u16)
        });
        let offsets = candidates
            .contains(point)
            .then(|| [1, 2].map(|plies| offset(point, board.move_ago(plies))));
        if offsets.is_some() || words != [[0; 4]; 2] {
            inputs.push(PointInput { point, words, offsets });
        }
    }
    Some(danger)
}
