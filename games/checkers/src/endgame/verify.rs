//! Checks built tables in two independent ways.
//!
//! Every value is worked out again from its successors, by the word, and compared with the files.
//! That shares its logic with the builder, so a sample is also checked one position at a time,
//! through the prober and the engine's own move generator.

use std::path::Path;

use parking_lot::Mutex;
use trilude_tables::{Error, Fault};

use super::build::{self, BuildError, Job, Resources};
use super::storage::{Kind, TableFolder};
use super::{MAX_PIECES, Miss, Slice, Tables, Value, Wdl};
use crate::board::Board;
use trilude_core::job::derive_seed;

/// The sample is taken in runs of adjacent rows, which share their blocks.
const RUN: u64 = 16;

/// Checks the slices of `jobs` in `folder`, and up to `sample` positions of each one by one.
/// Returns the faults found. `advance` is told of the positions done, and in which slice.
pub fn verify(
    folder: &Path,
    jobs: &[Job],
    resources: Resources,
    sample: u64,
    advance: &(dyn Fn(Slice, u64) + Sync),
) -> Vec<String> {
    let cache_mib = Tables::DEFAULT_CACHE_MIB.min(resources.memory >> 24);
    let resources = Resources { memory: resources.memory - (cache_mib << 20), ..resources };
    let tables = Tables::new(TableFolder::new(folder), MAX_PIECES, cache_mib);
    let faults = Mutex::new(Vec::new());
    build::check(folder, jobs, resources, advance, |slice, checked: Result<(), BuildError>| {
        let fault = match checked {
            Ok(()) => check_sample(&tables, slice, sample).err().map(|miss| miss.to_string()),
            Err(halt) => Some(halt.to_string()),
        };
        faults.lock().extend(fault);
    });
    // One damaged file also fails the slices that need it.
    let mut faults = faults.into_inner();
    faults.sort();
    faults.dedup();
    faults
}

fn check_sample(tables: &Tables, slice: Slice, sample: u64) -> Result<(), Miss> {
    let runs = slice.entries().div_ceil(RUN);
    let wanted = sample.div_ceil(RUN).min(runs);
    // One run is drawn from each of as many equal stretches as are wanted.
    let stretch = runs / wanted.max(1);
    let starts = (0..wanted).map(|nth| (nth * stretch + derive_seed(runs, nth) % stretch) * RUN);
    let mut boards = slice.boards(starts.flat_map(|start| start..start + RUN));
    boards.try_for_each(|board| check_board(tables, slice, &board))
}

fn check_board(tables: &Tables, slice: Slice, board: &Board) -> Result<(), Miss> {
    let stored = tables.value(board)?;
    let Value { wdl, mtc } = from_successors(tables, board)?;
    let kind = match stored.mtc.zip(mtc) {
        _ if stored.wdl != wdl => Kind::Wdl,
        Some((stored, derived)) if stored != derived => Kind::Mtc,
        _ => return Ok(()),
    };
    let fault = Fault::Corrupt(format!("{board} disagrees with its successors"));
    Err(Error::new(kind.path(tables.files.folder(), slice).display(), fault).into())
}

/// The value of a position by the definitions, given the values that its moves lead to.
fn from_successors(tables: &Tables, board: &Board) -> Result<Value, Miss> {
    let mut moves = Vec::new();
    for mv in board.moves() {
        let next = board.after(mv);
        moves.push(match board.converts(mv) {
            true => (-tables.wdl(&next)?, Some(1)),
            false => tables.value(&next).map(|next| (-next.wdl, next.mtc.map(|mtc| mtc + 1)))?,
        });
    }
    let wdl = moves.iter().map(|&(wdl, _)| wdl).max().unwrap_or(Wdl::Loss);
    let best = moves.iter().filter(|&&(result, _)| result == wdl).map(|&(_, mtc)| mtc);
    let mtc = best.collect::<Option<Vec<u32>>>().map(|distances| match wdl {
        Wdl::Win => distances.into_iter().min(),
        Wdl::Draw => None,
        Wdl::Loss => distances.into_iter().max(),
    });
    Ok(Value { wdl, mtc: mtc.map(|mtc| mtc.unwrap_or(0)) })
}
