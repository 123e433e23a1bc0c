//! The net in floating point, with its gradient.

use std::ops::Range;

use anyhow::Result;
use arrayvec::ArrayVec;
use rand::{Rng as _, SeedableRng as _};
use trilude_checkers::eval::features::{Features, INPUTS, PHASES};
use trilude_checkers::eval::net::{
    CENTI_PER_LOGIT, HIDDEN, HIDDEN_MAX, HIDDEN_ONE, INPUT_ONE, Net, OUTPUT_ONE, WIDTH,
};
use trilude_nn::{Input, vectorised};

use super::samples::Sample;
use crate::checkpoint::Archive;
use crate::learn::adamw::{AdamW, Parameters, Share};
use crate::learn::buffer::Buffer;
use crate::learn::gradient::{self, Gradient, Total, fixed};
use crate::learn::matrix::Matrix;
use crate::learn::shuffle::Shuffle;
use crate::learn::sparse::{self, Columns, STRIP};
use crate::learn::{self, Losses, add_scaled, dot, sigmoid};
use crate::{Random, pool};

const ADAMW: AdamW = AdamW { smoothing: 0.999, epsilon: 0.0, floor: 1e-12, warm_up: 200 };
const CHUNK: usize = 16;
/// At most 24 pieces and 8 hints are on.
const MOST_INPUTS: usize = 32;
/// Within these bounds no sum of the integer net overflows.
const INPUT_BOUND: f32 = 1.9;
const HEAD_BOUND: f32 = 7.9;
const UNIT_MAX: f32 = (HIDDEN_MAX / HIDDEN_ONE) as f32;
/// The numbers in one strip of the first layer: a row for each input, and the bias.
const STRIP_SIZE: usize = (INPUTS + 1) * STRIP;
/// Where the parts of a head are. Each hidden unit's weights follow them.
const HIDDEN_BIAS: usize = 0;
const OUTPUT: usize = HIDDEN;
const OUTPUT_BIAS: usize = 2 * HIDDEN;
const UNITS: usize = (OUTPUT_BIAS + 1).next_multiple_of(Share::GRAIN);

/// The weights are the first layer's strip by strip, and then a head for each phase of the game.
pub struct Model {
    width: usize,
    parameters: Parameters,
    decay: f32,
}

/// Some places in a shuffle of samples.
pub struct Batch<'a> {
    pub samples: &'a [Sample],
    pub order: Shuffle,
    pub places: Range<usize>,
}

pub struct Scratch {
    /// The first layer's sums for a chunk, and then their errors.
    sums: Matrix,
    products: Buffer<f32>,
    product_errors: Buffer<f32>,
}

impl Model {
    fn zeroed(width: usize, decay: f32) -> Self {
        let mut model = Self { width, parameters: Parameters::zeroed(0), decay };
        model.parameters = Parameters::zeroed(model.head(PHASES - 1).end);
        model
    }

    /// Random weights whose output is zero, so that the engine counts material alone.
    pub fn untrained() -> Self {
        let (mut model, mut random) = (Self::zeroed(WIDTH, 0.0), Random::seed_from_u64(1));
        let first_head = model.head(0);
        let (first, heads) = model.parameters.weights.split_at_mut(first_head.start);
        for strip in first.chunks_mut(STRIP_SIZE) {
            strip.fill_with(|| random.random_range(-0.12..0.12));
            strip[INPUTS * STRIP..].fill(0.3);
        }
        heads[HIDDEN_BIAS..][..HIDDEN].fill(0.2);
        heads[UNITS..first_head.len()].fill_with(|| random.random_range(-0.15..0.15));
        (1..PHASES).for_each(|nth| heads.copy_within(..first_head.len(), nth * first_head.len()));
        model
    }

    pub fn new(net: &Net, decay: f32) -> Self {
        let mut model = Self::zeroed(WIDTH, decay);
        let mut weights = model.parameters.weights.clone();
        model.pair_with(&mut Box::new(*net), &mut |at, whole, one| {
            weights[at] = f32::from(*whole) / f32::from(one);
        });
        model.parameters.weights = weights;
        model
    }

    pub fn quantised(&self) -> Box<Net> {
        let (mut net, weights) = (bytemuck::zeroed_box::<Net>(), &self.parameters.weights);
        self.pair_with(&mut net, &mut |at, whole, one| {
            *whole = (weights[at] * f32::from(one)).round() as i16;
        });
        net
    }

