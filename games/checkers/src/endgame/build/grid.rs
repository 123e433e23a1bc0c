//! A sheet's results in memory, and turning them over.

use std::ops::BitOr;

use crate::endgame::layout::geometry::members;
use crate::endgame::layout::{Pair, WIDTH};

/// A square of 64 rows of one strip.
pub type Tile = [Pair; WIDTH];

/// Up to this many entries are quicker to copy one by one than by transposing their tile.
const MOST_SINGLE_ENTRIES: u32 = 96;

/// The rows and columns of one tile in which entries have changed.
#[derive(Clone, Copy)]
pub struct Change {
    pub strip: usize,
    /// The tile's number in its strip.
    pub band: usize,
    pub rows: u64,
    pub columns: u64,
}

/// A matrix of results, strip by strip, padded to whole tiles with entries that are no positions.
pub struct Grid {
    pub strips: usize,
    /// The tiles in a strip.
    pub height: usize,
    tiles: Vec<Tile>,
}

impl Grid {
    pub fn new(rows: usize, columns: usize) -> Self {
        let (height, strips) = (rows.div_ceil(WIDTH), columns.div_ceil(WIDTH));
        Self { strips, height, tiles: vec![[Pair::default(); WIDTH]; height * strips] }
    }

    /// The memory that a grid of this shape takes, turned over or not.
    pub fn bytes(rows: usize, columns: usize) -> usize {
        rows.div_ceil(WIDTH) * columns.div_ceil(WIDTH) * size_of::<Tile>()
    }

    #[inline]
    pub fn strip(&self, strip: usize) -> &[Pair] {
        self.tiles[strip * self.height..][..self.height].as_flattened()
    }

    #[inline]
    pub fn strip_mut(&mut self, strip: usize) -> &mut [Pair] {
        self.tiles[strip * self.height..][..self.height].as_flattened_mut()
    }

    /// The same results with rows for columns.
    pub fn transposed(&self) -> Self {
        let mut tiles = Vec::with_capacity(self.tiles.len());
        for band in 0..self.height {
            for strip in 0..self.strips {
                tiles.extend_from_slice(&self.tiles[strip * self.height + band..][..1]);
                transpose(&mut tiles[band * self.strips + strip]);
            }
        }
        Self { strips: self.height, height: self.strips, tiles }
    }

    /// Makes a change to this grid in `transposed` too.
    pub fn copy_change(&self, change: Change, transposed: &mut Self) {
        let Change { strip, band, rows, columns } = change;
        let from = &self.tiles[strip * self.height + band];
        let to = &mut transposed.tiles[band * self.strips + strip];
        if rows.count_ones() * columns.count_ones() > MOST_SINGLE_ENTRIES {
            *to = *from;
            return transpose(to);
        }
        for column in members(columns) {
            let bit = |word: u64, row: usize| (word >> column & 1) << row;
            let entry = |row: usize| Pair {
                lost: bit(from[row].lost, row),
                unwon: bit(from[row].unwon, row),
            };
            to[column] = members(rows).map(entry).fold(to[column].within(!rows), Pair::bitor);
        }
    }
}

/// Swaps the off-diagonal quarters of ever smaller squares.
fn transpose(tile: &mut Tile) {
    swap_quarters::<32>(tile);
    swap_quarters::<16>(tile);
    swap_quarters::<8>(tile);
    swap_quarters::<4>(tile);
    swap_quarters::<2>(tile);
    swap_quarters::<1>(tile);
}

#[inline(always)]
fn swap_quarters<const HALF: usize>(tile: &mut Tile) {
    let low_halves = u64::MAX / ((1 << HALF) + 1);
    let swap = |upper: &mut u64, lower: &mut u64| {
        let difference = (*upper >> HALF ^ *lower) & low_halves;
        *upper ^= difference << HALF;
        *lower ^= difference;
    };
    for square in tile.chunks_exact_mut(2 * HALF) {
        let (upper, lower) = square.split_at_mut(HALF);
        for (upper, lower) in upper.iter_mut().zip(lower) {
            swap(&mut upper.lost, &mut lower.lost);
            swap(&mut upper.unwon, &mut lower.unwon);
        }
    }
}
