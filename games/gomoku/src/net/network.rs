//! One rule's net, laid out for play.

use bytemuck::{cast_slice, cast_slice_mut};
use trilude_core::Side;
use trilude_nn::layers::FloatDense;
use trilude_nn::simd::LANES;
use trilude_nn::{Block, Isa, Simd};

use super::file::{Net, Player, player};
use super::geometry::{Danger, OFFSETS};
use super::vocabulary::Vocabulary;
use crate::Rule;

/// The summed vectors are multiplied by this on their way in to the hidden layer.
pub const SUM_SCALE: f32 = 0.125;
/// A score is the logit of the expected result, times this.
pub const SCORE_SCALE: f32 = 200.0;
/// Vectors hold multiples of one over this.
pub const VECTOR_UNIT: f32 = 128.0;
/// The policy's weights hold multiples of one over this.
pub const POLICY_UNIT: f32 = 1024.0;

/// As much of a point's vector, or of a sum of them, as is worked on at once. Black's half of a
/// vector comes first.
pub type Tile = [Block; 2];

/// The weights of one tile of every vector.
pub(super) struct Embedding {
    /// Each side's rows, by word.
    pub rows: [Vec<Tile>; 2],
    pub bias: Tile,
}

/// The layers that one side uses when it is to move. Its blocks hold floats.
pub(super) struct Head {
    hidden: FloatDense<2, 2>,
    hidden_bias: Vec<Block>,
    value: Vec<f32>,
    direct: Vec<f32>,
    policy: [Vec<Block>; Danger::COUNT],
    steering: FloatDense<4, 1>,
    /// In the unit of a product of a vector and the policy's weights.
    pub nearness: [[[i32; OFFSETS]; 2]; Danger::COUNT],
}

/// One rule's net.
pub struct Network {
    pub(super) vocabularies: [Vocabulary; 2],
    pub(super) embeddings: Vec<Embedding>,
    pub(super) heads: [Head; 2],
    pub isa: Isa,
}

/// What a [`Head`] works out for a position.
pub(super) struct Activations {
    /// The sum of the rectified vectors.
    pub sum: Vec<f32>,
    /// Blocks of floats.
    hidden: Vec<Block>,
    unrounded_policy: Vec<Block>,
    pub policy: Vec<Tile>,
}

/// Scales weights, and turns each run of `length` with `side`'s half first into one with Black's.
fn black_first(weights: &[f32], length: usize, side: Side, scale: impl Fn(f32) -> f32) -> Vec<f32> {
    let mut weights: Vec<_> = weights.iter().copied().map(scale).collect();
    weights.chunks_mut(length).for_each(|run| run.rotate_left(side.index() * length / 2));
    weights
}

/// The `nth` tile of the vector whose numbers `number` gives.
fn quantise(nth: usize, number: impl Fn(usize) -> f32) -> Tile {
    let lane = |at| (number(2 * LANES * nth + at) * VECTOR_UNIT).round() as i16;
    [0, LANES].map(|first| Block(std::array::from_fn(|at| lane(first + at))))
}

impl Network {
    pub fn new(net: &Net, rule: Rule) -> Self {
        let (width, half) = (net.width, net.width / 2);
        let weights = Side::BOTH.map(|side| net.player(player(rule, side)));
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let rows = |nth: usize, side: usize| {
            let [outlines, patterns] = [&weights[side].outlines, &weights[side].patterns];
            let row = |&(outline, pattern): &(usize, usize)| {
                quantise(nth, |at| {
                    let at = (at + side * half) % width;
                    outlines[outline * width + at] + patterns[pattern * width + at]
                })
            };
            [[Block::ZERO; 2]].into_iter().chain(vocabularies[side].parts.iter().map(row)).collect()
        };
        let embedding = |nth| Embedding {
            rows: [0, 1].map(|side| rows(nth, side)),
            bias: quantise(nth, |at| weights[at / half].bias[at % half]),
        };
        let embeddings = (0..width / (2 * LANES)).map(embedding).collect();
        let heads = Side::BOTH.map(|side| Head::new(&weights[side.index()], side));
        Self { vocabularies, embeddings, heads, isa: Isa::best() }
    }

    /// Each side's word for its shape.
    #[inline(always)]
    pub(super) fn words(&self, [black, white]: [usize; 2]) -> [u16; 2] {
        [self.vocabularies[0].word(black) as u16, self.vocabularies[1].word(white) as u16]
    }
}

impl Head {
    fn new(weights: &Player, side: Side) -> Self {
        let (width, hidden) = (weights.direct.len(), weights.value.len());
        let from_sum = |weight: f32| weight * SUM_SCALE / VECTOR_UNIT;
        let to_policy = |rows| black_first(rows, width, side, |weight| weight * POLICY_UNIT);
        let mut nearness = [[[0; OFFSETS]; 2]; Danger::COUNT];
        for (logit, liking) in
            nearness.as_flattened_mut().as_flattened_mut().iter_mut().zip(&weights.nearness)
        {
            *logit = (liking * VECTOR_UNIT * POLICY_UNIT) as i32;
        }
        let policy = to_policy(&weights.policy);
        Self {
            hidden: FloatDense::from_rows(
                hidden,
                &black_first(&weights.hidden, width * hidden, side, from_sum),
            ),
            hidden_bias: Block::collect(&weights.hidden_bias),
            value: weights.value.clone(),
            direct: black_first(&weights.direct, width, side, from_sum),
            policy: std::array::from_fn(|danger| {
                Block::collect(&policy[danger * width..][..width])
            }),
            steering: FloatDense::from_rows(width, &to_policy(&weights.steering)),
            nearness,
        }
    }

    pub fn activations(&self) -> Activations {
        Activations {
            sum: vec![0.0; self.direct.len()],
            hidden: self.hidden_bias.clone(),
            unrounded_policy: self.policy[0].clone(),
            policy: vec![[Block::ZERO; 2]; self.direct.len() / (2 * LANES)],
        }
    }

    /// Fills in the hidden layer from the sum, and gives the score.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, activations: &mut Activations) -> i32 {
        let Activations { sum, hidden, .. } = activations;
        self.hidden.apply(simd, &self.hidden_bias, sum, hidden);
        for units in cast_slice_mut::<_, [f32; 16]>(hidden) {
            for unit in units {
                *unit = if *unit > 0.0 { *unit } else { 0.0 };
            }
        }
        ((dot(sum, &self.direct) + dot(cast_slice(hidden), &self.value)) * SCORE_SCALE) as i32
    }

    /// Fills in the policy's weights from the hidden layer.
    #[inline(always)]
    pub fn steer<S: Simd>(&self, simd: S, danger: Danger, activations: &mut Activations) {
        // Added to a small number, this leaves it rounded in the low bits of the sum.
        const ROUNDER: f32 = (3 << 22) as f32;
        let Activations { hidden, unrounded_policy, policy, .. } = activations;
        let bias = &self.policy[danger as usize];
        self.steering.apply(simd, bias, cast_slice(hidden), unrounded_policy);
        let unrounded: &[[f32; LANES]] = cast_slice(unrounded_policy);
        for (block, &weights) in policy.as_flattened_mut().iter_mut().zip(unrounded) {
            for (rounded, weight) in block.0.iter_mut().zip(weights) {
                *rounded = (weight + ROUNDER).to_bits() as i16;
            }
        }
    }
}

/// It adds in the same order whatever the vector width, so every processor gets the same result.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0) {
        for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
            for lane in 0..8 {
                lanes[lane] += a[lane] * b[lane];
            }
        }
    }
    lanes.iter().sum()
}
