//! All the five-cell windows of a line at once, by arithmetic on its word.
//!
//! A mask here has the low bit of each two-bit cell. A window is named by its first cell.

use crate::Rule;
use trilude_core::Side;

const LOW_BITS: u64 = 0x5555_5555_5555_5555;

/// The mask of one cell.
#[inline]
pub const fn cell(number: usize) -> u64 {
    1 << (2 * number)
}

/// The numbers of the cells in a mask.
#[inline]
pub fn cells(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (mask != 0).then(|| {
            let number = mask.trailing_zeros() as usize / 2;
            mask &= mask - 1;
            number
        })
    })
}

/// The `LENGTH` cells from each start onwards.
#[inline]
pub fn span<const LENGTH: usize>(starts: u64) -> u64 {
    (0..LENGTH).fold(0, |all, step| all | starts << (2 * step))
}

/// One side's stones in a line's word.
#[inline]
pub fn stones(word: u64, side: Side) -> u64 {
    let (low, high) = (word & LOW_BITS, word >> 1 & LOW_BITS);
    (low ^ high) & if side == Side::First { low } else { high }
}

/// For each start, how many of the next `LENGTH` cells are in a mask, as three binary digits.
#[derive(Clone, Copy)]
pub struct Counts {
    ones: u64,
    twos: u64,
    fours: u64,
}

impl Counts {
    #[inline]
    pub fn of<const LENGTH: usize>(mask: u64) -> Self {
        let add = |a: u64, b: u64, c: u64| (a ^ b ^ c, a & b | c & (a ^ b));
        let [a, b, c, d, e] =
            std::array::from_fn(|step| if step < LENGTH { mask >> (2 * step) } else { 0 });
        let (sum, first_carry) = add(a, b, c);
        let (ones, second_carry) = add(sum, d, e);
        Self { ones, twos: first_carry ^ second_carry, fours: first_carry & second_carry }
    }

    /// The starts with at least `count`, from 1 to 4.
    #[inline]
    pub fn at_least(self, count: u32) -> u64 {
        match count {
            1 => self.fours | self.twos | self.ones,
            2 => self.fours | self.twos,
            3 => self.fours | self.twos & self.ones,
            _ => self.fours,
        }
    }

    #[inline]
    pub fn exactly(self, count: u32) -> u64 {
        let digit = |mask: u64, bit: u32| if count & bit == 0 { !mask } else { mask };
        digit(self.ones, 1) & digit(self.twos, 2) & digit(self.fours, 4)
    }
}

/// A line as one side sees it.
#[derive(Clone, Copy)]
pub struct Windows {
    pub own: u64,
    pub empty: u64,
    /// The windows that can still become a winning five.
    pub live: u64,
    /// The enemy stones that can close a five: none, except in caro.
    closers: u64,
}

impl Windows {
    #[inline]
    pub fn of(word: u64, side: Side, rule: Rule) -> Self {
        let own = stones(word, side);
        let empty = !(word | word >> 1) & LOW_BITS;
        let closers = if rule.is_caro() { stones(word, !side) } else { 0 };
        let needs_exact_five =
            matches!((rule, side), (Rule::Standard | Rule::Caro, _) | (Rule::Renju, Side::First));
        let overlong = if needs_exact_five { own << 2 | own >> 10 } else { 0 };
        let closed = closers << 2 & closers >> 10;
        let free = (0..5).fold(!0, |all, step| all & (own | empty) >> (2 * step));
        Self { own, empty, live: free & !overlong & !closed, closers }
    }

    /// The empty cells of these windows.
    #[inline]
    pub fn gaps(&self, starts: u64) -> u64 {
        span::<5>(starts) & self.empty
    }

    /// The runs of four cells that would be an open four if they were filled.
    #[inline]
    pub fn open_runs(&self) -> u64 {
        (self.live & self.empty) << 2 & self.live & self.empty >> 8
    }

    /// The cells where an enemy stone kills the window that begins at `start`.
    #[inline]
    pub fn killers(&self, start: usize) -> u64 {
        let (before, after) = (cell(start - 1), cell(start + 5));
        let other_end = (self.closers & before) << 12 | (self.closers & after) >> 12;
        (span::<5>(cell(start)) | other_end) & self.empty
    }
}
