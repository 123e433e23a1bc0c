//! Sets of points.

use std::ops::{BitAnd, BitOr, Sub};

use crate::Move;
use crate::moves::{CELLS, MARGIN, STRIDE};

/// A set of points, as one word for each row of the grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PointSet([u32; STRIDE]);

impl PointSet {
    pub const EMPTY: Self = Self([0; STRIDE]);

    /// The cells in the board's `height` rows whose value is at least `least`, which is above 0.
    #[inline]
    pub(super) fn at_least(values: &[u8; CELLS], least: u8, height: u8) -> Self {
        let mut set = Self::EMPTY;
        let rows = set.0.iter_mut().zip(values.as_chunks().0);
        for (bits, row) in rows.skip(MARGIN).take(height.into()) {
            *bits = row_at_least(row, least);
        }
        set
    }

    #[inline]
    pub fn insert(&mut self, point: Move) {
        self.0[point.index() / STRIDE] |= 1 << (point.index() % STRIDE);
    }

    #[inline]
    pub fn remove(&mut self, point: Move) {
        self.0[point.index() / STRIDE] &= !(1 << (point.index() % STRIDE));
    }

    #[inline]
    pub fn contains(&self, point: Move) -> bool {
        self.0[point.index() / STRIDE] >> (point.index() % STRIDE) & 1 != 0
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, row| any | row) == 0
    }

    /// The cells within two king's moves of a member, and those three steps along a line.
    #[inline]
    pub fn surroundings(&self) -> Self {
        let near = self.0.map(|row| row | row << 1 | row >> 1 | row << 2 | row >> 2);
        let far = self.0.map(|row| row | row << 3 | row >> 3);
        let mut set = Self::EMPTY;
        for y in MARGIN..STRIDE - MARGIN {
            let square = near[y - 2] | near[y - 1] | near[y] | near[y + 1] | near[y + 2];
            set.0[y] = square | far[y - 3] | far[y] | far[y + 3];
        }
        set
    }

    /// The cells up to four steps along a line from `point`.
    #[inline]
    pub fn star(point: Move) -> Self {
        const ROWS: [u32; 9] = [0x111, 0x92, 0x54, 0x38, 0x1ff, 0x38, 0x54, 0x92, 0x111];
        let (x, y) = (point.index() % STRIDE, point.index() / STRIDE);
        let mut set = Self::EMPTY;
        set.0[y - 4..=y + 4].copy_from_slice(&ROWS.map(|row| row << (x - 4)));
        set
    }

    #[inline]
    fn combine(self, other: Self, operation: impl Fn(u32, u32) -> u32) -> Self {
        Self(std::array::from_fn(|row| operation(self.0[row], other.0[row])))
    }
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn row_at_least(row: &[u8; STRIDE], least: u8) -> u32 {
    use std::arch::x86_64::{__m128i, _mm_cmpgt_epi8, _mm_movemask_epi8, _mm_set1_epi8};
    let [low, high] = bytemuck::cast::<_, [__m128i; 2]>(*row).map(|half| {
        // SAFETY: SSE2 intrinsics on values, and every x86-64 has SSE2.
        unsafe { _mm_movemask_epi8(_mm_cmpgt_epi8(half, _mm_set1_epi8(least as i8 - 1))) as u32 }
    });
    low | high << 16
}

#[cfg(not(target_arch = "x86_64"))]
use portable_row_at_least as row_at_least;

#[cfg(any(test, not(target_arch = "x86_64")))]
#[inline]
fn portable_row_at_least(row: &[u8; STRIDE], least: u8) -> u32 {
    row.iter().rev().fold(0, |bits, &value| bits << 1 | u32::from(value >= least))
}

impl BitOr for PointSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.combine(other, |a, b| a | b)
    }
}

impl BitAnd for PointSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        self.combine(other, |a, b| a & b)
    }
}

impl Sub for PointSet {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        self.combine(other, |a, b| a & !b)
    }
}

impl FromIterator<Move> for PointSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Move>>(points: I) -> Self {
        let mut set = Self::EMPTY;
        points.into_iter().for_each(|point| set.insert(point));
        set
    }
}

impl IntoIterator for PointSet {
    type Item = Move;
    type IntoIter = Points;

    #[inline]
    fn into_iter(self) -> Points {
        let words: [u64; STRIDE / 2] = std::array::from_fn(|at| {
            u64::from(self.0[2 * at]) | u64::from(self.0[2 * at + 1]) << 32
        });
        let filled = words.iter().rev().fold(0, |bits, &word| bits << 1 | u16::from(word != 0));
        Points { words, filled, word: 0, start: 0 }
    }
}

/// The members of a [`PointSet`], row by row.
#[derive(Clone)]
pub struct Points {
    words: [u64; STRIDE / 2],
    /// A bit for each word with members that has not been begun.
    filled: u16,
    /// What is left of the present word, and the cell of its lowest bit.
    word: u64,
    start: usize,
}

impl Iterator for Points {
    type Item = Move;

    #[inline]
    fn next(&mut self) -> Option<Move> {
        if self.word == 0 {
            let at = self.filled.trailing_zeros() as usize;
            (self.word, self.start) = (*self.words.get(at)?, at * 64);
            self.filled &= self.filled - 1;
        }
        let point = Move::from_index(self.start + self.word.trailing_zeros() as usize);
        self.word &= self.word - 1;
        Some(point)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use trilude_core::job::derive_seed;

    #[test]
    fn the_vector_scan_equals_the_portable_one() {
        for seed in 0..100 {
            let row = std::array::from_fn(|cell| (derive_seed(seed, cell as u64) % 8) as u8);
            for least in 1..8 {
                assert_eq!(row_at_least(&row, least), portable_row_at_least(&row, least));
            }
        }
    }
}
