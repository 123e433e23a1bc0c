//! Takes an event's results in order, and keeps all that follows from them.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::games::{Archive, Contest, Entry};
use super::journal::{Journal, Manifest, Results};
use super::report;
use super::result::GameResult;
use super::standings::Standings;
use crate::games::with_game;
use trilude_core::job::Shard;

pub struct Ledger<G: Contest> {
    pub standings: Standings,
    /// The builds that play the games to come and that the folder does not list yet.
    new_builds: BTreeSet<u32>,
    rules: G::Rules,
    archive: G::Archive,
    dir: Option<PathBuf>,
    journal: Option<Journal>,
}

impl<G: Contest> Ledger<G> {
    /// Opens the books, in `dir` or only in memory. What the journal holds is entered again,
    /// which also rewrites the records, so that a kill cannot leave those out of step with it.
    pub fn open(manifest: &Manifest, shard: Shard, dir: Option<&Path>) -> Result<Self> {
        let mut ledger = Self {
            standings: Standings::new(manifest.event.clone(), shard),
            new_builds: BTreeSet::new(),
            rules: manifest.event.terms.rules::<G>()?,
            archive: G::Archive::default(),
            dir: dir.map(Path::to_owned),
            journal: None,
        };
        if let Some(dir) = dir {
            let journal = Journal::open(dir, manifest, |result| ledger.enter(result))?;
            ledger.new_builds = &manifest.builds - &journal.manifest.builds;
            ledger.standings.builds = journal.manifest.builds.len();
            ledger.journal = Some(journal);
        } else {
            ledger.standings.builds = manifest.builds.len();
        }
        Ok(ledger)
    }

    /// Whether games are left, for a build of this program that played none of those so far.
    pub fn changes_build(&self) -> bool {
        !self.new_builds.is_empty() && self.standings.due().is_some()
    }

    pub fn enter(&mut self, result: &GameResult) -> Result<()> {
        self.standings.add(result)?;
        let Some(dir) = &self.dir else { return Ok(()) };
        let records = result.records(&self.rules)?;
        if let Some(journal) = &mut self.journal {
            if !self.new_builds.is_empty() {
                journal.manifest.builds.append(&mut self.new_builds);
                journal.manifest.write(dir)?;
                self.standings.builds = journal.manifest.builds.len();
            }
            journal.add(result)?;
        }
        let Entry { file, is_first, text } = self.archive.enter(result, records);
        let path = dir.join(file);
        (File::options().create(true).write(true).truncate(is_first).append(!is_first).open(&path))
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes the report, if there is a folder for it.
    pub fn close(self) -> Result<Standings> {
        if let Some(dir) = &self.dir {
            report::write(dir).context("cannot write the report")?;
        }
        Ok(self.standings)
    }
}

/// Joins the shards of an event into what one machine would have had. It stops at the first game
/// that no shard has played, so shards that are still running give the standings so far.
pub fn merge(dirs: &[PathBuf], out: Option<&Path>) -> Result<Standings> {
    let mut whole: Option<Manifest> = None;
    let mut shards: Vec<(Shard, Results)> = Vec::new();
    for dir in dirs {
        let mut manifest = Manifest::read(dir)?;
        let shard = manifest.shard()?;
        let text = std::mem::replace(&mut manifest.shard, Shard::WHOLE.to_string());
        let whole = whole.get_or_insert(manifest.clone());
        whole.builds.extend(&manifest.builds);
        if let Some(change) = whole.difference(&manifest)? {
            bail!(
                "{} is part of another event than {}: {change}",
                dir.display(),
                dirs[0].display()
            );
        }
        ensure!(shards.iter().all(|(seen, _)| *seen != shard), "shard {shard} is given twice");
        ensure!(
            text.ends_with(&format!("/{}", dirs.len())),
            "{} is shard {shard}, and {} are given",
            dir.display(),
            dirs.len()
        );
        shards.push((shard, Results::open(dir)?));
    }
    let manifest = whole.context("there are no shards to merge")?;
    with_game!(manifest.event.terms.name(), G => merge_shards::<G>(&manifest, &mut shards, out))
}

fn merge_shards<G: Contest>(
    manifest: &Manifest,
    shards: &mut [(Shard, Results)],
    out: Option<&Path>,
) -> Result<Standings> {
    let mut ledger = Ledger::<G>::open(manifest, Shard::WHOLE, out)?;
    // It runs behind the ledger while it passes the games that were merged before.
    let mut read = Standings::new(manifest.event.clone(), Shard::WHOLE);
    while let Some(fixture) = read.due() {
        let owner = shards.iter_mut().find(|(shard, _)| shard.owns(fixture.pair));
        let (_, results) = owner.expect("each shard is there");
        let Some(result) = results.next()? else { break };
        read.add(&result).with_context(|| results.damage())?;
        if ledger.standings.due() == Some(fixture) {
            ledger.enter(&result).with_context(|| results.damage())?;
        }
    }
    ledger.close()
}
