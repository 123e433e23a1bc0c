//! A net in floating point, and how it learns.

use ndarray::linalg::general_mat_mul;
use ndarray::{Array2, Axis, s};
use rand::Rng;
use trilude_backgammon::engine::eval::{Role, possible_results};
use trilude_nn::{GATE_LIMIT, WEIGHT_SCALES};

use crate::samples::Sample;
use crate::siblings::GROUP;
use crate::soap::Soap;
use crate::sparse::Strips;

/// Samples go through the layers this many at a time, to stay in the processor's cache.
const CHUNK: usize = 128;
/// Below this size a quantised weight is multiplied by an input of 1 without loss.
const WEIGHT_LIMIT: f32 = 7.9;
/// Where the quantised hidden layers saturate.
const CEILING: f32 = i16::MAX as f32 / WEIGHT_SCALES[0];
/// The weights that play are an average over about this many steps.
const AVERAGED_STEPS: f32 = 300.0;
/// Stands in for the fan-in of the first layer when its weights are drawn.
const FIRST_FAN_IN: usize = 200;

struct Layer {
    weights: Array2<f32>,
    average: Array2<f32>,
    optimiser: Soap,
}

/// One net that is being trained.
pub struct Model {
    role: Role,
    layers: [Layer; 4],
    steps: u32,
}

impl Model {
    fn new(role: Role, mut weight: impl FnMut(usize) -> f32) -> Self {
        let shapes = role.shape().layers();
        let layers = std::array::from_fn(|layer| {
            let weights = Array2::from_shape_simple_fn(shapes[layer], || weight(layer));
            Layer { average: weights.clone(), weights, optimiser: Soap::new(shapes[layer]) }
        });
        Self { role, layers, steps: 0 }
    }

    pub fn random(role: Role, random: &mut impl Rng) -> Self {
        let [gates, second, third] = role.shape().hidden;
        let fan_in = [FIRST_FAN_IN, gates, second, third];
        Self::new(role, |layer| random.random_range(-2.0..2.0) / (fan_in[layer] as f32).sqrt())
    }

    /// Takes as many weights as the role needs; there must be enough.
    pub fn from_quantised(role: Role, weights: &mut impl Iterator<Item = i16>) -> Self {
        let mut next = || f32::from(weights.next().expect("the weights have been counted"));
        Self::new(role, |layer| next() / WEIGHT_SCALES[layer])
    }

    /// The averaged weights, as the engine reads them.
    pub fn quantised(&self) -> impl Iterator<Item = i16> {
        self.layers.iter().zip(WEIGHT_SCALES).flat_map(|(layer, scale)| {
            layer.average.iter().map(move |weight| (weight * scale).round_ties_even() as i16)
        })
    }

    /// Takes one step towards the targets of `batch`.
    pub fn learn(&mut self, batch: &[Sample], rate: f32) {
        self.steps += 1;
        let blend = 1.0 / (1.0 + self.steps as f32 / 100.0).min(AVERAGED_STEPS);
        let gradients = self.gradients(batch);
        for (layer, gradient) in self.layers.iter_mut().zip(gradients) {
            layer.optimiser.step(&mut layer.weights, &gradient, rate);
            layer.weights.mapv_inplace(|weight| weight.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT));
            layer.average.zip_mut_with(&layer.weights, |mean, new| *mean += blend * (new - *mean));
        }
    }

    /// The gradient of the mean cross-entropy, for each layer.
    fn gradients(&self, batch: &[Sample]) -> [Array2<f32>; 4] {
        let weights = self.layers.each_ref().map(|layer| &layer.weights);
        let mut gradients = weights.map(|weights| Array2::zeros(weights.dim()));
        let first = Strips::from_matrix(weights[0]);
        let mut first_gradient = Strips::zeros(weights[0].dim());
        for chunk in batch.chunks(CHUNK) {
            let inputs: Vec<_> = chunk.iter().map(|s| self.role.inputs(s.board)).collect();
            let mut sums = first.multiply(&inputs);
            let gated = gate(&sums);
            let second = forward(weights[1], &gated).mapv_into(rectify);
            let third = forward(weights[2], &second).mapv_into(rectify);
            let outputs = forward(weights[3], &third).mapv_into(logistic);
            let mut errors = output_errors(outputs.clone(), chunk) / batch.len() as f32;
            if self.role == Role::Screen {
                forgive_shared_errors(&mut errors, &outputs);
            }
            for (layer, below) in [(3, &third), (2, &second)] {
                errors = backward(weights[layer], below, &errors, &mut gradients[layer]);
                errors.zip_mut_with(below, |error, &output| {
                    // An output at the ceiling may still come down.
                    *error *= f32::from(output > 0.0 && (output < CEILING || *error > 0.0));
                });
            }
            ungate(&mut sums, &backward(weights[1], &gated, &errors, &mut gradients[1]));
            first_gradient.add_product(&inputs, &sums);
        }
        gradients[0] = first_gradient.to_matrix();
        gradients
    }
}