    /// Visits each weight's index with its integer twin and the integer that stands for 1.
    fn pair_with(&self, net: &mut Net, visit: &mut dyn FnMut(usize, &mut i16, i16)) {
        for (row, wholes) in net.input.iter_mut().chain([&mut net.input_bias]).enumerate() {
            for (column, whole) in wholes.0.iter_mut().enumerate() {
                visit(column / STRIP * STRIP_SIZE + row * STRIP + column % STRIP, whole, INPUT_ONE);
            }
        }
        for (phase, whole) in net.heads.iter_mut().enumerate() {
            let (head, products) = (self.head(phase).start, self.width / 2);
            for unit in 0..HIDDEN {
                for nth in 0..products {
                    let at = head + UNITS + unit * products + nth;
                    visit(at, &mut whole.hidden[nth / 2][unit][nth % 2], HIDDEN_ONE);
                }
                visit(head + HIDDEN_BIAS + unit, &mut whole.hidden_bias[unit], HIDDEN_ONE);
                visit(head + OUTPUT + unit, &mut whole.output[unit], OUTPUT_ONE);
            }
            visit(head + OUTPUT_BIAS, &mut whole.output_bias, OUTPUT_ONE);
        }
    }

    #[inline(always)]
    fn head(&self, phase: usize) -> Range<usize> {
        let (first, size) = ((INPUTS + 1) * self.width, UNITS + HIDDEN * self.width / 2);
        first + phase * size..first + (phase + 1) * size
    }

    /// Adds the gradient of the cross-entropy for a chunk, and its squared errors.
    #[inline(always)]
    fn add_chunk(
        &self,
        samples: &[Sample],
        scratch: &mut Scratch,
        gradient: &mut [i32],
        losses: &mut Losses,
    ) {
        let mut features = ArrayVec::<Features, CHUNK>::new();
        let mut inputs = [const { ArrayVec::<Input, MOST_INPUTS>::new_const() }; CHUNK];
        for (sample, inputs) in samples.iter().zip(&mut inputs) {
            let seen = Features::of(&sample.board().expect("samples are checked when read"));
            for row in seen.rows() {
                inputs.push(Input { row: row as u16, value: Input::ONE });
            }
            features.push(seen);
        }
        let (inputs, weights) = (&inputs[..samples.len()], &*self.parameters.weights);
        let strip = |first| (first / STRIP * STRIP_SIZE, Columns { first, count: STRIP });
        for (start, columns) in (0..self.width).step_by(STRIP).map(strip) {
            sparse::forward(&weights[start..][..STRIP_SIZE], columns, inputs, &mut scratch.sums);
        }
        for (nth, (sample, features)) in samples.iter().zip(features).enumerate() {
            let head = self.head(features.phase);
            let (head, gradient) = (&weights[head.clone()], &mut gradient[head]);
            let material = features.material as f32 / CENTI_PER_LOGIT as f32;
            let error = scratch.through_head(nth, head, gradient, material, sample.target());
            losses.add(0, error * error);
        }
        for (start, columns) in (0..self.width).step_by(STRIP).map(strip) {
            sparse::backward(&mut gradient[start..][..STRIP_SIZE], columns, inputs, &scratch.sums);
        }
    }
}

impl Scratch {
    /// Adds to the head's gradient, and replaces a sample's sums by their errors. Returns the
    /// predicted result less the target.
    #[inline(always)]
    fn through_head(
        &mut self,
        sample: usize,
        head: &[f32],
        gradient: &mut [i32],
        material: f32,
        target: f32,
    ) -> f32 {
        let (products, product_errors) = (&mut *self.products, &mut *self.product_errors);
        let count = products.len();
        let (left, right) = self.sums.row_mut(sample).split_at_mut(count);
        for (product, (left, right)) in products.iter_mut().zip(left.iter_mut().zip(&mut *right)) {
            (*left, *right) = (left.clamp(0.0, 1.0), right.clamp(0.0, 1.0));
            *product = *left * *right;
        }
        let (mut units, output) = ([0.0; HIDDEN], &head[OUTPUT..][..HIDDEN]);
        let weights_of = |unit: usize| UNITS + unit * count..UNITS + (unit + 1) * count;
        for (nth, unit) in units.iter_mut().enumerate() {
            let sum = head[HIDDEN_BIAS + nth] + dot(&head[weights_of(nth)], products);
            *unit = sum.clamp(0.0, UNIT_MAX);
        }
        let error = sigmoid(material + head[OUTPUT_BIAS] + dot(&units, output)) - target;

        gradient[OUTPUT_BIAS] = gradient[OUTPUT_BIAS].wrapping_add(fixed(error));
        gradient::add_scaled(&mut gradient[OUTPUT..][..HIDDEN], error, &units);
        product_errors.fill(0.0);
        // Units are live or not unpredictably, so they are listed without a branch.
        let (mut live, mut live_count) = ([0; HIDDEN], 0);
        for (nth, &unit) in units.iter().enumerate() {
            live[live_count] = nth;
            live_count += usize::from((unit > 0.0) & (unit < UNIT_MAX));
        }
        for &unit in &live[..live_count] {
            let error = error * output[unit];
            gradient[HIDDEN_BIAS + unit] = gradient[HIDDEN_BIAS + unit].wrapping_add(fixed(error));
            gradient::add_scaled(&mut gradient[weights_of(unit)], error, products);
            add_scaled(product_errors, error, &head[weights_of(unit)]);
        }
        let slope = |sum: f32, factor: f32| if (sum > 0.0) & (sum < 1.0) { factor } else { 0.0 };
        for (error, (left, right)) in product_errors.iter().zip(left.iter_mut().zip(right)) {
            (*left, *right) = (error * slope(*left, *right), error * slope(*right, *left));
        }
        error
    }
}

