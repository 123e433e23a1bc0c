//! The net in floating point, forwards and backwards.

use std::mem::offset_of;

use trilude_core::Side;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::inputs::{PointInput, net_inputs};
use trilude_gomoku::net::{Danger, HIDDEN, Model, SUM_SCALE, Vocabulary, WIDTH, Weights};
use trilude_gomoku::{Move, Rule};

use crate::learn::buffer::Buffer;
use crate::learn::gradient::{self, add_fixed, clipped, fixed};
use crate::learn::{Losses, add_scaled, dot, sigmoid};

/// How many numbers a player's weights have, and where their parts start.
pub const NUMBERS: usize = size_of::<Weights>() / size_of::<f32>();
const PATTERNS: usize = offset_of!(Weights, patterns) / size_of::<f32>();
pub const BIAS: usize = offset_of!(Weights, bias) / size_of::<f32>();
/// The kinds of loss. The value's is its cross-entropy, less the least that it could be.
const VALUE: usize = 0;
const POLICY: usize = 1;
const HALF: usize = WIDTH / 2;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.15;

type Vector = [f32; WIDTH];

/// A vector that starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row(Vector);

const ZERO: Row = Row([0.0; WIDTH]);

/// What the net should say of a position.
#[derive(Clone, Copy)]
pub struct Label {
    /// The mover's expected result, from 0 to 1.
    pub result: f32,
    pub best: Move,
}

/// One thread's copy of the weights for one rule, and the gradient that it gathers.
pub struct Backpropagation {
    /// Which of the model's weights each side uses.
    players: [usize; 2],
    vocabularies: [Vocabulary; 2],
    /// Each side's rows by word, and their gradients in fixed point.
    rows: [Vec<Row>; 2],
    row_gradients: [Buffer<i32>; 2],
    inputs: Vec<PointInput>,
    /// Each input's rectified vector, the mover's half first.
    vectors: Vec<Row>,
    /// Each input's policy logit, and then its gradient.
    logits: Vec<f32>,
}

/// The number, or 0 if the rectifier that gave `output` is shut. A branch here would compile to
/// slow masked stores.
#[inline(always)]
fn gated(number: f32, output: f32) -> f32 {
    let bits = output.to_bits() as i32;
    let shut = (bits.wrapping_sub(1) | bits) >> 31;
    f32::from_bits(number.to_bits() & !shut as u32)
}

/// Sums a point's rows, the opponent's with their halves exchanged, and rectifies the result.
#[inline(always)]
fn compose(sum: &mut Row, bias: &Vector, own: [&Row; 4], other: [&Row; 4]) -> Row {
    let mut vector = ZERO;
    let total = |[a, b, c, d]: [&Row; 4], at: usize| (a.0[at] + b.0[at]) + (c.0[at] + d.0[at]);
    for (start, opposite) in [(0, HALF), (HALF, 0)] {
        for at in 0..HALF {
            let input = bias[start + at] + total(own, start + at) + total(other, opposite + at);
            vector.0[start + at] = gated(input, input);
        }
    }
    add_scaled(&mut sum.0, 1.0, &vector.0);
    vector
}

/// Adds a point's gradient to the rows of its words, starting `turn` places along.
#[inline(always)]
fn credit(rows: &mut [[i32; WIDTH]], words: [u16; 4], slope: &[i32; WIDTH], turn: usize) {
    let halves = [&slope[turn..][..HALF], &slope[HALF - turn..][..HALF]];
    for word in words.into_iter().filter(|&word| word != 0) {
        let (first, second) = rows[usize::from(word)].split_at_mut(HALF);
        add_fixed(first, halves[0]);
        add_fixed(second, halves[1]);
    }
}

fn cross_entropy(target: f32, guess: f32) -> f32 {
    let guess = guess.clamp(1e-6, 1.0 - 1e-6);
    -target * guess.ln() - (1.0 - target) * (1.0 - guess).ln()
}

