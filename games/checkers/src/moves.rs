//! A move.

use std::fmt;

use super::squares::{self, ALL, Bits};

const FROM_SHIFT: u32 = 48;
const TO_SHIFT: u32 = 56;

/// A step, or a whole sequence of jumps.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(u64);

impl Move {
    /// A move between two bit indices that takes these pieces.
    #[inline]
    pub(super) const fn new(from: u32, to: u32, taken: Bits) -> Self {
        Self(taken | (from as u64) << FROM_SHIFT | (to as u64) << TO_SHIFT)
    }

    /// The number of the square that the piece leaves.
    pub fn from(self) -> u8 {
        squares::number(self.origin_index())
    }

    /// The number of the square that the piece ends on.
    pub fn to(self) -> u8 {
        squares::number(self.target_index())
    }

    /// The numbers of the squares whose pieces are taken, lowest first.
    pub fn captured(self) -> impl Iterator<Item = u8> {
        squares::numbers(self.taken())
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_capture(self) -> bool {
        self.taken() != 0
    }

    #[inline]
    pub(super) fn origin_index(self) -> u32 {
        (self.0 >> FROM_SHIFT) as u32 & 63
    }

    #[inline]
    pub(super) fn target_index(self) -> u32 {
        (self.0 >> TO_SHIFT) as u32 & 63
    }

    #[inline]
    pub(super) fn origin(self) -> Bits {
        1 << self.origin_index()
    }

    #[inline]
    pub(super) fn target(self) -> Bits {
        1 << self.target_index()
    }

    #[inline]
    pub(super) fn taken(self) -> Bits {
        self.0 & ALL
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.from(), if self.is_capture() { 'x' } else { '-' }, self.to())
    }
}
