//! The net in floating point, forwards and backwards.

use trilude_core::Side;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::file::{Shape, player};
use trilude_gomoku::net::inputs::{PointInput, net_inputs};
use trilude_gomoku::net::stations::Reach;
use trilude_gomoku::net::{Danger, OFFSETS, Vocabulary};
use trilude_gomoku::{Move, Rule, Rules};

use super::layers::{Activation, PIECE, back, multiply, pieces};
use super::mixing::{Mixing, RUN, sender};
use super::regions::Regions;
use super::rows::Rows;
use crate::learn::gradient::{add_array, clipped, fixed};
use crate::learn::{Losses, add_scaled, dot, gated, sigmoid};

const MOST_POINTS: usize = (Rules::MAX_SIZE as usize).pow(2);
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
    rows: [Rows; 2],
    mixing: Mixing,
    regions: Regions,
    inputs: Vec<PointInput>,
    /// Each input's vector, the mover's half first.
    vectors: Activation,
    /// Each input's policy logit, and then its gradient.
    logits: Vec<f32>,
    bias: Activation,
    sum: Activation,
    peaks: Activation,
    /// Each number's highest sum over a region.
    highest: Activation,
    hidden: Activation,
    second: Activation,
    policy: Activation,
}

/// Where a piece of a vector lies in the opponent's rows, whose halves are exchanged.
#[inline(always)]
fn opposite(piece: usize, count: usize) -> usize {
    if piece < count / 2 { piece + count / 2 } else { piece - count / 2 }
}

fn cross_entropy(target: f32, guess: f32) -> f32 {
    let guess = guess.clamp(1e-6, 1.0 - 1e-6);
    -target * guess.ln() - (1.0 - target) * (1.0 - guess).ln()
}

impl Backpropagation {
    pub fn new(shape: Shape, rule: Rule) -> Self {
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let [bias, sum, policy] = [shape.width; 3].map(Activation::new);
        Self {
            shape,
            starts: Side::BOTH.map(|side| player(rule, side) * shape.size()),
            rows: vocabularies.each_ref().map(|words| Rows::new(words, shape.width)),
            mixing: Mixing::new(shape, &vocabularies),
            regions: Regions::new(shape),
            vocabularies,
            inputs: Vec::new(),
            vectors: Activation::new(MOST_POINTS * shape.width),
            logits: Vec::new(),
            bias,
            sum,
            peaks: Activation::new(shape.mixed),
            highest: Activation::new(shape.regional),
            hidden: Activation::new(shape.hidden),
            second: Activation::new(shape.second),
            policy,
        }
    }

    /// Starts a batch.
    #[inline(always)]
    pub fn begin(&mut self, weights: &[f32]) {
        for (at, side) in Side::BOTH.into_iter().enumerate() {
            let parts = self.shape.parts(&weights[self.starts[at]..]);
            self.rows[at].begin(&self.vocabularies[at], parts.outlines, parts.patterns);
            self.mixing.begin(side, &parts, &self.vocabularies);
        }
    }

    /// Ends a batch, adding the rows' gradient to that of the players.
    #[inline(always)]
    pub fn finish(&self, gradient: &mut [i32]) {
        for (at, side) in Side::BOTH.into_iter().enumerate() {
            let parts = self.shape.parts_mut(&mut gradient[self.starts[at]..]);
            self.rows[at].finish(&self.vocabularies[at], parts.outlines, parts.patterns);
            self.mixing.finish(side, parts, &self.vocabularies);
        }
    }

