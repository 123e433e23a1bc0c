//! A whole net for sparse inputs, with logistic outputs.
//!
//! It has four layers. The first adds one row of weights for each input, so its sums can be
//! carried from one position to the next; half of them gate the other half. Two rectified layers
//! and eight logistic outputs follow.

use crate::layers::{Dense, Input, Sparse};
use crate::simd::{Block, Blocks, Isa, Simd};
use crate::with_simd;

/// How many outputs a net has.
pub const OUTPUTS: usize = 8;
/// Both halves of the first layer are clipped to this size before they are multiplied.
pub const GATE_LIMIT: f32 = 4.0;
/// For each layer, the integer that stands for a weight of 1.
pub const WEIGHT_SCALES: [f32; 4] = {
    let dense = (1 << DENSE_BITS) as f32;
    [(1 << UNIT_BITS) as f32, dense, dense, dense]
};

/// Binary places of first-layer weights and of all activations.
const UNIT_BITS: i32 = 10;
/// Binary places of the later layers' weights.
const DENSE_BITS: i32 = 12;
const GATE_MAX: i16 = ((GATE_LIMIT as i16) << UNIT_BITS) - 1;
/// Shifts that make the high half of a product of gate and value an activation again.
const GATE_SHIFT: i32 = 3;
const VALUE_SHIFT: i32 = 15 - UNIT_BITS - GATE_SHIFT;

/// A net's sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub inputs: usize,
    /// The outputs of the first three layers.
    pub hidden: [usize; 3],
}

impl Shape {
    /// The rows and columns of each layer's weights, which are stored row by row in this order.
    /// A layer's last row is its bias.
    pub const fn layers(self) -> [(usize, usize); 4] {
        let [gates, a, b] = self.hidden;
        [(self.inputs + 1, 2 * gates), (gates + 1, a), (a + 1, b), (b + 1, OUTPUTS)]
    }

    pub fn weights(self) -> usize {
        self.layers().iter().map(|(rows, columns)| rows * columns).sum()
    }
}

#[derive(Clone)]
pub struct GatedNet {
    first: Sparse,
    second: Dense,
    third: Dense,
    last: Dense,
    pub isa: Isa,
}

impl GatedNet {
    /// The number of gates is a multiple of this.
    pub const GATE_STEP: usize = Sparse::STEP / 2;

    /// `None` unless there are as many weights as [`Shape::layers`] lays out.
    pub fn new(shape: Shape, mut weights: &[i16]) -> Option<Self> {
        let [first, second, third, last] = shape
            .layers()
            .map(|(rows, columns)| Some((columns, weights.split_off(..rows * columns)?)));
        let dense = |(columns, rows)| Dense::from_rows(columns, rows, UNIT_BITS);
        weights.is_empty().then_some(Self {
            first: first.map(|(columns, rows)| Sparse::new(columns, rows))?,
            second: dense(second?),
            third: dense(third?),
            last: dense(last?),
            isa: Isa::best(),
        })
    }

    /// The first layer's sums with no input.
    #[inline]
    pub fn bias(&self) -> &[Block] {
        self.first.bias()
    }

    /// Appends to `sums` the first layer's sums of `inputs`.
    pub fn accumulate(&self, inputs: &[Input], sums: &mut Blocks) {
        let inputs = inputs.iter().copied();
        with_simd!(self.isa, |simd| self.first.add(simd, self.bias(), inputs, sums));
    }

