//! How many rolls a side needs, and the rows in which one-sided tables keep that.
//!
//! A row is little-endian. Its first 32 bits hold the mean, in 22 fractional bits, above five
//! bits for the fewest rolls. Then, 16 bits each, come the chances of needing more than that
//! many rolls, more than one more, and so on.

use arrayvec::ArrayVec;

use crate::board::Dice;

/// The pips of an average roll.
pub const PIPS_PER_ROLL: f64 = 49.0 / 6.0;
/// The most rolls that a distribution spans.
pub const WIDEST: usize = 48;

/// One roll, in a row's mean.
pub(super) const ONE_ROLL: u32 = 1 << 22;
/// Certainty, in a row's chances.
pub(super) const CERTAIN: u32 = u16::MAX as u32;
const FEWEST_BITS: u32 = 5;
const HEAD_BYTES: usize = 4;

/// A row of a one-sided table.
#[derive(Clone, Copy)]
pub(super) struct Row<'a>(pub &'a [u8]);

impl Row<'_> {
    /// The length of a row with this many chances.
    pub const fn bytes(chances: usize) -> usize {
        HEAD_BYTES + 2 * chances
    }

    pub fn write(row: &mut [u8], mean: u32, fewest: usize, chances: impl Iterator<Item = u16>) {
        let (head, tail) = row.split_at_mut(HEAD_BYTES);
        head.copy_from_slice(&(mean << FEWEST_BITS | fewest as u32).to_le_bytes());
        for (bytes, chance) in tail.as_chunks_mut().0.iter_mut().zip(chances) {
            *bytes = chance.to_le_bytes();
        }
    }

    #[inline]
    fn head(self) -> u32 {
        u32::from_le_bytes([self.0[0], self.0[1], self.0[2], self.0[3]])
    }

    #[inline]
    pub fn mean(self) -> u32 {
        self.head() >> FEWEST_BITS
    }

    #[inline]
    pub fn fewest(self) -> usize {
        self.head() as usize % (1 << FEWEST_BITS)
    }

    #[inline]
    pub fn chances(self) -> impl Iterator<Item = u16> {
        self.0[HEAD_BYTES..].as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes))
    }
}

/// The distribution of the rolls that one side needs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rolls {
    pub mean: f64,
    fewest: usize,
    /// The chances of needing more than `fewest` rolls, more than `fewest + 1`, and so on.
    more: ArrayVec<f64, WIDEST>,
}

impl Rolls {
    #[inline]
    pub(super) fn from_row(row: Row<'_>) -> Self {
        let chances = row.chances().take_while(|&chance| chance > 0);
        Self {
            mean: f64::from(row.mean()) / f64::from(ONE_ROLL),
            fewest: row.fewest(),
            more: chances.map(|chance| f64::from(chance) / f64::from(CERTAIN)).collect(),
        }
    }

    /// Takes the chances of needing no rolls, one roll and so on.
    pub(super) fn from_chances(mean: f64, chances: &[f64]) -> Self {
        let fewest = chances.iter().position(|&chance| chance > 0.0).unwrap_or(0);
        let more = (fewest + 1..chances.len()).map(|n| chances[n..].iter().sum());
        Self { mean, fewest, more: more.take(WIDEST).collect() }
    }

    /// The rolls of a side that needs `later` after each throw of [`Dice::ALL`].
    pub(super) fn one_before(later: &[Self]) -> Self {
        let average = |value: &dyn Fn(&Self) -> f64| {
            let terms = later.iter().zip(Dice::ALL);
            terms.map(|(rolls, dice)| value(rolls) * f64::from(dice.ways())).sum::<f64>() / 36.0
        };
        let fewest = later.iter().map(|rolls| rolls.fewest).min().unwrap_or(0);
        let more = (fewest..).map(|n| average(&|rolls| rolls.more_than(n)));
        Self {
            mean: 1.0 + average(&|rolls| rolls.mean),
            fewest: fewest + 1,
            more: more.take_while(|&chance| chance > 0.0).take(WIDEST).collect(),
        }
    }

    /// The chance of needing more than this many rolls.
    #[inline]
    pub fn more_than(&self, rolls: usize) -> f64 {
        rolls.checked_sub(self.fewest).map_or(1.0, |n| self.more.get(n).copied().unwrap_or(0.0))
    }

    /// Each possible number of rolls, with its chance.
    #[inline]
    pub fn chances(&self) -> impl Iterator<Item = (usize, f64)> {
        let at_least = std::iter::once(&1.0).chain(&self.more);
        (self.fewest..).zip(at_least).map(|(n, at_least)| (n, at_least - self.more_than(n)))
    }

    /// The chance of being done first, for the side on roll.
    #[inline]
    pub fn beats(&self, other: &Self) -> f64 {
        let wins = |(n, chance): (usize, f64)| {
            chance * n.checked_sub(1).map_or(1.0, |theirs| other.more_than(theirs))
        };
        self.chances().map(wins).sum()
    }

    /// The chance of being done first although `other` is on roll.
    #[inline]
    pub fn overtakes(&self, other: &Self) -> f64 {
        self.chances().map(|(n, chance)| chance * other.more_than(n)).sum()
    }
}