/// Moves the floating-point gradient of all that comes after the rows into a player's `gradient`.
#[inline(always)]
pub fn flush(slopes: &mut Weights, gradient: &mut [i32]) {
    let slopes = &mut slopes.numbers_mut()[BIAS..];
    gradient::add(&mut gradient[BIAS..], slopes);
    slopes.fill(0.0);
}

impl Backpropagation {
    pub fn new(rule: Rule) -> Self {
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let rows = vocabularies.each_ref().map(|words| vec![ZERO; words.parts.len() + 1]);
        Self {
            players: Side::BOTH.map(|side| Model::player(rule, side)),
            vocabularies,
            row_gradients: rows.each_ref().map(|rows| Buffer::zeroed(rows.len() * WIDTH)),
            rows,
            inputs: Vec::new(),
            vectors: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Starts a batch.
    #[inline(always)]
    pub fn begin(&mut self, model: &Model) {
        for side in 0..2 {
            let weights = &model.0[self.players[side]];
            for (row, &(outline, pattern)) in
                self.rows[side][1..].iter_mut().zip(&self.vocabularies[side].parts)
            {
                row.0 = weights.outlines[outline];
                add_scaled(&mut row.0, 1.0, &weights.patterns[pattern]);
            }
            self.row_gradients[side].fill(0);
        }
    }

    /// Ends a batch, adding the rows' gradient to that of the players, which lie end to end.
    #[inline(always)]
    pub fn finish(&self, gradient: &mut [i32]) {
        for side in 0..2 {
            let gradient = &mut gradient[self.players[side] * NUMBERS..];
            let rows = &self.row_gradients[side].as_chunks::<WIDTH>().0[1..];
            for (row, &(outline, pattern)) in rows.iter().zip(&self.vocabularies[side].parts) {
                add_fixed(&mut gradient[outline * WIDTH..][..WIDTH], row);
                add_fixed(&mut gradient[PATTERNS + pattern * WIDTH..][..WIDTH], row);
            }
        }
    }

    /// Adds one position's gradient and losses, unless the search never asks the net about it.
    #[inline(always)]
    pub fn add(
        &mut self,
        board: &Board,
        label: Label,
        model: &Model,
        gradient: &mut Model,
        losses: &mut Losses,
    ) {
        let Some(danger) = net_inputs(board, &self.vocabularies, &mut self.inputs) else { return };
        let sides = [board.turn().index(), (!board.turn()).index()];
        let [mover, waiter] = sides.map(|side| self.players[side]);
        let (weights, slopes) = (&model.0[mover], &mut gradient.0[mover]);
        let bias = std::array::from_fn(|at| model.0[[mover, waiter][at / HALF]].bias[at % HALF]);
        let sum = self.embed(sides, &bias);

        let mut hidden = weights.hidden_bias;
        sum.iter()
            .zip(&weights.hidden)
            .for_each(|(&input, row)| add_scaled(&mut hidden, input, row));
        let hidden = hidden.map(|input| gated(input, input));
        let value = sigmoid(dot(&sum, &weights.direct) + dot(&hidden, &weights.value));
        let least = cross_entropy(label.result, label.result);
        losses.add(VALUE, cross_entropy(label.result, value) - least);

        let mut policy = weights.policy[danger as usize];
        hidden
            .iter()
            .zip(&weights.steering)
            .for_each(|(&input, row)| add_scaled(&mut policy, input, row));
        let policy_slope = self.choose(&policy, weights, danger, label.best, slopes, losses);

        let error = value - label.result;
        add_scaled(&mut slopes.direct, error, &sum);
        add_scaled(&mut slopes.value, error, &hidden);
        add_scaled(&mut slopes.policy[danger as usize], 1.0, &policy_slope);
        let mut hidden_slope = [0.0; HIDDEN];
        for (at, slope) in hidden_slope.iter_mut().enumerate() {
            let from_policy = dot(&weights.steering[at], &policy_slope);
            *slope = gated(error * weights.value[at] + from_policy, hidden[at]);
        }
        slopes
            .steering
            .iter_mut()
            .zip(hidden)
            .for_each(|(row, input)| add_scaled(row, input, &policy_slope));
        add_scaled(&mut slopes.hidden_bias, 1.0, &hidden_slope);
        slopes
            .hidden
            .iter_mut()
            .zip(sum)
            .for_each(|(row, input)| add_scaled(row, input, &hidden_slope));
        let mut sum_slope = [0.0; WIDTH];
        for (at, slope) in sum_slope.iter_mut().enumerate() {
            let from_hidden = dot(&weights.hidden[at], &hidden_slope);
            *slope = SUM_SCALE * (error * weights.direct[at] + from_hidden);
        }
        let bias_slope = self.scatter(sides, &sum_slope, &policy);
        add_scaled(&mut gradient.0[mover].bias, 1.0, &bias_slope[..HALF]);
        add_scaled(&mut gradient.0[waiter].bias, 1.0, &bias_slope[HALF..]);
    }

    /// Computes each point's vector, and returns their scaled sum.
    #[inline(always)]
    fn embed(&mut self, [mover, waiter]: [usize; 2], bias: &Vector) -> Vector {
        let mut sum = ZERO;
        self.vectors.resize(self.vectors.len().max(self.inputs.len()), ZERO);
        for (PointInput { words: [own, other], .. }, vector) in
            self.inputs.iter().zip(&mut self.vectors)
        {
            let own = own.map(|word| &self.rows[mover][usize::from(word)]);
            let other = other.map(|word| &self.rows[waiter][usize::from(word)]);
            *vector = compose(&mut sum, bias, own, other);
        }
        sum.0.map(|total| total * SUM_SCALE)
    }

    /// Leaves the gradient of each point's logit in `logits`, and returns that of `policy`.
    #[inline(always)]
    fn choose(
        &mut self,
        policy: &Vector,
        weights: &Weights,
        danger: Danger,
        best: Move,
        slopes: &mut Weights,
        losses: &mut Losses,
    ) -> Vector {
        let mut policy_slope = [0.0; WIDTH];
        self.logits.clear();
        let Some(best) =
            self.inputs.iter().position(|input| input.point == best && input.offsets.is_some())
        else {
            self.logits.resize(self.inputs.len(), 0.0);
            return policy_slope;
        };
        let [near_last, near_own] = &weights.nearness[danger as usize];
        for (input, vector) in self.inputs.iter().zip(&self.vectors) {
            self.logits.push(match input.offsets {
                Some([last, own]) => dot(&vector.0, policy) + near_last[last] + near_own[own],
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

        let [near_last, near_own] = &mut slopes.nearness[danger as usize];
        for (at, (logit, input)) in self.logits.iter_mut().zip(&self.inputs).enumerate() {
            let Some([last, own]) = input.offsets else {
                *logit = 0.0;
                continue;
            };
            *logit = POLICY_WEIGHT * (*logit / total - f32::from(at == best));
            near_last[last] += *logit;
            near_own[own] += *logit;
            add_scaled(&mut policy_slope, *logit, &self.vectors[at].0);
        }
        policy_slope
    }

    /// Hands each point's gradient to its rows, and returns that of the bias.
    #[inline(always)]
    fn scatter(
        &mut self,
        [mover, waiter]: [usize; 2],
        sum_slope: &Vector,
        policy: &Vector,
    ) -> Vector {
        let mut bias_slope = [0.0; WIDTH];
        let rows = self.row_gradients.get_disjoint_mut([mover, waiter]).expect("the sides differ");
        let [own_rows, other_rows] = rows.map(|rows| rows.as_chunks_mut().0);
        for ((input, vector), &logit_slope) in
            self.inputs.iter().zip(&self.vectors).zip(&self.logits)
        {
            let mut slope = [0; WIDTH];
            for at in 0..WIDTH {
                let real = gated(sum_slope[at] + logit_slope * policy[at], vector.0[at]);
                bias_slope[at] += real;
                slope[at] = fixed(clipped(real));
            }
            credit(own_rows, input.words[0], &slope, 0);
            credit(other_rows, input.words[1], &slope, HALF);
        }
        bias_slope
    }
}
