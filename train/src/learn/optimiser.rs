//! A flat run of weights that learn by AdamW, but for some matrices among them that learn by
//! [SOAP](super::soap).

use anyhow::Result;
use trilude_nn::vectorised;

use super::adamw::{AdamW, Step};
use super::basis::{self, Basis, Rotation};
use super::buffer::Buffer;
use super::matrix::Matrix;
use crate::checkpoint::Archive;
use crate::pool::Job;

/// Weights outside the matrices are moved this many at a time,
pub const GRAIN: usize = 64;
/// and a thread takes no more than this many.
const MOST_IN_A_JOB: usize = 128 * GRAIN;

/// Fills its second argument with the gradient, from the weight that the first gives on.
pub type Slopes<'a> = &'a (dyn Fn(usize, &mut [f32]) + Sync);

/// Some of the weights that are a matrix, row by row.
pub struct Grid {
    start: usize,
    rows: Basis,
    columns: Basis,
}

pub struct Optimiser {
    pub weights: Buffer<f32>,
    /// The moments; those of a grid are in its rotated space.
    means: Buffer<f32>,
    variances: Buffer<f32>,
    grids: Vec<Grid>,
    steps: u64,
}

/// A run of weights that is due to take a step.
struct Share<'a> {
    start: usize,
    weights: &'a mut [f32],
    means: &'a mut [f32],
    variances: &'a mut [f32],
}

impl Optimiser {
    /// The grids must be in order, and apart.
    pub fn new(weights: &[f32], grids: Vec<Grid>) -> Self {
        let [mut copy, means, variances] = [weights.len(); 3].map(Buffer::zeroed);
        copy.copy_from_slice(weights);
        Self { weights: copy, means, variances, grids, steps: 0 }
    }

    /// Begins a step, and adds its jobs. `decay` is a multiple of the rate. `limit` gives the
    /// greatest size of the weights of a grid or a [`GRAIN`], by where it starts.
    pub fn plan<'a>(
        &'a mut self,
        (settings, rate, decay): (AdamW, f32, f32),
        slopes: Slopes<'a>,
        limit: &'a (dyn Fn(usize) -> f32 + Sync),
        jobs: &mut Vec<Job<'a>>,
    ) {
        self.steps += 1;
        let (step, size) = (settings.step(self.steps, rate, decay), self.weights.len());
        let Self { weights, means, variances, grids, steps } = self;
        let mut rest = Share { start: 0, weights, means, variances };
        for grid in grids.iter_mut().map(Some).chain([None]) {
            let end = grid.as_ref().map_or(size, |grid| grid.start);
            while rest.start < end {
                let share = rest.split_off(MOST_IN_A_JOB.min(end - rest.start));
                jobs.push(Box::new(move || share.descend(step, slopes, limit)));
            }
            if let Some(grid) = grid {
                let ((rows, columns), number) = (grid.shape(), *steps);
                let share = rest.split_off(rows * columns);
                let limit = limit(share.start);
                jobs.push(Box::new(move || grid.descend(share, (step, number), slopes, limit)));
            }
        }
    }

    pub fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        archive.count(&mut self.steps)?;
        for numbers in [&mut self.weights, &mut self.means, &mut self.variances] {
            archive.floats(numbers)?;
        }
        let mut bases = self.grids.iter_mut().flat_map(|grid| [&mut grid.rows, &mut grid.columns]);
        bases.try_for_each(|basis| basis.archive(archive))
    }
}

impl Share<'_> {
    /// Takes away the first `length`.
    #[inline(always)]
    fn split_off(&mut self, length: usize) -> Self {
        let [weights, means, variances] = [&mut self.weights, &mut self.means, &mut self.variances]
            .map(|numbers| numbers.split_off_mut(..length).expect("there are so many weights"));
        self.start += length;
        Self { start: self.start - length, weights, means, variances }
    }

    fn descend(mut self, step: Step, slopes: Slopes, limit: &dyn Fn(usize) -> f32) {
        let mut gradient = [0.0; GRAIN];
        while !self.weights.is_empty() {
            let run = self.split_off(GRAIN.min(self.weights.len()));
            let (gradient, limit) = (&mut gradient[..run.weights.len()], limit(run.start));
            slopes(run.start, gradient);
            vectorised(
                #[inline(always)]
                || {
                    step.normalise(gradient, run.means, run.variances);
                    step.apply(run.weights, gradient, limit);
                },
            );
        }
    }
}

