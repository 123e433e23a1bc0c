//! Correction history: how far searches have lately gone beyond the net's estimate.
//!
//! The positions of one search share most of their stones, so a move that the net misjudges in
//! one of them it misjudges in most.

use super::tuning::{PLY, Params};
use crate::board::Board;

/// Moves are hashed to this many bits.
const SLOT_BITS: u32 = 10;
/// Errors are kept in these parts of a point,
const GRAIN: i32 = 32;
/// and none counts for more than this.
const GREATEST_ERROR: i32 = 250;

/// Each side's mean error: after the opponent's last move, after its own, and after both.
#[derive(Clone)]
pub struct Corrections([[[i16; 1 << SLOT_BITS]; 3]; 2]);

impl Default for Corrections {
    fn default() -> Self {
        Self([[[0; _]; _]; _])
    }
}

#[inline]
fn slots(board: &Board) -> [usize; 3] {
    let [last, own] = [1, 2].map(|ago| board.move_ago(ago).index() as u32);
    let hash = |key: u32| (key.wrapping_mul(0x9e37_79b9) >> (32 - SLOT_BITS)) as usize;
    [last, own, last << 10 | own].map(hash)
}

impl Corrections {
    /// What to add to the estimate.
    #[inline]
    pub fn of(&self, board: &Board, params: &Params) -> i32 {
        let rows = self.0[board.turn().index()].iter().zip(slots(board));
        let errors = rows.map(|(errors, slot)| i32::from(errors[slot]));
        let weights = [params.correct_last, params.correct_own, params.correct_pair];
        errors.zip(weights).map(|(error, weight)| error * weight).sum::<i32>() / (GRAIN * 128)
    }

    /// Notes that a search of this depth scored `error` above the estimate.
    #[inline]
    pub fn learn(&mut self, board: &Board, params: &Params, error: i32, depth: i32) {
        let share = (params.correct_base + params.correct_rate * depth / PLY).clamp(0, 128);
        let error = error.clamp(-GREATEST_ERROR, GREATEST_ERROR) * GRAIN;
        for (errors, slot) in self.0[board.turn().index()].iter_mut().zip(slots(board)) {
            errors[slot] += ((error - i32::from(errors[slot])) * share / 256) as i16;
        }
    }

    pub fn fade(&mut self) {
        self.0.as_flattened_mut().as_flattened_mut().iter_mut().for_each(|error| *error /= 2);
    }
}