    /// The outputs, each between 0 and 1, once `inputs` are added to the first layer's sums `base`.
    pub fn run(&self, base: &[Block], inputs: &[Input]) -> [f32; OUTPUTS] {
        with_simd!(self.isa, |simd| self.forward(simd, base, inputs))
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, base: &[Block], inputs: &[Input]) -> [f32; OUTPUTS] {
        let (mut sums, mut units) = (Blocks::new(), Blocks::new());
        self.first.add(simd, base, inputs.iter().copied(), &mut sums);
        let (gates, values) = sums.split_at_mut(base.len() / 2);
        for (gate, value) in gates.iter_mut().zip(values) {
            let a = simd.clamp(simd.load(gate), 0, GATE_MAX);
            let b = simd.clamp(simd.load(value), -GATE_MAX, GATE_MAX);
            let a = simd.mul(a, simd.splat(1 << GATE_SHIFT));
            *gate = simd.store(simd.mul_rounded(a, simd.mul(b, simd.splat(1 << VALUE_SHIFT))));
        }
        self.second.rectified(simd, gates, DENSE_BITS, i16::MAX, &mut units);
        sums.clear();
        self.third.rectified(simd, &units, DENSE_BITS, i16::MAX, &mut sums);
        let mut outputs = [0.0; OUTPUTS];
        for (output, sum) in outputs.iter_mut().zip(&self.last.sums(simd, &sums)) {
            *output = logistic(*sum);
        }
        outputs
    }
}

/// The logistic function of an output sum. The system's `exp` differs between platforms and does
/// not vectorise, so this is 2 to a whole power times a polynomial.
#[inline(always)]
fn logistic(sum: i32) -> f32 {
    /// Adding this rounds a small number to a whole one, left in the lowest bits.
    const ROUNDER: f32 = (3 << 22) as f32;
    const TO_POWER: f32 = -std::f32::consts::LOG2_E / (1 << (UNIT_BITS + DENSE_BITS)) as f32;
    const LIMIT: i32 = 30 << (UNIT_BITS + DENSE_BITS);
    let power = sum.clamp(-LIMIT, LIMIT) as f32 * TO_POWER;
    let rounded = power + ROUNDER;
    let x = (power - (rounded - ROUNDER)) * std::f32::consts::LN_2;
    let fraction = (1.0 + x) + x * x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0)));
    let exp = f32::from_bits(fraction.to_bits().wrapping_add(rounded.to_bits() << 23));
    1.0 / (1.0 + exp)
}

#[cfg(test)]
mod tests {
    use trilude_core::job::derive_seed;

    use super::*;

    const INPUTS: usize = 40;

    /// Small weights keep the outputs off their limits; large ones reach every clip and overflow.
    #[test]
    fn simd_in_two_steps_equals_plain_rust_in_one() {
        let input = |row: u16| Input { row, value: derive_seed(2, row.into()) as i16 | 1 };
        let inputs: Vec<_> = (0..INPUTS as u16).map(input).collect();
        for hidden in [[32, 16, 16], [96, 48, 24], [256, 64, 32]] {
            let shape = Shape { inputs: INPUTS, hidden };
            for shrink in [0, 4, 6] {
                let count = shape.weights() as u64;
                let weights: Vec<_> =
                    (0..count).map(|i| derive_seed(1, i) as i16 >> shrink).collect();
                assert!(GatedNet::new(shape, &weights[1..]).is_none());
                let portable =
                    GatedNet { isa: Isa::PORTABLE, ..GatedNet::new(shape, &weights).unwrap() };
                for net in Isa::available().map(|isa| GatedNet { isa, ..portable.clone() }) {
                    for split in (0..INPUTS / 2).step_by(3) {
                        let (early, late) = inputs[split..].split_at(split);
                        let mut sums = Blocks::new();
                        net.accumulate(early, &mut sums);
                        assert_eq!(
                            net.run(&sums, late),
                            portable.run(net.bias(), &inputs[split..])
                        );
                    }
                }
            }
        }
    }

    #[test]
    fn the_logistic_function_is_accurate() {
        for step in -4000..4000 {
            let exact = 1.0 / (1.0 + (-step as f32 / 64.0).exp());
            assert!(
                (logistic(step << (UNIT_BITS + DENSE_BITS - 6)) - exact).abs() < 2e-5,
                "{step}"
            );
        }
    }
}
