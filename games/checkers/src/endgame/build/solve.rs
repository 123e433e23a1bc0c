//! Solves a sheet and its mirror together, 64 positions to the word.
//!
//! A move changes only the mover's army, so it links whole rows: a row's results follow from the
//! union of a few rows of the opposite sheet, transposed. Conversions lead to finished sheets and
//! are looked at once. Pass `n` then finds, through king steps, the positions whose MTC is `n`,
//! and looks only at rows next to those that the pass before it changed.

use std::sync::Arc;

use super::captures::{Captures, successor};
use super::grid::{Change, Grid};
use super::moves::{ArmyList, Links, Steps};
use super::store::{BuildError, Store};
use crate::endgame::layout::geometry::{EVERY_WAY, FORWARD, members, step_targets};
use crate::endgame::layout::{BLOCK_ROWS, Contacts, Pair, Place, Sheet, Slice, WIDTH};
use crate::endgame::storage::mtc;

/// Marking the rows next to a changed one costs about as much as looking at this many.
const MARKING_COST: u32 = 2;

/// A sheet while it is solved, and afterwards.
pub struct Solution {
    pub sheet: Sheet,
    pub movers: Arc<ArmyList>,
    pub waiters: Arc<ArmyList>,
    steps: Arc<Steps>,
    /// A position that is not decided yet stands as a draw.
    pub results: Grid,
    /// Laid out as `results`: the positions in which the mover has no capture.
    quiet: Vec<u64>,
    /// Laid out as `results`: those in which a man's step at least draws.
    escapes: Vec<u64>,
    /// By tile: the rows that have a quiet position not yet decided.
    open: Vec<u64>,
    /// What this pass has changed.
    changed: Vec<Change>,
    /// By block.
    pub distances: Vec<Option<Box<mtc::Block>>>,
    /// The last pass that decided something, and one position that it decided.
    pub longest: Option<(u8, Place)>,
}

/// A sheet as its mirror sees it.
struct View {
    transposed: Grid,
    /// By tile: the rows that the last pass changed.
    news: Vec<u64>,
}

/// Solves a sheet and its mirror, or a sheet that is its own. Returns each also transposed.
pub fn solve(store: &Store, round: &[Sheet]) -> Result<Vec<(Solution, Grid)>, BuildError> {
    let (mut solutions, mut blocked) = (Vec::new(), Vec::new());
    for &sheet in round {
        let mut solution = Solution::new(store, sheet);
        blocked.push(solution.convert(store)?);
        solutions.push(solution);
    }
    for (solution, blocked) in solutions.iter_mut().zip(blocked.iter().rev()) {
        solution.block(blocked);
    }
    let view = |solution: &Solution| View {
        transposed: solution.results.transposed(),
        news: vec![u64::MAX; solution.open.len()],
    };
    let mut views: Vec<View> = solutions.iter().map(view).collect();
    for pass in 2..=u8::MAX {
        store.check_cancelled()?;
        for (solution, mirror) in solutions.iter_mut().zip(views.iter_mut().rev()) {
            solution.step_kings(mirror, pass);
        }
        if solutions.iter().all(|solution| solution.changed.is_empty()) {
            let grids = views.into_iter().map(|view| view.transposed);
            return Ok(solutions.into_iter().zip(grids).collect());
        }
        for (solution, view) in solutions.iter_mut().zip(&mut views) {
            for change in solution.changed.drain(..) {
                solution.results.copy_change(change, &mut view.transposed);
                view.news[change.band * solution.results.strips + change.strip] = change.columns;
            }
        }
    }
    Err(BuildError::TooLong(Slice::of(round[0])))
}

impl Solution {
    fn new(store: &Store, sheet: Sheet) -> Self {
        let results = Grid::new(sheet.mover.size(), sheet.waiter.size());
        let tiles = results.strips * results.height;
        Self {
            sheet,
            movers: store.army_list(sheet.mover),
            waiters: store.army_list(sheet.waiter),
            steps: store.steps(sheet.mover),
            results,
            quiet: vec![0; tiles * WIDTH],
            escapes: vec![0; tiles * WIDTH],
            open: vec![0; tiles],
            changed: Vec::new(),
            distances: vec![None; sheet.blocks()],
            longest: None,
        }
    }

    /// The most memory that solving a sheet takes, beside what it gets from the store.
    pub fn bytes(sheet: Sheet) -> usize {
        let (rows, columns) = (sheet.mover.size(), sheet.waiter.size());
        let has_distances = sheet.mover.force.kings > 0;
        3 * Grid::bytes(rows, columns)
            + 2 * rows * size_of::<Pair>()
            + usize::from(has_distances) * sheet.blocks() * size_of::<mtc::Block>()
    }

    /// For each row of a strip, the positions in which the mover has no capture.
    pub fn quiet(&self, strip: usize) -> &[u64] {
        &self.quiet[strip * self.results.height * WIDTH..][..self.movers.armies.len()]
    }

