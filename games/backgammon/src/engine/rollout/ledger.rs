//! The trials that a rollout has played, and the file that keeps them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::engine::tally::{Estimate, Tally};
use trilude_core::job::write_atomically;

const VERSION: u32 = 1;
const MOST_BYTES: u64 = 1 << 28;

/// The blocks of one rollout that have been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    rollout: String,
    moves: usize,
    /// By number, with a tally for each move.
    blocks: BTreeMap<u64, Vec<Tally>>,
}

impl Ledger {
    pub(super) fn new(rollout: String, moves: usize) -> Self {
        Self { version: VERSION, rollout, moves, blocks: BTreeMap::new() }
    }

    pub(super) fn has(&self, block: u64) -> bool {
        self.blocks.contains_key(&block)
    }

    pub(super) fn insert(&mut self, block: u64, tallies: Vec<Tally>) {
        self.blocks.insert(block, tallies);
    }

    /// How many trials of each move it holds.
    pub fn trials(&self) -> u64 {
        self.blocks.values().map(|tallies| u64::from(tallies[0].trials)).sum()
    }

    /// One for each move; none if no trial has been played.
    pub fn estimates(&self) -> Vec<Estimate> {
        let estimate = |mv: usize| Estimate::of(self.blocks.values().map(|block| &block[mv]));
        (0..self.moves).filter_map(estimate).collect()
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_atomically(path, &serde_json::to_vec(self)?)
    }

    /// Adds the blocks in a file that the same rollout saved.
    pub fn merge(&mut self, path: &Path) -> io::Result<()> {
        let refuse = |reason: &str| io::Error::new(io::ErrorKind::InvalidData, reason);
        let saved: Self = serde_json::from_str(&trilude_core::text::read(path, MOST_BYTES)?)
            .map_err(|error| refuse(&format!("it is not the state of a rollout: {error}")))?;
        if saved.version != VERSION {
            Err(refuse("it was written by another version of Trilude"))
        } else if saved.rollout != self.rollout {
            Err(refuse("it belongs to a rollout with another position, settings or nets"))
        } else if saved.blocks.values().any(|tallies| tallies.len() != self.moves) {
            Err(refuse("it is damaged"))
        } else {
            self.blocks.extend(saved.blocks);
            Ok(())
        }
    }
}
