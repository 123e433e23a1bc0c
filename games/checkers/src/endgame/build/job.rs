//! The work on one slice: solving its sheets in order, and writing or checking its files.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use trilude_tables::coded::CodedWriter;
use trilude_tables::{AtomicFile, Error};

use super::grid::Grid;
use super::moves::{ArmyList, Steps, route_bytes};
use super::solve::{Solution, solve};
use super::store::{BuildError, Store};
use crate::endgame::layout::{BLOCK_ROWS, Contacts, Pair, Place, Sheet, Slice, WIDTH};
use crate::endgame::storage::{Kind, Summary, mtc, wdl};

/// The two files' unwritten decisions and indices, and what the allocator keeps back.
const WRITING_BYTES: usize = 48 << 20;

/// About the most memory that a job on `slice` needs at once.
pub fn memory(slice: Slice) -> usize {
    let held = if slice.advance.is_none() { slice.sheets().map(grid).sum() } else { 0 };
    WRITING_BYTES + held + slice.rounds().map(|round| round_memory(&round)).max().unwrap_or(0)
}

fn grid(sheet: Sheet) -> usize {
    Grid::bytes(sheet.mover.size(), sheet.waiter.size())
}

/// About the most memory that solving a round needs.
pub fn round_memory(round: &[Sheet]) -> usize {
    let lists = |sheet: Sheet| {
        let Sheet { mover, waiter } = sheet;
        ArmyList::bytes(mover) + Steps::bytes(mover) + route_bytes(mover, waiter.force.pieces())
    };
    // Restoring one successor from its file takes its lists, and a second copy of it.
    let successors = |sheet: Sheet| {
        let sheets: BTreeSet<Sheet> = sheet.successors().collect();
        let restoring = sheets.iter().map(|&next| grid(next) + lists(next)).max().unwrap_or(0);
        restoring
            + sheets.iter().map(|&next| grid(next) + ArmyList::bytes(next.mover)).sum::<usize>()
    };
    round.iter().map(|&sheet| Solution::bytes(sheet) + lists(sheet)).sum::<usize>()
        + round.iter().map(|&sheet| successors(sheet)).max().unwrap_or(0)
}

/// Solves each sheet of a slice and shows it to `visit`.
fn solve_slice(
    store: &Store,
    slice: Slice,
    mut visit: impl FnMut(&mut Solution) -> Result<(), BuildError>,
) -> Result<Summary, BuildError> {
    let mut summary = Summary::new(slice);
    // Later rounds need earlier ones, which cannot be read back from an unfinished file.
    let mut held = Vec::new();
    for round in slice.rounds() {
        let solved = solve(store, &round)?;
        if slice.advance.is_some() {
            // Only the second force advances here, so each round needs just the one before.
            held.clear();
        }
        for (mut solution, transposed) in solved {
            visit(&mut solution)?;
            count(&solution, &mut summary);
            held.push(store.publish(solution.sheet, transposed));
        }
    }
    Ok(summary)
}

fn count(solution: &Solution, summary: &mut Summary) {
    let (mut positions, mut unwon, mut losses) = (0, 0, 0);
    for (nth, strip) in solution.waiters.strips.iter().enumerate() {
        for (army, row) in solution.movers.armies.iter().zip(solution.results.strip(nth)) {
            positions += u64::from(strip.all_empty(army.pieces()).count_ones());
            unwon += u64::from(row.unwon.count_ones());
            losses += u64::from(row.lost.count_ones());
        }
    }
    let tally = summary.tally(solution.sheet);
    tally.wins += positions - unwon;
    tally.draws += unwon - losses;
    tally.losses += losses;
    tally.note_mtc(u8::from(positions > unwon), None);
    if let Some((mtc, place)) = solution.longest {
        tally.note_mtc(mtc, place.board());
    }
}

/// The quiet wins of each row.
fn won<'a>(rows: &'a [Pair], quiet: &'a [u64]) -> impl Iterator<Item = u64> + 'a {
    rows.iter().zip(quiet).map(|(row, quiet)| quiet & !row.unwon)
}

