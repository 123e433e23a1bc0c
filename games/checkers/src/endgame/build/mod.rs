//! Builds tables by retrograde analysis, and checks them.

mod captures;
mod grid;
mod job;
mod moves;
mod schedule;
mod solve;
mod store;

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::path::Path;
use std::time::Duration;

pub(super) use job::round_memory;
pub(super) use solve::{Solution, solve};
pub use store::Halt;
pub(super) use store::Store;

use super::layout::Slice;
use super::storage::{Kind, Shelf, SliceFile};

/// What a build may use.
#[derive(Clone, Copy, Debug)]
pub struct Resources {
    pub threads: usize,
    /// In bytes. A job that needs more than this runs alone.
    pub memory: usize,
}

/// The work of building or checking one slice.
#[derive(Clone, Debug)]
pub struct Job {
    pub slice: Slice,
    /// The slices that must be built first.
    pub needs: BTreeSet<Slice>,
    /// About the most bytes of memory that it needs.
    pub memory: usize,
    /// About how many positions it solves.
    pub positions: u64,
}

impl Job {
    pub fn new(slice: Slice) -> Self {
        Self {
            slice,
            needs: slice.needs(),
            memory: job::memory(slice),
            positions: slice.positions(),
        }
    }

    /// A rough guess at its CPU time, from the rates measured in docs/endgames.md.
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(self.positions as f64 * self.rates().0 * 1e-9)
    }

    /// A rough guess at the size of its two files, in bytes.
    pub fn disk(&self) -> u64 {
        (self.positions as f64 * self.rates().1) as u64
    }

    /// Nanoseconds and bytes a position. Close endings have the longest and least regular play.
    fn rates(&self) -> (f64, f64) {
        match self.slice.first.pieces() - self.slice.second.pieces() {
            0 => (25.0, 0.05),
            1 => (16.0, 0.03),
            _ => (12.0, 0.015),
        }
    }
}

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
) -> Result<(), Halt> {
    let store = Store::new(Shelf::new(folder), resources.memory);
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
    checked: impl Fn(Slice, Result<(), Halt>) + Sync,
) {
    let store = Store::new(Shelf::new(folder), resources.memory);
    let Ok(()) = schedule::run::<Infallible>(jobs, &store, resources, |slice| {
        checked(slice, job::check(&store, slice, &|positions| advance(slice, positions)));
        Ok(())
    });
}