    /// Adds one position's losses and gradient, unless the search never asks the net about it.
    /// `slopes` takes all of that gradient but the rows'.
    #[inline(always)]
    pub fn add(
        &mut self,
        (board, fours): (&mut Board, u32),
        label: Label,
        weights: &[f32],
        slopes: &mut [f32],
        losses: &mut Losses,
    ) {
        let reach = Reach::of(board);
        let Some(danger) = net_inputs(board, fours, &reach, &self.vocabularies, &mut self.inputs)
        else {
            return;
        };
        let (shape, width) = (self.shape, self.shape.width);
        let sides = [board.turn().index(), (!board.turn()).index()];
        let biases = sides.map(|side| self.starts[side] + shape.places().bias.start);
        for (half, start) in self.bias.values.chunks_mut(width / 2).zip(biases) {
            half.copy_from_slice(&weights[start..][..width / 2]);
        }
        let mover = self.starts[sides[0]];
        let (own, own_slopes) =
            (shape.parts(&weights[mover..]), shape.parts_mut(&mut slopes[mover..]));
        self.embed(sides);
        self.mixing.list(board, &reach, &self.vocabularies, &self.inputs);
        self.mixing.forward(board.turn(), self.vectors.values.as_chunks_mut().0);
        self.regions.list(board.rules(), &self.inputs);
        self.pool();

        let (sum, hidden) = (&*self.sum.values, &mut *self.hidden.values);
        hidden.copy_from_slice(own.hidden_bias);
        multiply(hidden, sum, own.hidden);
        multiply(hidden, &self.peaks.values, own.peaks);
        multiply(hidden, &self.highest.values, own.regions);
        hidden.iter_mut().for_each(|unit| *unit = gated(*unit, *unit));
        let second = &mut *self.second.values;
        second.copy_from_slice(own.second_bias);
        multiply(second, hidden, own.second);
        second.iter_mut().for_each(|unit| *unit = gated(*unit, *unit));
        let value =
            sigmoid(dot(sum, own.direct) + dot(hidden, own.value) + dot(second, own.second_value));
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
            (&mut self.second, own.second_value, own_slopes.second_value),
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
        if shape.second > 0 {
            self.second.unrectify(own_slopes.second_bias);
            back(&self.second.slopes, &mut self.hidden, own.second, own_slopes.second);
        }
        self.hidden.unrectify(own_slopes.hidden_bias);
        back(&self.hidden.slopes, &mut self.sum, own.hidden, own_slopes.hidden);
        self.peaks.slopes.fill(0.0);
        back(&self.hidden.slopes, &mut self.peaks, own.peaks, own_slopes.peaks);
        self.highest.slopes.fill(0.0);
        back(&self.hidden.slopes, &mut self.highest, own.regions, own_slopes.regions);
        self.unpool();
        self.mixing.backward(
            board.turn(),
            self.vectors.slopes.as_chunks_mut().0,
            own_slopes.fadings,
        );
        self.scatter(sides);
        for (half, start) in self.bias.slopes.chunks(width / 2).zip(biases) {
            add_scaled(&mut slopes[start..], 1.0, half);
        }
    }

    /// Computes each point's vector.
    #[inline(always)]
    fn embed(&mut self, sides: [usize; 2]) {
        let count = self.shape.width / PIECE;
        let [own_rows, other_rows] = sides.map(|side| pieces(&self.rows[side].weights));
        let vectors = self.vectors.values.as_chunks_mut::<PIECE>().0;
        for (piece, bias) in pieces(&self.bias.values).iter().enumerate() {
            for (nth, PointInput { words: [own, other], .. }) in self.inputs.iter().enumerate() {
                let mut vector = *bias;
                for line in 0..4 {
                    let [own, other] =
                        [usize::from(own[line]) * count, usize::from(other[line]) * count];
                    add_scaled(&mut vector, 1.0, &own_rows[own + piece]);
                    add_scaled(&mut vector, 1.0, &other_rows[other + opposite(piece, count)]);
                }
                vectors[nth * count + piece] = vector;
            }
        }
    }

