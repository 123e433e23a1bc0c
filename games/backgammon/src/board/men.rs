//! One side's men, packed four bits to a place.

use std::fmt;

use super::places::{BAR, MEN, OFF};

/// The lowest bit of every place in a word.
const ONES: u64 = 0x1111_1111_1111_1111;

/// Why men cannot stand as described.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("a side has {0} men, and may have at most 15")]
    TooManyMen(u32),
    #[error("both sides have men on the mover's {0} point")]
    SharedPoint(u8),
    #[error("both sides have borne off all their men")]
    NoMen,
}

/// Where one side's 15 men are, in its own numbering: [`OFF`], points 1 to 24, and [`BAR`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Men(u128);

impl Men {
    pub const START: Self = Self(2 * one(24) + 5 * one(13) + 3 * one(8) + 5 * one(6));

    pub(super) fn new(counts: &[u8; 26]) -> Result<Self, BoardError> {
        let total: u32 = counts[1..].iter().map(|&count| u32::from(count)).sum();
        let off = u32::from(MEN).checked_sub(total).ok_or(BoardError::TooManyMen(total))?;
        let placed = (1..=BAR).map(|place| u128::from(counts[usize::from(place)]) * one(place));
        Ok(Self(placed.sum::<u128>() + u128::from(off)))
    }

    /// How many men are at `place`.
    #[inline]
    pub const fn at(self, place: u8) -> u8 {
        (self.0 >> (4 * place)) as u8 & 15
    }

    #[inline]
    pub const fn off(self) -> u8 {
        self.at(OFF)
    }

    #[inline]
    pub const fn bar(self) -> u8 {
        self.at(BAR)
    }

    /// The men at every place.
    pub fn counts(self) -> [u8; 26] {
        std::array::from_fn(|place| self.at(place as u8))
    }

    /// The count at place `p` is in bits `4p` to `4p + 3`.
    #[inline]
    pub const fn bits(self) -> u128 {
        self.0
    }

    /// The highest place that has a man; [`OFF`] once all are off.
    #[inline]
    pub const fn rearmost(self) -> u8 {
        ((self.0 | 1).ilog2() / 4) as u8
    }

    #[inline]
    pub fn pips(self) -> u32 {
        self.pips_to(OFF)
    }

    /// The pips that bring every man to `place` or lower.
    #[inline]
    pub fn pips_to(self, place: u8) -> u32 {
        const EVEN_PLACES: u64 = 0x0f0f_0f0f_0f0f_0f0f;
        // With 15 men no sum of counts overflows its four bits, so a multiplication gives the
        // men at or below each place, and the pips are the men above each place, added up.
        let low = (self.0 as u64).wrapping_mul(ONES);
        let high = ((self.0 >> 64) as u64 + (low >> 60)).wrapping_mul(ONES);
        let above = !(u128::from(high) << 64 | u128::from(low)) >> (4 * place);
        let pairs = |word: u64| (word & EVEN_PLACES) + (word >> 4 & EVEN_PLACES);
        let total = |word: u64| (pairs(word).wrapping_mul(0x0101_0101_0101_0101) >> 56) as u32;
        total(above as u64) + total((above >> 64) as u64)
    }

    /// Bit `p` is set if point `p`, or the bar, has a man.
    #[inline]
    pub fn occupied(self) -> u32 {
        self.places(|word| word | word >> 1 | word >> 2 | word >> 3)
    }

    /// Bit `p` is set if point `p`, or the bar, has two men or more.
    #[inline]
    pub fn made(self) -> u32 {
        self.places(|word| word >> 1 | word >> 2 | word >> 3)
    }

    /// The same for three men or more.
    #[inline]
    pub fn spared(self) -> u32 {
        self.places(|word| word & word >> 1 | word >> 2 | word >> 3)
    }

    /// The same for four men or more.
    #[inline]
    pub fn stacked(self) -> u32 {
        self.places(|word| word >> 2 | word >> 3)
    }

    /// The places other than [`OFF`] whose lowest bit `test` leaves set.
    #[inline]
    fn places(self, test: impl Fn(u64) -> u64) -> u32 {
        let gather = |word: u64| {
            let bits = test(word) & ONES;
            let bits = (bits | bits >> 3) & 0x0303_0303_0303_0303;
            let bits = (bits | bits >> 6) & 0x000f_000f_000f_000f;
            (bits.wrapping_mul(0x0001_0010_0100_1000) >> 48) as u32
        };
        (gather(self.0 as u64) | gather((self.0 >> 64) as u64) << 16) & !1
    }

    /// Moves a man that is at `from`.
    #[inline]
    pub(super) const fn moved(self, from: u8, to: u8) -> Self {
        Self(self.0 - one(from) + one(to))
    }
}

#[inline]
const fn one(place: u8) -> u128 {
    1 << (4 * place)
}

impl fmt::Debug for Men {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.counts())
    }
}
