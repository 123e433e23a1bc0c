//! Has a player's matches analysed, several at a time.

use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, ensure};
use trilude_backgammon::Engine;
use trilude_backgammon::records::{Record, notes};
use trilude_core::search::run_threads;

use super::cache::Slot;
use super::folder::{Folder, Match};
use super::profile::{Played, Profile};
use crate::review::backgammon::{Analyst, MatchReport, Thresholds};
use crate::review::{Judge as _, Review};
use crate::{Engine as _, Limits, Signals};

/// How matches are analysed.
pub(crate) struct Study {
    /// For each position; `None` is the review's default.
    pub limits: Option<Limits>,
    pub thresholds: Thresholds,
    pub threads: usize,
    /// The folder in which analysis is kept.
    pub cache: PathBuf,
}

/// One thread's analyst, and what it has done.
struct Worker {
    analyst: Analyst,
    signature: String,
    played: Vec<Played>,
    analysed: usize,
    warnings: Vec<String>,
}

impl Study {
    /// Where analysis is kept unless the user says otherwise.
    pub fn default_cache() -> PathBuf {
        trilude_core::folders::data_folder().join("analysis")
    }

    /// `progress` is told how many of the player's matches are done, and how many there are. What
    /// was analysed before a stop stays in the cache.
    pub fn run(
        &self,
        folder: &Folder,
        player: &str,
        mut engine: impl FnMut() -> Result<Engine>,
        signals: &Signals,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Profile> {
        let matches =
            folder.matches.iter().filter_map(|found| Some((found, found.side_of(player)?)));
        let matches: Vec<_> = matches.collect();
        let (count, mut table) = (self.threads.min(matches.len()).max(1), None);
        let mut worker = || {
            let mut engine = engine()?;
            engine.set_option("Threads", &(self.threads / count).max(1).to_string())?;
            table = engine.match_equities().cloned();
            let analyst = Analyst::new(engine, self.limits);
            let (signature, played, warnings) = (analyst.signature(), Vec::new(), Vec::new());
            Ok(Worker { analyst, signature, played, analysed: 0, warnings })
        };
        let mut workers = (0..count).map(|_| worker()).collect::<Result<Vec<_>>>()?;
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let work = |worker: &mut Worker| {
            while let index = next.fetch_add(1, Relaxed)
                && let Some(&(found, side)) = matches.get(index)
                && let Some(games) = self.annotated(found, worker, signals)
            {
                let report = MatchReport::new(&games, self.thresholds, table.as_ref());
                worker.played.push(Played { index, file: found.file.clone(), side, report });
                progress(done.fetch_add(1, Relaxed) + 1, matches.len());
            }
        };
        progress(0, matches.len());
        run_threads(&mut workers, work, |_, worker| work(worker));
        ensure!(!signals.is_stopped(), "the study was stopped");

        let played = workers.iter_mut().flat_map(|worker| std::mem::take(&mut worker.played));
        let mut profile = Profile::new(player, played.collect(), self.thresholds);
        profile.analysed_games = workers.iter().map(|worker| worker.analysed).sum();
        profile.warnings = workers.into_iter().flat_map(|worker| worker.warnings).collect();
        profile.warnings.sort();
        profile.warnings.dedup();
        profile.warnings.extend(folder.warnings.iter().cloned());
        Ok(profile)
    }

    /// The games with their notes; `None` if the study was stopped.
    fn annotated(
        &self,
        found: &Match,
        worker: &mut Worker,
        signals: &Signals,
    ) -> Option<Vec<Record>> {
        let mut games = found.games.clone();
        for game in games.iter_mut().filter(|_| !found.is_analysed()) {
            let slot = Slot::new(&self.cache, &worker.signature, game);
            let notes = slot.load().or_else(|| {
                let mut review = Review::new(game.clone());
                review.analyse(&mut worker.analyst, signals, &mut |_, _| {});
                let findings = review.findings?;
                worker.analysed += 1;
                worker.warnings.extend(findings.warnings);
                if let Err(error) = slot.store(&findings.notes) {
                    worker.warnings.push(format!(
                        "cannot keep the analysis in {}: {error}",
                        self.cache.display()
                    ));
                }
                Some(findings.notes)
            })?;
            for (step, note) in game.main.steps.iter_mut().zip(notes) {
                step.tags.set(notes::TAG, note.unwrap_or_default());
            }
        }
        Some(games)
    }
}
