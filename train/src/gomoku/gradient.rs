//! The net in floating point, forwards and backwards.

use trilude_core::Side;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::file::player;
use trilude_gomoku::net::inputs::{PointInput, net_inputs};
use trilude_gomoku::net::{Danger, OFFSETS, SUM_SCALE, Vocabulary};
use trilude_gomoku::{Move, Rule};

use super::weights::{Parts, Shape};
use crate::learn::buffer::Buffer;
use crate::learn::gradient::{add_fixed, clipped, fixed};
use crate::learn::{Losses, add_scaled, dot, sigmoid};

/// Vectors are worked on this many numbers at a time. Half a vector is a whole number of pieces.
const PIECE: usize = 32;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.15;
/// The kinds of loss. The value's is its cross-entropy, less the least that it could be.
const VALUE: usize = 0;
const POLICY: usize = 1;

/// What the net should say of a position.
#[derive(Clone, Copy)]
pub struct Label {
    /// The mover's expected result, from 0 to 1.
    pub result: f32,
    pub best: Move,
}

/// One thread's rows for one rule, the gradient that it gathers for them, and what the last
/// position left in the net.
///
/// The `weights`, `slopes` and `gradient` that it is given are those of all players, end to end.
pub struct Backpropagation {
    shape: Shape,
    /// Where each side's weights start.
    starts: [usize; 2],
    vocabularies: [Vocabulary; 2],
    /// Each side's rows by word, and their gradients in fixed point.
    rows: [Buffer<f32>; 2],
    row_gradients: [Buffer<i32>; 2],
    inputs: Vec<PointInput>,
    /// Each input's rectified vector, the mover's half first.
    vectors: Buffer<f32>,
    /// Each input's policy logit, and then its gradient.
    logits: Vec<f32>,
    bias: Activation,
    sum: Activation,
    hidden: Activation,
    policy: Activation,
}

/// Some numbers inside the net, and the loss's slope in each.
struct Activation {
    values: Buffer<f32>,
    slopes: Buffer<f32>,
}

impl Activation {
    fn new(length: usize) -> Self {
        Self { values: Buffer::zeroed(length), slopes: Buffer::zeroed(length) }
    }
}

/// The number, or 0 if the rectifier that gave `output` is shut. A branch here would compile to
/// slow masked stores.
#[inline(always)]
fn gated(number: f32, output: f32) -> f32 {
    let bits = output.to_bits() as i32;
    let shut = (bits.wrapping_sub(1) | bits) >> 31;
    f32::from_bits(number.to_bits() & !shut as u32)
}

#[inline(always)]
fn pieces(numbers: &[f32]) -> &[[f32; PIECE]] {
    numbers.as_chunks().0
}

/// Where a piece of a vector lies in the opponent's rows, whose halves are exchanged.
#[inline(always)]
fn opposite(piece: usize, count: usize) -> usize {
    if piece < count / 2 { piece + count / 2 } else { piece - count / 2 }
}

/// Adds to `sums` the rows of a layer, each times its input.
#[inline(always)]
fn multiply(sums: &mut [f32], inputs: &[f32], rows: &[f32]) {
    let count = sums.len() / PIECE;
    for (piece, out) in sums.as_chunks_mut::<PIECE>().0.iter_mut().enumerate() {
        let mut sum = *out;
        for (&input, row) in inputs.iter().zip(pieces(rows).chunks_exact(count)) {
            add_scaled(&mut sum, input, &row[piece]);
        }
        *out = sum;
    }
}

/// Adds to the slopes of a layer's rows and of its inputs, given those of its sums.
#[inline(always)]
fn back(slopes: &[f32], inputs: &mut Activation, rows: &[f32], row_slopes: &mut [f32]) {
    let rows = rows.chunks_exact(slopes.len()).zip(row_slopes.chunks_exact_mut(slopes.len()));
    for ((row, row_slopes), (&input, slope)) in
        rows.zip(inputs.values.iter().zip(&mut *inputs.slopes))
    {
        add_scaled(row_slopes, input, slopes);
        *slope += dot(row, slopes);
    }
}

fn cross_entropy(target: f32, guess: f32) -> f32 {
    let guess = guess.clamp(1e-6, 1.0 - 1e-6);
    -target * guess.ln() - (1.0 - target) * (1.0 - guess).ln()
}

impl Backpropagation {
    pub fn new(shape: Shape, rule: Rule) -> Self {
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let sizes = vocabularies.each_ref().map(|words| (words.parts.len() + 1) * shape.width);
        let [bias, sum, policy] = [shape.width; 3].map(Activation::new);
        Self {
            shape,
            starts: Side::BOTH.map(|side| player(rule, side) * shape.size()),
            vocabularies,
            rows: sizes.map(Buffer::zeroed),
            row_gradients: sizes.map(Buffer::zeroed),
            inputs: Vec::new(),
            vectors: Buffer::zeroed(0),
            logits: Vec::new(),
            bias,
            sum,
            hidden: Activation::new(shape.hidden),
            policy,
        }
    }

