//! An event on disk: `event.json` says what is being played, and `games.jsonl` has a line for each
//! finished game, in the order of the schedule.
//!
//! A line is added in one write. A last line without its ending was cut off by a kill, and its
//! game is played again.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::event::Event;
use super::result::GameResult;
use trilude_core::job::write_atomically;

const VERSION: u64 = 1;
const MANIFEST: &str = "event.json";
const GAMES: &str = "games.jsonl";
/// Far above the longest backgammon match.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// All that must be the same for an event to resume.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    #[serde(flatten)]
    pub event: Event,
    pub shard: String,
    openings_checksum: u32,
    engine_checksums: Vec<u32>,
}

impl Manifest {
    pub fn new(
        event: Event,
        shard: String,
        openings_checksum: u32,
        engine_checksums: Vec<u32>,
    ) -> Self {
        Self { version: VERSION, event, shard, openings_checksum, engine_checksums }
    }

    pub fn read(dir: &Path) -> Result<Self> {
        let path = dir.join(MANIFEST);
        let read = || {
            let json: Value = serde_json::from_slice(&fs::read(&path)?)?;
            let version = &json["version"];
            ensure!(
                *version == VERSION,
                "its version is {version}, and this program reads {VERSION}"
            );
            let manifest: Self = serde_json::from_value(json)?;
            manifest.event.validate()?;
            Ok(manifest)
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The first setting in which `other` is not this event, with both its values.
    pub fn difference(&self, other: &Self) -> Result<Option<String>> {
        // Through text, so that numbers are compared as they are stored.
        let stored = |manifest| serde_json::from_str(&serde_json::to_string(manifest)?);
        Ok(difference("", &stored(self)?, &stored(other)?))
    }
}

fn difference(path: &str, was: &Value, now: &Value) -> Option<String> {
    match (was, now) {
        _ if was == now => None,
        (Value::Object(fields), Value::Object(others)) if fields.keys().eq(others.keys()) => fields
            .iter()
            .find_map(|(key, was)| difference(&format!("{path} {key}"), was, &now[key])),
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => (1..)
            .zip(items.iter().zip(others))
            .find_map(|(nth, (was, now))| difference(&format!("{path} {nth}"), was, now)),
        _ => Some(format!("{} was {was} and is now {now}", path.trim().replace('_', " "))),
    }
}

/// The seed of the event that has begun in this folder, if one has.
pub fn recorded_seed(dir: &Path) -> Option<u64> {
    Manifest::read(dir).ok().map(|manifest| manifest.event.seed)
}

/// The results in a journal, read one at a time.
pub struct Results {
    path: PathBuf,
    reader: BufReader<File>,
    lines: u64,
    /// The length of the whole lines read so far.
    bytes: u64,
}

impl Results {
    pub fn open(dir: &Path) -> Result<Self> {
        let path = dir.join(GAMES);
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path, reader: BufReader::new(file), lines: 0, bytes: 0 })
    }

    pub fn next(&mut self) -> Result<Option<GameResult>> {
        self.lines += 1;
        let mut line = Vec::new();
        let length = (&mut self.reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? as u64;
        if length < MAX_LINE_BYTES && !line.ends_with(b"\n") {
            return Ok(None);
        }
        self.bytes += length;
        serde_json::from_slice(&line).map(Some).with_context(|| self.damage())
    }

    /// Says where the last result stands, for an error about it.
    pub fn damage(&self) -> String {
        format!("{} is damaged at line {}", self.path.display(), self.lines)
    }
}

/// A journal that is open for adding to. No other runner can open it meanwhile.
pub struct Journal {
    file: File,
    _lock: File,
}

impl Journal {
    /// Begins the event in `dir`, or resumes it: `replay` is given each result so far.
    pub fn open(
        dir: &Path,
        manifest: &Manifest,
        mut replay: impl FnMut(&GameResult) -> Result<()>,
    ) -> Result<Self> {
        let place = dir.display();
        let open = |name| {
            fs::create_dir_all(dir)?;
            File::options().create(true).write(true).truncate(false).open(dir.join(name))
        };
        let lock = open("lock").with_context(|| format!("cannot write in {place}"))?;
        if let Err(fs::TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another match is running in {place}");
        }
        let mut file = open(GAMES)?;
        // Until a game has been played there is nothing to mix up, so a typing error can be mended.
        if file.metadata()?.len() == 0 {
            write_atomically(&dir.join(MANIFEST), &serde_json::to_vec_pretty(manifest)?)?;
        } else if let Some(change) = Manifest::read(dir)?.difference(manifest)? {
            bail!(
                "{place} holds an event with other settings or engines, so it cannot resume: {change}"
            );
        }
        let mut results = Results::open(dir)?;
        while let Some(result) = results.next()? {
            replay(&result).with_context(|| results.damage())?;
        }
        file.set_len(results.bytes)?;
        io::Seek::seek(&mut file, io::SeekFrom::End(0))?;
        Ok(Self { file, _lock: lock })
    }

    pub fn add(&mut self, result: &GameResult) -> Result<()> {
        let line = serde_json::to_string(result)? + "\n";
        self.file.write_all(line.as_bytes()).context("cannot add to the journal")
    }
}
