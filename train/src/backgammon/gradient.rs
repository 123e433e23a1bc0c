//! One net in floating point, forwards and backwards.

use trilude_backgammon::engine::eval::{Chances, Inputs, Parts, Role, possible_results};
use trilude_nn::{GATE_LIMIT, OUTPUTS, WEIGHT_SCALES};

use super::memory::CHUNK;
use super::samples::Sample;
use super::siblings::GROUP;
use crate::learn::matrix::Matrix;
use crate::learn::soap::Layer;
use crate::learn::{Losses, add_scaled, gradient, sigmoid, sparse};

/// What each layer's gradient is multiplied by. The first layer's terms are those of one sample,
/// and would be too small for fixed point.
pub const GAINS: [f32; 4] = [64.0, 1.0, 1.0, 1.0];
/// Where the quantised hidden layers saturate.
const CEILING: f32 = i16::MAX as f32 / WEIGHT_SCALES[0];

/// What one chunk leaves in each layer, a sample a row.
pub struct Backpropagation {
    role: Role,
    parts: Parts,
    inputs: Vec<Inputs>,
    /// The first layer's sums, and then their errors.
    sums: Matrix,
    /// Each layer's outputs. Those of the hidden layers end in a 1, for the next layer's bias.
    outputs: [Matrix; 4],
    errors: [Matrix; 4],
    /// The gradients of the layers after the first.
    slopes: [Matrix; 3],
}

impl Backpropagation {
    pub fn new(role: Role, parts: Parts, layers: [(usize, usize); 4]) -> Self {
        let [(_, sums), later @ ..] = layers;
        let widths = [sums / 2, later[0].1, later[1].1, OUTPUTS];
        Self {
            role,
            parts,
            inputs: Vec::with_capacity(CHUNK),
            sums: Matrix::zeroed((CHUNK, sums)),
            outputs: widths.map(|width| Matrix::zeroed((CHUNK, width + 1))),
            errors: widths.map(|width| Matrix::zeroed((CHUNK, width))),
            slopes: later.map(Matrix::zeroed),
        }
    }

    /// Adds the gradient of a chunk's cross-entropy, and its losses.
    #[inline(always)]
    pub fn add(
        &mut self,
        layers: &[Layer; 4],
        samples: &[Sample; CHUNK],
        gradient: &mut [i32],
        losses: &mut Losses,
    ) {
        self.forward(layers, samples);
        for (nth, sample) in samples.iter().enumerate() {
            let (outputs, errors) = (self.outputs[3].row(nth), self.errors[3].row_mut(nth));
            let estimate = output_errors(outputs, sample, errors);
            if let Some(cubeful) = sample.cubeful.filter(|_| self.parts.cube) {
                let outputs = std::array::from_fn(|nth| outputs[5 + nth]);
                errors[5..].copy_from_slice(&cubeful.errors(sample.target.clamped(), outputs));
            }
            if self.role != Role::Screen {
                sample.add_loss(estimate, losses);
            }
        }
        if self.role == Role::Screen {
            forgive_shared_errors(&mut self.errors[3], &self.outputs[3]);
        }
        self.backward(layers, gradient);
    }

    #[inline(always)]
    fn forward(&mut self, layers: &[Layer; 4], samples: &[Sample; CHUNK]) {
        self.inputs.clear();
        self.inputs.extend(samples.iter().map(|sample| self.role.inputs(sample.board, self.parts)));
        for block in &layers[0].blocks {
            sparse::forward(block.rows(), block.columns, &self.inputs, &mut self.sums);
        }
        for sample in 0..CHUNK {
            let (one, outputs) = split_bias(&mut self.outputs[0], sample);
            let (gates, values) = self.sums.row(sample).split_at(outputs.len());
            for (output, (&gate, &value)) in outputs.iter_mut().zip(gates.iter().zip(values)) {
                let (gate, value) = clip(gate, value);
                *output = gate * value;
            }
            *one = 1.0;
        }
        for (nth, layer) in layers.iter().enumerate().skip(1) {
            let (below, above) = self.outputs.split_at_mut(nth);
            above[0].set_product(below[nth - 1].plain(), layer.blocks[0].weights.plain());
            for sample in 0..CHUNK {
                let (one, sums) = split_bias(&mut above[0], sample);
                if nth < 3 {
                    sums.iter_mut().for_each(|sum| *sum = sum.clamp(0.0, CEILING));
                } else {
                    // The floor keeps the errors of hopeless chances out of the subnormal range.
                    sums.iter_mut().for_each(|sum| *sum = sigmoid(sum.max(-20.0)));
                }
                *one = 1.0;
            }
        }
    }

