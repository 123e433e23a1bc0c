//! One rule's net, laid out for play.

use super::{Danger, HIDDEN, Model, OFFSETS, SCORE_SCALE, SUM_SCALE, Vocabulary, WIDTH, Weights};
use crate::Rule;
use trilude_core::Side;

/// Vectors hold multiples of one over this.
pub const VECTOR_UNIT: f32 = 128.0;
/// The policy's weights hold multiples of one over this.
pub const POLICY_UNIT: f32 = 1024.0;

/// A point's vector, or a sum of them. Black's half comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Vector(pub [i16; WIDTH]);

impl Vector {
    pub const ZERO: Self = Self([0; WIDTH]);
}

/// The layers that one side uses when it is to move.
#[repr(C, align(64))]
pub struct Head {
    hidden: [[f32; HIDDEN]; WIDTH],
    hidden_bias: [f32; HIDDEN],
    value: [f32; HIDDEN],
    direct: [f32; WIDTH],
    policy: [[f32; WIDTH]; Danger::COUNT],
    steering: [[f32; WIDTH]; HIDDEN],
    /// In the unit of a product of a vector and the policy's weights.
    pub nearness: [[[i32; OFFSETS]; 2]; Danger::COUNT],
}

/// One rule's net.
pub struct Network {
    pub(super) vocabularies: [Vocabulary; 2],
    /// Each side's rows, by word.
    pub(super) rows: [Vec<Vector>; 2],
    pub(super) bias: Vector,
    pub(super) heads: [Box<Head>; 2],
}

/// Turns a vector with `side`'s half first into one with Black's half first.
fn black_first<T>(mut vector: [T; WIDTH], side: Side) -> [T; WIDTH] {
    vector.rotate_left(side.index() * WIDTH / 2);
    vector
}

fn quantise(vector: [f32; WIDTH]) -> Vector {
    Vector(vector.map(|number| (number * VECTOR_UNIT).round() as i16))
}

impl Network {
    pub fn new(model: &Model, rule: Rule) -> Self {
        let weights = Side::BOTH.map(|side| &model.0[Model::player(rule, side)]);
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let rows = Side::BOTH.map(|side| {
            let Weights { outlines, patterns, .. } = weights[side.index()];
            let row = |&(outline, pattern): &(usize, usize)| {
                let sum = std::array::from_fn(|at| outlines[outline][at] + patterns[pattern][at]);
                quantise(black_first(sum, side))
            };
            [Vector::ZERO]
                .into_iter()
                .chain(vocabularies[side.index()].parts.iter().map(row))
                .collect()
        });
        let bias = std::array::from_fn(|at| weights[at / (WIDTH / 2)].bias[at % (WIDTH / 2)]);
        let heads = Side::BOTH.map(|side| Box::new(Head::new(weights[side.index()], side)));
        Self { vocabularies, rows, bias: quantise(bias), heads }
    }

    #[inline]
    pub(super) fn row(&self, side: Side, shape: usize) -> &Vector {
        &self.rows[side.index()][self.vocabularies[side.index()].word(shape)]
    }
}

// The loops below add in the same order whatever the vector width, so every processor gets the
// same result. They are inlined into callers that are compiled for each instruction set.
impl Head {
    fn new(weights: &Weights, side: Side) -> Self {
        let from_sum = |weight: f32| weight * SUM_SCALE / VECTOR_UNIT;
        let to_policy =
            |row: [f32; WIDTH]| black_first(row.map(|weight| weight * POLICY_UNIT), side);
        let to_logit = |liking: f32| (liking * VECTOR_UNIT * POLICY_UNIT) as i32;
        Self {
            hidden: black_first(weights.hidden.map(|row| row.map(from_sum)), side),
            hidden_bias: weights.hidden_bias,
            value: weights.value,
            direct: black_first(weights.direct.map(from_sum), side),
            policy: weights.policy.map(to_policy),
            steering: weights.steering.map(to_policy),
            nearness: weights.nearness.map(|moves| moves.map(|offsets| offsets.map(to_logit))),
        }
    }

    #[inline(always)]
    pub fn hidden(&self, sum: &[f32; WIDTH]) -> [f32; HIDDEN] {
        // Two running sums, so that each addition need not wait for the one before.
        let (mut even, mut odd) = (self.hidden_bias, [0.0; HIDDEN]);
        for (inputs, rows) in sum.as_chunks::<2>().0.iter().zip(self.hidden.as_chunks::<2>().0) {
            for at in 0..HIDDEN {
                even[at] += inputs[0] * rows[0][at];
                odd[at] += inputs[1] * rows[1][at];
            }
        }
        for at in 0..HIDDEN {
            let total = even[at] + odd[at];
            even[at] = if total > 0.0 { total } else { 0.0 };
        }
        even
    }

    #[inline(always)]
    pub fn value(&self, sum: &[f32; WIDTH], hidden: &[f32; HIDDEN]) -> i32 {
        ((dot(sum, &self.direct) + dot(hidden, &self.value)) * SCORE_SCALE) as i32
    }

    #[inline(always)]
    pub fn policy_weights(&self, hidden: &[f32; HIDDEN], danger: Danger) -> Vector {
        // Added to a small number, this leaves it rounded in the low bits of the sum.
        const ROUNDER: f32 = (3 << 22) as f32;
        let mut weights = self.policy[danger as usize];
        for (input, row) in hidden.iter().zip(&self.steering) {
            for at in 0..WIDTH {
                weights[at] += input * row[at];
            }
        }
        let mut rounded = Vector::ZERO;
        for (rounded, weight) in rounded.0.iter_mut().zip(weights) {
            *rounded = (weight + ROUNDER).to_bits() as i16;
        }
        rounded
    }
}

#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    lanes.iter().sum()
}
