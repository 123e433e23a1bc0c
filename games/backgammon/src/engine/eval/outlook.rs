//! What a side could do with its next throw: make points, hit, escape, or only leave a blot.
//!
//! Sets of points are in the numbering of the side that is described. The rules are followed only
//! roughly, so that all throws can be worked out side by side, without branches.

use crate::board::{BAR, HOME, Men, OFF, across};

/// The points that are most worth making: those of a blockade, and anchors.
const FRONT: u32 = points(2, 9);
const ANCHORS: u32 = points(18, 24);
const INNER: u32 = points(1, HOME);

/// The dice of the 15 throws that are no doubles, padded to fill two vectors.
pub const HIGH_DICE: [u32; 16] = [2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, NO_DIE];
pub const LOW_DICE: [u32; 16] = [1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, NO_DIE];
pub const DOUBLES: [u32; 8] = [1, 2, 3, 4, 5, 6, NO_DIE, NO_DIE];
/// A shift that leaves no man on the board.
const NO_DIE: u32 = 31;
/// The ways to make each throw of [`HIGH_DICE`] and [`DOUBLES`]; none for their padding.
const WAYS: [u32; 24] = [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0, 1, 1, 1, 1, 1, 1, 0, 0];
/// The kinds of throw that are counted.
const KINDS: usize = 12;
/// How many counts there are: those, and one for each point of [`FRONT`] and [`ANCHORS`].
pub const COUNTS: usize = KINDS + (FRONT | ANCHORS).count_ones() as usize;

const fn points(lowest: u8, highest: u8) -> u32 {
    (2 << highest) - (1 << lowest)
}

/// One side's men, and those that they face.
pub struct Outlook {
    pub men: Men,
    pub rearmost: u8,
    /// The points that it has men on,
    pub held: u32,
    /// and those of them with one man, two, and more.
    pub blots: u32,
    pub pairs: u32,
    pub spared: u32,
    /// Those with two spare men or more.
    stacked: u32,
    /// Those from which a man can leave without giving up a point that is worth keeping.
    pub loose: u32,
    /// Those that no opposing man has yet to pass.
    passed: u32,
    /// The opponent's points and blots, and the points that are not closed.
    pub walls: u32,
    pub targets: u32,
    pub open: u32,
}

/// What one throw can do.
struct Throw {
    hits: u32,
    hits_twice: bool,
    /// The points that two men can land on together, and the side's blots that one can cover.
    made: u32,
    covered: u32,
    /// Where the rearmost man can land.
    rear: u32,
    leaves_no_blot: bool,
    clears_rear: bool,
}

impl Outlook {
    #[inline(always)]
    pub fn new(men: Men, other: Men) -> Self {
        let [held, made, spared, stacked] =
            [men.occupied(), men.made(), men.spared(), men.stacked()].map(|all| all & !(1 << BAR));
        let (blots, walls) = (held & !made, across(other.made()));
        Self {
            men,
            rearmost: men.rearmost(),
            held,
            blots,
            pairs: made & !spared,
            spared,
            stacked,
            loose: blots | spared | held & points(9, 24),
            passed: (2 << (BAR - other.rearmost())) - 1,
            walls,
            targets: across(other.occupied()) & !walls,
            open: across(!other.made()),
        }
    }

    /// The points from which a man can move without leaving a blot that could be hit.
    #[inline(always)]
    pub fn free(&self) -> u32 {
        self.blots | self.spared | self.held & self.passed
    }

    /// The places from which `die` takes a man to where he cannot be hit.
    #[inline(always)]
    pub fn safe_by(&self, die: u32) -> u32 {
        let bears_off = self.rearmost <= HOME;
        let overshoots = bears_off & (u32::from(self.rearmost) < die);
        (self.havens() | u32::from(bears_off) << OFF) << die
            | u32::from(overshoots) << self.rearmost
    }

    #[inline(always)]
    fn havens(&self) -> u32 {
        self.held | self.passed & self.open
    }

    #[inline(always)]
    pub fn cannot_play(&self, die: u32) -> bool {
        (self.held >> die & self.open == 0) & (self.rearmost > HOME)
    }

