//! The requests that need files: saved games, and the path that the server was given.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use parking_lot::Mutex;
use serde_json::{Value, json};
use trilude_core::job::write_atomically;

use super::matches;
use crate::api::board::{Board, Call, identify};
use crate::arena::Watch;
use crate::games::GameName;

pub(super) const MAX_FILE_BYTES: u64 = 32 << 20;

/// What the server was started on.
enum Given {
    Nothing,
    File(PathBuf),
    /// The folder of a match between engines.
    Event(Box<Mutex<Watch>>),
    /// Any other folder.
    Matches(PathBuf),
}

pub struct Host {
    /// In the order of [`GameName::ALL`].
    boards: [Board; 3],
    options: Vec<(String, String)>,
    given: Given,
    /// The folder of the saved games, locked while one is written.
    saves: Mutex<PathBuf>,
}

impl Host {
    /// `options` are for the engines.
    pub fn new(path: Option<&Path>, saves: PathBuf, options: &[(String, String)]) -> Result<Self> {
        let given = match path {
            None => Given::Nothing,
            Some(path) => Given::open(path).with_context(|| path.display().to_string())?,
        };
        let boards = [Board::checkers, Board::gomoku, Board::backgammon].map(|new| new(options));
        Ok(Self { boards, options: options.into(), given, saves: Mutex::new(saves) })
    }

    pub(super) fn answer(&self, call: &mut Call) -> Result<Value> {
        match (call.ask(), &self.given) {
            ("hello", given) => Ok(json!({ "given": given.name() })),
            ("load", _) => self.load(game(call)?),
            ("save", _) => self.save(game(call)?, &call.request["saved"]),
            ("identify", _) => identify(call),
            ("file", Given::File(path)) => {
                let name = path.file_name().unwrap_or_default().to_string_lossy();
                Ok(json!({ "name": name, "data": BASE64_STANDARD.encode(read(path)?) }))
            }
            ("event", Given::Event(watch)) => watch.lock().news(call.field("from")?),
            ("eventGame", Given::Event(watch)) => watch.lock().game(call.field("index")?),
            ("study", Given::Matches(dir)) => matches::study(dir, &self.options, call),
            _ => self.boards[game(call)? as usize].answer(call),
        }
    }

    fn load(&self, game: GameName) -> Result<Value> {
        let path = saved_path(&self.saves.lock(), game);
        let saved = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Value::Null),
            read => read.and_then(|bytes| Ok(serde_json::from_slice(&bytes)?)),
        };
        saved.with_context(|| format!("cannot read the saved game {}", path.display()))
    }

    fn save(&self, game: GameName, saved: &Value) -> Result<Value> {
        ensure!(saved["version"].is_u64(), "a saved game has a version");
        let folder = self.saves.lock();
        let path = saved_path(&folder, game);
        write_atomically(&path, saved.to_string().as_bytes())
            .with_context(|| format!("cannot save the game in {}", path.display()))?;
        Ok(Value::Null)
    }
}

impl Given {
    fn open(path: &Path) -> Result<Self> {
        if Watch::fits(path) {
            Ok(Self::Event(Box::new(Watch::open(path)?.into())))
        } else if path.is_dir() {
            Ok(Self::Matches(path.into()))
        } else {
            read(path).map(|_| Self::File(path.into()))
        }
    }

    fn name(&self) -> Option<&'static str> {
        match self {
            Self::Nothing => None,
            Self::File(_) => Some("file"),
            Self::Event(_) => Some("event"),
            Self::Matches(_) => Some("matches"),
        }
    }
}

fn game(call: &Call) -> Result<GameName> {
    match GameName::named(call.request["game"].as_str().unwrap_or_default()) {
        Some(game) => Ok(game),
        None => bail!("the request {:?} is not known here, or names no game", call.ask()),
    }
}

fn saved_path(folder: &Path, game: GameName) -> PathBuf {
    folder.join(game.name()).with_extension("json")
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    let (is_within, limit) = (bytes.len() as u64 <= MAX_FILE_BYTES, MAX_FILE_BYTES >> 20);
    ensure!(is_within, "it is larger than the board's limit of {limit} MB; use `trilude review`");
    Ok(bytes)
}
