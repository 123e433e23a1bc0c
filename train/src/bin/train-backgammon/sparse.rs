//! The first layer's products, which touch only the rows of the inputs that are set.

use ndarray::Array2;
use trilude_backgammon::engine::eval::Inputs;
use trilude_nn::Input;

const TILE: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Tile([f32; TILE]);

/// A matrix stored in strips of columns, each small enough to stay in the processor's cache.
/// Its last row is the bias, whose input is always 1.
pub struct Strips {
    rows: usize,
    tiles: Vec<Tile>,
}

fn weight(input: &Input) -> f32 {
    f32::from(input.value) * (1.0 / f32::from(Input::ONE))
}

impl Strips {
    pub fn zeros((rows, columns): (usize, usize)) -> Self {
        Self { rows, tiles: vec![Tile([0.0; TILE]); rows * columns / TILE] }
    }

    pub fn from_matrix(matrix: &Array2<f32>) -> Self {
        let mut strips = Self::zeros(matrix.dim());
        for (index, tile) in strips.tiles.iter_mut().enumerate() {
            tile.0 = *tile_of(matrix, index % strips.rows, index / strips.rows);
        }
        strips
    }

    pub fn to_matrix(&self) -> Array2<f32> {
        let mut matrix = Array2::zeros((self.rows, self.tiles.len() / self.rows * TILE));
        for (index, tile) in self.tiles.iter().enumerate() {
            *tile_of_mut(&mut matrix, index % self.rows, index / self.rows) = tile.0;
        }
        matrix
    }

    /// The product of `inputs`, one set a row, and this matrix.
    pub fn multiply(&self, inputs: &[Inputs]) -> Array2<f32> {
        let mut sums = Array2::zeros((inputs.len(), self.tiles.len() / self.rows * TILE));
        for (column, strip) in self.tiles.chunks(self.rows).enumerate() {
            for (sample, inputs) in inputs.iter().enumerate() {
                let mut sum = strip[self.rows - 1].0;
                for input in inputs {
                    add_scaled(&mut sum, weight(input), &strip[usize::from(input.row)].0);
                }
                *tile_of_mut(&mut sums, sample, column) = sum;
            }
        }
        sums
    }

    /// Adds the product of `inputs`, one set a column, and `errors`.
    pub fn add_product(&mut self, inputs: &[Inputs], errors: &Array2<f32>) {
        for (column, strip) in self.tiles.chunks_mut(self.rows).enumerate() {
            for (sample, inputs) in inputs.iter().enumerate() {
                let error = *tile_of(errors, sample, column);
                add_scaled(&mut strip[self.rows - 1].0, 1.0, &error);
                for input in inputs {
                    add_scaled(&mut strip[usize::from(input.row)].0, weight(input), &error);
                }
            }
        }
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32; TILE], factor: f32, terms: &[f32; TILE]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

fn tile_of(matrix: &Array2<f32>, row: usize, strip: usize) -> &[f32; TILE] {
    &matrix.row(row).to_slice().expect("rows are contiguous").as_chunks().0[strip]
}

fn tile_of_mut(matrix: &mut Array2<f32>, row: usize, strip: usize) -> &mut [f32; TILE] {
    &mut matrix.row_mut(row).into_slice().expect("rows are contiguous").as_chunks_mut().0[strip]
}