    /// The men that may take a step once `played` steps have landed on `reached`, if only the men
    /// on the bar and on `from` are to move.
    #[inline(always)]
    fn sources(&self, from: u32, played: u8, reached: u32) -> u32 {
        let free = if played < self.men.bar() { 1 << BAR } else { from | reached };
        if played == 0 || reached != 0 { free } else { 0 }
    }

    /// Where a throw that is no double can land a man from the bar or from `from`.
    #[inline(always)]
    pub fn reach(&self, from: u32, high: u32, low: u32) -> u32 {
        let first = self.sources(from, 0, 0);
        let (by_high, by_low) = (first >> high & self.open, first >> low & self.open);
        let by_both = self.sources(from, 1, by_high) >> low | self.sources(from, 1, by_low) >> high;
        by_high | by_low | by_both & self.open
    }

    #[inline(always)]
    pub fn reach_by_double(&self, from: u32, die: u32) -> u32 {
        let mut reached = 0;
        for played in 0..4 {
            reached |= self.sources(from, played, reached) >> die & self.open;
        }
        reached
    }

    #[inline(always)]
    fn throw(&self, high: u32, low: u32) -> Throw {
        let (is_in, rear, free) = (self.men.bar() == 0, 1 << self.rearmost, self.free());
        let (hit_high, hit_low) =
            (self.held >> high & self.targets, self.held >> low & self.targets);
        let hits_twice = (hit_high != 0) & (hit_low != 0) & is_several(hit_high | hit_low)
            | ((hit_high >> low | hit_low >> high) & self.targets != 0);

        let (safe_high, safe_low) = (self.safe_by(high), self.safe_by(low));
        let (by_high, by_low) = (free & safe_high, free & safe_low);
        let two_men = is_several(by_high | by_low) | (by_high & (self.stacked | self.passed) != 0);
        let one_man = (free >> high & self.open) >> low | (free >> low & self.open) >> high;
        let together = self.pairs & safe_high & safe_low | free >> high & free >> low & self.open;
        let (no_high, no_low) = (self.cannot_play(high), self.cannot_play(low));
        let is_safe = (by_high != 0) & (by_low != 0) & two_men
            | (together | one_man & self.havens() != 0)
            | no_high & (no_low | (by_low != 0))
            | no_low & (by_high != 0);
        Throw {
            hits: self.reach(self.held, high, low) & self.targets,
            hits_twice: is_in & hits_twice,
            made: if is_in { self.loose >> high & self.loose >> low } else { 0 },
            covered: self.reach(self.loose, high, low) & self.blots,
            rear: self.reach(rear & self.held, high, low),
            leaves_no_blot: !is_in | is_safe,
            clears_rear: rear & self.pairs & safe_high & safe_low != 0,
        }
    }

    #[inline(always)]
    fn double(&self, die: u32) -> Throw {
        let (bar, rear, made) = (self.men.bar(), 1 << self.rearmost, self.pairs | self.spared);
        let hits = self.reach_by_double(self.held, die) & self.targets;
        let may_move = (bar == 0) | (bar <= 2) & (1 << BAR >> die & self.open != 0);
        let once =
            (u32::from(bar >= 2) << BAR | if may_move { made } else { 0 }) >> die & self.open;
        let even = (self.pairs | self.stacked) >> die & self.open;
        let bears_off_evenly =
            (self.rearmost <= HOME) & self.men.at(self.rearmost).is_multiple_of(2);
        let is_safe = is_several(even) | (even >> die & self.open != 0) | self.cannot_play(die);
        Throw {
            hits,
            hits_twice: is_several(hits),
            made: once | if bar == 0 { once >> die } else { 0 },
            covered: self.reach_by_double(self.loose, die) & self.blots,
            rear: self.reach_by_double(rear & self.held, die),
            leaves_no_blot: (bar != 0) | is_safe | bears_off_evenly,
            clears_rear: (rear & self.pairs) >> die & self.open != 0,
        }
    }

