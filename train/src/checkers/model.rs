//! The net in floating point, with its gradient.

use std::ops::Range;

use anyhow::Result;
use arrayvec::ArrayVec;
use trilude_checkers::eval::features::Features;
use trilude_checkers::eval::network::{CENTI_PER_LOGIT, HIDDEN_MAX, HIDDEN_ONE};
use trilude_nn::{Input, vectorised};

use super::samples::Sample;
use super::weights::{self, Head, STRIP_SIZE, Shape};
use crate::checkpoint::Archive;
use crate::learn::adamw::AdamW;
use crate::learn::buffer::Buffer;
use crate::learn::gradient::{self, Gradient, Total, fixed};
use crate::learn::matrix::Matrix;
use crate::learn::optimiser::Optimiser;
use crate::learn::shuffle::Shuffle;
use crate::learn::sparse::{self, Columns, STRIP};
use crate::learn::{self, Losses, add_scaled, dot, sigmoid};
use crate::pool;

const ADAMW: AdamW = AdamW { smoothing: 0.999, epsilon: 0.0, floor: 1e-12, warm_up: 200 };
/// SOAP's bases turn, so it must forget the size of gradients sooner.
const SOAP: AdamW = AdamW { smoothing: 0.99, ..ADAMW };
const CHUNK: usize = 16;
/// At most 24 pieces and 8 hints are on.
const MOST_INPUTS: usize = 32;
/// Within these bounds no sum of the integer net overflows.
const INPUT_BOUND: f32 = 1.9;
const HEAD_BOUND: f32 = 7.9;
const UNIT_MAX: f32 = (HIDDEN_MAX / HIDDEN_ONE) as f32;

pub struct Model {
    shape: Shape,
    optimiser: Optimiser,
    settings: AdamW,
    decay: f32,
}

/// Some places in a shuffle of samples.
pub struct Batch<'a> {
    pub samples: &'a [Sample],
    pub order: Shuffle,
    pub places: Range<usize>,
}

pub struct Scratch {
    shape: Shape,
    /// The first layer's sums for a chunk, and then their errors.
    sums: Matrix,
    products: Buffer<f32>,
    product_errors: Buffer<f32>,
    units: Buffer<f32>,
    /// The units that pass errors back.
    live: Vec<usize>,
}

impl Model {
    pub fn new(file: &[u8], decay: f32, soap: bool) -> Result<Self> {
        let (shape, weights) = weights::decode(file)?;
        let (grids, settings) = if soap { (shape.grids(), SOAP) } else { (Vec::new(), ADAMW) };
        Ok(Self { shape, optimiser: Optimiser::new(&weights, grids), settings, decay })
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
        let (inputs, weights) = (&inputs[..samples.len()], &*self.optimiser.weights);
        let strip = |first| (first / STRIP * STRIP_SIZE, Columns { first, count: STRIP });
        for (start, columns) in (0..self.shape.width).step_by(STRIP).map(strip) {
            sparse::forward(&weights[start..][..STRIP_SIZE], columns, inputs, &mut scratch.sums);
        }
        for (nth, (sample, features)) in samples.iter().zip(features).enumerate() {
            let head = self.shape.head(features.phase);
            let (head, gradient) = (&weights[head.clone()], &mut gradient[head]);
            let material = features.material as f32 / CENTI_PER_LOGIT as f32;
            let error = scratch.through_head(nth, head, gradient, material, sample.target());
            losses.add(0, error * error);
        }
        for (start, columns) in (0..self.shape.width).step_by(STRIP).map(strip) {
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
        let (units, slots) = (&mut *self.units, self.shape.unit_slots());
        let Head { output, output_bias, first_unit } = self.shape.head_layout();
        let output_weights = &head[output..][..slots];
        let weights_of = |unit: usize| first_unit + unit * count..first_unit + (unit + 1) * count;
        // Units are live or not unpredictably, so they are listed without a branch.
        let mut live_count = 0;
        for (nth, unit) in units[..self.shape.hidden].iter_mut().enumerate() {
            *unit = (head[nth] + dot(&head[weights_of(nth)], products)).clamp(0.0, UNIT_MAX);
            self.live[live_count] = nth;
            live_count += usize::from((*unit > 0.0) & (*unit < UNIT_MAX));
        }
        let error = sigmoid(material + head[output_bias] + dot(units, output_weights)) - target;

        gradient[output_bias] = gradient[output_bias].wrapping_add(fixed(error));
        gradient::add_scaled(&mut gradient[output..], error, units);
        product_errors.fill(0.0);
        for &unit in &self.live[..live_count] {
            let error = error * output_weights[unit];
            gradient[unit] = gradient[unit].wrapping_add(fixed(error));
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
        self.optimiser.weights.len()
    }

    fn scratch(&self) -> Scratch {
        let shape @ Shape { width, hidden } = self.shape;
        let [products, product_errors, units] =
            [width / 2, width / 2, shape.unit_slots()].map(Buffer::zeroed);
        let sums = Matrix::zeroed((CHUNK, width));
        Scratch { shape, sums, products, product_errors, units, live: vec![0; hidden] }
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
        let heads = self.shape.head(0).start;
        let slopes = |start, out: &mut [f32]| gradient.read(start, 1.0, out);
        let bound = |start| if start < heads { INPUT_BOUND } else { HEAD_BOUND };
        let mut jobs = Vec::new();
        self.optimiser.plan((self.settings, rate, self.decay), &slopes, &bound, &mut jobs);
        pool::run(jobs);
    }

    fn describe(losses: Losses) -> String {
        format!("error {:.5}", losses.means()[0].sqrt())
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.optimiser.archive(archive)
    }

    fn encode(&self) -> Vec<u8> {
        self.shape.encode(&self.optimiser.weights)
    }
}

#[cfg(test)]
mod tests {
    use rand::Rng as _;
    use trilude_checkers::eval::Evaluator;
    use trilude_checkers::eval::network::{FORMAT, Network};

    use super::*;
    use crate::checkers::openings;
    use crate::learn::{Learner, Model as _};

    #[test]
    fn the_model_agrees_with_the_engine_and_converts_without_loss() {
        let (mut random, odd) = (crate::random(2, 0), Shape { width: 192, hidden: 5 });
        let noise: Vec<_> = (0..odd.size()).map(|_| random.random_range(-0.3..0.3)).collect();
        let trained = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/v1/checkers.net");
        for file in [std::fs::read(trained).unwrap(), odd.encode(&noise)] {
            let mut learner = Learner::new(Model::new(&file, 0.0, false).unwrap());
            assert!(FORMAT.read(&learner.model.encode()) == FORMAT.read(&file));
            let mut evaluator = Evaluator::new(Network::from_bytes(&file).unwrap());
            for _ in 0..200 {
                let board = openings::random(&mut random, 1, 0..=60);
                let engine = sigmoid(evaluator.evaluate(&board) as f32 / CENTI_PER_LOGIT as f32);
                let (samples, order) = (&[Sample::new(&board, engine)], Shuffle::new(1, 0));
                let losses = learner.measure(&Batch { samples, order, places: 0..1 });
                assert!(losses.means()[0].sqrt() < 0.025, "{board}: {engine}");
            }
        }
    }
}
