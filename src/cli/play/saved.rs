//! The file that holds a game in progress.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

pub const VERSION: u32 = 1;
/// A hundred times what the longest match needs.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Clone, Serialize, Deserialize)]
pub struct Saved {
    pub version: u32,
    pub game: String,
    /// The rule flags, which `start` may not carry.
    pub flags: Vec<String>,
    pub start: String,
    pub engine_is_first: bool,
    /// `None` where an operator types the dice.
    pub dice_seed: Option<u64>,
    pub moves: Vec<Entry>,
}

/// A move or a throw.
#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub text: String,
    /// Whether a person entered it, so that `undo` goes back to just before it.
    pub typed: bool,
}

impl Saved {
    pub fn read(path: &Path) -> Result<Self> {
        let json: serde_json::Value =
            serde_json::from_str(&trilude_core::text::read(path, MAX_BYTES)?)?;
        let version = &json["version"];
        ensure!(*version == VERSION, "its version is {version}, and this program reads {VERSION}");
        Ok(serde_json::from_value(json)?)
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        trilude_core::job::write_atomically(path, &serde_json::to_vec_pretty(self)?)
            .with_context(|| format!("cannot save the game in {}", path.display()))
    }
}

/// Keeps the file that a new game is about to replace, under a name that is free.
pub fn set_aside(path: &Path) -> Result<()> {
    if path.is_file() {
        let mut names = (1..).map(|number| path.with_added_extension(number.to_string()));
        let free = names.find(|name| !name.exists()).expect("the numbers do not end");
        fs::rename(path, &free).with_context(|| format!("cannot move {}", path.display()))?;
        notice!("The game before is kept in {}.", free.display());
    }
    Ok(())
}
