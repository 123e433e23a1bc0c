//! Finds the results of positions in which the mover must capture, a strip at a time.
//!
//! A route fixes the captured squares. The columns that have given pieces on them match, in
//! order, the columns of a smaller group that have those squares empty. So one row's results
//! move from the smaller sheet to this one by extracting bits and depositing them.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use trilude_tables::Error;

use super::grid::Grid;
use super::moves::{ArmyList, Jumper, Route};
use super::store::{BuildError, Store};
use crate::endgame::layout::geometry::{EVERY_WAY, jump, members};
use crate::endgame::layout::{Army, BLOCK_ROWS, Contacts, Pair, Sheet, Slice, Strip, WIDTH};
use crate::endgame::storage::Kind;

/// The captures of one sheet.
pub struct Captures<'a> {
    store: &'a Store,
    routes: Arc<Vec<Route>>,
    waiters: Arc<ArmyList>,
    /// The sheets that captures have led to so far, with the armies that are to move there.
    successors: BTreeMap<Sheet, (Arc<Grid>, Arc<ArmyList>)>,
}

impl<'a> Captures<'a> {
    pub fn new(store: &'a Store, sheet: Sheet) -> Self {
        let routes = store.routes(sheet.mover, sheet.waiter.force.pieces());
        Self { store, routes, waiters: store.army_list(sheet.waiter), successors: BTreeMap::new() }
    }

    /// Sets each of `reached` to the union of the results that the row's captures lead to.
    /// Entries that are no positions get anything.
    pub fn gather(&mut self, strip: usize, reached: &mut [Pair]) -> Result<(), BuildError> {
        reached.fill(Pair::default());
        let (routes, waiters) = (Arc::clone(&self.routes), Arc::clone(&self.waiters));
        self.follow(&routes, &waiters.strips[strip], &waiters.armies[strip * WIDTH..], reached)
    }

    fn follow(
        &mut self,
        routes: &[Route],
        strip: &Strip,
        waiters: &[Army],
        reached: &mut [Pair],
    ) -> Result<(), BuildError> {
        for route in routes {
            let open = strip.all_occupied(route.captured) & strip.all_empty(route.landings);
            if open == 0 {
                continue;
            }
            let endings = endings(route, strip, open);
            let mut left = open;
            while left != 0 {
                let columns = alike(strip, route.captured, left.trailing_zeros());
                left &= !columns;
                let first = waiters[columns.trailing_zeros() as usize];
                let rest = first.without(route.captured.reverse_bits());
                self.capture(route, rest, columns, &endings, reached)?;
            }
            self.follow(&route.longer, strip, waiters, reached)?;
        }
        Ok(())
    }

    /// Adds the results of one route in `columns`, of which the first is left with `rest`.
    fn capture(
        &mut self,
        route: &Route,
        rest: Army,
        columns: u64,
        endings: &[u64; 16],
        reached: &mut [Pair],
    ) -> Result<(), BuildError> {
        if rest.pieces() == 0 {
            let wiped_out = Pair { lost: columns & endings[0], unwon: columns & endings[0] };
            route.jumpers.iter().for_each(|jumper| reached[jumper.row as usize] |= wiped_out);
            return Ok(());
        }
        let (mover, first) = rest.rank();
        let sheet = Sheet { mover, waiter: route.group };
        let (grid, army_list) = match self.successors.entry(sheet) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert((successor(self.store, sheet)?, self.store.army_list(mover)))
            }
        };
        let (mut strip, mut skipped, mut to) = (first / WIDTH, first % WIDTH, columns);
        while to != 0 {
            let from = army_list.strips[strip].all_empty(route.captured) >> skipped << skipped;
            if from != 0 {
                let transfer = Transfer { results: grid.strip(strip), from, to, endings };
                to &= !transfer.apply(&route.jumpers, reached);
            }
            (strip, skipped) = (strip + 1, 0);
        }
        Ok(())
    }
}

/// A finished sheet as [`Store::transposed`] gives it, restored if it is not in memory.
pub fn successor(store: &Store, sheet: Sheet) -> Result<Arc<Grid>, BuildError> {
    match store.transposed(sheet) {
        Some(grid) => Ok(grid),
        None => Ok(store.publish(sheet, restore(store, sheet)?.transposed())),
    }
}

