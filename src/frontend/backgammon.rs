//! What UBGI and GNU Backgammon's external player share: one decision, and its spelling.

use anyhow::{Context, Result};

use super::driver::{Driver, Event, Listener, Output, Task, Urgency};
use super::rollout::{self, Trials};
use super::session::Session;
use crate::wire::fibs;
use crate::{Engine as _, Game, Limits, Signals};
use trilude_backgammon::position::Action;
use trilude_backgammon::{Engine, Move, Position};

/// The best action, which is to roll where nothing else can be done yet.
pub fn decide(
    driver: &mut Driver,
    session: &mut Session<Engine>,
    position: &Position,
    limits: Limits,
    trials: Option<Trials>,
    urgency: impl Fn(&str) -> Urgency,
    on_event: impl FnMut(&mut Output, Event<Move>),
) -> Result<Action> {
    if position.throw(0).is_some() {
        return Ok(Action::Roll);
    }
    let (request, signals) = (&session.request(limits), &Signals::default());
    let task = Task { position, request, signals, holds_answer: false };
    let engine = &mut session.engine;
    let work = |progress: Listener<_>| match trials {
        Some(trials) => rollout::search(engine, &task, trials, progress),
        None => engine.search(position, request, signals, progress),
    };
    let analysis = driver.think(work, &task, urgency, on_event);
    analysis.best_move().map(|mv| mv.0).context("the game is over")
}

/// An action as gnubg and UBGI's first draft spell it.
pub fn write_action(action: Action) -> String {
    match action {
        Action::Play(play) => return fibs::write_play(play),
        Action::Roll | Action::Throw(_) => "roll",
        Action::Double => "double",
        Action::Take => "take",
        Action::Drop => "drop",
        Action::Beaver => "beaver",
        Action::Raccoon => "raccoon",
        Action::Resign(1) => "resign normal",
        Action::Resign(2) => "resign gammon",
        Action::Resign(_) => "resign backgammon",
    }
    .to_owned()
}
