//! The static evaluation: material plus a net that sees the pieces and their patterns.

pub mod features;
pub mod network;
pub mod patterns;

use trilude_nn::{Block, Input, Simd, with_simd};

use self::features::Features;
pub use self::network::Network;
use super::board::Board;

/// No evaluation is larger than this.
pub const MAX_EVAL: i32 = 3000;

/// So many estimates are remembered, which leaves the processor's cache room for the net.
const RECENT: usize = 1 << 14;

/// What the net makes of a board, for the side to move. A man is about 100.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub score: i32,
    /// By how much further play is expected to differ from the score, either way: 0 to 255.
    pub doubt: i32,
}

/// The first layer's sums, without the patterns, for the board that was last evaluated with one side to move.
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
    /// Recent estimates, by the board's key: its upper 40 bits, the score and the doubt.
    recent: Box<[u64; RECENT]>,
    /// The board that was evaluated last.
    pub(crate) last: Option<Board>,
}

impl Evaluator {
    pub fn new(network: impl Into<Network>) -> Self {
        let network = network.into();
        let empty = Accumulator { sums: network.layers.first.bias().to_vec(), inputs: 0 };
        Self {
            network,
            accumulators: [empty.clone(), empty],
            recent: bytemuck::zeroed_box(),
            last: None,
        }
    }

    /// The side to move must have no capture.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> Estimate {
        self.last = Some(*board);
        let key = board.key();
        let known = self.recent[key as usize % RECENT];
        if (known ^ key) >> 24 == 0 {
            return Estimate { score: ((known >> 8) as i16).into(), doubt: (known as u8).into() };
        }
        let estimate = with_simd!(self.network.isa, |simd| self.forward(simd, board));
        self.recent[key as usize % RECENT] =
            key >> 24 << 24 | u64::from(estimate.score as u16) << 8 | estimate.doubt as u64;
        estimate
    }

    #[inline(always)]
    fn forward<S: Simd>(&mut self, simd: S, board: &Board) -> Estimate {
        let (features, layers) = (Features::of(board), &*self.network.layers);
        let Accumulator { sums, inputs } = &mut self.accumulators[board.turn.index()];
        let changed = std::mem::replace(inputs, features.inputs) ^ features.inputs;
        let changes = features::set_bits(changed).map(|bit| Input {
            row: features.row(bit) as u16,
            value: if features.inputs >> bit & 1 != 0 { Input::ONE } else { -Input::ONE },
        });
        layers.first.update(simd, sums, changes);
        let Estimate { score, doubt } = layers.estimate(simd, board, features.phase, sums);
        let score = (features.material + score).clamp(-MAX_EVAL, MAX_EVAL);
        Estimate { score, doubt: doubt.clamp(0, u8::MAX.into()) }
    }
}

#[cfg(test)]
mod tests {
    use trilude_core::job::derive_seed;
    use trilude_nn::Isa;

    use super::features::{INPUTS, PHASES};
    use super::network::{EMBEDDED, FORMAT, head_size};
    use super::patterns::{PATTERNS, seen_by_black, split};
    use super::*;
    use crate::testing::{mirrored, random_boards};

    /// The first layer's sums, worked out from a file's weights one at a time.
    fn sums_by_hand(width: usize, patterns: usize, weights: &[i16], board: &Board) -> Vec<i32> {
        let rows = || Features::of(board).rows().chain([INPUTS]);
        let sum = |at| rows().map(|row| i32::from(weights[row * width + at])).sum();
        let (mut sums, quarter): (Vec<i32>, _) = ((0..width).map(sum).collect(), width / 4);
        let (known, rows) = weights[weights.len() - patterns * (1 + quarter)..].split_at(patterns);
        let mut views = [*board, mirrored(board)];
        views.rotate_left(board.turn.index());
        for (side, pattern) in
            (0..2).flat_map(|side| seen_by_black(&views[side]).map(|it| (side, it)))
        {
            let Some(row) = known.iter().position(|&it| it == pattern as i16) else { continue };
            for (at, &both) in rows[row * quarter..][..quarter].iter().enumerate() {
                for (factor, weight) in split(both).into_iter().enumerate() {
                    sums[(2 * factor + side) * quarter + at] += 4 * i32::from(weight);
                }
            }
        }
        sums
    }

    fn by_hand(shape: [usize; 6], weights: &[i16], board: &Board) -> Estimate {
        let [_, width, hidden, _, patterns, doubts] = shape;
        let (features, weight) = (Features::of(board), |at: usize| i32::from(weights[at]));
        let sums = sums_by_hand(width, patterns, weights, board);
        let head = (INPUTS + 1) * width + features.phase * head_size(width, hidden, doubts);
        let biases = head + width / 2 * hidden;
        let unit = |unit: usize| {
            let product = |at: usize| {
                sums[at].clamp(0, 512) * sums[width / 2 + at].clamp(0, 512) / 256
                    * weight(head + (at / 2 * hidden + unit) * 2 + at % 2)
            };
            let sum = ((0..width / 2).map(product).sum::<i32>() >> 10) + weight(biases + unit);
            sum.clamp(0, 8192)
        };
        let output = |first: usize, bias: usize| {
            let sum: i32 = (0..hidden).map(|nth| unit(nth) * weight(first + nth)).sum();
            (sum + 1024 * weight(bias)) / 8192
        };
        let score = features.material + output(biases + hidden, biases + 2 * hidden);
        let doubt = match doubts {
            0 => network::USUAL_DOUBT.into(),
            _ => output(biases + 2 * hidden + 16, biases + 2 * hidden + 1),
        };
        Estimate { score: score.clamp(-MAX_EVAL, MAX_EVAL), doubt: doubt.clamp(0, 255) }
    }

    /// A net with random weights for every seventh pattern, up to so many.
    fn random_net([width, hidden, patterns, doubts]: [usize; 4]) -> Vec<u8> {
        let shape = [INPUTS, width, hidden, PHASES, patterns, doubts];
        let (count, rows) = ((FORMAT.count)(shape), patterns * width / 4);
        let weight = |at: usize| match (at + rows + patterns).checked_sub(count) {
            None => derive_seed(1, at as u64) as i16 >> 7,
            Some(nth) if nth < patterns => (7 * nth) as i16,
            Some(_) => (derive_seed(1, at as u64) as i16).min(127 << 8),
        };
        FORMAT.write(shape, (0..count).map(weight))
    }

    #[test]
    fn nets_of_any_shape_follow_the_formula_incrementally_on_every_instruction_set() {
        let shapes = [[64, 7, 0, 0], [128, 16, 1, 1], [384, 32, PATTERNS / 7, 1], [512, 64, 0, 1]];
        for file in shapes.map(random_net).into_iter().chain([EMBEDDED.to_vec()]) {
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
    fn patterns_are_refused_beside_a_width_that_they_do_not_fit() {
        let refusal = Network::from_bytes(&random_net([192, 8, 5, 0])).err().unwrap();
        assert!(refusal.contains("192 first-layer sums; patterns need"), "{refusal}");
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
