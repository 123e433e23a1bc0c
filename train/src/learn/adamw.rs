//! The AdamW optimiser (Loshchilov and Hutter, 2019), with a warm-up.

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
