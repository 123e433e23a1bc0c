//! The net in floating point, forwards and backwards.

use trilude_core::Side;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::inputs::{PointInput, net_inputs};
use trilude_gomoku::net::{Danger, HIDDEN, Model, SUM_SCALE, Vocabulary, WIDTH, Weights};
use trilude_gomoku::{Move, Rule};

const HALF: usize = WIDTH / 2;
/// How much the policy's loss counts beside the value's.
const POLICY_WEIGHT: f32 = 0.15;

type Vector = [f32; WIDTH];

/// A vector that starts a cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Row(Vector);

const ZERO: Row = Row([0.0; WIDTH]);

/// What a position should teach.
#[derive(Clone, Copy)]
pub struct Lesson {
    /// The mover's expected result, from 0 to 1.
    pub result: f32,
    pub best: Move,
}

/// Sums over the positions seen.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    positions: f64,
    /// The cross-entropy of the value, less the least that it could be.
    value: f64,
    choices: f64,
    policy: f64,
}

impl std::fmt::Display for Losses {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "value {:.4}, policy {:.3}",
            self.value / self.positions,
            self.policy / self.choices
        )
    }
}

/// Gathers the gradient of a batch of positions under one rule.
pub struct Learner {
    /// Which of the model's weights each side uses.
    pub players: [usize; 2],
    vocabularies: [Vocabulary; 2],
    /// Each side's rows by word, and their gradients.
    rows: [Vec<Row>; 2],
    row_gradients: [Vec<Row>; 2],
    inputs: Vec<PointInput>,
    /// Each input's rectified vector, the mover's half first.
    vectors: Vec<Row>,
    /// Each input's policy logit, and then its gradient.
    logits: Vec<f32>,
}

#[inline]
fn add_scaled(to: &mut [f32], scale: f32, from: &[f32]) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += scale * from);
}

#[inline]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|lane| lanes[lane] += a[lane] * b[lane]);
    }
    lanes.iter().sum()
}

/// The number, or 0 if the rectifier that gave `output` is shut. A branch here would compile to
/// slow masked stores.
#[inline]
fn gated(number: f32, output: f32) -> f32 {
    let bits = output.to_bits() as i32;
    let shut = (bits.wrapping_sub(1) | bits) >> 31;
    f32::from_bits(number.to_bits() & !shut as u32)
}

/// Sums a point's rows, the opponent's with their halves exchanged, and rectifies the result.
#[inline(never)]
fn compose(vector: &mut Row, sum: &mut Row, bias: &Vector, own: [&Row; 4], other: [&Row; 4]) {
    let total = |[a, b, c, d]: [&Row; 4], at: usize| (a.0[at] + b.0[at]) + (c.0[at] + d.0[at]);
    for (start, opposite) in [(0, HALF), (HALF, 0)] {
        for at in 0..HALF {
            let input = bias[start + at] + total(own, start + at) + total(other, opposite + at);
            vector.0[start + at] = gated(input, input);
            sum.0[start + at] += gated(input, input);
        }
    }
}

