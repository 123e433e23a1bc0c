//! Learns during a search which moves to try first.

use bytemuck::Zeroable;

use crate::Move;
use crate::board::Board;

/// A step is named by its side, its kind of piece, its square and its direction.
const STEP_KINDS: usize = 1024;
/// Each count stays within this of zero.
const LIMIT: i32 = 1 << 13;
/// The merit of a move with the best possible history.
pub const BEST_MERIT: i32 = 3 * LIMIT;
/// The two latest moves pick one of this many rows of counts each.
const CONTEXTS: usize = 256;

/// What the two moves before a position were, the opponent's first.
pub type Context = [u8; 2];

/// How often each step has caused a cut-off: in all, and after particular moves.
#[derive(Zeroable)]
pub struct History {
    overall: [i16; STEP_KINDS],
    after: [[[i16; STEP_KINDS / 2]; CONTEXTS]; 2],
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

#[inline]
fn slots(board: &Board, mv: Move) -> (usize, usize) {
    let step = usize::from(name(board, mv)) << 1 | usize::from(board.kings & mv.origin() != 0);
    (step | board.turn.index() << 9, step)
}

impl History {
    #[inline]
    pub fn merit(&self, board: &Board, context: Context, mv: Move) -> i32 {
        let (overall, step) = slots(board, mv);
        i32::from(self.overall[overall])
            + i32::from(self.after[0][usize::from(context[0])][step])
            + i32::from(self.after[1][usize::from(context[1])][step])
    }

    /// Moves the step's counts by `bonus`, the less the nearer they are to their limit.
    #[inline]
    pub fn reward(&mut self, board: &Board, context: Context, mv: Move, bonus: i32) {
        let (overall, step) = slots(board, mv);
        let [reply, follow_up] = &mut self.after;
        for count in [
            &mut self.overall[overall],
            &mut reply[usize::from(context[0])][step],
            &mut follow_up[usize::from(context[1])][step],
        ] {
            *count += (bonus - i32::from(*count) * bonus.abs() / LIMIT) as i16;
        }
    }
}
