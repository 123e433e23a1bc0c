//! The net in floating point, with its gradient.

use std::ops::Range;

use anyhow::Result;
use arrayvec::ArrayVec;
use trilude_checkers::eval::features::Features;
use trilude_checkers::eval::network::{CENTI_PER_LOGIT, HIDDEN_MAX, HIDDEN_ONE, PATTERN_STEP};
use trilude_checkers::eval::patterns::{Vocabulary, WINDOWS};
use trilude_nn::{Input, vectorised};

use super::samples::Sample;
use super::weights::{Head, PATTERN_ONE, STRIP_SIZE, Shape, Weights};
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
/// Most patterns are rare, and must not leap at the little that a batch knows of them.
const PATTERN_ADAMW: AdamW = AdamW { epsilon: 1e-4, ..ADAMW };
/// The patterns' decay is so many times that of the layers.
const PATTERN_DECAY: f32 = 10.0;
/// The weight of the doubt's squared error beside the score's cross-entropy.
const DOUBT_WEIGHT: f32 = 0.04;
/// Logits beyond this are all wins, and leave no doubt.
const CERTAIN: f32 = 4.0;
const CHUNK: usize = 16;
const PART: usize = PATTERN_STEP / 4;
/// At most 24 pieces and 8 hints are on.
const MOST_INPUTS: usize = 32;
/// Within these bounds no sum of the integer net overflows.
const INPUT_BOUND: f32 = 1.65;
const PATTERN_BOUND: f32 = i8::MAX as f32 / PATTERN_ONE;
const HEAD_BOUND: f32 = 7.9;
const UNIT_MAX: f32 = (HIDDEN_MAX / HIDDEN_ONE) as f32;

pub struct Model {
    shape: Shape,
    layers: Optimiser,
    patterns: Vec<u16>,
    vocabulary: Vocabulary,
    /// The patterns' weights. Their gradient follows that of the layers.
    rows: Optimiser,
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
    /// One sample's errors in fixed point.
    wholes: Gradient,
    products: Buffer<f32>,
    product_errors: Buffer<f32>,
    units: Buffer<f32>,
    /// The units that pass errors back.
    live: Vec<usize>,
}

impl Model {
    pub fn new(weights: Weights, decay: f32, soap: bool) -> Result<Self> {
        let Weights { shape, layers, patterns, rows } = weights;
        let (grids, settings) = if soap { (shape.grids(), SOAP) } else { (Vec::new(), ADAMW) };
        let (layers, rows) = (Optimiser::new(&layers, grids), Optimiser::new(&rows, Vec::new()));
        let vocabulary = Vocabulary::new(&patterns).map_err(anyhow::Error::msg)?;
        Ok(Self { shape, layers, patterns, vocabulary, rows, settings, decay })
    }

    /// Visits the parts of the rows of a sample's known patterns: where each starts, and where the
    /// sums that it adds to do. The parts are [`PART`] long.
    #[inline(always)]
    fn each_part(&self, views: &[[usize; WINDOWS]; 2], mut visit: impl FnMut(usize, usize)) {
        let quarter = self.shape.width / 4;
        for (side, view) in views.iter().enumerate() {
            for row in view.iter().filter(|&&row| row > 0) {
                for factor in 0..2 {
                    for at in (0..quarter).step_by(PART) {
                        visit(
                            (2 * (row - 1) + factor) * quarter + at,
                            (2 * factor + side) * quarter + at,
                        );
                    }
                }
            }
        }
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
        let mut views = ArrayVec::<_, CHUNK>::new();
        for (sample, inputs) in samples.iter().zip(&mut inputs) {
            let board = sample.board().expect("samples are checked when read");
            let seen = Features::of(&board);
            views.push(self.vocabulary.views(&board));
            for row in seen.rows() {
                inputs.push(Input { row: row as u16, value: Input::ONE });
            }
            features.push(seen);
        }
        let (inputs, weights) = (&inputs[..samples.len()], &*self.layers.weights);
        let (gradient, row_gradient) = gradient.split_at_mut(weights.len());
        let strip = |first| (first / STRIP * STRIP_SIZE, Columns { first, count: STRIP });
        for (start, columns) in (0..self.shape.width).step_by(STRIP).map(strip) {
            sparse::forward(&weights[start..][..STRIP_SIZE], columns, inputs, &mut scratch.sums);
        }
        for (nth, views) in views.iter().enumerate() {
            let sums = scratch.sums.row_mut(nth);
            self.each_part(
                views,
                #[inline(always)]
                |weight, sum| {
                    let mut terms = self.rows.weights[weight..].as_chunks::<PART>().0[0];
                    add_scaled(&mut terms, 1.0, &sums[sum..][..PART]);
                    sums[sum..][..PART].copy_from_slice(&terms);
                },
            );
        }
        for (nth, (sample, features)) in samples.iter().zip(features).enumerate() {
            let head = self.shape.head(features.phase);
            let (head, gradient) = (&weights[head.clone()], &mut gradient[head]);
            let material = features.material as f32 / CENTI_PER_LOGIT as f32;
            let errors = scratch.through_head(nth, head, gradient, material, sample.target());
            (0..2).for_each(|kind| losses.add(kind, errors[kind] * errors[kind]));
        }
        for (nth, views) in views.iter().enumerate() {
            let errors = scratch.sums.row(nth);
            scratch.wholes.fill(0);
            gradient::add(&mut scratch.wholes, errors);
            self.each_part(
                views,
                #[inline(always)]
                |weight, sum| {
                    let terms = scratch.wholes[sum..].as_chunks::<PART>().0[0];
                    gradient::add_array(&mut row_gradient[weight..].as_chunks_mut().0[0], terms);
                },
            );
        }
        for (start, columns) in (0..self.shape.width).step_by(STRIP).map(strip) {
            sparse::backward(&mut gradient[start..][..STRIP_SIZE], columns, inputs, &scratch.sums);
        }
    }
}

