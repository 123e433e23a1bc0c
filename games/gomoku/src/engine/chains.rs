//! What donor analysis tells the search about both sides' chains of threats.

use super::ordering::MoveList;
use super::tuning::Params;
use crate::board::{Board, PointSet};
use crate::threats::codes::*;
use crate::threats::{Depth, Donors};

#[derive(Clone, Copy)]
pub struct Chains {
    /// The moves with which the mover begins a chain that leads to a fork.
    pub starts: PointSet,
    /// Whether the opponent has such a chain.
    pub is_threatened: bool,
}

impl Chains {
    pub const NONE: Self = Self { starts: PointSet::EMPTY, is_threatened: false };

    /// Also raises the moves that begin a chain, or take the point where the opponent's begins.
    pub fn find(donors: &mut Donors, board: &Board, params: &Params, moves: &mut MoveList) -> Self {
        let is_delay = |code| matches!(code, DELAY_BY_THREE | DELAY_BY_FOUR);
        let is_dilay = |code| matches!(code, DILAY_BY_THREE | TWO_DILAYS | DILAY_BY_FOUR);
        let mut starts = PointSet::EMPTY;
        donors.analyse(board.lines(), board.rules(), board.turn(), Depth::QUICK);
        for (mv, priority) in moves.iter_mut() {
            let code = donors.code(*mv);
            if is_delay(code) || is_dilay(code) {
                starts.insert(*mv);
                *priority += if is_delay(code) { params.delay_bonus } else { params.dilay_bonus };
            }
        }
        donors.analyse(board.lines(), board.rules(), !board.turn(), Depth::QUICK);
        for (mv, priority) in moves {
            let code = donors.code(*mv);
            *priority += i32::from(is_delay(code) || is_dilay(code)) * params.spoil_bonus;
        }
        Self { starts, is_threatened: !donors.forks().is_empty() }
    }
}
