//! What the policy is told besides the shapes: the danger, and where the last moves lie.

use crate::Move;
use crate::moves::{CELLS, STRIDE};

/// Offsets of more than this many points along an axis are alike to the policy.
const FAR: usize = 6;
/// The number of ways in which the policy sees a point lie from an earlier move.
pub const OFFSETS: usize = (FAR + 1) * (FAR + 1);

/// What the opponent threatens. The policy has weights for each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Danger {
    None,
    FourThree,
    OpenFour,
}

impl Danger {
    pub const COUNT: usize = 3;
}

/// How `point` lies from an earlier move, up to symmetry. A pass is far from everything.
#[inline]
pub fn offset(point: Move, earlier: Move) -> usize {
    const fn along(difference: usize) -> usize {
        let distance = (difference % STRIDE).abs_diff(STRIDE / 2);
        if distance < FAR { distance } else { FAR }
    }
    static BY_DIFFERENCE: [u8; CELLS] = {
        let mut offsets = [0; CELLS];
        let mut at = 0;
        while at < CELLS {
            let (x, y) = (along(at), along(at / STRIDE));
            offsets[at] = if x < y { x * (FAR + 1) + y } else { y * (FAR + 1) + x } as u8;
            at += 1;
        }
        offsets
    };
    const MIDDLE: usize = CELLS / 2 + STRIDE / 2;
    BY_DIFFERENCE[(CELLS + MIDDLE + point.index() - earlier.index()) % CELLS].into()
}
