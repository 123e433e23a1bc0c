//! Quantised inference for small nets with sparse inputs.
//!
//! A net has four layers. The first adds one row of weights for each input, so its sums can be
//! carried from one position to the next; half of them gate the other half. Two rectified layers
//! and eight logistic outputs follow. The arithmetic is in 16-bit integers, and every kernel
//! gives the same bits on every processor.

#[cfg(target_arch = "x86_64")]
mod avx2;
pub mod file;
mod portable;
#[cfg(test)]
mod tests;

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

/// An input that is not zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub row: u16,
    /// From `-ONE` to [`Input::ONE`].
    pub value: i16,
}

impl Input {
    pub const ONE: i16 = i16::MAX;
}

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

/// The first layer's sums, or one row of its weights: `G` gates, then the `G` values they gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub struct Sums<const G: usize>([[i16; G]; 2]);

/// The weights from two neighbouring inputs to each of `N` outputs.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct PairRow<const N: usize>([[i16; 2]; N]);

/// A fully connected layer with `N` outputs.
#[derive(Clone)]
struct Dense<const N: usize> {
    rows: Vec<PairRow<N>>,
    bias: [i32; N],
}

impl<const N: usize> Dense<N> {
    fn new(weights: &[i16]) -> Self {
        let (bias, rows) = weights.as_chunks::<N>().0.split_last().expect("a layer has a bias");
        let interleave = |[a, b]: &[[i16; N]; 2]| PairRow(std::array::from_fn(|i| [a[i], b[i]]));
        Self {
            rows: rows.as_chunks().0.iter().map(interleave).collect(),
            bias: bias.map(|bias| i32::from(bias) << UNIT_BITS),
        }
    }
}

/// A net whose hidden layers have `G`, `A` and `B` outputs. `G` is a power of two from 32 up;
/// `A` and `B` are multiples of 16.
#[derive(Clone)]
pub struct Net<const G: usize, const A: usize, const B: usize> {
    rows: Vec<Sums<G>>,
    bias: Sums<G>,
    second: Dense<A>,
    third: Dense<B>,
    last: Dense<OUTPUTS>,
}

impl<const G: usize, const A: usize, const B: usize> Net<G, A, B> {
    pub const fn shape(inputs: usize) -> Shape {
        assert!(G.is_power_of_two() && G >= 32 && A.is_multiple_of(16) && B.is_multiple_of(16));
        Shape { inputs, hidden: [G, A, B] }
    }

    /// `None` unless there are as many weights as [`Shape::layers`] lays out.
    pub fn new(inputs: usize, mut weights: &[i16]) -> Option<Self> {
        let layers = Self::shape(inputs).layers();
        let [first, second, third, last] = layers.map(|(rows, n)| weights.split_off(..rows * n));
        let halves = first?.as_chunks::<G>().0;
        let mut rows: Vec<_> = halves.as_chunks().0.iter().copied().map(Sums).collect();
        let bias = rows.pop()?;
        let (second, third, last) = (Dense::new(second?), Dense::new(third?), Dense::new(last?));
        weights.is_empty().then_some(Self { rows, bias, second, third, last })
    }

    /// The first layer's sums with no input.
    pub fn bias(&self) -> &Sums<G> {
        &self.bias
    }

    /// The first layer's sums once `inputs` are added to `base`.
    #[inline]
    pub fn add(&self, base: &Sums<G>, inputs: &[Input]) -> Sums<G> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { avx2::add(&self.rows, base, inputs) };
        }
        portable::add(&self.rows, base, inputs)
    }

    /// The outputs, each between 0 and 1, once `inputs` are added to `base`.
    #[inline]
    pub fn run(&self, base: &Sums<G>, inputs: &[Input]) -> [f32; OUTPUTS] {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2.
            return unsafe { avx2::run(self, base, inputs) };
        }
        portable::run(self, base, inputs)
    }
}

/// Runs `work`, compiled for the widest vectors that the processor has. Only code that is
/// inlined into it gains.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has AVX2.
        return unsafe { avx2::call(work) };
    }
    work()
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
