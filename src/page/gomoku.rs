//! Gomoku as the board draws it: the size of the board, and a cell for each point.

use trilude_gomoku::{Move, Position, Rule, win_rate};

use super::depicted::{Cells, Depicted};
use crate::{Game, Score, Side};

/// The layout of the cells.
pub(crate) mod cells {
    /// Where the points begin, row by row from a1.
    pub const POINTS: usize = 3;
    /// What a point holds. White's stone is one more than Black's.
    pub const BLACK: u32 = 1;
    pub const FORBIDDEN: u32 = 3;
    /// A fifth stone that an opening rule has had offered.
    pub const OFFERED: u32 = 4;
}
use cells::*;

/// A point's number among the points of its board.
pub(crate) fn index_of(position: &Position, point: Move) -> u32 {
    u32::from(point.y()) * u32::from(position.rules().width) + u32::from(point.x())
}

impl Depicted for Position {
    fn cells(&self) -> Cells {
        let rules = self.rules();
        let mut cells = vec![self.turn().index() as u32, rules.width.into(), rules.height.into()];
        cells.resize(POINTS + usize::from(rules.width) * usize::from(rules.height), 0);
        let mut set = |point, content| cells[POINTS + index_of(self, point) as usize] = content;
        self.stones().for_each(|(point, side)| set(point, BLACK + side.index() as u32));
        self.offers().iter().for_each(|&point| set(point, OFFERED));
        if rules.rule == Rule::Renju && self.outcome().is_none() {
            self.forbidden().into_iter().for_each(|point| set(point, FORBIDDEN));
        }
        cells
    }

    fn cells_with_foul(&self, mv: Move) -> Cells {
        let mut cells = self.cells();
        cells[0] = Side::Second.index() as u32;
        cells[POINTS + index_of(self, mv) as usize] = BLACK;
        cells
    }

    fn path(&self, mv: Move) -> Vec<u32> {
        mv.is_point().then(|| index_of(self, mv)).into_iter().collect()
    }

    fn prospects(score: Score) -> f64 {
        win_rate(score)
    }
}
