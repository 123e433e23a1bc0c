//! Builds tables by retrograde analysis, and checks them.

mod captures;
mod grid;
mod job;
mod moves;
mod plan;
mod schedule;
mod solve;
mod store;

use std::convert::Infallible;
use std::path::Path;

pub(super) use job::round_memory;
pub use plan::{Job, Resources};
pub(super) use solve::{Solution, solve};
pub use store::BuildError;
pub(super) use store::Store;

use super::layout::Slice;
use super::storage::{Kind, SliceFile, TableFolder};

/// Whether both of a slice's files are in `folder`, whole.
pub fn is_built(folder: &Path, slice: Slice) -> bool {
    Kind::BOTH.iter().all(|&kind| SliceFile::open(folder, slice, kind).is_ok())
}

/// Builds the slices of `jobs` in `folder`, which must hold whatever else they need. `advance` is
/// told of the positions done, and in which slice.
pub fn build(
    folder: &Path,
    jobs: &[Job],
    resources: Resources,
    advance: &(dyn Fn(Slice, u64) + Sync),
) -> Result<(), BuildError> {
    let store = Store::new(TableFolder::new(folder), resources.memory);
    schedule::run(jobs, &store, resources, |slice| {
        job::build(&store, folder, slice, &|positions| advance(slice, positions))
    })
}

/// Solves the slices of `jobs` again, compares them with their files, and tells `checked` of each.
pub(super) fn check(
    folder: &Path,
    jobs: &[Job],
    resources: Resources,
    advance: &(dyn Fn(Slice, u64) + Sync),
    checked: impl Fn(Slice, Result<(), BuildError>) + Sync,
) {
    let store = Store::new(TableFolder::new(folder), resources.memory);
    let Ok(()) = schedule::run::<Infallible>(jobs, &store, resources, |slice| {
        checked(slice, job::check(&store, slice, &|positions| advance(slice, positions)));
        Ok(())
    });
}
