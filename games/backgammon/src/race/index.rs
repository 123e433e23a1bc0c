//! Numbers one side's positions, so that every move leads to a lower number.
//!
//! The 15 men are a multiset of places, ranked in colexicographic order. The positions within
//! some number of points therefore come before all others, and each table extends the last.

use arrayvec::ArrayVec;

use super::side;
use crate::board::{BAR, HOME, MEN, Men};

/// The highest point that a one-sided table reaches.
pub const MOST_POINTS: u8 = 12;

const PLACES: usize = BAR as usize + 1;
const TEAM: usize = MEN as usize;

/// The numberings of the one-sided tables, by goal.
static TABLES: [Numbering; 2] = [
    Numbering::new(Goal::AllOff, [MOST_POINTS; TEAM]),
    Numbering::new(Goal::FirstOff, [MOST_POINTS; TEAM]),
];

/// How many ways there are to put up to `men` men on `points` points.
pub const fn arrangements(points: u8, men: u8) -> usize {
    match points {
        0 => 1,
        _ => arrangements(points - 1, men) * (points + men) as usize / points as usize,
    }
}

/// What a one-sided table counts the rolls to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Bearing off the last man.
    AllOff,
    /// Bearing off the first man, which saves the gammon.
    FirstOff,
}

impl Goal {
    pub const BOTH: [Self; 2] = [Self::AllOff, Self::FirstOff];

    /// The lowest place of a man while the goal is not reached. Number 0 is the goal itself, so
    /// this is also the number of the position with all men there.
    const fn floor(self) -> usize {
        self as usize
    }

    pub fn is_reached(self, men: Men) -> bool {
        men.off() >= if self == Self::AllOff { MEN } else { 1 }
    }

    /// How many numbers the positions within `points` points take.
    pub const fn count(self, points: u8) -> usize {
        arrangements(points - self.floor() as u8, MEN) + self.floor()
    }

    /// The number in the tables of a position with no man beyond [`MOST_POINTS`].
    #[inline]
    pub fn index(self, men: Men) -> usize {
        TABLES[self as usize].index(men)
    }

    /// The positions of the table for `points` points that have yet to reach the goal.
    pub fn positions(self, points: u8) -> impl Iterator<Item = Numbered<'static>> {
        TABLES[self as usize].positions().take(self.count(points) - 1)
    }
}

/// Numbers the positions in which no man stands behind its limit.
#[derive(Debug)]
pub struct Numbering {
    goal: Goal,
    /// The rearmost place of each man, foremost man first.
    limits: [u8; TEAM],
    /// `steps[place][n]`: what the number gains when all men but the `n` foremost step back from
    /// `place` to the next.
    steps: [[u64; TEAM + 1]; PLACES],
}

impl Numbering {
    const fn new(goal: Goal, limits: [u8; TEAM]) -> Self {
        let mut steps = [[0; TEAM + 1]; PLACES];
        // The ways to put the `n` foremost men at or below `place`. That is what the next man's
        // step back from there adds.
        let mut ways = [0; TEAM];
        ways[0] = 1;
        let mut place = goal.floor();
        while place < PLACES {
            let mut n = 1;
            while n < TEAM {
                ways[n] += if place <= limits[n - 1] as usize { ways[n - 1] } else { 0 };
                n += 1;
            }
            while n > 0 {
                n -= 1;
                steps[place][n] = steps[place][n + 1] + ways[n];
            }
            place += 1;
        }
        Self { goal, limits, steps }
    }

    /// Numbers every position that `men` can come to. Their own number is the highest.
    pub fn ahead_of(goal: Goal, men: Men) -> Self {
        let mut places =
            (0..=BAR).flat_map(|place| std::iter::repeat_n(place, men.at(place).into()));
        Self::new(goal, std::array::from_fn(|_| places.next().expect("a side has 15 men")))
    }

