//! A fully connected layer in floats, for a small head whose inputs have too wide a range to
//! quantise.

use bytemuck::cast;

use crate::simd::{Block, Simd, WIDE_LANES};

/// A layer whose outputs are worked out `T` blocks at a time, with the inputs dealt in turn to
/// `CHAINS` running sums. That fixes the order of the additions, and so their bits.
#[derive(Clone)]
pub struct FloatDense<const T: usize, const CHAINS: usize> {
    /// By tile of outputs, then by input.
    weights: Vec<Block>,
}

impl<const T: usize, const CHAINS: usize> FloatDense<T, CHAINS> {
    /// The number of its outputs is a multiple of this.
    pub const STEP: usize = T * WIDE_LANES;

    pub fn from_rows(outputs: usize, rows: &[f32]) -> Self {
        assert!(outputs.is_multiple_of(Self::STEP) && rows.len().is_multiple_of(CHAINS * outputs));
        let tile = |first| rows.chunks(outputs).flat_map(move |row| &row[first..][..Self::STEP]);
        let weights: Vec<f32> = (0..outputs).step_by(Self::STEP).flat_map(tile).copied().collect();
        Self { weights: Block::collect(&weights) }
    }

    /// Writes the sums. `bias` and `outputs` are blocks of floats.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, bias: &[Block], inputs: &[f32], outputs: &mut [Block]) {
        let (rows, inputs) = (self.weights.as_chunks::<T>().0, inputs.as_chunks::<CHAINS>().0);
        let tiles = outputs.as_chunks_mut::<T>().0.iter_mut().zip(bias.as_chunks::<T>().0);
        for (nth, (outputs, bias)) in tiles.enumerate() {
            let mut sums = [[simd.zero(); T]; CHAINS];
            sums[0] = simd.load_tile(bias);
            let rows = &rows.as_chunks::<CHAINS>().0[nth * inputs.len()..][..inputs.len()];
            for (inputs, rows) in inputs.iter().zip(rows) {
                for chain in 0..CHAINS {
                    let (sums, input) = (&mut sums[chain], simd.splat_wide(cast(inputs[chain])));
                    for at in 0..T {
                        sums[at] =
                            simd.mul_add_floats(sums[at], input, simd.load(&rows[chain][at]));
                    }
                }
            }
            let one = simd.splat_wide(cast(1f32));
            for (at, output) in outputs.iter_mut().enumerate() {
                let mut total = sums[0][at];
                for chain in &sums[1..] {
                    total = simd.mul_add_floats(total, chain[at], one);
                }
                *output = simd.store(total);
            }
        }
    }
}