fn forward(weights: &Array2<f32>, inputs: &Array2<f32>) -> Array2<f32> {
    inputs.dot(&weights.slice(s![..-1, ..])) + weights.slice(s![-1, ..])
}

/// Adds to a layer's gradient, and returns the errors of its inputs.
fn backward(
    weights: &Array2<f32>,
    inputs: &Array2<f32>,
    errors: &Array2<f32>,
    gradient: &mut Array2<f32>,
) -> Array2<f32> {
    general_mat_mul(1.0, &inputs.t(), errors, 1.0, &mut gradient.slice_mut(s![..-1, ..]));
    gradient.slice_mut(s![-1, ..]).scaled_add(1.0, &errors.sum_axis(Axis(0)));
    errors.dot(&weights.slice(s![..-1, ..]).t())
}

fn rectify(sum: f32) -> f32 {
    sum.clamp(0.0, CEILING)
}

fn clip(gate: f32, value: f32) -> (f32, f32) {
    (gate.clamp(0.0, GATE_LIMIT), value.clamp(-GATE_LIMIT, GATE_LIMIT))
}

fn gate(sums: &Array2<f32>) -> Array2<f32> {
    let (gates, values) = sums.view().split_at(Axis(1), sums.ncols() / 2);
    ndarray::Zip::from(gates).and(values).map_collect(|&gate, &value| {
        let (gate, value) = clip(gate, value);
        gate * value
    })
}

/// Replaces the first layer's sums by their errors, given those of its outputs.
fn ungate(sums: &mut Array2<f32>, errors: &Array2<f32>) {
    for (sums, errors) in sums.rows_mut().into_iter().zip(errors.rows()) {
        // Plain slices vectorise here, where `Zip` does not.
        let (sums, errors) = sums.into_slice().zip(errors.to_slice()).expect("rows are contiguous");
        let (gates, values) = sums.split_at_mut(errors.len());
        for ((gate, value), error) in gates.iter_mut().zip(values).zip(errors) {
            let (clipped_gate, clipped_value) = clip(*gate, *value);
            *gate = if clipped_gate == *gate { error * clipped_value } else { 0.0 };
            *value = if clipped_value == *value { error * clipped_gate } else { 0.0 };
        }
    }
}

/// An error that all plays of a throw share does not change their order, and a small net has
/// better uses for its weights than to remove it. The loss is the square of what is left: with
/// cross-entropy's errors forgiven there would be no loss at all, and the weights would run away.
fn forgive_shared_errors(errors: &mut Array2<f32>, outputs: &Array2<f32>) {
    const FORGIVEN: f32 = 0.95;
    for mut group in errors.axis_chunks_iter_mut(Axis(0), GROUP) {
        group.scaled_add(-FORGIVEN / GROUP as f32, &group.sum_axis(Axis(0)));
    }
    errors.zip_mut_with(outputs, |error, output| *error *= output * (1.0 - output));
}

fn logistic(sum: f32) -> f32 {
    // The floor keeps the errors of hopeless chances out of the subnormal range.
    1.0 / (1.0 + (-sum.max(-20.0)).exp())
}

/// Turns outputs into their errors. Each output is a share of the chance that includes it.
fn output_errors(mut outputs: Array2<f32>, samples: &[Sample]) -> Array2<f32> {
    for (mut row, sample) in outputs.rows_mut().into_iter().zip(samples) {
        let target = sample.target;
        let wholes = [1.0, target.win, target.win_gammon, 1.0 - target.win, target.lose_gammon];
        let (parts, possible) = (target.to_array(), possible_results(sample.board));
        for (index, output) in row.iter_mut().enumerate() {
            *output = match possible.get(index) {
                Some(true) => wholes[index] * *output - parts[index],
                _ => 0.0,
            };
        }
    }
    outputs
}