impl Scratch {
    /// Adds to the head's gradient, and replaces a sample's sums by their errors. Returns the
    /// errors of the predicted result and of the doubt.
    #[inline(always)]
    fn through_head(
        &mut self,
        sample: usize,
        head: &[f32],
        gradient: &mut [i32],
        material: f32,
        target: f32,
    ) -> [f32; 2] {
        let (products, product_errors) = (&mut *self.products, &mut *self.product_errors);
        let count = products.len();
        let (left, right) = self.sums.row_mut(sample).split_at_mut(count);
        for (product, (left, right)) in products.iter_mut().zip(left.iter_mut().zip(&mut *right)) {
            (*left, *right) = (left.clamp(0.0, 1.0), right.clamp(0.0, 1.0));
            *product = *left * *right;
        }
        let (units, slots) = (&mut *self.units, self.shape.unit_slots());
        let Head { score, doubt, output_biases, first_unit } = self.shape.head_layout();
        let (score_weights, doubt_weights) = (&head[score..][..slots], &head[doubt..][..slots]);
        let weights_of = |unit: usize| first_unit + unit * count..first_unit + (unit + 1) * count;
        // Units are live or not unpredictably, so they are listed without a branch.
        let mut live_count = 0;
        for (nth, unit) in units[..self.shape.hidden].iter_mut().enumerate() {
            *unit = (head[nth] + dot(&head[weights_of(nth)], products)).clamp(0.0, UNIT_MAX);
            self.live[live_count] = nth;
            live_count += usize::from((*unit > 0.0) & (*unit < UNIT_MAX));
        }
        let logit = material + head[output_biases] + dot(units, score_weights);
        let error = sigmoid(logit) - target;
        let [told, found] =
            [logit, (target / (1.0 - target)).ln()].map(|it| it.clamp(-CERTAIN, CERTAIN));
        let miss = head[output_biases + 1] + dot(units, doubt_weights) - (told - found).abs();
        let doubt_error = DOUBT_WEIGHT * miss;

        gradient::add(&mut gradient[output_biases..], &[error, doubt_error]);
        gradient::add_scaled(&mut gradient[score..], error, units);
        gradient::add_scaled(&mut gradient[doubt..], doubt_error, units);
        product_errors.fill(0.0);
        for &unit in &self.live[..live_count] {
            let error = error * score_weights[unit] + doubt_error * doubt_weights[unit];
            gradient[unit] = gradient[unit].wrapping_add(fixed(error));
            gradient::add_scaled(&mut gradient[weights_of(unit)], error, products);
            add_scaled(product_errors, error, &head[weights_of(unit)]);
        }
        let slope = |sum: f32, factor: f32| if (sum > 0.0) & (sum < 1.0) { factor } else { 0.0 };
        for (error, (left, right)) in product_errors.iter().zip(left.iter_mut().zip(right)) {
            (*left, *right) = (error * slope(*left, *right), error * slope(*right, *left));
        }
        [error, miss]
    }
}