impl learn::Model for Model {
    type Batch<'a> = Batch<'a>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.parameters.weights.len()
    }

    fn scratch(&self) -> Scratch {
        let [products, product_errors] = [self.width / 2; 2].map(Buffer::zeroed);
        Scratch { sums: Matrix::zeroed((CHUNK, self.width)), products, product_errors }
    }

    fn chunks(batch: &Batch) -> usize {
        batch.places.len().div_ceil(CHUNK)
    }

    fn gradient(
        &self,
        batch: &Batch,
        chunks: &mut dyn Iterator<Item = usize>,
        scratch: &mut Scratch,
        gradient: &mut Gradient,
    ) -> Losses {
        let mut losses = Losses::default();
        gradient.fill(0);
        for chunk in chunks {
            let places = batch.places.clone().skip(chunk * CHUNK).take(CHUNK);
            // With the places known beforehand, the processor fetches the samples side by side.
            let places: ArrayVec<_, CHUNK> = places.map(|place| batch.order.at(place)).collect();
            let samples: ArrayVec<_, CHUNK> = places.iter().map(|&at| batch.samples[at]).collect();
            vectorised(
                #[inline(always)]
                || self.add_chunk(&samples, scratch, gradient, &mut losses),
            );
        }
        losses
    }

    fn update(&mut self, _: &Batch, gradient: &Total, rate: f32) {
        let heads = self.head(0).start;
        pool::each(&mut self.parameters.shares(ADAMW, rate, self.decay), &|share| {
            vectorised(
                #[inline(always)]
                || {
                    let mut slopes = [0.0; Share::GRAIN];
                    while let Some(mut run) = share.split_off(slopes.len()) {
                        gradient.read(run.start, 1.0, &mut slopes);
                        let bound = if run.start < heads { INPUT_BOUND } else { HEAD_BOUND };
                        run.descend(&mut slopes, bound);
                    }
                },
            );
        });
    }

    fn describe(losses: Losses) -> String {
        format!("error {:.5}", losses.means()[0].sqrt())
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.parameters.archive(archive)
    }

    fn encode(&self) -> Vec<u8> {
        self.quantised().to_bytes()
    }
}

#[cfg(test)]
mod tests {
    use trilude_checkers::eval::Evaluator;

    use super::*;
    use crate::checkers::openings;
    use crate::learn::Learner;

    #[test]
    fn the_model_agrees_with_the_engine_and_converts_without_loss() {
        let net = Net::embedded();
        let mut learner = Learner::new(Model::new(&net, 0.0));
        assert_eq!(learner.model.quantised().to_bytes(), net.to_bytes());
        let (mut evaluator, mut random) = (Evaluator::new(net), Random::seed_from_u64(2));
        for _ in 0..200 {
            let board = openings::random(&mut random, 1, 0..=60);
            let engine = sigmoid(evaluator.evaluate(&board) as f32 / CENTI_PER_LOGIT as f32);
            let samples = &[Sample::new(&board, engine)];
            let losses =
                learner.measure(&Batch { samples, order: Shuffle::new(1, 0), places: 0..1 });
            assert!(losses.means()[0].sqrt() < 0.025, "{board}: {engine}");
        }
    }
}