/// Reads a sheet's quiet positions from its file, and works out the captures again.
fn restore(store: &Store, sheet: Sheet) -> Result<Grid, BuildError> {
    let file = store.files.file(Slice::of(sheet), Kind::Wdl).map_err(Error::clone)?;
    let (movers, waiters) = (store.army_list(sheet.mover), store.army_list(sheet.waiter));
    let mut grid = Grid::new(movers.armies.len(), waiters.armies.len());
    let mut captures = Captures::new(store, sheet);
    let mut reached = vec![Pair::default(); movers.armies.len()];
    let mut number = file.block_number(sheet, 0);
    for (nth, strip) in waiters.strips.iter().enumerate() {
        store.check_cancelled()?;
        let (contacts, rows) = (Contacts::new(strip), grid.strip_mut(nth));
        for (armies, rows) in movers.armies.chunks(BLOCK_ROWS).zip(rows.chunks_mut(BLOCK_ROWS)) {
            file.read_wdl(number, armies, &contacts, rows)?;
            number += 1;
        }
        captures.gather(nth, &mut reached)?;
        for ((row, &army), reached) in rows.iter_mut().zip(&movers.armies).zip(&reached) {
            *row |= reached.backed_up(strip.all_empty(army.pieces()) & !contacts.quiet(army));
        }
    }
    Ok(grid)
}

/// The columns that have the same kinds of piece on the `captured` squares as `column`.
fn alike(strip: &Strip, captured: u32, column: u32) -> u64 {
    members(captured).fold(u64::MAX, |columns, square| {
        let (kings, men) = (strip.kings[square], strip.occupied[square] ^ strip.kings[square]);
        columns & if kings >> column & 1 != 0 { kings } else { men }
    })
}

/// For each set of ways that the mover's own pieces leave open, those of the `open` columns in
/// which the route is a whole move because no jump follows it.
fn endings(route: &Route, strip: &Strip, open: u64) -> [u64; 16] {
    let mut endings = [open; 16];
    for way in EVERY_WAY {
        let onward = jump(route.end, way)
            .map_or(0, |(over, landing)| strip.occupied[over] & !strip.occupied[landing]);
        for ways in 0..1 << way {
            endings[ways | 1 << way] = endings[ways] & !onward;
        }
    }
    endings
}

/// Moves results from some columns of a smaller sheet's strip to some of this one's, in order.
struct Transfer<'a> {
    results: &'a [Pair],
    from: u64,
    to: u64,
    endings: &'a [u64; 16],
}

impl Transfer<'_> {
    /// Returns the columns that were served.
    fn apply(&self, jumpers: &[Jumper], reached: &mut [Pair]) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("bmi2") {
            // SAFETY: the CPU has BMI2.
            return unsafe { self.apply_bmi2(jumpers, reached) };
        }
        self.apply_portably(jumpers, reached)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "bmi2")]
    fn apply_bmi2(&self, jumpers: &[Jumper], reached: &mut [Pair]) -> u64 {
        use std::arch::x86_64::{_pdep_u64, _pext_u64};
        let (from, to) = (self.from, self.to);
        self.apply_with(jumpers, reached, |bits| _pdep_u64(_pext_u64(bits, from), to))
    }

    /// Shifts each run of columns that are adjacent on both sides as one.
    fn apply_portably(&self, jumpers: &[Jumper], reached: &mut [Pair]) -> u64 {
        let mut runs = arrayvec::ArrayVec::<(u32, u64), WIDTH>::new();
        for (from, to) in members(self.from).zip(members(self.to)) {
            let turn = (to.wrapping_sub(from) % WIDTH) as u32;
            match runs.last_mut() {
                Some(run) if run.0 == turn => run.1 |= 1 << to,
                _ => runs.push((turn, 1 << to)),
            }
        }
        self.apply_with(jumpers, reached, |bits| {
            runs.iter().fold(0, |moved, &(turn, columns)| moved | bits.rotate_left(turn) & columns)
        })
    }

    #[inline(always)]
    fn apply_with(
        &self,
        jumpers: &[Jumper],
        reached: &mut [Pair],
        shift: impl Fn(u64) -> u64,
    ) -> u64 {
        for jumper in jumpers {
            let Pair { lost, unwon } = self.results[jumper.next_row()];
            let moved = Pair { lost: shift(lost), unwon: shift(unwon) };
            reached[jumper.row as usize] |= moved.within(self.endings[jumper.open_ways()]);
        }
        shift(u64::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::super::moves::routes;
    use super::*;
    use crate::endgame::layout::{Force, Group};
    use trilude_core::job::derive_seed;

    #[test]
    fn the_portable_transfer_equals_the_fast_one() {
        let group = Group { force: Force { men: 0, kings: 2 }, advance: 0 };
        let army_list = ArmyList::new(group);
        for (seed, route) in (0..).zip(routes(&army_list.armies, 1)) {
            let mut random = (0..).map(|nth| derive_seed(seed, nth));
            let mut word = || random.next().unwrap();
            let results: Vec<_> =
                army_list.armies.iter().map(|_| Pair { lost: word(), unwon: word() }).collect();
            let (from, to, endings) = (word(), word(), &[(); 16].map(|()| word()));
            let transfer = Transfer { results: &results, from, to, endings };
            let mut fast = vec![Pair::default(); results.len()];
            let mut portable = fast.clone();
            let served = transfer.apply(&route.jumpers, &mut fast);
            assert_eq!(transfer.apply_portably(&route.jumpers, &mut portable), served);
            assert_eq!(fast, portable);
        }
    }
}
