//! Takes an event's results in order, and keeps all that follows from them.

use std::fs::File;
use std::io::Write;
use std::iter::Peekable;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::games::{Archive, Contest, Entry};
use super::journal::{Journal, Manifest, Results};
use super::report;
use super::result::{GameResult, Played};
use super::schedule::{self, Fixture};
use super::standings::Standings;
use crate::games::with_game;
use trilude_core::job::{Shard, write_atomically};
use trilude_core::record::{Record, stated};

pub struct Ledger<G: Contest> {
    pub standings: Standings,
    due: Peekable<Box<dyn Iterator<Item = Fixture>>>,
    rules: G::Rules,
    archive: G::Archive,
    dir: Option<PathBuf>,
    journal: Option<Journal>,
}

impl<G: Contest> Ledger<G> {
    /// Opens the books, in `dir` or only in memory. What the journal holds is entered again,
    /// which also rewrites the records, so that a kill cannot leave those out of step with it.
    pub fn open(manifest: &Manifest, shard: Shard, dir: Option<&Path>) -> Result<Self> {
        let due: Box<dyn Iterator<Item = _>> = Box::new(schedule::fixtures(&manifest.event, shard));
        let mut ledger = Self {
            standings: Standings::new(manifest.event.clone(), shard),
            due: due.peekable(),
            rules: manifest.event.terms.rules::<G>()?,
            archive: G::Archive::default(),
            dir: dir.map(Path::to_owned),
            journal: None,
        };
        if let Some(dir) = dir {
            ledger.journal = Some(Journal::open(dir, manifest, |result| ledger.enter(result))?);
        }
        Ok(ledger)
    }

    /// The game whose result must be entered next; `None` once the event is over.
    pub fn due(&mut self) -> Option<Fixture> {
        self.due.peek().copied().filter(|_| self.standings.verdict.is_none())
    }

    pub fn enter(&mut self, result: &GameResult) -> Result<()> {
        let Some(Fixture { game, pair, engines: [a, b], .. }) = self.due.next() else {
            bail!("game {} is not in the schedule", result.game);
        };
        let is_due = (result.game, result.pair) == (game + 1, pair + 1)
            && (result.engines == [a, b] || result.engines == [b, a]);
        ensure!(is_due, "game {} stands where game {} should", result.game, game + 1);
        if let Some(journal) = &mut self.journal {
            journal.add(result)?;
        }
        self.standings.add(result);
        let Some(dir) = &self.dir else { return Ok(()) };
        let records = result.played.iter().map(|played| record(result, played, &self.rules));
        let Entry { file, is_first, text } =
            self.archive.enter(result, records.collect::<Result<_>>()?);
        let path = dir.join(file);
        (File::options().create(true).write(true).truncate(is_first).append(!is_first).open(&path))
            .and_then(|mut file| file.write_all(text.as_bytes()))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Writes the report, if there is a folder for it.
    pub fn close(self) -> Result<Standings> {
        if let Some(dir) = &self.dir {
            let page = report::page(&self.standings);
            write_atomically(&dir.join("report.html"), page.as_bytes())
                .context("cannot write the report")?;
        }
        Ok(self.standings)
    }
}

fn record<G: Contest>(result: &GameResult, played: &Played, rules: &G::Rules) -> Result<Record<G>> {
    let Played { script, ending, .. } = played;
    let mut position = G::parse(&script.start, rules)?;
    let mut record = Record::new(position.clone());
    record.main =
        script.moves.iter().map(|text| position.play_text(text)).collect::<Result<_, _>>()?;
    record.players = result.names.clone();
    record.result = Some(stated(ending.result.side(), ending.points));
    if position.outcome().is_none() {
        record.main.remark(&result.describe_forfeit().unwrap_or_else(|| ending.reason.clone()));
    }
    Ok(record)
}

/// Joins the shards of an event into what one machine would have had. It stops at the first game
/// that no shard has played, so shards that are still running give the standings so far.
pub fn merge(dirs: &[PathBuf], out: Option<&Path>) -> Result<Standings> {
    let mut whole: Option<Manifest> = None;
    let mut shards: Vec<(Shard, Results)> = Vec::new();
    for dir in dirs {
        let mut manifest = Manifest::read(dir)?;
        let text = std::mem::replace(&mut manifest.shard, Shard::WHOLE.to_string());
        let shard = text.parse().map_err(anyhow::Error::msg)?;
        if let Some(change) = whole.get_or_insert(manifest.clone()).difference(&manifest)? {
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
    let merged_before = ledger.standings.games;
    for fixture in schedule::fixtures(&manifest.event, Shard::WHOLE) {
        let owner = shards.iter_mut().find(|(shard, _)| shard.owns(fixture.pair));
        let (_, results) = owner.expect("each shard is there");
        match results.next()? {
            Some(_) if fixture.game < merged_before => {}
            Some(result) if ledger.due().is_some() => {
                ledger.enter(&result).with_context(|| results.damage())?
            }
            _ => break,
        }
    }
    ledger.close()
}
