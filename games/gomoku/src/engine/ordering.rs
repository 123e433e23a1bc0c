//! The order in which moves are tried: the net's policy, corrected by what has cut off so far.

use arrayvec::ArrayVec;

use super::correction::Corrections;
use super::score::MAX_PLY;
use super::tuning::{PLY, Params};
use crate::board::{Board, CELLS};
use crate::{Move, Rules};

const MAX_MOVES: usize = (Rules::MAX_SIZE as usize).pow(2);
const HISTORY_LIMIT: i32 = 1 << 14;

/// Moves with their priorities.
pub type MoveList = ArrayVec<(Move, i32), MAX_MOVES>;

/// Removes and returns the move with the highest priority.
#[inline]
pub fn take_best(moves: &mut MoveList) -> Option<(Move, i32)> {
    const SLOTS: i32 = MAX_MOVES.next_power_of_two() as i32;
    let keys = (0..).zip(moves.iter()).map(|(at, &(_, priority))| priority * SLOTS + at);
    let best = keys.reduce(i32::max)?;
    Some(moves.swap_remove(best.rem_euclid(SLOTS) as usize))
}

/// What one thread has learned about which moves cut off, and about the net's errors.
#[derive(Clone)]
pub struct History {
    /// By side and point.
    records: [[i16; CELLS]; 2],
    /// By side and the opponent's last move.
    counters: [[Move; CELLS]; 2],
    killers: [Move; MAX_PLY],
    pub corrections: Corrections,
}

impl Default for History {
    fn default() -> Self {
        Self {
            records: [[0; _]; 2],
            counters: [[Move::PASS; _]; 2],
            killers: [Move::PASS; _],
            corrections: Corrections::default(),
        }
    }
}

impl History {
    /// Lets an earlier search's lessons count for less.
    pub fn fade(&mut self) {
        self.records.as_flattened_mut().iter_mut().for_each(|record| *record /= 2);
        self.killers.fill(Move::PASS);
        self.corrections.fade();
    }

    #[inline]
    pub fn adjust(&self, board: &Board, params: &Params, moves: &mut MoveList) {
        let side = board.turn().index();
        let killer = self.killers[board.ply()];
        let counter = self.counters[side][board.move_ago(1).index()];
        for (mv, priority) in moves {
            *priority += ((i32::from(self.records[side][mv.index()]) * params.history_weight)
                >> HISTORY_LIMIT.ilog2())
                + i32::from(*mv == killer) * params.killer_bonus
                + i32::from(*mv == counter) * params.counter_bonus;
        }
    }

    /// Notes that `best` cut off after the moves in `failed` had not.
    pub fn reward(
        &mut self,
        board: &Board,
        params: &Params,
        best: Move,
        failed: &[Move],
        depth: i32,
    ) {
        let side = board.turn().index();
        let bonus = (depth * params.history_per_ply / PLY).min(HISTORY_LIMIT / 4);
        let mut nudge = |mv: Move, change: i32| {
            let record = &mut self.records[side][mv.index()];
            *record += (change - i32::from(*record) * bonus / HISTORY_LIMIT) as i16;
        };
        nudge(best, bonus);
        failed.iter().for_each(|&mv| nudge(mv, -bonus));
        self.killers[board.ply()] = best;
        self.counters[side][board.move_ago(1).index()] = best;
    }
}
