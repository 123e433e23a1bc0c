//! The state of a tuning run, and its file.
//!
//! The file is JSON, and names its values, so that it outlives changes to an engine's list of
//! numbers. Version 1 was sealed, and held the count of pairs and checkers' values by their place.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use trilude_core::sealed::Format;
use trilude_core::search::Param;

use crate::files;

const VERSION: u64 = 2;
const MOST_BYTES: u64 = 1 << 20;
const FIRST_FORMAT: Format = Format { name: "checkers tuning state", magic: *b"TRCT", version: 1 };
const FIRST_NAMES: &str = "window futility_depth futility_base futility_slope shallow_depth \
    shallow_part shallow_base shallow_slope reduction_scale reduction_base reduction_history \
    reduction_deficit late_depth late_base late_slope unknown_depth history_bonus singular_depth \
    singular_margin";

#[derive(Serialize, Deserialize)]
pub struct State {
    version: u64,
    game: String,
    /// How many pairs have been played.
    pub pairs: u64,
    values: BTreeMap<String, f32>,
}

impl State {
    /// The state in the file if there is one, or else that of a new run.
    pub fn load(path: Option<&Path>, game: &str) -> Result<Self> {
        let Some(path) = path.filter(|path| path.exists()) else {
            return Ok(Self { version: VERSION, game: game.into(), pairs: 0, values: [].into() });
        };
        files::read(path, |file| {
            let is_first = file.starts_with(&FIRST_FORMAT.magic);
            let state = if is_first { Self::decode_first(file) } else { Self::read(path) }?;
            ensure!(state.game == game, "it tunes {}", state.game);
            Ok(state)
        })
    }

    fn read(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
            #[serde(rename = "pairs")]
            _pairs: u64,
        }
        const STRANGE: &str = "it is not a tuning state";
        let text = trilude_core::text::read(path, MOST_BYTES)?;
        let Header { version, .. } = serde_json::from_str(&text).context(STRANGE)?;
        ensure!(version == VERSION, "it has format version {version}; this build reads {VERSION}");
        serde_json::from_str(&text).context(STRANGE)
    }

    fn decode_first(file: &[u8]) -> Result<Self> {
        let words = FIRST_FORMAT.open(file).map_err(anyhow::Error::msg)?.as_chunks().0;
        let names = FIRST_NAMES.split(' ').map(String::from);
        ensure!(words.len() == 1 + names.clone().count(), "it was made for other parameters");
        Ok(Self {
            version: VERSION,
            game: "checkers".into(),
            pairs: u32::from_le_bytes(words[0]).into(),
            values: names.zip(words[1..].iter().copied().map(f32::from_le_bytes)).collect(),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        files::write(path, (serde_json::to_string_pretty(self)? + "\n").as_bytes())
    }

    /// A value for each number, which is its default until it has been tuned.
    pub fn values(&self, params: &[Param]) -> Vec<f32> {
        let value = |param: &Param| {
            let value = self.values.get(param.name).copied().unwrap_or(param.default as f32);
            value.clamp(param.min as f32, param.max as f32)
        };
        params.iter().map(value).collect()
    }

    pub fn advance(&mut self, pairs: u64, params: &[Param], values: &[f32]) {
        self.pairs = pairs;
        self.values
            .extend(params.iter().map(|param| param.name.into()).zip(values.iter().copied()));
    }
}
