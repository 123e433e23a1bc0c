//! Plays an event's games on several threads, and enters their results in the schedule's order.
//!
//! That order makes an event the same at any concurrency, and keeps quick games, which tend to be
//! the decisive ones, from reaching a sequential test ahead of slow ones.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use crossbeam::channel::{self, Receiver, Sender, TryRecvError};
use parking_lot::Mutex;

use super::event::{Event, Format};
use super::fault::Fault;
use super::games::Contest;
use super::history::{History, Script};
use super::journal::Manifest;
use super::ledger::Ledger;
use super::link::Venue;
use super::playing::{self, Bulletin};
use super::referee::{Conventions, Referee, Spectator};
use super::result::GameResult;
use super::schedule::Stage;
use super::standings::Standings;
use super::suite;
use super::terms::Terms;
use crate::games::with_game;
use trilude_core::job::Shard;

/// An event, and how it is run here.
pub struct Plan {
    pub event: Event,
    pub openings: Option<PathBuf>,
    pub out: Option<PathBuf>,
    pub shard: Shard,
    pub concurrency: usize,
}

pub enum News<'a> {
    Warning(String),
    /// Play is about to begin or resume.
    Start(&'a Standings),
    Game(&'a GameResult, &'a Standings),
}

/// Is told how an event goes. Its error stops the event.
type Listener<'a> = &'a mut dyn FnMut(News) -> Result<()>;

/// Plays until the schedule ends, the sequential test decides, or the venue says stop.
pub fn run(plan: &Plan, venue: &Venue, listener: Listener) -> Result<Standings> {
    plan.event.validate()?;
    ensure!(
        plan.shard == Shard::WHOLE || !matches!(plan.event.format, Format::Swiss { .. }),
        "a Swiss event has no shards, since each round is paired by the results so far"
    );
    with_game!(plan.event.terms.name(), G => run_game::<G>(plan, venue, listener))
}

fn run_game<G: Contest>(plan: &Plan, venue: &Venue, listener: Listener) -> Result<Standings> {
    let Plan { event, shard, .. } = plan;
    let rules = event.terms.rules::<G>()?;
    let openings = suite::load::<G>(event, plan.openings.as_deref(), &rules)?;
    if let Some(warning) = repetition_warning(event, openings.len()) {
        listener(News::Warning(warning))?;
    }
    let mut ledger =
        Ledger::<G>::open(&manifest(plan, &openings, venue)?, *shard, plan.out.as_deref())?;
    if ledger.changes_build() {
        let warning = "another build of Trilude played the games so far as `self`; this one plays \
                       the rest, and the results will say so";
        listener(News::Warning(warning.into()))?;
    }
    listener(News::Start(&ledger.standings))?;
    if ledger.standings.due().is_none() {
        return ledger.close();
    }

    let conventions = &G::conventions(event.adjudication.tables.then_some(&venue.tables));
    let bulletin = plan.out.as_deref().map(Bulletin::new);
    let is_stopped = || venue.stop.try_recv() != Err(TryRecvError::Empty);
    while ledger.standings.due().is_some() && !is_stopped() {
        let (carry_on, stop) = channel::bounded(0);
        let (sender, results) = channel::bounded(plan.concurrency);
        let worker = Worker {
            event,
            venue: Venue { stop, ..venue.clone() },
            rules: &rules,
            openings: &openings,
            conventions,
            bulletin: bulletin.as_ref(),
            queue: Mutex::new(ledger.standings.stage.clone()),
        };
        std::thread::scope(|scope| {
            // However this closure ends, dropping these two calls off the games under way.
            let (_carry_on, results): (Sender<()>, _) = (carry_on, results);
            for sender in vec![sender; plan.concurrency] {
                std::thread::Builder::new().spawn_scoped(scope, || worker.work(sender))?;
            }
            collect(&mut ledger, &results, &venue.stop, worker.bulletin, listener)
        })?;
    }
    drop(bulletin);
    ledger.close()
}

fn manifest(plan: &Plan, openings: &[Script], venue: &Venue) -> Result<Manifest> {
    let engines = plan.event.engines.iter().map(|entrant| entrant.checksum(&venue.executable));
    let openings = crc32fast::hash(&serde_json::to_vec(openings)?);
    Ok(Manifest::new(
        plan.event.clone(),
        plan.shard.to_string(),
        openings,
        engines.collect::<Result<_>>()?,
    ))
}

/// Without a clock or dice, engines that meet an opening again tend to play the same game again.
fn repetition_warning(event: &Event, openings: usize) -> Option<String> {
    let varies = matches!(event.terms, Terms::Backgammon(_))
        || event.terms.has_opening_rule()
        || event.engines.iter().any(|entrant| entrant.limits.is_timed());
    let distinct = 2 * openings as u64;
    (!varies && event.games > distinct).then(|| {
        format!("the openings give {distinct} games; later ones may repeat them, and overstate the certainty")
    })
}

struct Worker<'a, G: Contest> {
    event: &'a Event,
    venue: Venue,
    rules: &'a G::Rules,
    openings: &'a [Script],
    conventions: &'a Conventions<G>,
    bulletin: Option<&'a Bulletin>,
    queue: Mutex<Stage>,
}

impl<G: Contest> Worker<'_, G> {
    fn work(&self, results: Sender<Result<GameResult>>) {
        let post = self.bulletin.map(|bulletin| |game| bulletin.update(game));
        let spectator = post.as_ref().map(|post| post as Spectator);
        let mut referee = Referee::new(self.event, &self.venue, self.conventions, spectator);
        let next_fixture = || self.queue.lock().next();
        while let Some(fixture) = next_fixture() {
            let opening = &self.openings[(fixture.round % self.openings.len() as u64) as usize];
            let opening = History::replay(opening, self.rules).map_err(Fault::Setup);
            let result = match opening.and_then(|opening| referee.conduct(fixture, opening)) {
                Err(Fault::Interrupted) => return,
                result => result.map_err(anyhow::Error::from),
            };
            if results.send(result).is_err() {
                return;
            }
        }
    }
}

/// Enters results until the workers' stage is over, or the event.
fn collect<G: Contest>(
    ledger: &mut Ledger<G>,
    results: &Receiver<Result<GameResult>>,
    stop: &Receiver<()>,
    bulletin: Option<&Bulletin>,
    listener: Listener,
) -> Result<()> {
    let mut early = BTreeMap::new();
    let ticks = channel::tick(playing::INTERVAL);
    for due in ledger.standings.stage.clone() {
        let result = loop {
            if let Some(result) = early.remove(&(due.game + 1)) {
                break result;
            }
            channel::select_biased! {
                recv(stop) -> _ => return Ok(()),
                recv(ticks) -> _ => bulletin.into_iter().for_each(Bulletin::publish),
                recv(results) -> result => {
                    let result = result??;
                    early.insert(result.game, result);
                }
            }
        };
        ledger.enter(&result)?;
        if let Some(bulletin) = bulletin {
            bulletin.remove(result.game);
        }
        listener(News::Game(&result, &ledger.standings))?;
        if ledger.standings.is_finished() {
            break;
        }
    }
    Ok(())
}
