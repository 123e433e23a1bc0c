//! Solves hypergammon by sweeping over all positions until their values stand still.
//!
//! A sweep goes up by the two sides' pips together, so only a hit or a dance leads to a value of
//! the sweep before. Positions with equal pips are valued side by side, and the result does not
//! depend on threads or interruptions.

use std::fs;
use std::ops::Range;
use std::path::Path;

use trilude_core::job::derive_seed;
use trilude_tables::Error;

use super::sides::{self, Places, Sides};
use super::table::{self, CERTAIN, Record, Table, UNIT};
use crate::board::{BAR, Board, Dice, OFF, Step};
use crate::parallel;

/// The last sweep moves no equity by more than this many [`UNIT`]s.
const SETTLED: i32 = 1;
/// It also moves the mean chance of a gammon by no more than this, of [`CERTAIN`]. Gammons won and
/// lost cancel in the equities, which therefore settle sooner.
const SETTLED_GAMMONS: f64 = 0.25;
/// Far more than are needed. It keeps rounding from ever making the sweeps go round in a circle.
const MOST_SWEEPS: u8 = 100;
/// The build's state is saved after every so many sweeps.
const SAVE_EVERY: u8 = 4;

/// News of a build.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub number: u8,
    /// The most by which it moved an equity.
    pub change: f32,
}

/// Builds the table for so many men a side, going on from the state of a build that was cut
/// short. `report` hears of each sweep, and ends the build early by returning false.
pub fn build(
    tables: &Path,
    men: u8,
    threads: usize,
    report: &mut dyn FnMut(Sweep) -> bool,
) -> Result<(), Error> {
    let path = table::path(tables, men);
    let state = path.with_extension("state");
    let no_room = |cause| Error::unwritable(path.display(), &cause);
    let mut solver = Solver::new(men).map_err(no_room)?;
    let resumed = Table::open(&state, men).and_then(|saved| solver.load(&saved));
    let mut number = resumed.unwrap_or_else(|_| solver.reset());
    loop {
        let gammons = solver.mean_gammons();
        let change = solver.sweep(threads);
        let drift = (solver.mean_gammons() - gammons).abs();
        number = number.saturating_add(1);
        let goes_on = report(Sweep { number, change: change as f32 / UNIT as f32 });
        let save = |path| Table::write(path, men, number, solver.records.chunks(solver.count()));
        if change <= SETTLED && drift <= SETTLED_GAMMONS || number >= MOST_SWEEPS {
            save(&path)?;
            fs::remove_file(&state).ok();
            return Ok(());
        } else if !goes_on {
            return save(&state);
        } else if number.is_multiple_of(SAVE_EVERY) {
            save(&state)?;
        }
    }
}

/// What a play needs to know of the position that it leads to, for the side then on roll.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Reply {
    /// After its cube action.
    equities: [i16; 4],
    /// The cubeless equity above the position's index, so that the least key names the best play.
    key: i64,
}

impl Reply {
    /// What a blocked play leads to: worse for its player than any other.
    const BLOCKED: Self = Self { equities: [i16::MAX; 4], key: i64::MAX };
}

/// A way to play a whole throw, if nothing is in the way.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Way {
    after: u32,
    /// The points that its men land on, a bit each.
    landings: u32,
}

/// Tells what a [`Way`] does to one opposing side, without a branch.
struct Target {
    /// The side's points, in the mover's numbering.
    points: u32,
    /// Multiplies each subset of them into a slot of its own.
    magic: u32,
    /// Where the replies of the side begin, once those points are landed on.
    rows: [u32; 16],
}

impl Target {
    fn new(sides: &Sides, side: Places) -> Self {
        let bit = |place: u8| if place == OFF || place == BAR { 0 } else { 1u32 << (BAR - place) };
        let points = side.into_iter().fold(0, |points, place| points | bit(place));
        let is_made = |place| side.iter().filter(|&&other| other == place).count() > 1;
        let fewer = |&subset: &u32| subset.checked_sub(1).map(|less| less & points);
        let subsets = std::iter::successors(Some(points), fewer);
        let row = |landings: u32| {
            let is_hit = |place: u8| bit(place) & landings != 0;
            let number = match side.into_iter().any(|place| is_hit(place) && is_made(place)) {
                true => sides.all.len(),
                false => sides.number(side.map(|place| if is_hit(place) { BAR } else { place })),
            };
            (number * sides.all.len()) as u32
        };
        let fits = |magic: u64| {
            let mut target = Self { points, magic: magic as u32, rows: [u32::MAX; 16] };
            for subset in subsets.clone() {
                let slot = &mut target.rows[target.slot(subset)];
                (*slot == u32::MAX).then(|| *slot = row(subset))?;
            }
            Some(target)
        };
        (0..).find_map(|draw| fits(derive_seed(0, draw))).expect("one multiplier in ten fits")
    }

