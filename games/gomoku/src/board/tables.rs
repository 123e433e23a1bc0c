//! A rule's look-up tables, built on first use.

use once_cell::sync::OnceCell;

use super::lines::{Lines, Window};
use super::shape::{self, ARMS, Arm, SHAPES, Shape};
use super::{Pattern, Threat};
use crate::moves::{Direction, MARGIN};
use crate::{Move, Rule};
use trilude_core::Side;

/// Tables of shapes have this length, so that masking a number replaces a bounds check.
pub const SHAPE_SLOTS: usize = SHAPES.next_power_of_two();
/// A point's four patterns are packed into a `u16`, by direction, in this many bits each.
pub(super) const PATTERN_BITS: usize = 4;

/// Tells from the cells around a point what a stone there would make.
pub struct Tables {
    pub rule: Rule,
    /// See [`shape::reach`].
    pub reach: usize,
    /// Each half of a window's share of its shape's number: Black's in the low half, White's in
    /// the high half.
    before: [u32; Window::HALVES],
    after: [u32; Window::HALVES],
    patterns: [[Pattern; SHAPE_SLOTS]; 2],
    /// For threes and better, a bit for each cell where an enemy stone weakens the pattern.
    spoilers: [[u16; SHAPE_SLOTS]; 2],
    threats: [[Threat; 1 << (4 * PATTERN_BITS)]; 2],
}

impl Tables {
    pub fn of(rule: Rule) -> &'static Self {
        static TABLES: [OnceCell<Box<Tables>>; Rule::ALL.len()] = [const { OnceCell::new() }; _];
        TABLES[rule as usize].get_or_init(|| Self::build(rule))
    }

    fn build(rule: Rule) -> Box<Self> {
        let arms = |half: usize, cells: [usize; MARGIN]| {
            let [black, white] = Side::BOTH.map(|side| {
                let cells = cells.into_iter().map(|cell| half >> (2 * cell) & 3);
                Arm::read(cells, side, rule).number() as u32
            });
            black | white << 16
        };
        let mut tables = Box::new(Self {
            rule,
            reach: shape::reach(rule),
            before: std::array::from_fn(|half| arms(half, [4, 3, 2, 1, 0]) * ARMS as u32),
            after: std::array::from_fn(|half| arms(half, [0, 1, 2, 3, 4])),
            patterns: [[Pattern::Dead; _]; 2],
            spoilers: [[0; _]; 2],
            threats: [[Threat::None; _]; 2],
        });
        for side in Side::BOTH {
            tables.fill_shapes(side);
            tables.fill_threats(side);
        }
        tables
    }

    fn fill_shapes(&mut self, side: Side) {
        let (rule, patterns) = (self.rule, &mut self.patterns[side.index()]);
        for shape in Shape::all(rule) {
            patterns[shape.number()] = shape.classify(rule, side, patterns);
        }
        for shape in Shape::all(rule).filter(|shape| patterns[shape.number()] >= Pattern::Three) {
            self.spoilers[side.index()][shape.number()] = shape
                .empties()
                .filter(|&at| {
                    patterns[shape.with_enemy(at, rule).number()] < patterns[shape.number()]
                })
                .fold(0, |bits, steps| bits | 1 << (steps + MARGIN as i32));
        }
    }

    fn fill_threats(&mut self, side: Side) {
        let has_fouls = (self.rule, side) == (Rule::Renju, Side::First);
        let kinds = Pattern::ALL.len();
        for number in 0..kinds.pow(4) {
            let patterns =
                [0, 1, 2, 3].map(|digit| Pattern::ALL[number / kinds.pow(digit) % kinds]);
            self.threats[side.index()][usize::from(pack(patterns))] =
                Threat::combine(patterns, has_fouls);
        }
    }

    /// The numbers of both players' shapes around a point.
    #[inline]
    pub fn shapes(&self, window: Window) -> [usize; 2] {
        let both = (self.before[window.before()] + self.after[window.after()]) as usize;
        [both % SHAPE_SLOTS, (both >> 16) % SHAPE_SLOTS]
    }

    #[inline]
    pub fn pattern_of_shape(&self, shape: usize, side: Side) -> Pattern {
        self.patterns[side.index()][shape]
    }

    /// What a stone in the middle of the window makes, whether or not one is there.
    #[inline]
    pub fn pattern(&self, window: Window, side: Side) -> Pattern {
        self.pattern_of_shape(self.shapes(window)[side.index()], side)
    }

    /// What a stone on `point` makes in each direction, whether or not one is there.
    #[inline]
    pub fn patterns(&self, lines: &Lines, point: Move, side: Side) -> [Pattern; 4] {
        Direction::ALL.map(|direction| self.pattern(lines.window(point, direction), side))
    }

    /// How many steps from the point an enemy stone would weaken its three, four or five.
    #[inline]
    pub fn spoilers(&self, window: Window, side: Side) -> impl Iterator<Item = i32> + use<> {
        let mut bits = self.spoilers[side.index()][self.shapes(window)[side.index()]];
        std::iter::from_fn(move || {
            (bits != 0).then(|| {
                let cell = bits.trailing_zeros();
                bits &= bits - 1;
                cell as i32 - MARGIN as i32
            })
        })
    }

    #[inline]
    pub(super) fn threat(&self, packed: u16, side: Side) -> Threat {
        self.threats[side.index()][usize::from(packed)]
    }
}

pub(super) fn pack(patterns: [Pattern; 4]) -> u16 {
    patterns.iter().rev().fold(0, |packed, &pattern| packed << PATTERN_BITS | pattern as u16)
}