impl learn::Model for Model {
    type Batch<'a> = Batch<'a>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        self.layers.weights.len() + self.rows.weights.len()
    }

    fn scratch(&self) -> Scratch {
        let shape @ Shape { width, hidden, .. } = self.shape;
        let [products, product_errors, units] =
            [width / 2, width / 2, shape.unit_slots()].map(Buffer::zeroed);
        let (sums, wholes) = (Matrix::zeroed((CHUNK, width)), Gradient::zeroed(width));
        Scratch { shape, sums, wholes, products, product_errors, units, live: vec![0; hidden] }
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
        self.layers.plan((self.settings, rate, self.decay), &slopes, &bound, &mut jobs);
        let row_slopes = |start, out: &mut [f32]| slopes(self.shape.layers() + start, out);
        let terms = (PATTERN_ADAMW, rate, PATTERN_DECAY * self.decay);
        self.rows.plan(terms, &row_slopes, &|_| PATTERN_BOUND, &mut jobs);
        pool::run(jobs);
    }

    fn describe(losses: Losses) -> String {
        let [score, doubt] = losses.means().map(f64::sqrt);
        format!("error {score:.5}, of the doubt {doubt:.4}")
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.layers.archive(archive)?;
        self.rows.archive(archive)
    }

    fn encode(&self) -> Vec<u8> {
        self.shape.encode(&self.layers.weights, &self.patterns, &self.rows.weights)
    }
}

#[cfg(test)]
mod tests {
    use trilude_checkers::eval::Evaluator;
    use trilude_checkers::eval::network::Network;

    use super::*;
    use crate::checkers::openings;
    use crate::learn::{Learner, Model as _};

    #[test]
    fn the_model_agrees_with_the_engine_and_converts_without_loss() {
        let mut random = crate::random(2, 0);
        let trained = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/v1/checkers.net");
        let odd = Shape { width: 192, hidden: 5, patterns: 0 };
        let with_patterns = Shape { width: 256, hidden: 16, patterns: 30_000 };
        for file in [std::fs::read(trained).unwrap(), odd.noise(), with_patterns.noise()] {
            let model = Model::new(Weights::decode(&file).unwrap(), 0.0, false).unwrap();
            let mut learner = Learner::new(model);
            let [mut evaluator, mut converted] = [&file, &learner.model.encode()]
                .map(|file| Evaluator::new(Network::from_bytes(file).unwrap()));
            for _ in 0..200 {
                let board = openings::random(&mut random, 1, 0..=60);
                let estimate = evaluator.evaluate(&board);
                assert_eq!(converted.evaluate(&board), estimate);
                let engine = sigmoid(estimate.score as f32 / CENTI_PER_LOGIT as f32);
                let (samples, order) = (&[Sample::new(&board, engine)], Shuffle::new(1, 0));
                let losses = learner.measure(&Batch { samples, order, places: 0..1 });
                let [error, miss] = losses.means().map(f64::sqrt);
                assert!(error < 0.025, "{board}: {engine}");
                // The label leaves nothing to doubt, so all of the doubt is a miss.
                let doubt = f64::from(estimate.doubt) / f64::from(CENTI_PER_LOGIT);
                assert!(estimate.doubt == 0 || (miss - doubt).abs() < 0.12, "{miss} {doubt}");
            }
        }
    }

    #[test]
    fn patterns_alone_move_a_score_towards_its_label() {
        let mut weights =
            Weights::decode(&Shape { width: 128, hidden: 8, patterns: 40 }.noise()).unwrap();
        let board = openings::random(&mut crate::random(4, 0), 1, 9..=9);
        let samples = &[Sample::new(&board, 0.9)];
        weights.learn_patterns(&super::super::fit::count_patterns(samples));
        let layers = weights.layers.clone();
        let mut learner = Learner::new(Model::new(weights, 0.0, false).unwrap());
        let batch = Batch { samples, order: Shuffle::new(1, 0), places: 0..1 };
        let error = |learner: &mut Learner<Model>| {
            learner.model.layers.weights.copy_from_slice(&layers);
            learner.step(&batch, 0.01).means()[0].sqrt()
        };
        let errors: Vec<_> = (0..150).map(|_| error(&mut learner)).collect();
        assert!(errors[149] < errors[0] - 0.04, "{errors:?}");
    }
}