    #[inline]
    fn slot(&self, landings: u32) -> usize {
        ((landings & self.points).wrapping_mul(self.magic) >> 28) as usize
    }
}

struct Solver {
    men: u8,
    sides: Sides,
    /// The numbers of the sides with so many pips.
    by_pips: Vec<Range<usize>>,
    /// The ways of each side and throw lie between two neighbours in `starts`.
    ways: Vec<Way>,
    starts: Vec<u32>,
    targets: Vec<Target>,
    /// A row for each roller, with a column for each opponent.
    records: Vec<Record>,
    /// The same, and then a row of [`Reply::BLOCKED`].
    replies: Vec<Reply>,
}

impl Solver {
    fn new(men: u8) -> std::io::Result<Self> {
        let sides = Sides::new(men);
        let (all, count) = (&sides.all, sides.all.len());
        let first_with = |pips| all.partition_point(|&side| sides::pips(side) < pips);
        let most_pips = usize::from(BAR * men);
        let by_pips = (0..=most_pips).map(|pips| first_with(pips)..first_with(pips + 1)).collect();
        let (mut ways, mut starts) = (Vec::new(), vec![0]);
        for &side in all {
            for dice in Dice::ALL {
                ways.extend(ways_of(&sides, side, dice));
                starts.push(ways.len() as u32);
            }
        }
        let targets = all.iter().map(|&side| Target::new(&sides, side)).collect();
        let short = |()| {
            let megabytes = count * count * (size_of::<Record>() + size_of::<Reply>()) / 1_000_000;
            std::io::Error::other(format!("solving it needs {megabytes} MB of memory"))
        };
        let records = bytemuck::try_zeroed_vec(count * count).map_err(short)?;
        let mut replies = bytemuck::try_zeroed_vec(count * (count + 1)).map_err(short)?;
        replies[count * count..].fill(Reply::BLOCKED);
        Ok(Self { men, sides, by_pips, ways, starts, targets, records, replies })
    }

    fn count(&self) -> usize {
        self.sides.all.len()
    }

    fn mean_gammons(&self) -> f64 {
        let total: u64 = self.records.iter().map(|record| u64::from(record.chances[1])).sum();
        total as f64 / self.records.len() as f64
    }

    /// Returns by how much an equity has changed, in [`UNIT`]s.
    fn set(&mut self, index: usize, record: Record) -> i32 {
        let old = std::mem::replace(&mut self.records[index], record);
        let key = i64::from(record.cubeless()) << 32 | index as i64;
        self.replies[index] = Reply { equities: record.after_cube_action(), key };
        let cubeless = (record.cubeless() - old.cubeless()).abs() / (CERTAIN / UNIT);
        let changes = old.equities.into_iter().zip(record.equities);
        changes.map(|(old, new)| i32::from(old.abs_diff(new))).fold(cubeless, i32::max)
    }

    /// Makes every game even, but those that are over. Returns the sweeps made: none.
    fn reset(&mut self) -> u8 {
        let chances = [0.5, 0.22, 0.015, 0.22, 0.015].map(|share| (share * CERTAIN as f32) as u16);
        let even = Record { chances, ..Record::default() };
        for index in 0..self.records.len() {
            let (roller, other) = (index / self.count(), index % self.count());
            let ended = || sides::board(self.sides.all[roller], [OFF; 3])?.result_with(self.men);
            let points = (other == 0).then(ended).flatten();
            self.set(index, points.map_or(even, |points| Record::lost(-points)));
        }
        0
    }

    /// Returns the sweeps made.
    fn load(&mut self, saved: &Table) -> Result<u8, Error> {
        for roller in 0..self.count() {
            for (index, record) in (roller * self.count()..).zip(saved.row(roller)?) {
                self.set(index, record);
            }
        }
        Ok(saved.sweeps())
    }

    /// Returns the largest change of an equity, in [`UNIT`]s.
    fn sweep(&mut self, threads: usize) -> i32 {
        let (most_pips, mut change) = (self.by_pips.len() - 1, 0);
        for pips in 2..=2 * most_pips {
            let [least, most] = [pips.saturating_sub(most_pips).max(1), most_pips.min(pips - 1)];
            let others = self.by_pips[least].start..self.by_pips[most].end;
            let column = |task| {
                let other = others.start + task;
                let rollers = self.by_pips[pips - sides::pips(self.sides.all[other])].clone();
                let cell =
                    |roller| Some((roller * self.count() + other, self.value(roller, other)?));
                Some(rollers.filter_map(cell).collect::<Vec<_>>())
            };
            let columns = parallel::map(threads, others.len(), column).expect("no task gives up");
            for (index, record) in columns.into_iter().flatten() {
                change = change.max(self.set(index, record));
            }
        }
        change
    }

