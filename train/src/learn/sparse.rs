//! A first layer's products, which touch only the rows of the inputs that are set.
//!
//! They work through a chunk of samples one strip of columns at a time, so that the strip stays
//! in the processor's cache. The last row of weights is the bias, whose input is always 1.

use trilude_nn::Input;

use super::gradient::{self, add_fixed, clipped, fixed};
use super::matrix::Matrix;

/// The columns in a strip, which fill the registers.
pub const STRIP: usize = 64;

/// Where some of a layer's columns are.
#[derive(Clone, Copy)]
pub struct Columns {
    pub first: usize,
    /// A multiple of [`STRIP`].
    pub count: usize,
}

#[inline(always)]
fn value(input: &Input) -> f32 {
    f32::from(input.value) * (1.0 / f32::from(Input::ONE))
}

/// Sets `columns` of each sample's row of `sums`, given the weights of those columns row by row.
#[inline(always)]
pub fn forward(
    weights: &[f32],
    columns: Columns,
    inputs: &[impl AsRef<[Input]>],
    sums: &mut Matrix,
) {
    let (tiles, strips) = (weights.as_chunks::<STRIP>().0, columns.count / STRIP);
    for strip in 0..strips {
        for (sample, inputs) in inputs.iter().enumerate() {
            let mut sum = tiles[tiles.len() - strips + strip];
            for input in inputs.as_ref() {
                super::add_scaled(
                    &mut sum,
                    value(input),
                    &tiles[usize::from(input.row) * strips + strip],
                );
            }
            sums.row_mut(sample)[columns.first..].as_chunks_mut().0[strip] = sum;
        }
    }
}

/// Adds to the gradient of the weights of `columns`, given each sample's errors in its sums.
#[inline(always)]
pub fn backward(
    gradient: &mut [i32],
    columns: Columns,
    inputs: &[impl AsRef<[Input]>],
    errors: &Matrix,
) {
    let (tiles, strips) = (gradient.as_chunks_mut::<STRIP>().0, columns.count / STRIP);
    for strip in 0..strips {
        for (sample, inputs) in inputs.iter().enumerate() {
            let mut error = errors.row(sample)[columns.first..].as_chunks::<STRIP>().0[strip];
            let mut whole = [0; STRIP];
            for (error, whole) in error.iter_mut().zip(&mut whole) {
                *error = clipped(*error);
                *whole = fixed(*error);
            }
            let bias = tiles.len() - strips + strip;
            add_fixed(&mut tiles[bias], &whole);
            for input in inputs.as_ref() {
                let tile = &mut tiles[usize::from(input.row) * strips + strip];
                if input.value == Input::ONE {
                    add_fixed(tile, &whole);
                } else {
                    gradient::add_scaled(tile, value(input), &error);
                }
            }
        }
    }
}
