//! What all long jobs share: shards, seeds and files that are never half written.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;
use std::str::FromStr;

use trilude_tables::AtomicFile;

/// One part of a job that is split over machines, written `2/8` for the second of eight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// The job in one piece.
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    /// Whether the job's unit of work with this number belongs to this shard.
    pub fn owns(self, unit: u64) -> bool {
        unit % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').map(|(a, b)| (a.parse::<u64>(), b.parse::<u64>()));
        match numbers {
            Some((Ok(nth), Ok(count))) if (1..=count).contains(&nth) => {
                Ok(Self { index: nth - 1, count })
            }
            _ => Err("a shard is written K/N with K from 1 to N, such as 2/8".into()),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

/// The `index`-th output of the SplitMix64 generator that starts at `seed`. It gives each unit
/// of work its own seed, whichever thread or shard runs it, and fills Zobrist tables.
#[inline]
pub const fn derive_seed(seed: u64, index: u64) -> u64 {
    let mut z = seed.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// Replaces a file so that a crash at any moment leaves either the old or the new contents.
/// This is [`AtomicFile`] in one call: it follows links, keeps the mode and writes into pipes.
pub fn write_atomically(path: &Path, contents: &[u8]) -> io::Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents)?;
    file.commit()
}
