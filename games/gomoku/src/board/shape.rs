//! Shapes: all that one player can use of a line around a point.
//!
//! A player has no use for what lies behind an enemy stone or the edge, so each side of the point
//! is an *arm*: a run of cells that are empty or the player's own, and what ends it. A shape is
//! two arms. There are few enough for tables that fit the processor's first cache.

use super::Pattern;
use crate::Rule;
use crate::moves::MARGIN;
use trilude_core::Side;

/// Arms are numbered below this.
pub const ARMS: usize = 96;
/// Shapes are numbered below this.
pub const SHAPES: usize = ARMS * ARMS;
/// Added to the number of an arm that an enemy stone ends, where the rule cares.
const ENEMY_END: usize = 64;

/// One side of a point, as far as it is open to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm {
    pub length: usize,
    /// The player's own stones, the nearest in the lowest bit.
    pub stones: usize,
    /// Whether an enemy stone ends it. Only caro tells that from the edge.
    pub ends_at_enemy: bool,
}

impl Arm {
    /// Reads cells of two bits each, nearest first.
    pub fn read(cells: impl Iterator<Item = usize>, side: Side, rule: Rule) -> Self {
        let mut arm = Self { length: 0, stones: 0, ends_at_enemy: false };
        for cell in cells.take(reach(rule)) {
            if cell == side.index() + 1 {
                arm.stones |= 1 << arm.length;
            } else if cell != 0 {
                arm.ends_at_enemy = rule.is_caro() && cell == (!side).index() + 1;
                break;
            }
            arm.length += 1;
        }
        arm
    }

    pub fn number(self) -> usize {
        1 << self.length | self.stones | if self.ends_at_enemy { ENEMY_END } else { 0 }
    }

    /// The arm with this number, if the rule has one.
    pub fn numbered(number: usize, rule: Rule) -> Option<Self> {
        let (ends_at_enemy, bits) = (number >= ENEMY_END, number % ENEMY_END);
        let length = bits.checked_ilog2()? as usize;
        let exists = length <= reach(rule) && (!ends_at_enemy || rule.is_caro());
        exists.then_some(Self { length, stones: bits ^ 1 << length, ends_at_enemy })
    }

    /// The stones that touch the point.
    fn run(self) -> usize {
        self.stones.trailing_ones() as usize
    }

    fn is_closed(self) -> bool {
        self.ends_at_enemy && self.run() == self.length
    }

    fn cut(self, length: usize, rule: Rule) -> Self {
        Self { length, stones: self.stones % (1 << length), ends_at_enemy: rule.is_caro() }
    }
}

/// How far from a point a stone can change what it makes. Only freestyle never looks past a five.
pub const fn reach(rule: Rule) -> usize {
    if matches!(rule, Rule::Freestyle) { MARGIN - 1 } else { MARGIN }
}

/// The arm before a point and the arm after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape(pub [Arm; 2]);

impl Shape {
    pub fn number(self) -> usize {
        self.0[0].number() * ARMS + self.0[1].number()
    }

    /// Every shape of the rule, each after all those that have a stone more.
    pub fn all(rule: Rule) -> impl Iterator<Item = Self> {
        let arms = move || (0..ARMS).rev().filter_map(move |number| Arm::numbered(number, rule));
        arms().flat_map(move |before| arms().map(move |after| Self([before, after])))
    }

    /// How many steps from the point each empty cell lies.
    pub fn empties(self) -> impl Iterator<Item = i32> {
        let [before, after] = self.0;
        (-(before.length as i32)..=after.length as i32).filter(move |&steps| {
            steps != 0 && self.0[usize::from(steps > 0)].stones >> (steps.abs() - 1) & 1 == 0
        })
    }

    fn with_stone(mut self, steps: i32) -> Self {
        self.0[usize::from(steps > 0)].stones |= 1 << (steps.abs() - 1);
        self
    }

    pub fn with_enemy(mut self, steps: i32, rule: Rule) -> Self {
        let arm = &mut self.0[usize::from(steps > 0)];
        *arm = arm.cut(steps.unsigned_abs() as usize - 1, rule);
        self
    }

    fn run(self) -> usize {
        self.0[0].run() + 1 + self.0[1].run()
    }

    fn wins(self, rule: Rule, side: Side) -> bool {
        match self.run() {
            ..5 => false,
            5 => !self.0.iter().all(|arm| arm.is_closed()),
            _ => {
                matches!(rule, Rule::Freestyle | Rule::CaroOverline)
                    || (rule, side) == (Rule::Renju, Side::Second)
            }
        }
    }

    /// The pattern, given those of all shapes with a stone more.
    pub fn classify(self, rule: Rule, side: Side, known: &[Pattern]) -> Pattern {
        let has_fouls = (rule, side) == (Rule::Renju, Side::First);
        if self.wins(rule, side) {
            return Pattern::Five;
        }
        if self.run() > 5 && has_fouls {
            return Pattern::Foul;
        }
        let best = self.empties().map(|steps| known[self.with_stone(steps).number()]).max();
        if best != Some(Pattern::Five) {
            return best.map_or(Pattern::Dead, Pattern::one_stone_short);
        }
        let is_four =
            |shape: Self| shape.empties().any(|steps| shape.with_stone(steps).wins(rule, side));
        if self.empties().any(|steps| !is_four(self.with_enemy(steps, rule))) {
            Pattern::Four
        } else if has_fouls && self.run() < 4 {
            Pattern::Foul
        } else {
            Pattern::OpenFour
        }
    }
}
