//! A view of a match folder, running or finished. It takes no lock and writes nothing.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::journal::{Manifest, Results};
use super::playing;
use super::result::{GameResult, InPlay};
use super::standings::Standings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Running,
    /// Games are left, and no runner is at work.
    Stopped,
    Finished,
}

pub struct Folder {
    dir: PathBuf,
    manifest: Manifest,
    standings: Standings,
    /// Where each game begins in the journal, and lastly where the next will.
    offsets: Vec<u64>,
    playing: Option<Vec<InPlay>>,
}

impl Folder {
    pub fn open(dir: &Path) -> Result<Self> {
        let manifest = Manifest::read(dir)?;
        let standings = Standings::new(manifest.event.clone(), manifest.shard()?);
        let mut folder =
            Self { dir: dir.to_owned(), manifest, standings, offsets: vec![0], playing: None };
        folder.refresh()?;
        Ok(folder)
    }

    /// Catches up with the runner. It reads only the games that are new, unless the folder now
    /// holds another event or fewer games.
    pub fn refresh(&mut self) -> Result<()> {
        let manifest = Manifest::read(&self.dir)?;
        // Before the journal, so that a game that ends meanwhile is in one or the other.
        self.playing = playing::read(&self.dir);
        let mut results = self.results(self.offsets.len() - 1)?;
        if manifest.difference(&self.manifest)?.is_some() || results.is_cut_short()? {
            return Self::open(&self.dir).map(|folder| *self = folder);
        }
        while let Some(result) = results.next()? {
            self.standings.add(&result).with_context(|| results.damage())?;
            self.offsets.push(results.offset());
        }
        self.standings.builds = manifest.builds.len();
        let due = self.standings.due();
        if let Some(games) = &mut self.playing {
            games.retain(|game| due.is_some_and(|due| game.game > due.game));
        }
        Ok(())
    }

    pub fn standings(&self) -> &Standings {
        &self.standings
    }

    pub fn state(&self) -> State {
        match self.playing {
            _ if self.standings.is_finished() => State::Finished,
            Some(_) => State::Running,
            None => State::Stopped,
        }
    }

    /// The games under way, and those that have ended ahead of their turn in the journal.
    pub fn playing(&self) -> &[InPlay] {
        self.playing.as_deref().unwrap_or_default()
    }

    /// The finished games that the standings count, leaving out the first `from`.
    pub fn games(&self, from: usize) -> Result<impl Iterator<Item = Result<GameResult>> + use<>> {
        let count = self.offsets.len() - 1;
        let mut results = self.results(from.min(count))?;
        Ok((from..count).map_while(move |_| results.next().transpose()))
    }

    fn results(&self, from: usize) -> Result<Results> {
        Results::open_at(&self.dir, from as u64, self.offsets[from])
    }
}
