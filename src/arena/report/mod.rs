//! A match folder as the browser board shows it: live, or as a report that is one file.

mod games;
mod standings;

use std::io::Write;
use std::path::Path;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use trilude_tables::AtomicFile;

use super::folder::{Folder, State};
use crate::games::with_game;
use crate::page::{Depicted, Heading, Page};

/// A report holds this many games at most, which is about 10 MB.
const REPORTED_GAMES: usize = 5000;
/// The most results that a watching page is told of at once.
const BATCH: usize = 20_000;

/// Writes `report.html`.
pub fn write(dir: &Path) -> Result<()> {
    let folder = Folder::open(dir)?;
    let file = AtomicFile::create(&dir.join("report.html"))?;
    let game = folder.standings().event.terms.name();
    Ok(with_game!(game, G => page::<G, _>(&folder, file)?).commit()?)
}

fn page<G: Depicted, W: Write>(folder: &Folder, sink: W) -> Result<W> {
    let rules = folder.standings().event.terms.rules::<G>()?;
    let mut event = standings::describe(folder);
    if folder.state() == State::Running {
        event["state"] = json!(State::Stopped);
    }
    let mut page = Page::<G, W>::new(sink, &standings::title(folder.standings()))?;
    let mut count = 0;
    for result in folder.games(0)? {
        if count >= REPORTED_GAMES {
            event["isCut"] = true.into();
            break;
        }
        let result = result?;
        for (nth, heading) in games::headings::<G>(&result, count).enumerate() {
            page.add_sheet(heading, Some(&games::finished::<G>(&result, nth, &rules)?))?;
        }
        count += result.played.len();
    }
    Ok(page.finish(Some(event))?)
}

/// Follows a folder for `trilude serve`.
pub struct Watch {
    folder: Folder,
    /// Each game's heading, and the place of its result in the journal.
    listed: Vec<(Heading, usize)>,
    /// How many results have been listed.
    read: usize,
}

impl Watch {
    /// Whether this is the folder of a match between engines.
    pub fn fits(dir: &Path) -> bool {
        dir.join("event.json").exists()
    }

    pub fn open(dir: &Path) -> Result<Self> {
        Ok(Self { folder: Folder::open(dir)?, listed: Vec::new(), read: 0 })
    }

    /// The standings, the games in play, and the headings that a page with `from` of them lacks.
    pub fn news(&mut self, from: usize) -> Result<Value> {
        self.folder.refresh()?;
        if (self.folder.standings().games as usize) < self.read {
            (self.listed, self.read) = Default::default();
        }
        let from = if from > self.listed.len() { 0 } else { from };
        let terms = &self.folder.standings().event.terms;
        let mut event = standings::describe(&self.folder);
        with_game!(terms.name(), G => {
            for result in self.folder.games(self.read)?.take(BATCH) {
                let result = result?;
                let headings = games::headings::<G>(&result, self.listed.len());
                self.listed.extend(headings.map(|heading| (heading, self.read)));
                self.read += 1;
            }
            let rules = &terms.rules::<G>()?;
            let playing = self.folder.playing().iter().map(|game| games::in_play::<G>(game, rules));
            event["playing"] = playing.collect::<Result<_>>()?;
        });
        let headings: Vec<_> = self.listed[from..].iter().map(|(heading, _)| heading).collect();
        Ok(json!({ "event": event, "from": from, "headings": headings }))
    }

    /// The game that has this place in the list.
    pub fn game(&self, index: usize) -> Result<Value> {
        let (heading, place) = self.listed.get(index).context("there is no such game")?;
        let result = self.folder.games(*place)?.next().context("there is no such game")??;
        let (terms, nth) = (&self.folder.standings().event.terms, index - heading.group);
        with_game!(terms.name(), G => Ok(json!(games::finished::<G>(&result, nth, &terms.rules::<G>()?)?)))
    }
}
