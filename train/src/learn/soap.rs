//! The SOAP optimiser (Vyas and others, 2024): AdamW, run in the eigenbasis of the gradients.
//!
//! Where inputs are strongly correlated, plain AdamW is slow. If positions also cost much more to
//! label than to learn from, a dearer step that gets more from each pays.

use anyhow::Result;
use trilude_nn::vectorised;

use super::adamw::{AdamW, Step};
use super::basis::{self, Basis, Rotation};
use super::gradient::Total;
use super::matrix::Matrix;
use super::sparse::{Columns, STRIP};
use crate::checkpoint::Archive;
use crate::pool::{self, Job};

const ADAMW: AdamW = AdamW { smoothing: 0.99, epsilon: 0.0, floor: 1e-16, warm_up: 50 };
const WEIGHT_DECAY: f32 = 0.01;
/// More columns than this cost more to rotate than they gain.
const MOST_ROTATED: usize = 400;
/// The weights that play are an average over about this many steps.
const AVERAGED_STEPS: f32 = 300.0;

/// Some of a layer's columns, which take their step on one thread.
pub struct Block {
    pub columns: Columns,
    /// Where the gradient of the weights' numbers starts.
    pub start: usize,
    pub weights: Matrix,
    average: Matrix,
    /// The moments, in the rotated space.
    means: Matrix,
    variances: Matrix,
}

impl Block {
    /// The weights, without the rows that pad them.
    #[inline(always)]
    pub fn rows(&self) -> &[f32] {
        &self.weights.numbers[..self.weights.shape().0 * self.weights.stride()]
    }

    #[inline(always)]
    fn step(&mut self, gradient: &Matrix, rotation: Rotation, step: Step, blend: f32, limit: f32) {
        let mut direction = rotation.forth(gradient);
        step.normalise(
            &mut direction.numbers,
            &mut self.means.numbers,
            &mut self.variances.numbers,
        );
        let direction = rotation.back(&direction);
        for row in 0..direction.shape().0 {
            step.apply(self.weights.row_mut(row), direction.row(row), limit);
            for (mean, new) in self.average.row_mut(row).iter_mut().zip(self.weights.row(row)) {
                *mean += blend * (new - *mean);
            }
        }
    }
}

/// One matrix of weights, with its optimiser's state.
pub struct Layer {
    pub blocks: Vec<Block>,
    /// By block.
    gradients: Vec<Matrix>,
    rows: Basis,
    columns: Option<Basis>,
    steps: u64,
}

impl Layer {
    /// Takes `weights` row by row, and its part of the gradient from `size` on, which it raises.
    /// A wide layer that is `sparse` has a block for each strip, and any other has one block.
    pub fn new(weights: &[f32], columns: usize, sparse: bool, size: &mut usize) -> Self {
        let rows = weights.len() / columns;
        let count = if sparse && columns > MOST_ROTATED { STRIP } else { columns };
        let zeroed = || Matrix::zeroed((rows, count));
        let block = |first| {
            let mut matrix = zeroed();
            for (nth, row) in weights.chunks(columns).enumerate() {
                matrix.row_mut(nth).copy_from_slice(&row[first..][..count]);
            }
            let start = *size;
            *size += matrix.numbers.len();
            let (columns, average) = (Columns { first, count }, matrix.clone());
            Block { columns, start, weights: matrix, average, means: zeroed(), variances: zeroed() }
        };
        Self {
            blocks: (0..columns).step_by(count).map(block).collect(),
            gradients: vec![zeroed(); columns / count],
            rows: Basis::new(rows),
            columns: (columns <= MOST_ROTATED).then(|| Basis::new(columns)),
            steps: 0,
        }
    }

    /// A running average of the weights, row by row in pieces.
    pub fn average(&self) -> impl Iterator<Item = &[f32]> {
        let rows = 0..self.rows.vectors.shape().0;
        rows.flat_map(|row| self.blocks.iter().map(move |block| block.average.row(row)))
    }

    pub fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        archive.count(&mut self.steps)?;
        self.rows.archive(archive)?;
        self.columns.iter_mut().try_for_each(|basis| basis.archive(archive))?;
        let mut blocks = self.blocks.iter_mut().flat_map(|block| {
            [&mut block.weights, &mut block.average, &mut block.means, &mut block.variances]
        });
        blocks.try_for_each(|matrix| archive.floats(&mut matrix.numbers))
    }

    /// Adds the jobs of a step, which can all run side by side.
    fn plan<'a>(&'a mut self, rate: f32, limit: f32, jobs: &mut Vec<Job<'a>>) {
        self.steps += 1;
        let observes = basis::observes(self.steps);
        let gradients = &self.gradients;
        let mut observe = |basis: &'a mut Basis, of_rows| {
            let covariance = &mut basis.covariance;
            if observes {
                jobs.push(Box::new(move || basis::observe(covariance, gradients, of_rows)));
            }
            &basis.vectors
        };
        let rows = observe(&mut self.rows, true);
        let rotation = Rotation(rows, self.columns.as_mut().map(|basis| observe(basis, false)));
        let step = ADAMW.step(self.steps, rate, WEIGHT_DECAY);
        let blend = 1.0 / (1.0 + self.steps as f32 / 100.0).min(AVERAGED_STEPS);
        for (block, gradient) in self.blocks.iter_mut().zip(gradients) {
            jobs.push(Box::new(move || {
                vectorised(
                    #[inline(always)]
                    || block.step(gradient, rotation, step, blend, limit),
                );
            }));
        }
    }

    fn rotation<'a>(rows: &'a Basis, columns: &'a Option<Basis>) -> Rotation<'a> {
        Rotation(&rows.vectors, columns.as_ref().map(|basis| &basis.vectors))
    }
}

/// Takes a step in each layer, given the scale of its gradient. Large layers should come first.
/// Weights stay within `±limit`.
pub fn step(layers: &mut [(&mut Layer, f32)], gradient: &Total, rate: f32, limit: f32) {
    let mut jobs: Vec<Job> = Vec::new();
    for (layer, scale) in layers.iter_mut() {
        for (block, out) in layer.blocks.iter().zip(&mut layer.gradients) {
            jobs.push(Box::new(|| gradient.read(block.start, *scale, &mut out.numbers)));
        }
    }
    pool::run(jobs);

    let mut jobs = Vec::new();
    layers.iter_mut().for_each(|(layer, _)| layer.plan(rate, limit, &mut jobs));
    pool::run(jobs);

    let mut due: Vec<_> = layers
        .iter_mut()
        .map(|(layer, _)| &mut **layer)
        .filter(|layer| basis::refreshes(layer.steps))
        .collect();
    // The momentum keeps its direction through the change.
    pool::each(&mut due, &|Layer { blocks, rows, columns, .. }| {
        let old = Layer::rotation(rows, columns);
        pool::each(blocks, &|block| block.means = old.back(&block.means));
        rows.refresh();
        columns.iter_mut().for_each(Basis::refresh);
        let new = Layer::rotation(rows, columns);
        pool::each(blocks, &|block| block.means = new.forth(&block.means));
    });
}
