//! The trials that a rollout has played, and the file that keeps them.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::tally::{Estimate, Tally};
use crate::engine::trial::Settings;
use trilude_core::job::write_atomically;

const VERSION: u32 = 2;
const MOST_BYTES: u64 = 1 << 28;

/// What a rollout is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Question {
    pub position: String,
    pub moves: Vec<String>,
    #[serde(flatten)]
    pub settings: Settings,
    pub target_error: Option<f32>,
}

/// What played a rollout's games. Trials by different players are never added together.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Player {
    /// Counts the changes to the way in which trials are played.
    pub revision: u32,
    /// The static equities of no double, a take and a beaver, which stand for the nets and tables.
    pub equities: [f32; 3],
}

/// By number, with a tally for each move that had not been dropped.
type Blocks = BTreeMap<u64, Vec<Option<Tally>>>;

/// The state of one rollout: the blocks of trials that have been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    version: u32,
    pub(super) rollout: Question,
    pub(super) player: Player,
    blocks: Blocks,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// Version 1, which has the question and the player in one line of text.
#[derive(Deserialize)]
struct FirstVersion {
    rollout: String,
    blocks: Blocks,
}

impl FirstVersion {
    fn migrate(self) -> Option<Ledger> {
        let parts: Vec<_> = self.rollout.split("; ").collect();
        let [position, moves, settings, equities] = parts[..] else { return None };
        let settings: Vec<_> = settings.split(' ').collect();
        let ["trials", trials, "seed", seed, "depth", depth, "truncate", turns] = settings[..]
        else {
            return None;
        };
        let settings = Settings {
            trials: trials.parse().ok()?,
            seed: seed.parse().ok()?,
            depth: depth.parse().ok()?,
            truncation: Some(turns.parse().ok()?).filter(|&turns| turns > 0),
        };
        let equities: Option<Vec<_>> = equities.split(' ').map(|text| text.parse().ok()).collect();
        let moves = moves.split(", ").map(Into::into).collect();
        Some(Ledger {
            version: VERSION,
            rollout: Question { position: position.into(), moves, settings, target_error: None },
            player: Player { revision: 1, equities: equities?.try_into().ok()? },
            blocks: self.blocks,
        })
    }
}

fn refuse(reason: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, reason)
}

impl Ledger {
    pub(super) fn new(rollout: Question, player: Player) -> Self {
        Self { version: VERSION, rollout, player, blocks: BTreeMap::new() }
    }

    /// Reads a file that this or an earlier release saved.
    pub fn open(path: &Path) -> io::Result<Self> {
        let text = trilude_core::text::read(path, MOST_BYTES)?;
        let foreign = |error| refuse(&format!("it is not the state of a rollout: {error}"));
        let ledger = match serde_json::from_str::<Versioned>(&text).map_err(foreign)?.version {
            1 => serde_json::from_str::<FirstVersion>(&text).map_err(foreign)?.migrate(),
            VERSION => Some(serde_json::from_str(&text).map_err(foreign)?),
            _ => return Err(refuse("it was written by another version of Trilude")),
        };
        let is_whole = |ledger: &Self| {
            let has_all = |block: &Vec<_>| block.len() == ledger.rollout.moves.len();
            ledger.blocks.values().all(has_all)
                && (ledger.blocks.is_empty()
                    || ledger.estimates().len() == ledger.rollout.moves.len())
        };
        ledger.filter(is_whole).ok_or_else(|| refuse("it is damaged"))
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        write_atomically(path, &serde_json::to_vec(self)?)
    }

    /// Adds the blocks in a file that the same rollout saved.
    pub fn merge(&mut self, path: &Path) -> io::Result<()> {
        self.add(Self::open(path)?)
    }

    /// Adds another ledger's blocks. An empty one may take over another player's, however many
    /// trials that was asked for.
    pub fn add(&mut self, saved: Self) -> io::Result<()> {
        let mut asked = self.rollout.clone();
        let is_another_players = saved.player != self.player;
        if is_another_players {
            asked.settings.trials = saved.rollout.settings.trials;
        }
        if saved.rollout != asked {
            return Err(refuse("it belongs to a rollout with another position, settings or moves"));
        } else if !is_another_players {
            self.blocks.extend(saved.blocks);
        } else if self.blocks.is_empty() && !saved.blocks.is_empty() {
            *self = saved;
        } else if !saved.blocks.is_empty() {
            return Err(refuse("its trials were played by another release, net or table"));
        }
        Ok(())
    }

    pub(super) fn has(&self, block: u64) -> bool {
        self.blocks.contains_key(&block)
    }

    pub(super) fn insert(&mut self, block: u64, tallies: Vec<Option<Tally>>) {
        self.blocks.insert(block, tallies);
    }

    /// The moves that it compares, as text.
    pub fn moves(&self) -> &[String] {
        &self.rollout.moves
    }

    /// How many trials it holds of each move that has not been dropped.
    pub fn trials(&self) -> u64 {
        let trials = |block: &Vec<Option<Tally>>| Some(block.iter().flatten().next()?.trials);
        self.blocks.values().filter_map(trials).map(u64::from).sum()
    }

    /// One for each move; none if no trial has been played.
    pub fn estimates(&self) -> Vec<Estimate> {
        self.estimates_before(u64::MAX)
    }

    /// The estimates by the blocks with a lower number.
    pub(super) fn estimates_before(&self, block: u64) -> Vec<Estimate> {
        let estimate = |mv: usize| {
            Estimate::of(self.blocks.range(..block).filter_map(move |block| block.1[mv].as_ref()))
        };
        (0..self.rollout.moves.len()).filter_map(estimate).collect()
    }
}
