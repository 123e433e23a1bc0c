//! A folder of a player's backgammon matches.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use trilude_backgammon::Engine;
use trilude_core::search::STACK_BYTES;

use crate::Engine as _;
use crate::api::board::Call;
use crate::review::backgammon::Thresholds;
use crate::study::{Folder, Study};

/// The most errors that a quiz has.
const QUESTIONS: usize = 200;

/// The profile of the player who is asked for, or else of the one with the most matches.
pub(super) fn study(dir: &Path, options: &[(String, String)], call: &mut Call) -> Result<Value> {
    let folder = Folder::read(dir, None, false)?;
    let players = folder.players();
    let player = folder.player(call.field::<Option<_>>("player")?.or(players.first().copied()))?;
    let study = Study {
        limits: None,
        thresholds: Thresholds::default(),
        threads: std::thread::available_parallelism().map_or(1, usize::from),
        cache: Study::default_cache(),
    };
    let engine = || {
        let mut engine = Engine::default();
        options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
        Ok(engine)
    };
    // Many threads tell of their progress, and one passes it on.
    let (sender, receiver) = crossbeam::channel::unbounded();
    let progress = move |done, total| drop(sender.send(json!({ "done": done, "total": total })));
    let (study, folder, player, signals) = (&study, &folder, &player, call.signals);
    let mut profile = std::thread::scope(|scope| {
        let work = move || study.run(folder, player, engine, signals, &progress);
        let worker =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)?;
        receiver.into_iter().for_each(&mut call.news);
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    profile.quiz.truncate(QUESTIONS);
    Ok(json!({ "profile": profile, "players": players }))
}
