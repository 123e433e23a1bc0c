//! A dense layer of one position, forwards and backwards.

use crate::learn::buffer::Buffer;
use crate::learn::{add_scaled, dot, gated};

/// Vectors are worked on this many numbers at a time. Half a vector is a whole number of pieces.
pub const PIECE: usize = 32;

/// Some numbers inside the net, and the loss's slope in each.
pub struct Activation {
    pub values: Buffer<f32>,
    pub slopes: Buffer<f32>,
}

impl Activation {
    pub fn new(length: usize) -> Self {
        Self { values: Buffer::zeroed(length), slopes: Buffer::zeroed(length) }
    }

    /// Takes a layer's slopes back through its rectifier, and adds them to those of its bias.
    #[inline(always)]
    pub fn unrectify(&mut self, bias_slopes: &mut [f32]) {
        for (slope, &unit) in self.slopes.iter_mut().zip(&*self.values) {
            *slope = gated(*slope, unit);
        }
        add_scaled(bias_slopes, 1.0, &self.slopes);
    }
}

#[inline(always)]
pub fn pieces(numbers: &[f32]) -> &[[f32; PIECE]] {
    numbers.as_chunks().0
}

/// Adds to `sums` the rows of a layer, each times its input.
#[inline(always)]
pub fn multiply(sums: &mut [f32], inputs: &[f32], rows: &[f32]) {
    let count = sums.len() / PIECE;
    for (piece, out) in sums.as_chunks_mut::<PIECE>().0.iter_mut().enumerate() {
        let mut sum = *out;
        for (&input, row) in inputs.iter().zip(pieces(rows).chunks_exact(count)) {
            add_scaled(&mut sum, input, &row[piece]);
        }
        *out = sum;
    }
}

/// Adds to the slopes of a layer's rows and of its inputs, given those of its sums.
#[inline(always)]
pub fn back(slopes: &[f32], inputs: &mut Activation, rows: &[f32], row_slopes: &mut [f32]) {
    let rows = rows.chunks_exact(slopes.len()).zip(row_slopes.chunks_exact_mut(slopes.len()));
    for ((row, row_slopes), (&input, slope)) in
        rows.zip(inputs.values.iter().zip(&mut *inputs.slopes))
    {
        add_scaled(row_slopes, input, slopes);
        *slope += dot(row, slopes);
    }
}
