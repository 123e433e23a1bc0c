//! Solves one side alone: the rolls that it needs when every play minimises their mean.
//!
//! Unopposed, every die can be played, so the best play of a throw is a best move followed by
//! the best play of what is left. Each position keeps where one, two and three of each die lead
//! at best, and no whole play is ever generated. All arithmetic is in integers, so the tables are
//! the same on every machine.

use std::collections::TryReserveError;

use super::index::{Goal, Numbered, Successors};
use super::rolls::{CERTAIN, ONE_ROLL, Row, WIDEST};
use crate::board::{Dice, HOME};

const THROWS: u32 = 36;
/// More than the rolls of any row.
const HORIZON: usize = 32 + WIDEST;

/// The length of the rows for positions within `points` points. They hold every chance that 16
/// bits can tell from 0 and 1.
pub const fn row_bytes(goal: Goal, points: u8) -> usize {
    let beyond_home = points.saturating_sub(HOME) as usize;
    Row::bytes(match goal {
        Goal::AllOff => 13 + (3 * beyond_home).div_ceil(2),
        Goal::FirstOff => 5 + 2 * beyond_home,
    })
}

/// A table in the making. Positions are added in the order of their numbers.
pub struct Solver {
    row_bytes: usize,
    rows: Vec<u8>,
    /// The rows' means again, closer together.
    means: Vec<u32>,
    /// By position, die, and moves of that die less one: the best position that they lead to.
    best: Vec<[[u32; 3]; 6]>,
}

impl Solver {
    /// Starts the table for `points` points.
    pub fn new(goal: Goal, points: u8) -> Result<Self, TryReserveError> {
        Self::with_room(goal.count(points), row_bytes(goal, points))
    }

    /// Starts with the goal's own row, which is number 0.
    pub fn with_room(rows: usize, row_bytes: usize) -> Result<Self, TryReserveError> {
        let mut solver =
            Self { row_bytes, rows: vec![0; row_bytes], means: vec![0], best: vec![[[0; 3]; 6]] };
        solver.rows.try_reserve_exact(rows * row_bytes)?;
        solver.means.try_reserve_exact(rows)?;
        solver.best.try_reserve_exact(rows)?;
        Ok(solver)
    }

    /// The bytes of a row that has been added.
    #[inline]
    pub fn row(&self, index: usize) -> &[u8] {
        &self.rows[index * self.row_bytes..][..self.row_bytes]
    }

    /// Solves the next position.
    pub fn solve(&mut self, position: &Numbered) {
        let successors = position.successors();
        self.link(&successors);
        let best = &self.best;
        let after = |die: u8, then: u8, moves: usize| {
            let rest = move |&next: &u32| best[next as usize][usize::from(then) - 1][moves - 1];
            successors[usize::from(die) - 1].iter().map(rest)
        };
        let mut sum = Sum::default();
        for dice in Dice::ALL {
            let (high, low) = (dice.high(), dice.low());
            let next = if dice.is_double() {
                self.lowest(after(high, high, 3))
            } else {
                self.lowest(after(high, low, 1).chain(after(low, high, 1)))
            };
            sum.add(Row(self.row(next as usize)), dice.ways().into());
        }
        self.push(|row| sum.write(row));
    }

    /// Adds the next position with the row that an earlier run found for it.
    pub fn restore(&mut self, position: &Numbered, stored: &[u8]) {
        self.link(&position.successors());
        self.push(|row| row[..stored.len()].copy_from_slice(stored));
    }

    #[inline]
    fn link(&mut self, successors: &[Successors; 6]) {
        let best = std::array::from_fn(|die| {
            let next = successors[die].iter().copied();
            let then = |moves: usize| {
                self.lowest(next.clone().map(|next| self.best[next as usize][die][moves - 1]))
            };
            [self.lowest(next.clone()), then(1), then(2)]
        });
        self.best.push(best);
    }

    #[inline]
    fn push(&mut self, write: impl FnOnce(&mut [u8])) {
        let start = self.rows.len();
        self.rows.resize(start + self.row_bytes, 0);
        write(&mut self.rows[start..]);
        self.means.push(Row(&self.rows[start..]).mean());
    }

    /// The position with the lowest mean; of equals, the one with the lowest number.
    #[inline]
    fn lowest(&self, positions: impl Iterator<Item = u32>) -> u32 {
        let key = |index: u32| u64::from(self.means[index as usize]) << 32 | u64::from(index);
        positions.map(key).fold(u64::MAX, u64::min) as u32
    }
}

/// The rows that follow the 36 throws, added up.
struct Sum {
    mean: u64,
    /// By number of rolls: the chances that the rows hold of needing more.
    more: [u32; HORIZON],
    /// By number of rolls: the throws whose rows begin there.
    starts: [u8; HORIZON],
}

impl Default for Sum {
    fn default() -> Self {
        Self { mean: 0, more: [0; HORIZON], starts: [0; HORIZON] }
    }
}

impl Sum {
    #[inline]
    fn add(&mut self, row: Row<'_>, ways: u32) {
        self.mean += u64::from(row.mean() * ways);
        self.starts[row.fewest()] += ways as u8;
        for (sum, chance) in self.more[row.fewest()..].iter_mut().zip(row.chances()) {
            *sum += u32::from(chance) * ways;
        }
    }

    /// Writes the average, one roll later.
    #[inline]
    fn write(&self, row: &mut [u8]) {
        let mean = ONE_ROLL + ((self.mean + u64::from(THROWS / 2)) / u64::from(THROWS)) as u32;
        let mut unstarted = THROWS;
        let average = |(&more, &starts): (&u32, &u8)| {
            unstarted -= u32::from(starts);
            ((more + unstarted * CERTAIN + THROWS / 2) / THROWS) as u16
        };
        let mut chances = self.more.iter().zip(&self.starts).map(average).peekable();
        let certain = std::iter::from_fn(|| chances.next_if_eq(&u16::MAX)).count();
        Row::write(row, mean, 1 + certain, chances);
    }
}
