//! Checkers as the board draws it: a cell for each square.

use trilude_checkers::{Move, Position};

use super::depicted::{Cells, Depicted};
use crate::{Game, Score};

/// The lead at which the odds of a game's point are e to 1.
const CENTI_SCALE: f64 = 60.0;

impl Depicted for Position {
    fn cells(&self) -> Cells {
        let cell = |square| {
            let piece = self.board().piece_at(square);
            piece.map_or(0, |piece| 1 + 2 * piece.side.index() as u32 + u32::from(piece.king))
        };
        [self.turn().index() as u32].into_iter().chain((1..=32).map(cell)).collect()
    }

    fn path(&self, mv: Move) -> Vec<u32> {
        mv.route().into_iter().map(u32::from).collect()
    }

    fn prospects(score: Score) -> f64 {
        1.0 / (1.0 + (-f64::from(score.centi()) / CENTI_SCALE).exp())
    }
}
