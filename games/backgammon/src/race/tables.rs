//! Looks a race up in the best table that covers it.

use std::path::Path;

use once_cell::sync::Lazy;
use parking_lot::Mutex;
use trilude_tables::{Cache, Error, Fault};

use super::embedded;
use super::index::Goal;
use super::rolls::{Rolls, Row};
use super::side;
use super::slice::{BUILT_IN, Kind, Slice, SliceFile, cell_from_bytes};
use super::two_sided::{Cell, Grid, MOST_MEN, Order, Solver, UNIT, sides};
use crate::board::{Board, Dice, HOME, Men};
use crate::hypergammon;

/// Blocks kept in memory, of 4 KiB each.
const CACHED_BLOCKS: usize = 8192;

const BUILD: &str = "`trilude backgammon tables build --hypergammon` solves it";

/// The smallest two-sided table is too large to embed, and quick enough to solve on first use.
static SMALL: Lazy<(Order, Grid)> = Lazy::new(|| {
    let solver = Solver::new(BUILT_IN);
    let mut grid = Grid::new(BUILT_IN).expect("the smallest grid fits in memory");
    solver.solve(&mut grid, 0..sides(BUILT_IN), |_| {});
    (solver.order, grid)
});
static ORDER: Lazy<Order> = Lazy::new(|| Order::new(MOST_MEN));

/// The kind of table that answered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// Exact for money play.
    TwoSided,
    /// Exact if both sides play for the fewest rolls on average.
    OneSided,
}

impl Source {
    pub const fn name(self) -> &'static str {
        match self {
            Self::TwoSided => "two-sided table",
            Self::OneSided => "one-sided table",
        }
    }
}

/// The roller's money equities in units of the cube, by who has the cube.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cubeful {
    pub owned: f32,
    pub centred: f32,
    pub opposed: f32,
}

/// A race as the side on roll sees it before its throw. No backgammon is possible in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub source: Source,
    pub win: f32,
    pub win_gammon: f32,
    pub lose_gammon: f32,
    /// With the roller's best cube action. Only two-sided tables have it.
    pub cubeful: Option<Cubeful>,
}

/// The built-in tables, and any files that extend them.
pub struct Tables {
    /// By [`Kind::index`], then by level above [`BUILT_IN`].
    files: [Vec<Option<SliceFile>>; 3],
    cache: Cache<Vec<u8>>,
    hypergammon: Result<hypergammon::Table, Error>,
    /// One for each file that could not be used, with whether it has been reported.
    faults: Mutex<Vec<(Error, bool)>>,
}

impl Default for Tables {
    fn default() -> Self {
        let hypergammon = Err(Error::new("hypergammon-3", Fault::Missing));
        Self {
            files: Default::default(),
            cache: Cache::new(0),
            hypergammon,
            faults: Mutex::default(),
        }
    }
}

impl Tables {
    /// Adds the files in the user's folder of tables. One that is damaged is done without, and
    /// named by [`Tables::take_warnings`].
    pub fn open(folder: &Path) -> Self {
        let men = hypergammon::MOST_MEN;
        let hypergammon = hypergammon::Table::open(&hypergammon::path(folder, men), men);
        let mut tables = Self { cache: Cache::new(CACHED_BLOCKS), hypergammon, ..Self::default() };
        for slice in Slice::all() {
            let file = slice.open(folder).map_err(|error| {
                if error.fault != Fault::Missing {
                    tables.note(error);
                }
            });
            tables.files[slice.kind.index()].push(file.ok());
        }
        tables
    }

