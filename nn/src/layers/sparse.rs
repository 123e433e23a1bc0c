//! A first layer, whose sums are carried from one position to the next.

use crate::simd::{Block, Blocks, LANES, Simd};

/// An input that is not zero, or a change in one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Input {
    pub row: u16,
    /// From `-ONE` to [`Input::ONE`].
    pub value: i16,
}

impl Input {
    /// It adds exactly its row, as long as the weights are below 2^14 in size.
    pub const ONE: i16 = i16::MAX;
}

/// A layer with few inputs that are not zero. Each adds its row of weights to 16-bit sums.
#[derive(Clone)]
pub struct Sparse {
    rows: Vec<Block>,
    bias: Vec<Block>,
}

impl Sparse {
    /// Its width is a multiple of this.
    pub const STEP: usize = 2 * LANES;

    /// The last row of `weights` is the bias.
    pub fn new(width: usize, weights: &[i16]) -> Self {
        assert!(width.is_multiple_of(Self::STEP) && weights.len().is_multiple_of(width));
        let (rows, bias) = weights.split_at(weights.len() - width);
        Self { rows: Block::collect(rows), bias: Block::collect(bias) }
    }

    /// The sums with no input.
    #[inline]
    pub fn bias(&self) -> &[Block] {
        &self.bias
    }

    /// Adds `inputs` to `sums`.
    #[inline(always)]
    pub fn update<S: Simd>(&self, simd: S, sums: &mut [Block], inputs: impl Inputs) {
        match sums.len() {
            blocks if S::TILE >= 8 && blocks.is_multiple_of(8) => {
                self.update_by::<S, 8>(simd, sums, inputs)
            }
            blocks if S::TILE >= 4 && blocks.is_multiple_of(4) => {
                self.update_by::<S, 4>(simd, sums, inputs)
            }
            _ => self.update_by::<S, 2>(simd, sums, inputs),
        }
    }

    /// Appends to `sums` those of `base` with `inputs` added.
    #[inline(always)]
    pub fn add<S: Simd>(&self, simd: S, base: &[Block], inputs: impl Inputs, sums: &mut Blocks) {
        match base.len() {
            blocks if S::TILE >= 8 && blocks.is_multiple_of(8) => {
                self.add_by::<S, 8>(simd, base, inputs, sums)
            }
            blocks if S::TILE >= 4 && blocks.is_multiple_of(4) => {
                self.add_by::<S, 4>(simd, base, inputs, sums)
            }
            _ => self.add_by::<S, 2>(simd, base, inputs, sums),
        }
    }

    #[inline(always)]
    fn update_by<S: Simd, const T: usize>(&self, simd: S, sums: &mut [Block], inputs: impl Inputs) {
        for (nth, tile) in sums.as_chunks_mut::<T>().0.iter_mut().enumerate() {
            let vectors = self.add_to_tile(simd, nth, tile, inputs.clone());
            for at in 0..T {
                tile[at] = simd.store(vectors[at]);
            }
        }
    }

    #[inline(always)]
    fn add_by<S: Simd, const T: usize>(
        &self,
        simd: S,
        base: &[Block],
        inputs: impl Inputs,
        sums: &mut Blocks,
    ) {
        for (nth, tile) in base.as_chunks::<T>().0.iter().enumerate() {
            let vectors = self.add_to_tile(simd, nth, tile, inputs.clone());
            for vector in &vectors {
                sums.push(simd.store(*vector));
            }
        }
    }

    /// The `nth` tile of sums stays in registers while all inputs are added to it.
    #[inline(always)]
    fn add_to_tile<S: Simd, const T: usize>(
        &self,
        simd: S,
        nth: usize,
        tile: &[Block; T],
        inputs: impl Inputs,
    ) -> [S::Vector; T] {
        let (tiles, stride) = (&self.rows.as_chunks::<T>().0[nth..], self.bias.len() / T);
        let mut sums = simd.load_tile(tile);
        for Input { row, value } in inputs {
            let (weights, value) = (&tiles[usize::from(row) * stride], simd.splat(value));
            for at in 0..T {
                sums[at] = simd.add(sums[at], simd.mul_rounded(simd.load(&weights[at]), value));
            }
        }
        sums
    }
}

/// Inputs that can be gone through once for each tile.
pub trait Inputs: Iterator<Item = Input> + Clone {}

impl<I: Iterator<Item = Input> + Clone> Inputs for I {}