    /// The mean over the throws of the best play's value. `None` if the sides share a point.
    fn value(&self, roller: usize, other: usize) -> Option<Record> {
        let target = &self.targets[other];
        if self.sides.all[roller].iter().any(|&place| target.points >> place & 1 != 0) {
            return None;
        }
        let starts = &self.starts[roller * Dice::ALL.len()..][..=Dice::ALL.len()];
        // All the replies are found before any record is read, so that those reads overlap.
        let mut bests = [Reply::BLOCKED; Dice::ALL.len()];
        for ((best, bounds), dice) in bests.iter_mut().zip(starts.windows(2)).zip(Dice::ALL) {
            let ways = self.ways[bounds[0] as usize..bounds[1] as usize].iter();
            *best = self.least(ways.map(|way| target.rows[target.slot(way.landings)] + way.after));
            if best.key == Reply::BLOCKED.key {
                *best = self.least_when_blocked(roller, other, dice);
            }
        }
        let (mut chances, mut equities) = ([0; 5], [0; 4]);
        for (best, dice) in bests.iter().zip(Dice::ALL) {
            let (ways, reply) = (i32::from(dice.ways()), &self.records[best.key as u32 as usize]);
            chances = std::array::from_fn(|n| chances[n] + ways * i32::from(reply.chances[n]));
            equities = std::array::from_fn(|n| equities[n] - ways * i32::from(best.equities[n]));
        }
        let [lose, lose_gammon, lose_backgammon, gammon, backgammon] = chances.map(mean);
        let chances = [CERTAIN - lose, gammon, backgammon, lose_gammon, lose_backgammon];
        equities.swap(0, 1);
        Some(Record {
            chances: chances.map(|c| c as u16),
            equities: equities.map(|e| mean(e) as i16),
        })
    }

    /// The least that the opponent can be held to, by each measure.
    #[inline]
    fn least(&self, indices: impl Iterator<Item = u32>) -> Reply {
        indices.map(|index| self.replies[index as usize]).fold(Reply::BLOCKED, |least, reply| {
            Reply {
                equities: std::array::from_fn(|n| least.equities[n].min(reply.equities[n])),
                key: least.key.min(reply.key),
            }
        })
    }

    /// Where the whole throw cannot be played, the rules say which part must be.
    #[cold]
    fn least_when_blocked(&self, roller: usize, other: usize, dice: Dice) -> Reply {
        let board = sides::board(self.sides.all[roller], self.sides.all[other]);
        let index = |(_, after): (_, Board)| {
            let [roller, other] =
                [after.opponent(), after.mover()].map(|m| self.sides.number_of(m));
            (roller * self.count() + other) as u32
        };
        self.least(board.expect("the sides share no point").plays(dice).into_iter().map(index))
    }
}

/// A thirty-sixth, rounded to the nearest and a half to the even, so that errors do not add up.
#[inline]
fn mean(sum: i32) -> i32 {
    (sum + 17 + (sum.div_euclid(36) & 1)).div_euclid(36)
}

/// Every order of a throw's steps that differs in where it ends or lands.
fn ways_of(sides: &Sides, side: Places, dice: Dice) -> Vec<Way> {
    fn walk(sides: &Sides, board: Board, dice: &[u8], landings: u32, ways: &mut Vec<Way>) {
        let (men, count) = (board.mover(), ways.len());
        if let [die, ref later @ ..] = *dice {
            for step in (1..=BAR).filter(|&from| men.at(from) > 0).map(|from| Step { from, die }) {
                if let Some(after) = board.step(step) {
                    walk(sides, after, later, landings | 1 << step.to(), ways);
                }
            }
        }
        if ways.len() == count {
            ways.push(Way { after: sides.number_of(men) as u32, landings });
        }
    }

    let mut ways = Vec::new();
    let (high, low) = (dice.high(), dice.low());
    let orders: &[&[u8]] =
        if dice.is_double() { &[&[high; 4]] } else { &[&[high, low], &[low, high]] };
    if let Some(board) = sides::board(side, [OFF; 3]) {
        orders.iter().for_each(|order| walk(sides, board, order, 0, &mut ways));
    }
    ways.sort_unstable();
    ways.dedup();
    ways
}