    /// Decides all that needs no king's step. Returns the rows and columns of the positions with
    /// no move at all, if a king's step can lead to them.
    fn convert(&mut self, store: &Store) -> Result<Vec<(usize, usize)>, BuildError> {
        let Sheet { mover, waiter } = self.sheet;
        let mut stepped: Vec<(&Links, Arc<Grid>)> = Vec::new();
        let steps =
            [(&self.steps.men, mover.advanced(1)), (&self.steps.crownings, mover.crowned(1))];
        for (links, group) in steps {
            if let Some(group) = group {
                stepped.push((links, successor(store, Sheet { mover: waiter, waiter: group })?));
            }
        }
        let armies = &self.movers.armies;
        let king_targets: Vec<u32> = armies
            .iter()
            .map(|army| step_targets(army.kings, EVERY_WAY) & !army.pieces())
            .collect();
        let mut captures = Captures::new(store, self.sheet);
        let mut blocked = Vec::new();
        for (nth, strip) in self.waiters.strips.iter().enumerate() {
            store.check_cancelled()?;
            let (contacts, first) = (Contacts::new(strip), nth * self.results.height * WIDTH);
            let results = self.results.strip_mut(nth);
            captures.gather(nth, results)?;
            for (row, (&army, result)) in armies.iter().zip(results).enumerate() {
                let quiet = contacts.quiet(army);
                let by_men = stepped.iter().map(|(links, grid)| links.gather(row, grid.strip(nth)));
                let by_men = by_men.fold(Pair::default(), |all, reached| all | reached);
                let mut lost = quiet & !by_men.unwon;
                for target in members(king_targets[row]) {
                    if lost == 0 {
                        break;
                    }
                    lost &= strip.occupied[target];
                }
                if lost != 0 && waiter.force.kings > 0 {
                    let targets = step_targets(army.men, FORWARD) & !army.pieces();
                    let columns = members(lost & strip.all_occupied(targets));
                    blocked.extend(columns.map(|column| (row, nth * WIDTH + column)));
                }
                let stepping = Pair { lost, unwon: quiet & !by_men.lost };
                *result = result.backed_up(strip.all_empty(army.pieces()) & !quiet) | stepping;
                (self.quiet[first + row], self.escapes[first + row]) = (quiet, by_men.unwon);
                self.open[(first + row) / WIDTH] |=
                    u64::from(stepping.drawn() != 0) << (row % WIDTH);
            }
        }
        Ok(blocked)
    }

    /// Marks as won the positions from which a king's step leaves the other side no move. Their
    /// MTC is 1, so the passes would find them too late.
    fn block(&mut self, blocked_in_mirror: &[(usize, usize)]) {
        for &(column, next_row) in blocked_in_mirror {
            let (strip, bit) = (column / WIDTH, 1 << (column % WIDTH));
            for row in self.steps.kings.from(next_row).iter().map(|&row| row as usize) {
                let won = self.quiet(strip)[row] & bit;
                self.results.strip_mut(strip)[row].unwon &= !won;
            }
        }
    }

    /// One pass: decides the positions whose MTC is `pass`, and clears the mirror's news.
    fn step_kings(&mut self, mirror: &mut View, pass: u8) {
        if self.sheet.mover.force.kings == 0 {
            return;
        }
        let height = self.results.height;
        let mut due = vec![0; height];
        for (strip, news) in mirror.news.chunks_exact_mut(height).enumerate() {
            if self.find_due_rows(strip, news, &mut due) {
                self.step_strip(strip, mirror.transposed.strip(strip), &due, pass);
            }
            news.fill(0);
        }
    }

    /// Sets `due` to a superset of the rows that `news` may decide. Returns whether there are any.
    fn find_due_rows(&self, strip: usize, news: &[u64], due: &mut [u64]) -> bool {
        let count = |rows: &[u64]| {
            rows.iter().filter(|&&rows| rows != 0).map(|rows| rows.count_ones()).sum::<u32>()
        };
        let changed = count(news);
        if changed == 0 {
            return false;
        }
        if changed * MARKING_COST >= count(&self.open[strip * due.len()..][..due.len()]) {
            due.fill(u64::MAX);
            return true;
        }
        due.fill(0);
        for (band, &rows) in news.iter().enumerate() {
            for row in members(rows) {
                // King steps can be taken back, so the rows they lead to also lead here.
                for &before in self.steps.kings.from(band * WIDTH + row) {
                    due[before as usize / WIDTH] |= 1 << (before as usize % WIDTH);
                }
            }
        }
        true
    }

    fn step_strip(&mut self, strip: usize, mirror: &[Pair], due: &[u64], pass: u8) {
        let first = strip * due.len();
        let (quiet, escapes) = (&self.quiet[first * WIDTH..], &self.escapes[first * WIDTH..]);
        let distances = &mut self.distances[strip * self.sheet.blocks_in_strip()..];
        let results = self.results.strip_mut(strip);
        for (band, (&due, open)) in due.iter().zip(&mut self.open[first..]).enumerate() {
            let (mut change, mut example) = (Change { strip, band, rows: 0, columns: 0 }, None);
            for row in members(due & *open).map(|row| band * WIDTH + row) {
                let reached = self.steps.kings.gather(row, mirror);
                let undecided = results[row].drawn() & quiet[row];
                let won = undecided & reached.lost;
                let lost = undecided & !reached.unwon & !escapes[row];
                if won | lost == 0 {
                    continue;
                }
                results[row].unwon ^= won;
                results[row].lost |= lost;
                *open &= !(u64::from(undecided == won | lost) << (row % WIDTH));
                change.rows |= 1 << (row % WIDTH);
                change.columns |= won | lost;
                example = Some((row, (won | lost).trailing_zeros() as usize));
                if won != 0 && pass >= mtc::LEAST_STORED {
                    let block = distances[row / BLOCK_ROWS].get_or_insert_with(mtc::empty_block);
                    members(won).for_each(|column| block[row % BLOCK_ROWS][column] = pass);
                }
            }
            if let Some((row, column)) = example {
                self.changed.push(change);
                let place = Place { sheet: self.sheet, row, column: strip * WIDTH + column };
                self.longest = Some((pass, place));
            }
        }
    }
}
