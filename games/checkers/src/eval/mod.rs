//! The static evaluation: material plus a small net whose first layer is updated incrementally.

pub mod features;
pub mod network;

use trilude_nn::{Block, Input, Simd, with_simd};

use self::features::Features;
pub use self::network::Network;
use super::board::Board;

/// No evaluation is larger than this.
pub const MAX_EVAL: i32 = 3000;

/// The first layer's sums for the board that was last evaluated with one side to move.
#[derive(Clone)]
struct Accumulator {
    sums: Vec<Block>,
    inputs: u128,
}

/// Evaluates boards for one thread.
///
/// Successive leaves of a search differ in a few pieces, so each evaluation starts from the last
/// one with the same side to move. Making and unmaking moves then costs the net nothing.
#[derive(Clone)]
pub struct Evaluator {
    network: Network,
    accumulators: [Accumulator; 2],
}

impl Evaluator {
    pub fn new(network: impl Into<Network>) -> Self {
        let network = network.into();
        let empty = Accumulator { sums: network.layers.first.bias().to_vec(), inputs: 0 };
        Self { network, accumulators: [empty.clone(), empty] }
    }

    /// The worth of a board to the side to move, who has no capture. A man is about 100.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        with_simd!(self.network.isa, |simd| self.forward(simd, board))
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, board: &Board) -> i32 {
        let (features, layers) = (Features::of(board), &*self.network.layers);
        let Accumulator { sums, inputs } = &mut self.accumulators[board.turn.index()];
        let changed = std::mem::replace(inputs, features.inputs) ^ features.inputs;
        let changes = features::set_bits(changed).map(|bit| Input {
            row: features.row(bit) as u16,
            value: if features.inputs >> bit & 1 != 0 { Input::ONE } else { -Input::ONE },
        });
        layers.first.update(simd, sums, changes);
        let score = layers.heads[features.phase].score(simd, sums);
        (features.material + score).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

#[cfg(test)]
mod tests {
    use trilude_core::job::derive_seed;
    use trilude_nn::Isa;

    use super::features::{INPUTS, PHASES};
    use super::network::{EMBEDDED, FORMAT};
    use super::*;
    use crate::testing::{mirrored, random_boards};

    /// The evaluation worked out from a file's weights, one at a time.
    fn by_hand([_, width, hidden, _]: [usize; 4], weights: &[i16], board: &Board) -> i32 {
        let (features, weight) = (Features::of(board), |at: usize| i32::from(weights[at]));
        let sum =
            |at| features.rows().chain([INPUTS]).map(|row| weight(row * width + at)).sum::<i32>();
        let clipped: Vec<_> = (0..width).map(|at| sum(at).clamp(0, 512)).collect();
        let head = (INPUTS + 1) * width + features.phase * ((width / 2 + 2) * hidden + 16);
        let biases = head + width / 2 * hidden;
        let term = |unit: usize| {
            let product = |at: usize| {
                clipped[at] * clipped[width / 2 + at] / 256
                    * weight(head + (at / 2 * hidden + unit) * 2 + at % 2)
            };
            let sum = ((0..width / 2).map(product).sum::<i32>() >> 10) + weight(biases + unit);
            sum.clamp(0, 8192) * weight(biases + hidden + unit)
        };
        let output = (0..hidden).map(term).sum::<i32>() + 1024 * weight(biases + 2 * hidden);
        (features.material + output / 8192).clamp(-MAX_EVAL, MAX_EVAL)
    }

    #[test]
    fn nets_of_any_shape_follow_the_formula_incrementally_on_every_instruction_set() {
        let random = |[width, hidden]: [usize; 2]| {
            let shape = [INPUTS, width, hidden, PHASES];
            let count = (FORMAT.count)(shape) as u64;
            FORMAT.write(shape, (0..count).map(|at| derive_seed(1, at) as i16 >> 7))
        };
        for file in [EMBEDDED.to_vec(), random([64, 7]), random([384, 32]), random([512, 64])] {
            let (shape, weights) = FORMAT.read(&file).unwrap();
            let network = Network::from_bytes(&file).unwrap();
            let evaluator = |isa| Evaluator::new(Network { isa, ..network.clone() });
            let mut evaluators: Vec<_> = Isa::available().map(evaluator).collect();
            for board in random_boards(300) {
                let expected = by_hand(shape, &weights, &board);
                for evaluator in &mut evaluators {
                    assert_eq!(evaluator.evaluate(&board), expected, "{shape:?} {board}");
                }
            }
        }
    }

    #[test]
    fn both_colours_are_judged_alike() {
        let mut evaluator = Evaluator::new(Network::embedded());
        for board in random_boards(3000) {
            assert_eq!(
                evaluator.evaluate(&board),
                evaluator.evaluate(&mirrored(&board)),
                "{board}"
            );
        }
    }
}
