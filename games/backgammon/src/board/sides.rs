//! The two sides' men together.

use super::men::{BoardError, Men};
use super::places::{BAR, HOME, MEN, across};

/// Both sides' men, seen by the side that moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub(super) mover: Men,
    pub(super) opponent: Men,
}

impl Board {
    pub const START: Self = Self { mover: Men::START, opponent: Men::START };

    /// Each side's men by place, in its own numbering: 1 to 24, and [`BAR`]. The count at
    /// [`OFF`](super::OFF) is not read: whatever is missing from 15 is off.
    pub fn new(mover: &[u8; 26], opponent: &[u8; 26]) -> Result<Self, BoardError> {
        let (mover, opponent) = (Men::new(mover)?, Men::new(opponent)?);
        let shared = mover.occupied() & across(opponent.occupied());
        if shared != 0 {
            Err(BoardError::SharedPoint(shared.trailing_zeros() as u8))
        } else if mover.off() == MEN && opponent.off() == MEN {
            Err(BoardError::NoMen)
        } else {
            Ok(Self { mover, opponent })
        }
    }

    #[inline]
    pub const fn mover(self) -> Men {
        self.mover
    }

    /// The other side's men, in its own numbering.
    #[inline]
    pub const fn opponent(self) -> Men {
        self.opponent
    }

    /// The same men, seen by the other side.
    #[inline]
    #[must_use]
    pub const fn flip(self) -> Self {
        Self { mover: self.opponent, opponent: self.mover }
    }

    /// Whether some man has yet to pass an opposing one.
    #[inline]
    pub fn has_contact(self) -> bool {
        self.mover.rearmost() + self.opponent.rearmost() > BAR
    }

    /// Whether both sides have all their men at home or off.
    #[inline]
    pub fn is_bear_off(self) -> bool {
        self.mover.rearmost().max(self.opponent.rearmost()) <= HOME
    }

    /// Once a side has borne off all its men, the mover's points with the cube at 1: 1, 2 for a
    /// gammon or 3 for a backgammon, and negative if the mover lost.
    #[inline]
    pub fn result(self) -> Option<i32> {
        self.result_with(MEN)
    }

    /// [`Board::result`] where each side began with so many men. The rest of the 15 count as off.
    #[inline]
    pub fn result_with(self, men: u8) -> Option<i32> {
        let cost = |loser: Men| match loser.off().saturating_sub(MEN - men) {
            0 if loser.rearmost() >= BAR - HOME => 3,
            0 => 2,
            _ => 1,
        };
        if self.mover.off() == MEN {
            Some(cost(self.opponent))
        } else if self.opponent.off() == MEN {
            Some(-cost(self.mover))
        } else {
            None
        }
    }

    /// A well-mixed hash, the same on every machine.
    #[inline]
    pub fn key(self) -> u64 {
        let fold = |bits: u128, low: u64, high: u64| {
            let product = u128::from(bits as u64 ^ low) * u128::from((bits >> 64) as u64 ^ high);
            product as u64 ^ (product >> 64) as u64
        };
        let mover = fold(self.mover.bits(), 0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9);
        let opponent = fold(self.opponent.bits(), 0x94d0_49bb_1331_11eb, 0xd6e8_feb8_6659_fd93);
        trilude_core::job::derive_seed(mover, opponent)
    }
}
