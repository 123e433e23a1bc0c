//! Matrices, and a product that gives the same bits on every processor.

use trilude_nn::vectorised;

use super::buffer::Buffer;

/// The product is worked out in tiles of this many rows and columns, which fill the registers.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;
/// It takes this many terms at a time, which stay in the nearest cache.
const TERMS: usize = 200;

type Line = [f32; TILE_COLUMNS];

/// Numbers row by row, padded to whole tiles.
#[derive(Clone)]
pub struct Matrix {
    rows: usize,
    columns: usize,
    pub numbers: Buffer<f32>,
}

/// A matrix or its transpose.
#[derive(Clone, Copy)]
pub struct Factor<'a> {
    matrix: &'a Matrix,
    transposed: bool,
}

impl Matrix {
    pub fn zeroed((rows, columns): (usize, usize)) -> Self {
        let size = rows.next_multiple_of(TILE_ROWS) * columns.next_multiple_of(TILE_COLUMNS);
        Self { rows, columns, numbers: Buffer::zeroed(size) }
    }

    pub fn identity(size: usize) -> Self {
        let mut matrix = Self::zeroed((size, size));
        (0..size).for_each(|nth| matrix.row_mut(nth)[nth] = 1.0);
        matrix
    }

    #[inline(always)]
    pub fn shape(&self) -> (usize, usize) {
        (self.rows, self.columns)
    }

    /// The length of a row with its padding.
    #[inline(always)]
    pub fn stride(&self) -> usize {
        self.columns.next_multiple_of(TILE_COLUMNS)
    }

    #[inline(always)]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.numbers[row * self.stride()..][..self.columns]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut [f32] {
        let stride = self.stride();
        &mut self.numbers[row * stride..][..self.columns]
    }

    pub fn plain(&self) -> Factor<'_> {
        Factor { matrix: self, transposed: false }
    }

    pub fn transposed(&self) -> Factor<'_> {
        Factor { matrix: self, transposed: true }
    }

    pub fn product(left: Factor, right: Factor) -> Self {
        let mut product = Self::zeroed((left.shape().0, right.shape().1));
        product.add_product(left, right);
        product
    }

    pub fn set_product(&mut self, left: Factor, right: Factor) {
        self.numbers.fill(0.0);
        self.add_product(left, right);
    }

    /// Adds a product to the first columns. Columns of `left` beyond the rows of `right` are
    /// left out, and so are columns of `right` beyond these.
    pub fn add_product(&mut self, left: Factor, right: Factor) {
        let (terms, columns) = right.shape();
        assert!(left.shape().0 == self.rows && left.shape().1 >= terms);
        let mut panel = [[0.0; TILE_COLUMNS]; TERMS];
        for first in (0..terms).step_by(TERMS) {
            let panel = &mut panel[..TERMS.min(terms - first)];
            for column in (0..columns.min(self.columns)).step_by(TILE_COLUMNS) {
                right.pack(first, column, panel);
                if columns > self.columns && column + TILE_COLUMNS > self.columns {
                    panel.iter_mut().for_each(|line| line[self.columns - column..].fill(0.0));
                }
                vectorised(
                    #[inline(always)]
                    || self.add_panel(left, first, column, panel),
                );
            }
        }
    }

    #[inline(always)]
    fn add_panel(&mut self, left: Factor, first: usize, column: usize, panel: &[Line]) {
        let (numbers, stride) = (&*left.matrix.numbers, left.matrix.stride());
        for row in (0..self.rows).step_by(TILE_ROWS) {
            let tile = if left.transposed {
                let rows = numbers[first * stride..].chunks_exact(stride);
                tile(rows.map(|line| line.as_chunks().0[row / TILE_ROWS]), panel)
            } else {
                let line = |nth| numbers[(row + nth) * stride + first..][..panel.len()].iter();
                let rows = line(0).zip(line(1)).zip(line(2).zip(line(3)));
                tile(rows.map(|((a, b), (c, d))| [*a, *b, *c, *d]), panel)
            };
            let stride = self.stride();
            for (row, mut terms) in (row..).zip(tile) {
                // The sum is made in a copy, which the compiler knows cannot overlap.
                let sums: &mut Line =
                    &mut self.numbers[row * stride + column..].as_chunks_mut().0[0];
                super::add_scaled(&mut terms, 1.0, &{ *sums });
                *sums = terms;
            }
        }
    }
}

#[inline(always)]
fn tile(left: impl Iterator<Item = [f32; TILE_ROWS]>, right: &[Line]) -> [Line; TILE_ROWS] {
    let mut tile = [[0.0; TILE_COLUMNS]; TILE_ROWS];
    for (factors, line) in left.zip(right) {
        // Given a loop over the rows, the compiler would vectorise that one, by gathers.
        let [a, b, c, d] = &mut tile;
        for column in 0..TILE_COLUMNS {
            a[column] += factors[0] * line[column];
            b[column] += factors[1] * line[column];
            c[column] += factors[2] * line[column];
            d[column] += factors[3] * line[column];
        }
    }
    tile
}

impl Factor<'_> {
    fn shape(self) -> (usize, usize) {
        let (rows, columns) = self.matrix.shape();
        if self.transposed { (columns, rows) } else { (rows, columns) }
    }

    /// Copies the columns of one tile, from row `first` on.
    fn pack(self, first: usize, column: usize, panel: &mut [Line]) {
        let Self { matrix, transposed } = self;
        if transposed {
            panel.fill([0.0; TILE_COLUMNS]);
            for (nth, column) in (0..TILE_COLUMNS).zip(column..matrix.rows) {
                for (line, &number) in panel.iter_mut().zip(&matrix.row(column)[first..]) {
                    line[nth] = number;
                }
            }
        } else {
            let rows = matrix.numbers.chunks_exact(matrix.stride()).skip(first);
            for (line, row) in panel.iter_mut().zip(rows) {
                *line = row.as_chunks().0[column / TILE_COLUMNS];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_awkward_shapes_are_those_of_the_definition() {
        let (rows, terms, columns) = (5, TERMS + 3, 19);
        let a = |row: usize, term: usize| ((row * 7 + term * 3) % 11) as f32 - 5.0;
        let b = |term: usize, column: usize| ((term * 5 + column * column) % 13) as f32 - 6.0;
        let both_ways = |rows, columns, number: &dyn Fn(usize, usize) -> f32| {
            let (mut plain, mut turned) =
                (Matrix::zeroed((rows, columns)), Matrix::zeroed((columns, rows)));
            for (row, column) in (0..rows * columns).map(|at| (at / columns, at % columns)) {
                plain.row_mut(row)[column] = number(row, column);
                turned.row_mut(column)[row] = number(row, column);
            }
            (plain, turned)
        };
        let (left, right) = (both_ways(rows, terms, &a), both_ways(terms, columns, &b));
        let sum = |row, column| (0..terms).map(|term| a(row, term) * b(term, column)).sum();
        let expected = both_ways(rows, columns, &sum).0;
        for left in [left.0.plain(), left.1.transposed()] {
            for right in [right.0.plain(), right.1.transposed()] {
                assert_eq!(*Matrix::product(left, right).numbers, *expected.numbers);
                let mut narrow = Matrix::zeroed((rows, 3));
                narrow.add_product(left, right);
                assert_eq!(*narrow.numbers, *both_ways(rows, 3, &sum).0.numbers);
            }
        }
    }
}
