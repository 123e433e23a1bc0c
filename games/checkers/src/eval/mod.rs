//! The static evaluation: material plus a small net whose first layer is updated incrementally.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod features;
pub mod net;
mod portable;

use std::sync::Arc;

use self::features::Features;
use self::net::{Net, Row};
use super::board::Board;

/// No evaluation is larger than this.
pub const MAX_EVAL: i32 = 3000;

/// The first layer's sums for the board that was last evaluated with one side to move.
#[derive(Clone)]
struct Accumulator {
    sums: Row,
    inputs: u128,
}

/// Evaluates boards for one thread.
///
/// Successive leaves of a search differ in a few pieces, so each evaluation starts from the last
/// one with the same side to move. Making and unmaking moves then costs the net nothing.
#[derive(Clone)]
pub struct Evaluator {
    net: Arc<Net>,
    accumulators: [Accumulator; 2],
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Evaluator {
    pub fn new(net: Arc<Net>) -> Self {
        let empty = Accumulator { sums: net.input_bias, inputs: 0 };
        Self {
            net,
            accumulators: [empty.clone(), empty],
            #[cfg(target_arch = "x86_64")]
            has_avx2: avx2::is_available(),
        }
    }

    /// The worth of a board to the side to move, who has no capture. A man is about 100.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        let accumulator = &mut self.accumulators[board.turn.index()];
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: the processor's features were checked when the evaluator was made.
            return unsafe { avx2::evaluate(&self.net, accumulator, board) };
        }
        portable::evaluate(&self.net, accumulator, board)
    }
}

impl Accumulator {
    /// Moves on to new inputs. Yields the weights of each changed one, and whether to add them.
    #[inline(always)]
    fn changes<'a>(
        &mut self,
        net: &'a Net,
        features: &Features,
    ) -> impl Iterator<Item = (&'a Row, bool)> + use<'a> {
        let features = *features;
        let changed = std::mem::replace(&mut self.inputs, features.inputs) ^ features.inputs;
        features::set_bits(changed)
            .map(move |bit| (&net.input[features.row(bit)], features.inputs >> bit & 1 != 0))
    }
}

/// Joins the net's output with the material count.
#[inline(always)]
fn total(output: i32, features: &Features) -> i32 {
    (features.material + output / net::OUTPUT_PER_CENTI).clamp(-MAX_EVAL, MAX_EVAL)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{mirrored, random_boards};

    #[test]
    fn the_fast_incremental_path_equals_a_fresh_portable_one() {
        let net = Net::embedded();
        let mut evaluator = Evaluator::new(net.clone());
        for board in random_boards(3000) {
            let mut fresh = Accumulator { sums: net.input_bias, inputs: 0 };
            let expected = portable::evaluate(&net, &mut fresh, &board);
            assert_eq!(evaluator.evaluate(&board), expected, "{board}");
        }
    }

    #[test]
    fn both_colours_are_judged_alike() {
        let mut evaluator = Evaluator::new(Net::embedded());
        for board in random_boards(3000) {
            assert_eq!(
                evaluator.evaluate(&board),
                evaluator.evaluate(&mirrored(&board)),
                "{board}"
            );
        }
    }
}