/// Builds a slice's files in `folder`. `advance` is told of the positions done.
pub fn build(
    store: &Store,
    folder: &Path,
    slice: Slice,
    advance: &dyn Fn(u64),
) -> Result<(), BuildError> {
    let failed = |kind: Kind| {
        move |error: io::Error| Error::unwritable(kind.path(folder, slice).display(), &error)
    };
    let start = |kind: Kind| {
        let file = AtomicFile::create(&kind.path(folder, slice));
        file.and_then(|file| CodedWriter::new(file, kind.format())).map_err(failed(kind))
    };
    let (mut results, mut distances) = (start(Kind::Wdl)?, start(Kind::Mtc)?);
    let summary = solve_slice(store, slice, |solution| {
        let mut blocks = std::mem::take(&mut solution.distances).into_iter();
        for (nth, strip) in solution.waiters.strips.iter().enumerate() {
            let contacts = Contacts::new(strip);
            let rows = solution.results.strip(nth).chunks(BLOCK_ROWS);
            let rows = rows.zip(solution.quiet(nth).chunks(BLOCK_ROWS));
            for (armies, (rows, quiet)) in solution.movers.armies.chunks(BLOCK_ROWS).zip(rows) {
                wdl::encode(&mut results, armies, quiet, &contacts, rows);
                results.end_block().map_err(failed(Kind::Wdl))?;
                mtc::encode(
                    &mut distances,
                    won(rows, quiet),
                    blocks.next().flatten().as_deref_mut(),
                );
                distances.end_block().map_err(failed(Kind::Mtc))?;
            }
        }
        advance(solution.sheet.positions());
        Ok(())
    })?;
    for (kind, writer) in [(Kind::Mtc, distances), (Kind::Wdl, results)] {
        let metadata = serde_json::to_vec(&summary).map_err(io::Error::from);
        metadata.and_then(|metadata| writer.finish(&metadata)?.commit()).map_err(failed(kind))?;
    }
    Ok(())
}

/// Checks a slice's checksums, then works out every value again from its successors and compares
/// it with what the files decode to. The MTC file may be absent.
pub fn check(store: &Store, slice: Slice, advance: &dyn Fn(u64)) -> Result<(), BuildError> {
    let open = |kind| store.files.file(slice, kind).map_err(Error::clone);
    let results = open(Kind::Wdl)?;
    let has_mtc = !store.files.is_missing(slice, Kind::Mtc);
    let distances = has_mtc.then(|| open(Kind::Mtc)).transpose()?;
    let files = || [Some(results), distances].into_iter().flatten();
    files().try_for_each(|file| file.table().verify())?;
    let summary = solve_slice(store, slice, |solution| {
        let sheet = solution.sheet;
        let mut stored = [Pair::default(); BLOCK_ROWS];
        for (nth, strip) in solution.waiters.strips.iter().enumerate() {
            let contacts = Contacts::new(strip);
            for (band, armies) in solution.movers.armies.chunks(BLOCK_ROWS).enumerate() {
                let corner = Place { sheet, row: band * BLOCK_ROWS, column: nth * WIDTH };
                let number = results.block_number(sheet, corner.block());
                let wrong = format_args!("block {number} disagrees with its successors");
                let rows = &solution.results.strip(nth)[corner.row..][..armies.len()];
                let quiet = &solution.quiet(nth)[corner.row..];
                results.read_wdl(number, armies, &contacts, &mut stored)?;
                let solved = rows.iter().zip(quiet).map(|(row, &quiet)| row.within(quiet));
                if !solved.eq(stored[..rows.len()].iter().copied()) {
                    return Err(results.table().corrupt(wrong.to_string()).into());
                }
                if let Some(file) = distances
                    && file.read_mtc(number, won(rows, quiet))?
                        != solution.distances[corner.block()]
                {
                    return Err(file.table().corrupt(wrong.to_string()).into());
                }
            }
        }
        advance(sheet.positions());
        Ok(())
    })?;
    match files().find(|file| file.summary != summary) {
        Some(file) => Err(file.table().corrupt("its counts are wrong").into()),
        None => Ok(()),
    }
}
