//! What a build has to do, and what it may use.

use std::collections::BTreeSet;
use std::time::Duration;

use super::job;
use crate::endgame::layout::Slice;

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
