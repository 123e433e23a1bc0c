//! The eigenbasis of a matrix's gradients, in which SOAP takes its steps.

use anyhow::Result;
use trilude_nn::vectorised;

use super::matrix::Matrix;
use super::{add_scaled, dot};
use crate::checkpoint::Archive;

const COVARIANCE_DECAY: f32 = 0.97;
/// Steps between looks at the gradients' covariance, and between changes of basis.
const OBSERVE_EVERY: u64 = 4;
const REFRESH_EVERY: u64 = 80;
/// For this many steps, the basis changes at every look.
const EARLY_STEPS: u64 = 25;
/// Added to the covariance, as a share of its trace, to keep it of full rank.
const RIDGE: f32 = 1e-6;

/// Whether the step with this number, counting from 1, looks at its gradient.
pub fn observes(step: u64) -> bool {
    (step - 1).is_multiple_of(OBSERVE_EVERY)
}

/// Whether it ends with a change of basis.
pub fn refreshes(step: u64) -> bool {
    (step - 1).is_multiple_of(if step <= EARLY_STEPS { OBSERVE_EVERY } else { REFRESH_EVERY })
}

/// Takes gradients into the covariance of their rows, or else of their columns.
pub fn observe(covariance: &mut Matrix, gradients: &[Matrix], of_rows: bool) {
    covariance.numbers.iter_mut().for_each(|number| *number *= COVARIANCE_DECAY);
    for gradient in gradients {
        let (plain, transposed) = (gradient.plain(), gradient.transposed());
        match of_rows {
            true => covariance.add_product(plain, transposed),
            false => covariance.add_product(transposed, plain),
        }
    }
}

/// The eigenvectors of the gradient's rows or columns, one a row, tracked by power iteration.
pub struct Basis {
    pub covariance: Matrix,
    pub vectors: Matrix,
}

impl Basis {
    pub fn new(size: usize) -> Self {
        Self { covariance: Matrix::zeroed((size, size)), vectors: Matrix::identity(size) }
    }

    pub fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        archive.floats(&mut self.covariance.numbers)?;
        archive.floats(&mut self.vectors.numbers)
    }

    pub fn refresh(&mut self) {
        let (size, stride) = (self.vectors.shape().0, self.vectors.stride());
        let trace: f32 = (0..size).map(|nth| self.covariance.row(nth)[nth]).sum();
        let mut vectors = Matrix::product(self.vectors.plain(), self.covariance.plain());
        for (new, old) in vectors.numbers.iter_mut().zip(&*self.vectors.numbers) {
            *new = *new / trace.max(f32::MIN_POSITIVE) + RIDGE * old;
        }
        vectorised(
            #[inline(always)]
            || orthonormalise(&mut vectors.numbers[..size * stride], stride),
        );
        self.vectors = vectors;
    }
}

#[inline(always)]
fn orthonormalise(vectors: &mut [f32], length: usize) {
    for start in (0..vectors.len()).step_by(length) {
        let (done, rest) = vectors.split_at_mut(start);
        let vector = &mut rest[..length];
        // One pass of Gram-Schmidt loses too much to rounding.
        for _ in 0..2 {
            for other in done.chunks_exact(length) {
                add_scaled(vector, -dot(vector, other), other);
            }
            let norm = dot(vector, vector).sqrt().max(f32::MIN_POSITIVE);
            vector.iter_mut().for_each(|number| *number /= norm);
        }
    }
}

/// The vectors of a layer's rows, and those of its columns if they are rotated.
#[derive(Clone, Copy)]
pub struct Rotation<'a>(pub &'a Matrix, pub Option<&'a Matrix>);

impl Rotation<'_> {
    pub fn forth(self, matrix: &Matrix) -> Matrix {
        let rotated = Matrix::product(self.0.plain(), matrix.plain());
        self.1.iter().fold(rotated, |rotated, by| Matrix::product(rotated.plain(), by.transposed()))
    }

    pub fn back(self, matrix: &Matrix) -> Matrix {
        let rotated = Matrix::product(self.0.transposed(), matrix.plain());
        self.1.iter().fold(rotated, |rotated, by| Matrix::product(rotated.plain(), by.plain()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_basis_finds_the_eigenvectors_in_order() {
        let mut basis = Basis::new(2);
        basis.covariance.row_mut(0).copy_from_slice(&[2.0, 1.0]);
        basis.covariance.row_mut(1).copy_from_slice(&[1.0, 2.0]);
        (0..12).for_each(|_| basis.refresh());
        let found = [basis.vectors.row(0), basis.vectors.row(1)].concat();
        for (found, sign) in found.into_iter().zip([1.0, 1.0, -1.0, 1.0]) {
            assert!((found - sign * 0.5_f32.sqrt()).abs() < 1e-4, "{found}");
        }
    }
}
