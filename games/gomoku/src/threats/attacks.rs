//! Which moves the attacker tries, and how hard each is expected to be to prove.

use super::donors::{Depth, Donors, Sign};
use super::stone_board::{StoneBoard, for_each_line, shared_line};
use super::tree::{Edge, Numbers};
use super::windows::{Counts, cells};
use crate::Move;
use crate::board::lines::Lines;
use crate::board::{Pattern, PointSet};
use trilude_core::Side;

/// A move of this merit is expected to be proved at once.
const SURE_MERIT: i32 = 270;
/// This much less merit doubles the expected effort.
const MERIT_PER_DOUBLING: u32 = 18;
const LEAST_EFFORT: u32 = 8;
/// Each doubling of a position's forks adds this to the merit of all its moves.
const FORKS_MERIT: i32 = 12;
/// Stands in for the count of forks where donors are off.
const USUAL_FORKS: usize = 16;

/// Which threats a search considers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Breadth {
    /// Those that are likely to matter. A win is still a proof, but a failure shows nothing.
    Likely,
    /// Every one.
    All,
}

/// What the features of one kind of move add to its merit. The figures are the rounded log odds
/// of a move being the winning one, in eighths of a bit, over proofs of generated problems.
struct Weights {
    base: i32,
    /// For each line in which it makes a closed two, a two, a closed three, and a three.
    own: [i32; 4],
    /// For each line in which it takes a three from the defender, and a four.
    enemy: [i32; 2],
    /// For building on the attacker's last move, and on the one before.
    builds_on: [i32; 2],
    /// For lying within two points of the last move.
    near: i32,
    /// For each doubling of the chains that begin with it.
    chains_begun: i32,
    /// For each four, and each three, that fours donate to it.
    donated: [i32; 2],
    /// The effort to refute it.
    refutation: u32,
}

const QUIET: Weights = Weights {
    base: -44,
    own: [-6, 17, 27, 0],
    enemy: [11, 32],
    builds_on: [12, 10],
    near: 2,
    chains_begun: 0,
    donated: [3, 21],
    refutation: 2,
};
const THREE: Weights = Weights {
    base: -3,
    own: [5, 15, 21, 45],
    enemy: [8, 20],
    builds_on: [4, 3],
    near: 6,
    chains_begun: 7,
    donated: [-4, 24],
    refutation: 8,
};
const FOUR: Weights = Weights {
    base: 46,
    own: [-2, 16, 17, 15],
    enemy: [6, 19],
    builds_on: [13, 4],
    near: 2,
    chains_begun: 5,
    donated: [-9, -4],
    refutation: 8,
};

/// One position's attacks.
pub struct Attacks<'a> {
    board: &'a StoneBoard,
    side: Side,
    donors: Option<&'a Donors>,
    recent: [Move; 2],
}

impl<'a> Attacks<'a> {
    /// `recent` is the attacker's last two moves, the latest first.
    pub fn new(
        board: &'a StoneBoard,
        side: Side,
        donors: Option<&'a mut Donors>,
        recent: [Move; 2],
    ) -> Self {
        let donors = donors.map(|donors| {
            donors.analyse(&board.lines, board.rules, side, Depth::QUICK);
            &*donors
        });
        Self { board, side, donors, recent }
    }

    /// Lists the moves to try, keeping `within` some points if those are given.
    pub fn add(&self, breadth: Breadth, within: Option<PointSet>, edges: &mut Vec<Edge>) {
        let points = self.points(breadth);
        for mv in within.map_or(points, |within| within & points) {
            let patterns = self.board.patterns(mv, self.side);
            if (breadth == Breadth::All || self.is_likely(mv, patterns))
                && self.board.allows(mv, self.side)
            {
                edges.push(Edge { mv, numbers: self.estimate(mv, patterns) });
            }
        }
    }

    fn points(&self, breadth: Breadth) -> PointSet {
        let StoneBoard { lines, rules, .. } = self.board;
        if breadth == Breadth::All {
            return rules.points().filter(|&point| lines.is_empty(point)).collect();
        }
        let mut points = PointSet::EMPTY;
        for_each_line(lines, *rules, self.side, 1, |direction, line, windows| {
            let gaps = windows.gaps(windows.live & Counts::of::<5>(windows.own).at_least(1));
            cells(gaps).for_each(|at| points.insert(Lines::point(direction, line, at)));
        });
        points
    }

    /// Whether a move is a third stone in a window, a second in two lines, or an acceptor.
    fn is_likely(&self, mv: Move, patterns: [Pattern; 4]) -> bool {
        let lines = |least| patterns.iter().filter(|&&pattern| pattern >= least).count();
        lines(Pattern::ClosedThree) > 0
            || lines(Pattern::ClosedTwo) > 1
            || self.donors.is_some_and(|donors| donors.donations(mv) != [0; 2])
    }

    fn estimate(&self, mv: Move, patterns: [Pattern; 4]) -> Numbers {
        let weights = match patterns.into_iter().max() {
            Some(Pattern::Four | Pattern::OpenFour) => &FOUR,
            Some(Pattern::Three) => &THREE,
            _ => &QUIET,
        };
        let merit = self.shape_merit(mv, patterns, weights) + self.donor_merit(mv, weights);
        let shortfall = (SURE_MERIT - merit).max(0) as u32;
        // A power of two in whole numbers, so that searches repeat on every machine.
        let (doublings, part) = (shortfall / MERIT_PER_DOUBLING, shortfall % MERIT_PER_DOUBLING);
        let effort = ((MERIT_PER_DOUBLING + part) << doublings) / MERIT_PER_DOUBLING;
        Numbers::open(weights.refutation, effort + LEAST_EFFORT)
    }

    fn shape_merit(&self, mv: Move, patterns: [Pattern; 4], weights: &Weights) -> i32 {
        let by_pattern = |table: &[i32], first: Pattern, pattern: Pattern| {
            table.get((pattern as usize).wrapping_sub(first as usize)).copied().unwrap_or(0)
        };
        let mut merit = weights.base;
        for (own, enemy) in patterns.into_iter().zip(self.board.patterns(mv, !self.side)) {
            merit += by_pattern(&weights.own, Pattern::ClosedTwo, own);
            merit += by_pattern(&weights.enemy, Pattern::Three, enemy);
        }
        for (last, weight) in self.recent.into_iter().zip(weights.builds_on) {
            let line = shared_line(last, mv);
            merit += weight
                * i32::from(line.is_some_and(|line| patterns[line as usize] >= Pattern::ClosedTwo));
        }
        merit + weights.near * i32::from(self.recent[0].distance(mv) <= 2)
    }

    fn donor_merit(&self, mv: Move, weights: &Weights) -> i32 {
        let doublings = |count: usize| (count + 1).ilog2() as i32;
        let Some(donors) = self.donors else { return FORKS_MERIT * doublings(USUAL_FORKS) };
        let donated = |sign: Sign| {
            weights.donated[sign as usize] * i32::from(donors.donations(mv)[sign as usize])
        };
        FORKS_MERIT * doublings(donors.forks().len())
            + weights.chains_begun * doublings(donors.chains_begun(mv).into())
            + donated(Sign::Four)
            + donated(Sign::Three)
    }
}