/// Adds a point's gradient to the rows of its words, starting `turn` places along.
#[inline(never)]
fn credit(rows: &mut [Row], words: [u16; 4], slope: &Row, turn: usize) {
    let halves = [&slope.0[turn..][..HALF], &slope.0[HALF - turn..][..HALF]];
    for word in words.into_iter().filter(|&word| word != 0) {
        let (first, second) = rows[usize::from(word)].0.split_at_mut(HALF);
        add_scaled(first, 1.0, halves[0]);
        add_scaled(second, 1.0, halves[1]);
    }
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

fn cross_entropy(target: f32, guess: f32) -> f64 {
    let guess = guess.clamp(1e-6, 1.0 - 1e-6);
    f64::from(-target * guess.ln() - (1.0 - target) * (1.0 - guess).ln())
}

impl Learner {
    pub fn new(rule: Rule) -> Self {
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let rows = vocabularies.each_ref().map(|words| vec![ZERO; words.parts.len() + 1]);
        Self {
            players: Side::BOTH.map(|side| Model::player(rule, side)),
            vocabularies,
            row_gradients: rows.clone(),
            rows,
            inputs: Vec::new(),
            vectors: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Starts a batch.
    pub fn begin(&mut self, model: &Model) {
        for side in 0..2 {
            let weights = &model.0[self.players[side]];
            for (row, &(outline, pattern)) in
                self.rows[side][1..].iter_mut().zip(&self.vocabularies[side].parts)
            {
                row.0 = weights.outlines[outline];
                add_scaled(&mut row.0, 1.0, &weights.patterns[pattern]);
            }
            self.row_gradients[side].fill(ZERO);
        }
    }

    /// Ends a batch, completing its gradient.
    pub fn finish(&self, gradient: &mut Model) {
        for side in 0..2 {
            let weights = &mut gradient.0[self.players[side]];
            for (row, &(outline, pattern)) in
                self.row_gradients[side][1..].iter().zip(&self.vocabularies[side].parts)
            {
                add_scaled(&mut weights.outlines[outline], 1.0, &row.0);
                add_scaled(&mut weights.patterns[pattern], 1.0, &row.0);
            }
        }
    }

    /// Adds one position's gradient and losses, unless the search never asks the net about it.
    pub fn learn(
        &mut self,
        board: &Board,
        lesson: Lesson,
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
        losses.positions += 1.0;
        losses.value +=
            cross_entropy(lesson.result, value) - cross_entropy(lesson.result, lesson.result);

        let mut policy = weights.policy[danger as usize];
        hidden
            .iter()
            .zip(&weights.steering)
            .for_each(|(&input, row)| add_scaled(&mut policy, input, row));
        let policy_slope = self.choose(&policy, weights, danger, lesson.best, slopes, losses);

        let error = value - lesson.result;
        add_scaled(&mut slopes.direct, error, &sum);
        add_scaled(&mut slopes.value, error, &hidden);
        add_scaled(&mut slopes.policy[danger as usize], 1.0, &policy_slope);
        let hidden_slope: [f32; HIDDEN] = std::array::from_fn(|at| {
            gated(error * weights.value[at] + dot(&weights.steering[at], &policy_slope), hidden[at])
        });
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
        let sum_slope = std::array::from_fn(|at| {
            SUM_SCALE * (error * weights.direct[at] + dot(&weights.hidden[at], &hidden_slope))
        });
        let bias_slope = self.scatter(sides, &sum_slope, &policy);
        add_scaled(&mut gradient.0[mover].bias, 1.0, &bias_slope[..HALF]);
        add_scaled(&mut gradient.0[waiter].bias, 1.0, &bias_slope[HALF..]);
    }

    /// Computes each point's vector, and returns their scaled sum.
    fn embed(&mut self, [mover, waiter]: [usize; 2], bias: &Vector) -> Vector {
        let mut sum = ZERO;
        self.vectors.resize(self.vectors.len().max(self.inputs.len()), ZERO);
        for (PointInput { words: [own, other], .. }, vector) in
            self.inputs.iter().zip(&mut self.vectors)
        {
            let own = own.map(|word| &self.rows[mover][usize::from(word)]);
            let other = other.map(|word| &self.rows[waiter][usize::from(word)]);
            compose(vector, &mut sum, bias, own, other);
        }
        sum.0.map(|total| total * SUM_SCALE)
    }

    /// Leaves the gradient of each point's logit in `logits`, and returns that of `policy`.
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
        self.logits.extend(self.inputs.iter().zip(&self.vectors).map(|(input, vector)| {
            input.offsets.map_or(f32::MIN, |[last, own]| {
                dot(&vector.0, policy) + near_last[last] + near_own[own]
            })
        }));
        // Smaller chances are rounded up, as denormal numbers are slow.
        const NEGLIGIBLE: f32 = -20.0;
        let top = self.logits.iter().copied().fold(f32::MIN, f32::max);
        let best_logit = self.logits[best] - top;
        self.logits.iter_mut().for_each(|logit| *logit = (*logit - top).max(NEGLIGIBLE).exp());
        let total: f32 = self.logits.iter().sum();
        losses.choices += 1.0;
        losses.policy += f64::from(total.ln() - best_logit);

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
    fn scatter(
        &mut self,
        [mover, waiter]: [usize; 2],
        sum_slope: &Vector,
        policy: &Vector,
    ) -> Vector {
        let mut bias_slope = [0.0; WIDTH];
        for ((input, vector), &logit_slope) in
            self.inputs.iter().zip(&self.vectors).zip(&self.logits)
        {
            let mut slope = ZERO;
            for at in 0..WIDTH {
                slope.0[at] = gated(sum_slope[at] + logit_slope * policy[at], vector.0[at]);
                bias_slope[at] += slope.0[at];
            }
            credit(&mut self.row_gradients[mover], input.words[0], &slope, 0);
            credit(&mut self.row_gradients[waiter], input.words[1], &slope, HALF);
        }
        bias_slope
    }
}
