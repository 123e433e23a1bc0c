//! The board that the prover plays on: bare stones, so that a move costs next to nothing.

use arrayvec::ArrayVec;

use super::windows::{Counts, Windows, cell, cells, stones};
use crate::board::lines::Lines;
use crate::board::{Board, Direction, Pattern, PointSet, Tables, renju};
use crate::{Move, Position, Rules};
use trilude_core::Side;
use trilude_core::job::derive_seed;

/// The points that stop a four. Only caro has two: the gap, and the end that closes the five.
pub type Blocks = ArrayVec<Move, 2>;

/// What one side can force right now.
#[derive(Clone, Default)]
pub struct Forcing {
    /// A point that makes five.
    pub five: Option<Move>,
    /// Where there is such a point: the enemy's moves that leave none.
    pub blocks: Blocks,
    /// The points that make a four.
    pub fours: PointSet,
}

#[derive(Clone)]
pub struct StoneBoard {
    pub rules: Rules,
    pub tables: &'static Tables,
    pub lines: Lines,
    key: u64,
}

impl StoneBoard {
    pub fn new(position: &Position) -> Self {
        Self::with_stones(position.rules(), position.lines(), position.stones())
    }

    pub fn of(board: &Board) -> Self {
        let stones = board.stones().into_iter().filter_map(|at| Some((at, board.stone(at)?)));
        Self::with_stones(board.rules(), board.lines(), stones)
    }

    fn with_stones(
        rules: Rules,
        lines: &Lines,
        stones: impl Iterator<Item = (Move, Side)>,
    ) -> Self {
        let variant = u32::from_le_bytes([rules.rule as u8, rules.width, rules.height, 0]);
        let keys = stones.map(|(point, side)| Self::stone_key(point, side));
        let key = keys.fold(derive_seed(u64::MAX, variant.into()), |all, key| all ^ key);
        Self { rules, tables: Tables::of(rules.rule), lines: lines.clone(), key }
    }

    #[inline]
    fn stone_key(point: Move, side: Side) -> u64 {
        derive_seed(side.index() as u64, point.index() as u64)
    }

    /// The key of the stones, together with the side to move.
    #[inline]
    pub fn key(&self, turn: Side) -> u64 {
        self.key ^ Self::stone_key(Move::PASS, turn)
    }

    /// Puts a stone on an empty point, or takes that stone off again.
    #[inline]
    pub fn toggle(&mut self, point: Move, side: Side) {
        self.lines.toggle(point, side);
        self.key ^= Self::stone_key(point, side);
    }

    #[inline]
    pub fn patterns(&self, point: Move, side: Side) -> [Pattern; 4] {
        self.tables.patterns(&self.lines, point, side)
    }

    /// Whether `side` may play on this empty point.
    #[inline]
    pub fn allows(&self, point: Move, side: Side) -> bool {
        side == Side::Second || !renju::is_forbidden(self.tables, &self.lines, point)
    }

    /// The points that stop the four which `side` has through `point`.
    #[inline]
    pub fn blocks(&self, point: Move, direction: Direction, side: Side) -> Blocks {
        let spoilers = self.tables.spoilers(self.lines.window(point, direction), side);
        spoilers.map(|steps| point.step(direction, steps)).collect()
    }

    /// The empty points where one more stone gives the line through `point` a wanted pattern.
    #[inline]
    pub fn extensions<F: Fn(Pattern) -> bool>(
        &self,
        point: Move,
        direction: Direction,
        side: Side,
        is_wanted: F,
    ) -> impl Iterator<Item = Move> + use<F> {
        let (window, tables) = (self.lines.window(point, direction), self.tables);
        window
            .empties(tables.reach)
            .filter(move |&steps| is_wanted(tables.pattern(window.with(steps, side), side)))
            .map(move |steps| point.step(direction, steps))
    }

    pub fn forcing(&self, side: Side) -> Forcing {
        let mut forcing = Forcing::default();
        for_each_line(&self.lines, self.rules, side, 3, |direction, line, windows| {
            let points = |mask| cells(mask).map(move |cell| Lines::point(direction, line, cell));
            let counts = Counts::of::<5>(windows.own);
            points(windows.gaps(windows.live & counts.exactly(3)))
                .for_each(|point| forcing.fours.insert(point));
            for start in cells(windows.live & counts.exactly(4)) {
                let killers = points(windows.killers(start));
                forcing.blocks = match forcing.five {
                    None => killers.collect(),
                    Some(_) => killers.filter(|point| forcing.blocks.contains(point)).collect(),
                };
                forcing.five = points(windows.gaps(cell(start))).next();
            }
        });
        forcing
    }
}

/// Visits the lines in which `side` has at least `least` stones.
#[inline]
pub fn for_each_line(
    lines: &Lines,
    rules: Rules,
    side: Side,
    least: u32,
    mut visit: impl FnMut(Direction, usize, Windows),
) {
    let (right, top) = (rules.width - 1, rules.height - 1);
    for direction in Direction::ALL {
        // The first and last lines that are five cells long.
        let ends = match direction {
            Direction::Row | Direction::Column => [(0, 0), (right, top)],
            Direction::Diagonal => [(0, top - 4), (right - 4, 0)],
            Direction::Antidiagonal => [(0, 4), (right - 4, top)],
        };
        let [first, last] = ends.map(|(x, y)| Lines::locate(Move::at(x, y), direction).0);
        let words = &lines.words()[direction as usize];
        // Which lines qualify is hard to predict, so they are picked without branches.
        let mut picked = words[first..=last].iter().rev().fold(0, |picked: u64, &word| {
            let rest = (1..least).fold(stones(word, side), |own, _| own & own.wrapping_sub(1));
            picked << 1 | u64::from(rest != 0)
        });
        while picked != 0 {
            let line = first + picked.trailing_zeros() as usize;
            picked &= picked - 1;
            visit(direction, line, Windows::of(words[line], side, rules.rule));
        }
    }
}

/// The line that two points share, if they lie in one window.
#[inline]
pub fn shared_line(a: Move, b: Move) -> Option<Direction> {
    let (dx, dy) = (i32::from(a.x()) - i32::from(b.x()), i32::from(a.y()) - i32::from(b.y()));
    match (dx, dy) {
        _ if dx.abs().max(dy.abs()) > 4 => None,
        (_, 0) => Some(Direction::Row),
        (0, _) => Some(Direction::Column),
        _ if dx == dy => Some(Direction::Diagonal),
        _ if dx == -dy => Some(Direction::Antidiagonal),
        _ => None,
    }
}