    #[inline(always)]
    fn backward(&mut self, layers: &[Layer; 4], gradient: &mut [i32]) {
        for (nth, layer) in layers.iter().enumerate().skip(1).rev() {
            let (block, inputs, slopes) =
                (&layer.blocks[0], &self.outputs[nth - 1], &mut self.slopes[nth - 1]);
            let [below, errors] =
                self.errors.get_disjoint_mut([nth - 1, nth]).expect("they differ");
            slopes.set_product(inputs.transposed(), errors.plain());
            gradient::add(&mut gradient[block.start..], &slopes.numbers);
            below.set_product(errors.plain(), block.weights.transposed());
            for sample in 0..CHUNK {
                if nth > 1 {
                    for (error, &output) in below.row_mut(sample).iter_mut().zip(inputs.row(sample))
                    {
                        // An output at the ceiling may still come down.
                        let passes = (output > 0.0) & ((output < CEILING) | (*error > 0.0));
                        *error = if passes { *error } else { 0.0 };
                    }
                } else {
                    ungate(self.sums.row_mut(sample), below.row(sample));
                }
            }
        }
        for block in &layers[0].blocks {
            let gradient = &mut gradient[block.start..][..block.rows().len()];
            sparse::backward(gradient, block.columns, &self.inputs, &self.sums);
        }
    }
}

#[inline(always)]
fn split_bias(outputs: &mut Matrix, sample: usize) -> (&mut f32, &mut [f32]) {
    outputs.row_mut(sample).split_last_mut().expect("a row ends in the bias's input")
}

#[inline(always)]
fn clip(gate: f32, value: f32) -> (f32, f32) {
    (gate.clamp(0.0, GATE_LIMIT), value.clamp(-GATE_LIMIT, GATE_LIMIT))
}

/// Replaces the first layer's sums by their errors, given those of its outputs.
#[inline(always)]
fn ungate(sums: &mut [f32], errors: &[f32]) {
    let (gates, values) = sums.split_at_mut(errors.len());
    for ((gate, value), error) in gates.iter_mut().zip(values).zip(errors) {
        let ((clipped_gate, clipped_value), error) = (clip(*gate, *value), GAINS[0] * error);
        *gate = if clipped_gate == *gate { error * clipped_value } else { 0.0 };
        *value = if clipped_value == *value { error * clipped_gate } else { 0.0 };
    }
}

/// An error that all plays of a throw share does not change their order, and a small net has
/// better uses for its weights than to remove it. The loss is the square of what is left: with
/// cross-entropy's errors forgiven there would be no loss at all, and the weights would run away.
fn forgive_shared_errors(errors: &mut Matrix, outputs: &Matrix) {
    const FORGIVEN: f32 = 0.95;
    for group in (0..CHUNK).step_by(GROUP).map(|first| first..first + GROUP) {
        let mut shared = [0.0; OUTPUTS];
        group.clone().for_each(|sample| add_scaled(&mut shared, 1.0, errors.row(sample)));
        for sample in group {
            let errors = errors.row_mut(sample);
            add_scaled(errors, -FORGIVEN / GROUP as f32, &shared);
            for (error, output) in errors.iter_mut().zip(outputs.row(sample)) {
                *error *= output * (1.0 - output);
            }
        }
    }
}

/// Finds the errors of a sample's outputs, and returns the chances that they stand for. Each
/// output is a share of the chance that includes it.
fn output_errors(outputs: &[f32], sample: &Sample, errors: &mut [f32]) -> Chances {
    let (target, possible) = (sample.target, possible_results(sample.board));
    let wholes = [1.0, target.win, target.win_gammon, 1.0 - target.win, target.lose_gammon];
    let mut shares = [0.0; 5];
    errors.fill(0.0);
    for (nth, part) in target.to_array().into_iter().enumerate().filter(|&(nth, _)| possible[nth]) {
        (shares[nth], errors[nth]) = (outputs[nth], wholes[nth] * outputs[nth] - part);
    }
    let (win_gammon, lose_gammon) = (shares[0] * shares[1], (1.0 - shares[0]) * shares[3]);
    [shares[0], win_gammon, win_gammon * shares[2], lose_gammon, lose_gammon * shares[4]].into()
}