    /// Rectifies the vectors, and finds their sums by board and by region, and the peaks of what
    /// received.
    #[inline(always)]
    fn pool(&mut self) {
        let (count, size) = (self.shape.width / PIECE, self.inputs.len() * self.shape.width);
        let vectors = self.vectors.values[..size].as_chunks_mut::<PIECE>().0;
        let sums = self.regions.sums.as_chunks_mut::<PIECE>().0;
        for piece in 0..count {
            for (vector, patch) in vectors.chunks_exact_mut(count).zip(&self.regions.patches) {
                let (mut numbers, mut sum) = (vector[piece], sums[patch * count + piece]);
                numbers.iter_mut().for_each(|number| *number = gated(*number, *number));
                add_scaled(&mut sum, 1.0, &numbers);
                (vector[piece], sums[patch * count + piece]) = (numbers, sum);
            }
        }
        self.regions.forward(&mut self.sum.values, &mut self.highest.values);
        for (nth, out) in self.peaks.values.as_chunks_mut::<RUN>().0.iter_mut().enumerate() {
            let (receiver, mut peaks) = (sender(self.shape, nth) + 1, [0.0; RUN]);
            for vector in self.vectors.values[..size].chunks_exact(self.shape.width) {
                for (peak, number) in peaks.iter_mut().zip(vector.as_chunks::<RUN>().0[receiver]) {
                    *peak = if number > *peak { number } else { *peak };
                }
            }
            *out = peaks;
        }
    }

    /// Finds the slopes of the vectors before they were rectified.
    #[inline(always)]
    fn unpool(&mut self) {
        self.regions.backward(&self.sum.slopes, &self.highest.slopes);
        let count = self.shape.width / RUN;
        let run = |numbers: &[f32], nth: usize| numbers.as_chunks::<RUN>().0[nth];
        let Activation { values, slopes } = &mut self.vectors;
        let (vectors, slopes) = (values.as_chunks::<RUN>().0, slopes.as_chunks_mut::<RUN>().0);
        for piece in 0..count {
            let policy = run(&self.policy.values, piece);
            let received =
                (0..self.shape.mixed / RUN).find(|&nth| sender(self.shape, nth) + 1 == piece);
            let [peak, peak_slope] = [&self.peaks.values, &self.peaks.slopes]
                .map(|numbers| received.map_or([0.0; RUN], |nth| run(numbers, nth)));
            for (nth, (&logit_slope, patch)) in
                self.logits.iter().zip(&self.regions.patches).enumerate()
            {
                let sum_slope = run(&self.regions.sums, patch * count + piece);
                let (vector, mut slope) = (vectors[nth * count + piece], [0.0; RUN]);
                for at in 0..RUN {
                    let as_peak = peak_slope[at] - gated(peak_slope[at], peak[at] - vector[at]);
                    let real = sum_slope[at] + logit_slope * policy[at] + as_peak;
                    slope[at] = gated(real, vector[at]);
                }
                slopes[nth * count + piece] = slope;
            }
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
        let (policy, vectors) =
            (&*self.policy.values, self.vectors.values.chunks_exact(self.shape.width));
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
        let (width, count) = (self.shape.width, self.shape.width / PIECE);
        let slopes = &mut self.vectors.slopes[..self.inputs.len() * width];
        for (piece, out) in self.bias.slopes.as_chunks_mut::<PIECE>().0.iter_mut().enumerate() {
            let mut sum = [0.0; PIECE];
            for slope in pieces(slopes).chunks_exact(count) {
                add_scaled(&mut sum, 1.0, &slope[piece]);
            }
            *out = sum;
        }
        let wholes: &mut [i32] = bytemuck::cast_slice_mut(slopes);
        wholes.iter_mut().for_each(|slope| *slope = fixed(clipped(bytemuck::cast(*slope))));
        let wholes = wholes.as_chunks::<PIECE>().0;
        // Most words are 0, which has no weights. The others are listed without a branch.
        let mut uses = [[0; 2]; 4 * MOST_POINTS + 1];
        for (role, side) in sides.into_iter().enumerate() {
            let mut used = 0;
            for (nth, input) in self.inputs.iter().enumerate() {
                for word in input.words[role] {
                    uses[used] = [nth as u16, word];
                    used += usize::from(word != 0);
                }
            }
            let rows = self.rows[side].gradient.as_chunks_mut::<PIECE>().0;
            for piece in 0..count {
                let in_row = if role == 0 { piece } else { opposite(piece, count) };
                for [nth, word] in uses[..used].iter().map(|pair| pair.map(usize::from)) {
                    add_array(&mut rows[word * count + in_row], wholes[nth * count + piece]);
                }
            }
        }
    }
}
