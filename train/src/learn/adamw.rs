//! The AdamW optimiser (Loshchilov and Hutter, 2019), with a warm-up.

use anyhow::Result;

use super::buffer::Buffer;
use crate::checkpoint::Archive;
use crate::pool;

const MOMENTUM: f32 = 0.9;

#[derive(Clone, Copy)]
pub struct AdamW {
    /// How much of the mean squared gradient is kept at each step.
    pub smoothing: f32,
    /// Added to its root. It keeps rare weights from leaping at the little that is known of them.
    pub epsilon: f32,
    /// Keeps the moments of unused weights from decaying into slow subnormal numbers.
    pub floor: f32,
    /// The rate rises over this many steps, while the moments fill.
    pub warm_up: u64,
}

/// The factors of one step.
#[derive(Clone, Copy)]
pub struct Step {
    settings: AdamW,
    unbias: f32,
    rate: f32,
    decay: f32,
}

impl AdamW {
    /// The step with this number, counting from 1. `decay` is a multiple of the rate.
    pub fn step(self, number: u64, rate: f32, decay: f32) -> Step {
        Step {
            settings: self,
            unbias: 1.0 / (1.0 - self.smoothing.powi(number.min(1 << 20) as i32)),
            rate: rate * number.min(self.warm_up) as f32 / self.warm_up as f32,
            decay,
        }
    }
}

impl Step {
    /// Updates the moments, and replaces the gradient by the direction to move against.
    #[inline(always)]
    pub fn normalise(self, gradient: &mut [f32], means: &mut [f32], variances: &mut [f32]) {
        let AdamW { smoothing, epsilon, floor, .. } = self.settings;
        for (slope, (mean, variance)) in gradient.iter_mut().zip(means.iter_mut().zip(variances)) {
            *mean += (1.0 - MOMENTUM) * (*slope + floor - *mean);
            *variance += (1.0 - smoothing) * (*slope * *slope + floor - *variance);
            *slope = *mean / ((*variance * self.unbias).sqrt() + epsilon);
        }
    }

    /// Moves the weights against `direction` and decays them, keeping them within `±limit`.
    #[inline(always)]
    pub fn apply(self, weights: &mut [f32], direction: &[f32], limit: f32) {
        for (weight, direction) in weights.iter_mut().zip(direction) {
            *weight =
                (*weight - self.rate * (direction + self.decay * *weight)).clamp(-limit, limit);
        }
    }
}

/// Weights, with their moments.
pub struct Parameters {
    pub weights: Buffer<f32>,
    means: Buffer<f32>,
    variances: Buffer<f32>,
    steps: u64,
}

/// A run of [`Parameters`] that is due to take a step.
pub struct Share<'a> {
    /// The index of the first.
    pub start: usize,
    pub weights: &'a mut [f32],
    means: &'a mut [f32],
    variances: &'a mut [f32],
    step: Step,
}

impl Parameters {
    pub fn zeroed(size: usize) -> Self {
        let [weights, means, variances] = [size; 3].map(Buffer::zeroed);
        Self { weights, means, variances, steps: 0 }
    }

    /// Begins a step, and returns a share for each thread.
    pub fn shares(&mut self, optimiser: AdamW, rate: f32, decay: f32) -> Vec<Share<'_>> {
        self.steps += 1;
        let (step, size) = (optimiser.step(self.steps, rate, decay), self.weights.len());
        let Self { weights, means, variances, .. } = self;
        let length = size.div_ceil(pool::threads()).next_multiple_of(Share::GRAIN);
        let (mut rest, mut shares) = (Share { start: 0, weights, means, variances, step }, vec![]);
        while let Some(share) = rest.split_off(length) {
            shares.push(share);
        }
        shares
    }

    pub fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        archive.count(&mut self.steps)?;
        let mut fields = [&mut self.weights, &mut self.means, &mut self.variances].into_iter();
        fields.try_for_each(|numbers| archive.floats(numbers))
    }
}

impl Share<'_> {
    /// Shares start at multiples of this.
    pub const GRAIN: usize = 64;

    /// Takes away the first `length`, or as many as are left.
    #[inline(always)]
    pub fn split_off(&mut self, length: usize) -> Option<Self> {
        let (start, length) = (self.start, length.min(self.weights.len()));
        self.start += length;
        (length > 0).then_some(Self {
            start,
            weights: self.weights.split_off_mut(..length)?,
            means: self.means.split_off_mut(..length)?,
            variances: self.variances.split_off_mut(..length)?,
            step: self.step,
        })
    }

    /// Takes the step, and uses the gradient up.
    #[inline(always)]
    pub fn descend(&mut self, gradient: &mut [f32], limit: f32) {
        self.step.normalise(gradient, self.means, self.variances);
        self.step.apply(self.weights, gradient, limit);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_steady_gradient_of_any_size_moves_a_weight_by_the_rate() {
        let optimiser = AdamW { smoothing: 0.99, epsilon: 0.0, floor: 1e-12, warm_up: 10 };
        let (mut parameters, mut before) = (Parameters::zeroed(3), Vec::new());
        for _ in 0..100 {
            before = parameters.weights.to_vec();
            parameters.shares(optimiser, 0.01, 0.0)[0].descend(&mut [500.0, -0.01, 0.0], 9.0);
        }
        for ((after, before), moved) in
            parameters.weights.iter().zip(before).zip([-0.01, 0.01, 0.0])
        {
            assert!((after - before - moved).abs() < 1e-5, "{before} to {after}");
        }
    }
}
