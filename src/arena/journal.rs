//! An event on disk: `event.json` says what is being played, and `games.jsonl` has a line for each
//! finished game, in the order of the schedule.
//!
//! A line is added in one write. A last line without its ending was cut off by a kill, and its
//! game is played again.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::entrant::Protocol;
use super::event::Event;
use super::result::GameResult;
use trilude_core::job::{Shard, write_atomically};

const VERSION: u64 = 1;
const MANIFEST: &str = "event.json";
const GAMES: &str = "games.jsonl";
/// Far above the longest backgammon match.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// All that must be the same for an event to resume, but for the build of this program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Manifest {
    version: u64,
    #[serde(flatten)]
    pub event: Event,
    pub shard: String,
    openings_checksum: u32,
    engine_checksums: Vec<u32>,
    /// The checksums of the builds of this program that have played as `self`.
    #[serde(default)]
    pub builds: BTreeSet<u32>,
}

impl Manifest {
    pub fn new(
        event: Event,
        shard: String,
        openings_checksum: u32,
        engine_checksums: Vec<u32>,
    ) -> Self {
        let builds = BTreeSet::new();
        Self { version: VERSION, event, shard, openings_checksum, engine_checksums, builds }
            .with_first_build()
    }

    /// Counts the build that began the event, whose checksum is that of its `self` engines.
    fn with_first_build(mut self) -> Self {
        let engines = self.event.engines.iter().zip(&self.engine_checksums);
        let own = engines.filter(|(entrant, _)| entrant.protocol == Protocol::Own);
        self.builds.extend(own.map(|(_, checksum)| checksum));
        self
    }

    pub fn shard(&self) -> Result<Shard> {
        self.shard.parse().map_err(anyhow::Error::msg)
    }

    pub fn write(&self, dir: &Path) -> Result<()> {
        let path = dir.join(MANIFEST);
        write_atomically(&path, &serde_json::to_vec_pretty(self)?)
            .with_context(|| format!("cannot write {}", path.display()))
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
            Ok(manifest.with_first_build())
        };
        read().with_context(|| format!("cannot read {}", path.display()))
    }

    /// The first setting in which `other` is not this event, with both its values.
    pub fn difference(&self, other: &Self) -> Result<Option<String>> {
        Ok(difference("", &self.essentials()?, &other.essentials()?))
    }

    fn essentials(&self) -> Result<Value> {
        let mut manifest = Self { builds: BTreeSet::new(), ..self.clone() };
        let engines = manifest.event.engines.iter_mut().zip(&mut manifest.engine_checksums);
        for (entrant, checksum) in engines {
            entrant.typed_limits = None;
            if entrant.protocol == Protocol::Own {
                *checksum = 0;
            }
        }
        // Through text, so that numbers are compared as they are stored.
        Ok(serde_json::from_str(&serde_json::to_string(&manifest)?)?)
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
        Self::open_at(dir, 0, 0)
    }

    /// Goes on after so many `lines`, which end at the offset `bytes`.
    pub fn open_at(dir: &Path, lines: u64, bytes: u64) -> Result<Self> {
        let path = dir.join(GAMES);
        let open = || {
            let mut file = File::open(&path)?;
            file.seek(io::SeekFrom::Start(bytes)).map(|_| file)
        };
        let file = open().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self { path, reader: BufReader::new(file), lines, bytes })
    }

    pub fn offset(&self) -> u64 {
        self.bytes
    }

    /// Whether the journal has lost some of what was read.
    pub fn is_cut_short(&self) -> Result<bool> {
        Ok(self.reader.get_ref().metadata()?.len() < self.bytes)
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
    /// As it is on disk.
    pub manifest: Manifest,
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
            manifest.write(dir)?;
        }
        let stored = Manifest::read(dir)?;
        if let Some(change) = stored.difference(manifest)? {
            bail!(
                "{place} holds an event with other settings or engines, so it cannot resume: {change}"
            );
        }
        let mut results = Results::open(dir)?;
        while let Some(result) = results.next()? {
            replay(&result).with_context(|| results.damage())?;
        }
        file.set_len(results.bytes)?;
        file.seek(io::SeekFrom::End(0))?;
        Ok(Self { file, _lock: lock, manifest: stored })
    }

    pub fn add(&mut self, result: &GameResult) -> Result<()> {
        let line = serde_json::to_string(result)? + "\n";
        self.file.write_all(line.as_bytes()).context("cannot add to the journal")
    }
}