    /// A bit for each of the [`COUNTS`] that `throw` adds to.
    #[inline(always)]
    fn classify(&self, throw: &Throw, escapes: u32) -> u32 {
        let new = throw.made & self.open & !(self.pairs | self.spared);
        let (makes, hits_outside) = (new | throw.covered, throw.hits & !INNER);
        let kinds: [bool; KINDS] = [
            makes & FRONT != 0,
            makes & ANCHORS != 0,
            new & self.targets != 0,
            hits_outside != 0,
            hits_outside | makes & FRONT != 0,
            throw.covered & INNER != 0,
            throw.hits_twice,
            (throw.hits != 0) & (throw.covered & INNER != 0),
            !throw.leaves_no_blot,
            throw.clears_rear,
            throw.rear & self.held != 0,
            throw.rear & escapes != 0,
        ];
        let anchors = (makes & ANCHORS) >> ANCHORS.trailing_zeros() << FRONT.count_ones();
        let mut bits = ((makes & FRONT) >> FRONT.trailing_zeros() | anchors) << KINDS;
        for (nth, is) in kinds.into_iter().enumerate() {
            bits |= u32::from(is) << nth;
        }
        bits
    }

    /// Of the 36 throws, how many are of each kind, and how many make each point.
    #[inline(always)]
    pub fn counts(&self) -> [u32; COUNTS] {
        let near =
            self.walls & ((1 << self.rearmost) - 1) & !((1 << self.rearmost >> 12).max(1) - 1);
        let escapes = if near == 0 { 0 } else { (1 << near.trailing_zeros()) - 1 };
        // Dice that the compiler knows make it unroll these loops instead of vectorising them.
        let (high, low, doubles) = std::hint::black_box((&HIGH_DICE, &LOW_DICE, &DOUBLES));
        let mut throws = [0; HIGH_DICE.len() + DOUBLES.len()];
        let (plain, rest) = throws.split_at_mut(high.len());
        for nth in 0..high.len() {
            plain[nth] = self.classify(&self.throw(high[nth], low[nth]), escapes);
        }
        for nth in 0..doubles.len() {
            rest[nth] = self.classify(&self.double(doubles[nth]), escapes);
        }
        // Each byte of a sum holds one count.
        let mut sums = [0; 8];
        for (bits, ways) in throws.into_iter().zip(WAYS) {
            for (nth, sum) in sums.iter_mut().enumerate() {
                *sum += ways * (bits >> nth & 0x0101_0101);
            }
        }
        std::array::from_fn(|nth| sums[nth % 8] >> (nth / 8 * 8) & 0xff)
    }
}

#[inline(always)]
pub fn is_several(points: u32) -> bool {
    points & points.wrapping_sub(1) != 0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    fn counts(mover: &[(usize, u8)], opponent: &[(usize, u8)]) -> [u32; COUNTS] {
        let [mover, opponent] = [mover, opponent].map(|stacks| {
            let mut counts = [0; 26];
            stacks.iter().for_each(|&(place, men)| counts[place] = men);
            counts
        });
        let board = Board::new(&mover, &opponent).unwrap();
        Outlook::new(board.mover(), board.opponent()).counts()
    }

    #[test]
    fn the_opening_five_point_is_made_by_three_one_and_three_doubles() {
        let counts = Outlook::new(Men::START, Men::START).counts();
        // 11, 33 and 44, which brings two men from the midpoint.
        assert_eq!(counts[KINDS + 5 - 2], 2 + 3);
        assert_eq!(counts[KINDS + 7 - 2], 2 + 3, "61, and 11, 33 and 66");
    }

    #[test]
    fn a_blot_at_home_is_covered_by_the_textbook_throws() {
        assert_eq!(counts(&[(11, 1), (5, 1)], &[(24, 1)])[5], 17);
    }

    #[test]
    fn the_last_point_is_cleared_by_throws_that_move_both_men_safely() {
        let counts = counts(&[(8, 2), (6, 2), (5, 2), (4, 2)], &[(24, 2), (22, 2)]);
        // Any two of 2, 3 and 4, and every double but 55.
        assert_eq!(counts[9], 6 + 5);
    }
}