    /// What has gone wrong with files since the last call, once for each file.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut faults = self.faults.lock();
        let fresh = faults.iter_mut().filter(|(_, reported)| !reported);
        let report = |(error, reported): &mut (Error, bool)| {
            *reported = true;
            match self.hypergammon.as_ref().is_err_and(|fault| fault == error) {
                true => format!(
                    "{error}, so hypergammon is played badly, by backgammon's nets; {BUILD}"
                ),
                false => error.to_string(),
            }
        };
        fresh.map(report).collect()
    }

    fn note(&self, error: Error) {
        let mut faults = self.faults.lock();
        if faults.iter().all(|(known, _)| known.table != error.table) {
            faults.push((error, false));
        }
    }

    /// Looks up a game that is not over, in the best table that covers it.
    #[inline]
    pub fn probe(&self, board: Board) -> Option<Probe> {
        if board.has_contact() || board.result().is_some() {
            return None;
        }
        self.two_sided(board).or_else(|| self.one_sided(board))
    }

    /// Looks up a game of hypergammon that is not over. Its table is missed only once it is needed.
    pub fn hypergammon(&self, board: Board) -> Option<hypergammon::Values> {
        let found = self.hypergammon.as_ref().map_err(Clone::clone).and_then(|it| it.probe(board));
        found.map_err(|error| self.note(error)).ok()
    }

    fn two_sided(&self, board: Board) -> Option<Probe> {
        let [cubeless, owned, centred, opposed] = self.cell(board)?.map(equity);
        Some(Probe {
            source: Source::TwoSided,
            win: (1.0 + cubeless) / 2.0,
            win_gammon: 0.0,
            lose_gammon: 0.0,
            cubeful: Some(Cubeful { owned, centred, opposed }),
        })
    }

    fn one_sided(&self, board: Board) -> Option<Probe> {
        let (mover, opponent) = (board.mover(), board.opponent());
        let (ours, theirs) =
            (self.rolls(Goal::AllOff, mover)?, self.rolls(Goal::AllOff, opponent)?);
        let win = ours.beats(&theirs);
        let win_gammon = ours.beats(&self.rolls(Goal::FirstOff, opponent)?).min(win);
        let lose_gammon = theirs.overtakes(&self.rolls(Goal::FirstOff, mover)?).min(1.0 - win);
        Some(Probe {
            source: Source::OneSided,
            win: win as f32,
            win_gammon: win_gammon as f32,
            lose_gammon: lose_gammon.max(0.0) as f32,
            cubeful: None,
        })
    }

    /// The roller's exact money equities if it throws without doubling. A double that is taken
    /// is worth twice `opposed`.
    pub fn no_double(&self, board: Board) -> Option<Cubeful> {
        let [_, owned, centred, opposed] = self.after_the_throw(board)?;
        Some(Cubeful { owned, centred, opposed })
    }

    /// The equities of a [`Cell`] with no double first, worked out from those a roll later.
    pub(super) fn after_the_throw(&self, board: Board) -> Option<[f32; 4]> {
        board.result().is_none().then(|| self.cell(board))??;
        let mut sums = [0; 4];
        for dice in Dice::ALL {
            let mut lowest = Some([UNIT; 4]);
            board.for_each_play(dice, |_, after| {
                let both = lowest.zip(self.cell(after.flip()));
                lowest = both.map(|(a, b)| std::array::from_fn(|cube| a[cube].min(b[cube])));
            });
            for (sum, reply) in sums.iter_mut().zip(lowest?) {
                *sum -= i32::from(reply) * i32::from(dice.ways());
            }
        }
        let [cubeless, owned, centred, opposed] = sums;
        Some([cubeless, opposed, centred, owned].map(|sum| sum as f32 / (36.0 * f32::from(UNIT))))
    }

    /// The mean number of rolls that `men` need. It tells plays apart once the chances are too
    /// near 0 or 1 to do so.
    pub fn mean_rolls(&self, men: Men) -> Option<f32> {
        self.rolls(Goal::AllOff, men).map(|rolls| rolls.mean as f32)
    }

    /// The rolls that `men` need to reach `goal`, if a one-sided table has them.
    #[inline]
    pub fn rolls(&self, goal: Goal, men: Men) -> Option<Rolls> {
        if goal.is_reached(men) {
            Some(Rolls::default())
        } else if men.rearmost() <= HOME {
            Some(embedded::rolls(goal, men))
        } else {
            let slice = Slice { kind: Kind::OneSided(goal), level: men.rearmost() };
            let file = self.file(slice)?;
            let record = goal.index(men) - slice.sides().start;
            self.read(slice, file, record, |row| Rolls::from_row(Row(row)))
        }
    }

    pub(super) fn cell(&self, board: Board) -> Option<Cell> {
        if !board.is_bear_off() {
            return None;
        }
        let (roller, other) = (board.mover(), board.opponent());
        let level = side::left(roller).max(side::left(other));
        if level <= BUILT_IN {
            let (order, grid) = &*SMALL;
            return Some(grid.get(order.place(roller), order.place(other)));
        }
        let slice = Slice { kind: Kind::TwoSided, level };
        let file = self.file(slice)?;
        let record = slice.record_of(ORDER.place(roller), ORDER.place(other));
        self.read(slice, file, record, cell_from_bytes)
    }

    #[inline]
    fn file(&self, slice: Slice) -> Option<&SliceFile> {
        self.files[slice.kind.index()].get(usize::from(slice.level - BUILT_IN))?.as_ref()
    }

    fn read<R>(
        &self,
        slice: Slice,
        file: &SliceFile,
        record: usize,
        decode: impl Fn(&[u8]) -> R,
    ) -> Option<R> {
        let (per_block, length) = (slice.records_per_block(), slice.record_bytes());
        let (number, start) = (record / per_block, record % per_block * length);
        let key = (number << 8 | slice.kind.index() << 4 | usize::from(slice.level)) as u64;
        let read = |block: &Vec<u8>| decode(&block[start..][..length]);
        let found = self.cache.get_or_load(key, || file.block(number), read);
        found.map_err(|error| self.note(error)).ok()
    }
}

#[inline]
pub(super) fn equity(stored: i16) -> f32 {
    f32::from(stored) / f32::from(UNIT)
}
