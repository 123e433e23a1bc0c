//! Builds table files, level by level.
//!
//! A file that is there and sound is read back instead of solved, so a build resumes after a
//! kill, extends a smaller one, and replaces what is damaged.

use std::collections::TryReserveError;
use std::path::Path;

use super::index::Goal;
use super::slice::{BUILT_IN, Kind, Slice, SliceFile, cell_from_bytes, cell_to_bytes};
use super::{one_sided, two_sided};

/// How many one-sided positions are solved between reports of progress.
const REPORT_EVERY: usize = 1 << 14;

/// Why a build stopped.
#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Table(#[from] trilude_tables::Error),
    #[error("there is not enough memory for tables of this size")]
    Memory(#[from] TryReserveError),
}

/// The files of one kind up to a level.
pub fn slices(kind: Kind, level: u8) -> impl Iterator<Item = Slice> {
    (BUILT_IN..=level).map(move |level| Slice { kind, level })
}

/// Builds [`slices`] in the folder `tables`, and returns those that it had to solve. `progress`
/// is told of the records as they are done.
pub fn build(
    tables: &Path,
    kind: Kind,
    level: u8,
    progress: &mut dyn FnMut(usize),
) -> Result<Vec<Slice>, BuildError> {
    let sound = |slice: Slice| slice.open(tables).ok().filter(|file| file.table.verify().is_ok());
    let mut steps: Vec<_> = slices(kind, level).map(|slice| (slice, sound(slice))).collect();
    while let Some((slice, _)) = steps.pop_if(|(_, file)| file.is_some()) {
        progress(slice.records());
    }
    if let Some(&(Slice { level, .. }, _)) = steps.last() {
        match kind {
            Kind::OneSided(goal) => build_one_sided(tables, goal, level, &steps, progress)?,
            Kind::TwoSided => build_two_sided(tables, level, &steps, progress)?,
        }
    }
    Ok(steps.into_iter().filter(|(_, file)| file.is_none()).map(|(slice, _)| slice).collect())
}

fn build_one_sided(
    tables: &Path,
    goal: Goal,
    points: u8,
    steps: &[(Slice, Option<SliceFile>)],
    progress: &mut dyn FnMut(usize),
) -> Result<(), BuildError> {
    let mut solver = one_sided::Solver::new(goal, points)?;
    let mut positions = goal.positions(points);
    for (slice, file) in steps {
        // The solver starts with row 0, the goal itself, which is no position.
        let mut indices = slice.sides();
        if let Some(file) = file {
            file.for_each_record(|row| {
                if indices.next() != Some(0) {
                    solver.restore(&positions.next().expect("a row has its position"), row);
                }
            })?;
        } else {
            for (index, position) in (indices.start.max(1)..indices.end).zip(&mut positions) {
                solver.solve(&position);
                if (index - indices.start + 1).is_multiple_of(REPORT_EVERY) {
                    progress(REPORT_EVERY);
                }
            }
            slice.write(tables, indices.map(|index| solver.row(index)))?;
        }
        progress(if file.is_some() { slice.records() } else { slice.records() % REPORT_EVERY });
    }
    Ok(())
}

fn build_two_sided(
    tables: &Path,
    men: u8,
    steps: &[(Slice, Option<SliceFile>)],
    progress: &mut dyn FnMut(usize),
) -> Result<(), BuildError> {
    let mut grid = two_sided::Grid::new(men)?;
    let solver = two_sided::Solver::new(men);
    for (slice, file) in steps {
        let mut pairs = slice.pairs();
        if let Some(file) = file {
            file.for_each_record(|record| {
                let (roller, other) = pairs.next().expect("a record has its pair");
                grid.set(roller, other, cell_from_bytes(record));
            })?;
            progress(slice.records());
        } else {
            solver.solve(&mut grid, slice.sides(), &mut *progress);
            let records = pairs.map(|(roller, other)| cell_to_bytes(grid.get(roller, other)));
            slice.write(tables, records)?;
        }
    }
    Ok(())
}
