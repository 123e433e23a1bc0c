//! Learns during a search which moves to try first.

use bytemuck::Zeroable;

use crate::Move;
use crate::board::Board;

/// A step is named by its side, its kind of piece, its square and its direction.
const STEP_KINDS: usize = 1024;
/// Each count stays within this of zero.
const LIMIT: i32 = 1 << 13;
/// The merit of a move with the best possible history.
pub const BEST_MERIT: i32 = 4 * LIMIT;
/// The last move picks one of this many rows of counts.
const NAMES: usize = 256;
/// A step and the pieces round its target are hashed to this many bits.
const SETTING_BITS: u32 = 14;
/// A target's surroundings reach this many bits each way, which is two rows.
const REACH: u32 = 10;
const SURROUNDINGS: u64 = (2 << (2 * REACH)) - 1;
/// The eight of them that are nearest: along its diagonals, its row and its column.
const NEIGHBOURS: u64 = 1 << 1 | 0b11 << 5 | 0b101 << 9 | 0b11 << 14 | 1 << 19;

/// How often each step has caused a cut-off: in all, after each move, and in each setting.
#[derive(Zeroable)]
pub struct History {
    overall: [i16; STEP_KINDS],
    after: [[i16; STEP_KINDS / 2]; NAMES],
    /// By the pieces next to the target, and by all that surround it.
    among: [[i16; 1 << SETTING_BITS]; 2],
}

/// A move's square and direction, from the mover's side of the board.
#[inline]
pub fn name(board: &Board, mv: Move) -> u8 {
    let (from, to) = (mv.origin_index(), mv.target_index());
    let direction = u32::from(to > from) << 1 | (from ^ to) & 1;
    let name = (from << 2 | direction) as u8;
    // Turning the board maps bit `i` to `34 - i` and exchanges up and down.
    if board.turn.index() == 0 { name } else { (34 << 2 | 3) - (name ^ 1) }
}

/// A move's place in each table of counts.
#[inline]
fn slots(board: &Board, mv: Move) -> [usize; 4] {
    let step = usize::from(name(board, mv)) << 1 | usize::from(board.kings & mv.origin() != 0);
    let overall = step | board.turn.index() << 9;
    let setting = |mask: u64| {
        let seen = |pieces: u64| pieces << REACH >> mv.target_index() & mask;
        let key = seen(board.own) | seen(board.enemy) << 21 | (overall as u64) << 42;
        (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SETTING_BITS)) as usize
    };
    [overall, step, setting(NEIGHBOURS), setting(SURROUNDINGS)]
}

impl History {
    /// `last` is the [`name`] of the opponent's move.
    #[inline]
    pub fn merit(&self, board: &Board, last: u8, mv: Move) -> i32 {
        let [overall, step, near, wide] = slots(board, mv);
        i32::from(self.overall[overall])
            + i32::from(self.after[usize::from(last)][step])
            + i32::from(self.among[0][near])
            + i32::from(self.among[1][wide])
    }

    /// Moves the step's counts by `bonus`, the less the nearer they are to their limit.
    #[inline]
    pub fn reward(&mut self, board: &Board, last: u8, mv: Move, bonus: i32) {
        let ([overall, step, near, wide], [nears, wides]) = (slots(board, mv), &mut self.among);
        for count in [
            &mut self.overall[overall],
            &mut self.after[usize::from(last)][step],
            &mut nears[near],
            &mut wides[wide],
        ] {
            *count += (bonus - i32::from(*count) * bonus.abs() / LIMIT) as i16;
        }
    }
}
