//! `playing.json`: the games in play, which a runner rewrites every second for those who watch.
//!
//! Its age tells a running event from a killed one, without a lock that would hold up a runner.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::result::InPlay;
use trilude_core::job::write_atomically;

pub const INTERVAL: Duration = Duration::from_secs(1);
/// A file this old was left by a runner that has been killed or suspended.
const STALE: Duration = Duration::from_secs(10);
const VERSION: u64 = 1;
const FILE: &str = "playing.json";

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    games: Vec<InPlay>,
}

/// The runner's side. The file is an aid, so trouble with it costs no game.
pub struct Bulletin {
    path: PathBuf,
    games: Mutex<BTreeMap<u64, InPlay>>,
}

impl Bulletin {
    pub fn new(dir: &Path) -> Self {
        let bulletin = Self { path: dir.join(FILE), games: Mutex::default() };
        bulletin.publish();
        bulletin
    }

    pub fn update(&self, game: InPlay) {
        self.games.lock().insert(game.game, game);
    }

    pub fn remove(&self, game: u64) {
        self.games.lock().remove(&game);
    }

    pub fn publish(&self) {
        let games = self.games.lock().values().cloned().collect();
        let json =
            serde_json::to_vec(&Stored { version: VERSION, games }).expect("it is plain data");
        write_atomically(&self.path, &json).ok();
    }
}

impl Drop for Bulletin {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}

/// The games in play, if a runner is at work in this folder.
pub fn read(dir: &Path) -> Option<Vec<InPlay>> {
    let path = dir.join(FILE);
    let age = path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default();
    let stored: Stored = serde_json::from_slice(&fs::read(path).ok()?).ok()?;
    (age < STALE && stored.version == VERSION).then_some(stored.games)
}
