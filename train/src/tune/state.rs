//! The state of a tuning run, and its file.
//!
//! The file is sealed, and holds the count of pairs and checkers' values by their place.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use trilude_core::sealed::Format;
use trilude_core::search::Param;

use crate::files;

const FORMAT: Format = Format { name: "checkers tuning state", magic: *b"TRCT", version: 1 };
const NAMES: &str = "window futility_depth futility_base futility_slope shallow_depth \
    shallow_part shallow_base shallow_slope reduction_scale reduction_base reduction_history \
    reduction_deficit late_depth late_base late_slope unknown_depth history_bonus singular_depth \
    singular_margin";

pub struct State {
    game: String,
    /// How many pairs have been played.
    pub pairs: u64,
    values: BTreeMap<String, f32>,
}

impl State {
    /// The state in the file if there is one, or else that of a new run.
    pub fn load(path: Option<&Path>, game: &str) -> Result<Self> {
        let Some(path) = path.filter(|path| path.exists()) else {
            return Ok(Self { game: game.into(), pairs: 0, values: [].into() });
        };
        files::read(path, |file| {
            let state = Self::decode(file)?;
            ensure!(state.game == game, "it tunes {}", state.game);
            Ok(state)
        })
    }

    fn decode(file: &[u8]) -> Result<Self> {
        let words = FORMAT.open(file).map_err(anyhow::Error::msg)?.as_chunks().0;
        let names = NAMES.split(' ').map(String::from);
        ensure!(words.len() == 1 + names.clone().count(), "it was made for other parameters");
        Ok(Self {
            game: "checkers".into(),
            pairs: u32::from_le_bytes(words[0]).into(),
            values: names.zip(words[1..].iter().copied().map(f32::from_le_bytes)).collect(),
        })
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let values = NAMES.split(' ').map(|name| self.values[name].to_bits());
        let words = [self.pairs as u32].into_iter().chain(values);
        files::write(path, &FORMAT.seal(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>()))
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
