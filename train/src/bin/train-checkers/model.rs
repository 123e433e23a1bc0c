//! The net in floating point, with its gradient.

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use rand::{Rng as _, SeedableRng as _};
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_checkers::eval::features::{Features, INPUTS, PHASES};
use trilude_checkers::eval::net::{
    CENTI_PER_LOGIT, HIDDEN, HIDDEN_MAX, HIDDEN_ONE, INPUT_ONE, Net, OUTPUT_ONE, PRODUCTS, WIDTH,
};

/// At most 24 pieces and 8 hints are on.
const MOST_INPUTS: usize = 32;
/// Within these bounds no sum of the integer net overflows.
const INPUT_BOUND: f32 = 1.9;
const HEAD_BOUND: f32 = 7.9;
const UNIT_MAX: f32 = (HIDDEN_MAX / HIDDEN_ONE) as f32;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    hidden: [[f32; PRODUCTS]; HIDDEN],
    hidden_bias: [f32; HIDDEN],
    output: [f32; HIDDEN],
    /// Only the first is used; the rest keep the next head aligned.
    output_bias: [f32; 16],
}

/// Weights, or a number for each weight.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Model {
    input: [[f32; WIDTH]; INPUTS],
    input_bias: [f32; WIDTH],
    heads: [Head; PHASES],
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl Model {
    /// Random weights whose output is zero, so that the engine counts material alone.
    pub fn untrained() -> Box<Self> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut model = bytemuck::zeroed_box::<Self>();
        model.input.as_flattened_mut().fill_with(|| rng.random_range(-0.12..0.12));
        model.input_bias.fill(0.3);
        let mut head = Head { hidden_bias: [0.2; HIDDEN], ..Head::zeroed() };
        head.hidden.as_flattened_mut().fill_with(|| rng.random_range(-0.15..0.15));
        model.heads.fill(head);
        model
    }

    pub fn from_net(net: &Net) -> Box<Self> {
        let mut model = bytemuck::zeroed_box::<Self>();
        let mut net = Box::new(*net);
        model.pair_with(&mut net, |real, whole, one| *real = f32::from(*whole) / f32::from(one));
        model
    }

    pub fn quantised(&self) -> Box<Net> {
        let mut net = bytemuck::zeroed_box::<Net>();
        let round =
            |real: &mut f32, whole: &mut i16, one| *whole = (*real * f32::from(one)).round() as i16;
        let mut copy = *self;
        copy.pair_with(&mut net, round);
        net
    }

    /// Visits each weight with its integer twin and the integer that stands for 1.
    fn pair_with(&mut self, net: &mut Net, mut visit: impl FnMut(&mut f32, &mut i16, i16)) {
        let rows = self.input.iter_mut().zip(&mut net.input);
        for (reals, wholes) in rows.chain([(&mut self.input_bias, &mut net.input_bias)]) {
            reals
                .iter_mut()
                .zip(&mut wholes.0)
                .for_each(|(real, whole)| visit(real, whole, INPUT_ONE));
        }
        for (real, whole) in self.heads.iter_mut().zip(&mut net.heads) {
            for unit in 0..HIDDEN {
                for (nth, weight) in real.hidden[unit].iter_mut().enumerate() {
                    visit(weight, &mut whole.hidden[nth / 2][unit][nth % 2], HIDDEN_ONE);
                }
                visit(&mut real.hidden_bias[unit], &mut whole.hidden_bias[unit], HIDDEN_ONE);
                visit(&mut real.output[unit], &mut whole.output[unit], OUTPUT_ONE);
            }
            visit(&mut real.output_bias[0], &mut whole.output_bias, OUTPUT_ONE);
        }
    }

    #[inline(always)]
    pub fn numbers(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// Keeps every weight where the integer net can hold it.
    #[inline(always)]
    pub fn clip(&mut self) {
        let (first, rest) = self.numbers().split_at_mut((INPUTS + 1) * WIDTH);
        first.iter_mut().for_each(|weight| *weight = weight.clamp(-INPUT_BOUND, INPUT_BOUND));
        rest.iter_mut().for_each(|weight| *weight = weight.clamp(-HEAD_BOUND, HEAD_BOUND));
    }

    /// Adds the gradient of the cross-entropy for one board. Returns the predicted result.
    #[inline(always)]
    pub fn add_gradient(&self, features: Features, target: f32, gradient: &mut Self) -> f32 {
        let rows: ArrayVec<usize, MOST_INPUTS> = features.rows().collect();
        let sums = self.first_layer(&rows);
        let (left, right) = sums.split_at(PRODUCTS);
        let products: [f32; PRODUCTS] = std::array::from_fn(|nth| left[nth] * right[nth]);
        let (head, head_gradient) =
            (&self.heads[features.phase], &mut gradient.heads[features.phase]);
        let mut units = head.hidden_bias;
        for (unit, weights) in units.iter_mut().zip(&head.hidden) {
            *unit = (*unit + dot(weights, &products)).clamp(0.0, UNIT_MAX);
        }
        let material = features.material as f32 / CENTI_PER_LOGIT as f32;
        let predicted = sigmoid(material + head.output_bias[0] + dot(&units, &head.output));

        let error = predicted - target;
        head_gradient.output_bias[0] += error;
        add_scaled(&mut head_gradient.output, &units, error);
        let mut product_errors = [0.0; PRODUCTS];
        let live = (0..HIDDEN).filter(|&unit| units[unit] > 0.0 && units[unit] < UNIT_MAX);
        for unit in live {
            let error = error * head.output[unit];
            head_gradient.hidden_bias[unit] += error;
            add_scaled(&mut head_gradient.hidden[unit], &products, error);
            add_scaled(&mut product_errors, &head.hidden[unit], error);
        }
        let mut sum_errors = [0.0; WIDTH];
        let slope = |sum: f32, factor: f32| if (sum > 0.0) & (sum < 1.0) { factor } else { 0.0 };
        for (nth, error) in product_errors.into_iter().enumerate() {
            sum_errors[nth] = error * slope(left[nth], right[nth]);
            sum_errors[nth + PRODUCTS] = error * slope(right[nth], left[nth]);
        }
        add_scaled(&mut gradient.input_bias, &sum_errors, 1.0);
        for &row in &rows {
            add_scaled(&mut gradient.input[row], &sum_errors, 1.0);
        }
        predicted
    }

    /// The clipped sums, worked out in blocks that fit the registers.
    #[inline(always)]
    fn first_layer(&self, rows: &[usize]) -> [f32; WIDTH] {
        const BLOCK: usize = 64;
        let mut sums = self.input_bias;
        for (nth, out) in sums.as_chunks_mut::<BLOCK>().0.iter_mut().enumerate() {
            let mut block = *out;
            for &row in rows {
                add_scaled(&mut block, &self.input[row].as_chunks().0[nth], 1.0);
            }
            for (out, sum) in out.iter_mut().zip(block) {
                *out = sum.clamp(0.0, 1.0);
            }
        }
        sums
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

/// Sums in lanes, which the compiler can vectorise without changing the result.
#[inline(always)]
fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let quarters: [f32; 4] =
        std::array::from_fn(|n| (lanes[n] + lanes[n + 8]) + (lanes[n + 4] + lanes[n + 12]));
    quarters.iter().sum()
}

#[cfg(test)]
mod tests {
    use trilude_checkers::eval::Evaluator;

    use super::*;
    use crate::openings;

    #[test]
    fn the_model_agrees_with_the_engine_and_converts_without_loss() {
        let net = Net::embedded();
        let model = Model::from_net(&net);
        assert_eq!(model.quantised().to_bytes(), net.to_bytes());
        let (mut evaluator, mut gradient) = (Evaluator::new(net), bytemuck::zeroed_box());
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..200 {
            let board = openings::random(&mut rng, 1, 0..=60);
            let engine = sigmoid(evaluator.evaluate(&board) as f32 / CENTI_PER_LOGIT as f32);
            let predicted = model.add_gradient(Features::of(&board), 0.5, &mut gradient);
            assert!((engine - predicted).abs() < 0.025, "{board}: {engine} and {predicted}");
        }
    }
}