    #[inline]
    pub fn index(&self, men: Men) -> usize {
        if self.goal.is_reached(men) {
            return 0;
        }
        let (mut index, mut ahead) = (self.goal.floor() as u64, 0);
        for place in self.goal.floor()..usize::from(men.rearmost()) {
            ahead += usize::from(men.at(place as u8));
            index += self.steps[place][ahead];
        }
        usize::try_from(index).unwrap_or(usize::MAX)
    }

    /// Every position that has yet to reach the goal, by number.
    pub fn positions(&self) -> impl Iterator<Item = Numbered<'_>> {
        let mut men = [0; PLACES];
        men[self.goal.floor()] = MEN;
        let first = Numbered { numbering: self, index: self.goal.floor(), men };
        std::iter::successors(Some(first), Numbered::following).skip_while(|first| first.index == 0)
    }
}

/// The numbers of the positions that one die can lead to.
pub type Successors = ArrayVec<u32, TEAM>;

/// A position with its number.
#[derive(Clone, Copy, Debug)]
pub struct Numbered<'a> {
    numbering: &'a Numbering,
    pub index: usize,
    /// By place; 0 is off.
    men: [u8; PLACES],
}

impl Numbered<'_> {
    /// The foremost man that can do so steps back, and those ahead of it start again.
    fn following(&self) -> Option<Self> {
        let (mut men, mut ahead) = (self.men, 0);
        for place in (0..PLACES).filter(|&place| self.men[place] > 0) {
            ahead += std::mem::take(&mut men[place]);
            if usize::from(self.numbering.limits[usize::from(ahead) - 1]) > place {
                men[place + 1] += 1;
                men[self.numbering.goal.floor()] += ahead - 1;
                return Some(Self { index: self.index + 1, men, ..*self });
            }
        }
        None
    }

    /// How many men are still to bear off.
    pub fn left(&self) -> u8 {
        MEN - self.men[0]
    }

    pub fn men(&self) -> Men {
        side::from_points(&self.men[1..PLACES - 1]).expect("a numbered position has men left")
    }

    /// Where each die, from 1 to 6, can lead.
    #[inline]
    pub fn successors(&self) -> [Successors; 6] {
        let Numbering { goal, steps, .. } = self.numbering;
        let rearmost = self.men.iter().rposition(|&count| count > 0).unwrap_or(0);
        // A move lowers the number by the difference between the heights of its two places.
        let (mut height, mut ahead) = ([0; PLACES], 0);
        for place in goal.floor()..rearmost {
            ahead += usize::from(self.men[place]);
            height[place + 1] = height[place] + steps[place][ahead] - steps[place][ahead + 1];
        }
        let moved = |from: usize, to: usize| self.index as u32 - (height[from] - height[to]) as u32;
        let mut all: [Successors; 6] = Default::default();
        for from in (1..=rearmost).filter(|&from| self.men[from] > 0) {
            for (die, successors) in (1..).zip(&mut all) {
                if from > die {
                    successors.push(moved(from, from - die));
                } else if rearmost <= usize::from(HOME) && (from == die || from == rearmost) {
                    successors.push(if *goal == Goal::FirstOff { 0 } else { moved(from, 0) });
                }
            }
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Step;

    #[test]
    fn numbers_and_successors_agree_with_the_board() {
        assert_eq!((Goal::AllOff.count(6), Goal::AllOff.count(12)), (54_264, 17_383_860));
        let straggling = side::read("3,3,3,2,0,2,0,0,1,0,0,0,0,0,0,1").unwrap();
        for goal in Goal::BOTH {
            let own = Numbering::ahead_of(goal, straggling);
            let table = TABLES[goal as usize].positions().take(goal.count(8));
            assert_eq!(own.positions().last().unwrap().men(), straggling);
            for position in own.positions().step_by(97).chain(table.step_by(97)) {
                let (board, numbering) = (side::alone(position.men()), position.numbering);
                assert_eq!(numbering.index(board.mover()), position.index);
                for (die, successors) in (1..).zip(position.successors()) {
                    let after = (1..BAR).filter_map(|from| board.step(Step { from, die }));
                    assert!(
                        after.map(|after| numbering.index(after.mover()) as u32).eq(successors)
                    );
                }
            }
        }
    }
}
