//! The net that values positions and proposes moves.
//!
//! Each empty point has a vector: the sum of one learned row for each player's shape in each
//! direction. Rectified, it says what the point is worth where its lines cross. The sum of all
//! points' rectified vectors feeds a small layer that gives the value, and also the weights whose
//! product with a point's own vector ranks that point as a move.

mod accumulator;
pub mod inputs;
mod kernel;
mod network;
mod vocabulary;
mod weights;

pub use accumulator::{Accumulator, LOGIT_UNIT};
pub use network::Network;
pub use vocabulary::Vocabulary;
pub use weights::{Model, Weights};

use super::Move;
use super::moves::{CELLS, STRIDE};

/// The length of a point's vector: half from the view of each player.
pub const WIDTH: usize = 64;
/// The size of the layer between the summed vectors and the outputs.
pub const HIDDEN: usize = 32;
/// The summed vectors are multiplied by this on their way in to that layer.
pub const SUM_SCALE: f32 = 0.125;
/// A score is the logit of the expected result, times this.
pub const SCORE_SCALE: f32 = 200.0;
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