    /// Starts a batch.
    #[inline(always)]
    pub fn begin(&mut self, weights: &[f32]) {
        let width = self.shape.width;
        for side in 0..2 {
            let Parts { outlines, patterns, .. } = self.shape.parts(&weights[self.starts[side]..]);
            let rows = self.rows[side].chunks_exact_mut(width).skip(1);
            for (row, &(outline, pattern)) in rows.zip(&self.vocabularies[side].parts) {
                row.copy_from_slice(&outlines[outline * width..][..width]);
                add_scaled(row, 1.0, &patterns[pattern * width..]);
            }
            self.row_gradients[side].fill(0);
        }
    }

    /// Ends a batch, adding the rows' gradient to that of the players.
    #[inline(always)]
    pub fn finish(&self, gradient: &mut [i32]) {
        let width = self.shape.width;
        for side in 0..2 {
            let parts = self.shape.parts_mut(&mut gradient[self.starts[side]..]);
            let rows = self.row_gradients[side].chunks_exact(width).skip(1);
            for (row, &(outline, pattern)) in rows.zip(&self.vocabularies[side].parts) {
                add_fixed(&mut parts.outlines[outline * width..], row);
                add_fixed(&mut parts.patterns[pattern * width..], row);
            }
        }
    }

    /// Adds one position's losses and gradient, unless the search never asks the net about it.
    /// `slopes` takes all of that gradient but the rows'.
    #[inline(always)]
    pub fn add(
        &mut self,
        board: &Board,
        label: Label,
        weights: &[f32],
        slopes: &mut [f32],
        losses: &mut Losses,
    ) {
        let Some(danger) = net_inputs(board, &self.vocabularies, &mut self.inputs) else { return };
        let (shape, width) = (self.shape, self.shape.width);
        let sides = [board.turn().index(), (!board.turn()).index()];
        let biases = sides.map(|side| self.starts[side] + shape.bias());
        for (half, start) in self.bias.values.chunks_mut(width / 2).zip(biases) {
            half.copy_from_slice(&weights[start..][..width / 2]);
        }
        let mover = self.starts[sides[0]];
        let (own, own_slopes) =
            (shape.parts(&weights[mover..]), shape.parts_mut(&mut slopes[mover..]));
        self.embed(sides);

        let (sum, hidden) = (&*self.sum.values, &mut *self.hidden.values);
        hidden.copy_from_slice(own.hidden_bias);
        multiply(hidden, sum, own.hidden);
        hidden.iter_mut().for_each(|unit| *unit = gated(*unit, *unit));
        let value = sigmoid(dot(sum, own.direct) + dot(hidden, own.value));
        let least = cross_entropy(label.result, label.result);
        losses.add(VALUE, cross_entropy(label.result, value) - least);
        let policy = danger as usize * width;
        self.policy.values.copy_from_slice(&own.policy[policy..][..width]);
        multiply(&mut self.policy.values, hidden, own.steering);
        self.choose(danger, label.best, own.nearness, own_slopes.nearness, losses);

        let error = value - label.result;
        for (activation, weights, slopes) in [
            (&mut self.sum, own.direct, own_slopes.direct),
            (&mut self.hidden, own.value, own_slopes.value),
        ] {
            add_scaled(slopes, error, &activation.values);
            activation
                .slopes
                .iter_mut()
                .zip(weights)
                .for_each(|(slope, weight)| *slope = error * weight);
        }
        add_scaled(&mut own_slopes.policy[policy..], 1.0, &self.policy.slopes);
        back(&self.policy.slopes, &mut self.hidden, own.steering, own_slopes.steering);
        for (slope, &unit) in self.hidden.slopes.iter_mut().zip(&*self.hidden.values) {
            *slope = gated(*slope, unit);
        }
        add_scaled(own_slopes.hidden_bias, 1.0, &self.hidden.slopes);
        back(&self.hidden.slopes, &mut self.sum, own.hidden, own_slopes.hidden);
        self.scatter(sides);
        for (half, start) in self.bias.slopes.chunks(width / 2).zip(biases) {
            add_scaled(&mut slopes[start..], 1.0, half);
        }
    }