impl Grid {
    /// `columns` must be a multiple of 16.
    pub fn new(start: usize, rows: usize, columns: usize) -> Self {
        assert!(columns.is_multiple_of(16), "a matrix would pad these rows");
        Self { start, rows: Basis::new(rows), columns: Basis::new(columns) }
    }

    fn shape(&self) -> (usize, usize) {
        (self.rows.vectors.shape().0, self.columns.vectors.shape().0)
    }

    fn rotation(&self) -> Rotation<'_> {
        Rotation(&self.rows.vectors, Some(&self.columns.vectors))
    }

    fn descend(&mut self, share: Share, (step, number): (Step, u64), slopes: Slopes, limit: f32) {
        let (size, mut gradient) = (share.weights.len(), [Matrix::zeroed(self.shape())]);
        slopes(share.start, &mut gradient[0].numbers[..size]);
        let mut direction = self.rotation().forth(&gradient[0]);
        vectorised(
            #[inline(always)]
            || step.normalise(&mut direction.numbers, share.means, share.variances),
        );
        step.apply(share.weights, &self.rotation().back(&direction).numbers, limit);
        if basis::observes(number) {
            basis::observe(&mut self.rows.covariance, &gradient, true);
            basis::observe(&mut self.columns.covariance, &gradient, false);
        }
        if basis::refreshes(number) {
            // The momentum keeps its direction through the change.
            direction.numbers[..size].copy_from_slice(share.means);
            let means = self.rotation().back(&direction);
            self.rows.refresh();
            self.columns.refresh();
            share.means.copy_from_slice(&self.rotation().forth(&means).numbers[..size]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pool;

    const ADAMW: AdamW = AdamW { smoothing: 0.9, epsilon: 0.0, floor: 1e-12, warm_up: 10 };

    fn step(optimiser: &mut Optimiser, rate: f32, gradient: &[f32]) {
        let slopes = |start, out: &mut [f32]| out.copy_from_slice(&gradient[start..][..out.len()]);
        let mut jobs = Vec::new();
        optimiser.plan((ADAMW, rate, 0.0), &slopes, &|_| 9.0, &mut jobs);
        pool::run(jobs);
    }

    #[test]
    fn a_steady_gradient_of_any_size_moves_a_weight_by_the_rate() {
        let (mut optimiser, mut before) = (Optimiser::new(&[0.0; 3], Vec::new()), Vec::new());
        for _ in 0..100 {
            before = optimiser.weights.to_vec();
            step(&mut optimiser, 0.01, &[500.0, -0.01, 0.0]);
        }
        for ((after, before), moved) in optimiser.weights.iter().zip(before).zip([-0.01, 0.01, 0.0])
        {
            assert!((after - before - moved).abs() < 1e-5, "{before} to {after}");
        }
    }

    #[test]
    fn a_grid_goes_down_a_narrow_slanting_valley_that_adamw_is_slow_in() {
        // Two rows after five loose weights. Their sum is steep, and their difference is shallow.
        let miss = |grids| {
            let mut optimiser = Optimiser::new(&[0.0; 37], grids);
            for left in (1..=200).rev() {
                let (mut gradient, weights) = ([0.0; 37], &optimiser.weights);
                let (sum, difference) = (weights[5] + weights[21], weights[5] - weights[21]);
                let (steep, shallow) = (1000.0 * (sum - 1.0), difference - 1.0);
                (gradient[5], gradient[21]) = (steep + shallow, steep - shallow);
                step(&mut optimiser, 0.05 * left as f32 / 200.0, &gradient);
            }
            (optimiser.weights[5] - 1.0).hypot(optimiser.weights[21])
        };
        let (plain, rotated) = (miss(Vec::new()), miss(vec![Grid::new(5, 2, 16)]));
        assert!(plain > 0.3 && rotated < 0.03, "{plain} {rotated}");
    }
}
