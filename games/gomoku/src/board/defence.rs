//! The points that stop a threat.

use arrayvec::ArrayVec;

use super::{Board, Pattern, PointSet, Threat};
use crate::Move;
use crate::moves::Direction;
use trilude_core::Side;

impl Board {
    /// The empty points on one line where an enemy stone would weaken the three, four or five
    /// that `side` makes with a stone on `point`, whether or not that stone is there yet.
    #[inline]
    pub fn spoilers(
        &self,
        point: Move,
        direction: Direction,
        side: Side,
    ) -> impl Iterator<Item = Move> + use<> {
        let steps = self.tables.spoilers(self.lines.window(point, direction), side);
        steps.map(move |steps| point.step(direction, steps))
    }

    /// The points where one stone stops every five that `attacker` threatens; empty if there is
    /// no stopping them. Only caro can have two, as a five may be closed instead of blocked. In
    /// renju the point may be forbidden.
    #[inline]
    pub fn blocks(&self, attacker: Side) -> ArrayVec<Move, 2> {
        let mut fives = self.points_at_least(attacker, Threat::Five).into_iter();
        if !self.rules.rule.is_caro() {
            return fives.next().filter(|_| fives.next().is_none()).into_iter().collect();
        }
        let stoppers = fives.map(|five| self.stoppers(five, attacker, Pattern::Five));
        stoppers.reduce(|a, b| a & b).into_iter().flatten().collect()
    }

    /// The points where one stone leaves `attacker` no legal open four or double four to make, or
    /// `None` if there is none to make now. The defender's own fours are not included.
    pub fn defences(&self, attacker: Side) -> Option<PointSet> {
        if self.count(attacker, Threat::OpenFour) == 0 {
            return None;
        }
        (self.points(attacker, Threat::OpenFour).into_iter())
            .filter(|&point| !self.is_forbidden(point, attacker))
            .map(|point| self.stoppers(point, attacker, Pattern::OpenFour))
            .reduce(|a, b| a & b)
    }

    /// The points that keep a stone on `point` from making `goal`: a five, or an open four, for
    /// which two fours serve as well.
    fn stoppers(&self, point: Move, attacker: Side, goal: Pattern) -> PointSet {
        let worth = |pattern| match pattern {
            _ if pattern >= goal => 2,
            Pattern::Four if goal == Pattern::OpenFour => 1,
            _ => 0,
        };
        let worths = self.patterns(point, attacker).map(worth);
        let total: u32 = worths.iter().sum();
        let mut stoppers = PointSet::EMPTY;
        stoppers.insert(point);
        for (direction, before) in Direction::ALL.into_iter().zip(worths) {
            if before > 0 {
                let window = self.lines.window(point, direction);
                for steps in self.tables.spoilers(window, attacker) {
                    let after = worth(self.tables.pattern(window.with(steps, !attacker), attacker));
                    if total - before + after < 2 {
                        stoppers.insert(point.step(direction, steps));
                    }
                }
            }
        }
        stoppers
    }
}