    /// Computes each point's vector, and their scaled sum.
    #[inline(always)]
    fn embed(&mut self, [mover, waiter]: [usize; 2]) {
        let (count, size) = (self.shape.width / PIECE, self.inputs.len() * self.shape.width);
        if self.vectors.len() < size {
            self.vectors = Buffer::zeroed(2 * size);
        }
        let (own_rows, other_rows) = (pieces(&self.rows[mover]), pieces(&self.rows[waiter]));
        let vectors = self.vectors.as_chunks_mut::<PIECE>().0;
        for (piece, bias) in pieces(&self.bias.values).iter().enumerate() {
            let mut sum = [0.0; PIECE];
            for (nth, PointInput { words: [own, other], .. }) in self.inputs.iter().enumerate() {
                let mut vector = *bias;
                for line in 0..4 {
                    let [own, other] =
                        [usize::from(own[line]) * count, usize::from(other[line]) * count];
                    add_scaled(&mut vector, 1.0, &own_rows[own + piece]);
                    add_scaled(&mut vector, 1.0, &other_rows[other + opposite(piece, count)]);
                }
                vector.iter_mut().for_each(|number| *number = gated(*number, *number));
                add_scaled(&mut sum, SUM_SCALE, &vector);
                vectors[nth * count + piece] = vector;
            }
            self.sum.values.as_chunks_mut().0[piece] = sum;
        }
    }

    /// Finds the slopes of each point's logit and of the policy's weights.
    #[inline(always)]
    fn choose(
        &mut self,
        danger: Danger,
        best: Move,
        nearness: &[f32],
        nearness_slopes: &mut [f32],
        losses: &mut Losses,
    ) {
        self.policy.slopes.fill(0.0);
        self.logits.clear();
        let Some(best) =
            self.inputs.iter().position(|input| input.point == best && input.offsets.is_some())
        else {
            return self.logits.resize(self.inputs.len(), 0.0);
        };
        let (near_last, near_own) =
            (2 * danger as usize * OFFSETS, (2 * danger as usize + 1) * OFFSETS);
        let (policy, vectors) = (&*self.policy.values, self.vectors.chunks_exact(self.shape.width));
        for (input, vector) in self.inputs.iter().zip(vectors.clone()) {
            self.logits.push(match input.offsets {
                Some([last, own]) => {
                    dot(vector, policy) + nearness[near_last + last] + nearness[near_own + own]
                }
                None => f32::MIN,
            });
        }
        // Smaller chances are rounded up, as denormal numbers are slow.
        const NEGLIGIBLE: f32 = -20.0;
        let top = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let best_logit = self.logits[best] - top;
        self.logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(NEGLIGIBLE).exp());
        let total: f32 = self.logits.iter().sum();
        losses.add(POLICY, total.ln() - best_logit);

        let policy_slopes = &mut *self.policy.slopes;
        for (at, ((logit, input), vector)) in
            self.logits.iter_mut().zip(&self.inputs).zip(vectors).enumerate()
        {
            let Some([last, own]) = input.offsets else {
                *logit = 0.0;
                continue;
            };
            *logit = POLICY_WEIGHT * (*logit / total - f32::from(at == best));
            nearness_slopes[near_last + last] += *logit;
            nearness_slopes[near_own + own] += *logit;
            add_scaled(policy_slopes, *logit, vector);
        }
    }

    /// Hands each point's gradient to its rows and to the bias.
    #[inline(always)]
    fn scatter(&mut self, sides: [usize; 2]) {
        let (count, vectors) = (self.shape.width / PIECE, pieces(&self.vectors));
        let rows = self.row_gradients.get_disjoint_mut(sides).expect("the sides differ");
        let [own_rows, other_rows] = rows.map(|rows| rows.as_chunks_mut::<PIECE>().0);
        for piece in 0..count {
            let (sum_slope, policy) =
                (pieces(&self.sum.slopes)[piece], pieces(&self.policy.values)[piece]);
            let mut bias_slope = [0.0; PIECE];
            for (nth, (input, &logit_slope)) in self.inputs.iter().zip(&self.logits).enumerate() {
                let (vector, mut slope) = (&vectors[nth * count + piece], [0; PIECE]);
                for at in 0..PIECE {
                    let real =
                        gated(SUM_SCALE * sum_slope[at] + logit_slope * policy[at], vector[at]);
                    bias_slope[at] += real;
                    slope[at] = fixed(clipped(real));
                }
                // Word 0 has no weights, but adding to its row costs less than a branch.
                for line in 0..4 {
                    let [own, other] = input.words.map(|words| usize::from(words[line]) * count);
                    add_fixed(&mut own_rows[own + piece], &slope);
                    add_fixed(&mut other_rows[other + opposite(piece, count)], &slope);
                }
            }
            self.bias.slopes.as_chunks_mut().0[piece] = bias_slope;
        }
    }
}
