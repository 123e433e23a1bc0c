//! A backgammon decision by rollout, for a client that gives its budget in trials.

use std::io;
use std::time::Instant;

use trilude_core::job::Shard;
use trilude_core::with;

use super::driver::{Listener, Task};
use crate::{Analysis, Engine as _, Game, Line, Progress, Score};
use trilude_backgammon::engine::rollout::{Rollout, Settings};
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Engine, Move, Position};

/// How many of the search's best plays are rolled out.
const CANDIDATES: usize = 4;

#[derive(Clone, Copy)]
pub struct Trials {
    /// For each candidate.
    pub count: u64,
    pub seed: u64,
}

/// Searches, and then ranks the best moves by a rollout. A stop or the end of the move's time ends
/// it with the trials so far, or with the search's answer if there are none.
pub fn search(
    engine: &mut Engine,
    task: &Task<Position>,
    trials: Trials,
    progress: Listener<Move>,
) -> Analysis<Move> {
    let (&Task { position, signals, .. }, started) = (task, Instant::now());
    let request = with!(task.request.clone(), lines = CANDIDATES);
    let mut analysis = engine.search(position, &request, signals, progress);
    let is_over = || {
        signals.is_stopped()
            || request.limits.move_time.is_some_and(|time| started.elapsed() >= time)
    };
    let searched: Vec<_> = analysis.lines.iter().map(|line| line.moves[0]).collect();
    // A table's answer cannot be bettered.
    if searched.len() < 2 || analysis.source.is_some() || is_over() {
        return analysis;
    }
    let moves = if position.dice().is_some() { searched } else { Rollout::cube_actions(position) };
    let settings = Settings { trials: trials.count, seed: trials.seed, depth: 1, truncation: None };
    let rollout = Rollout::new(engine, position, &moves, settings);
    let mut ledger = rollout.ledger();
    let go_on = |_: &_| if is_over() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) };
    rollout.run(&mut ledger, Shard::WHOLE, go_on).ok();
    let estimates = ledger.estimates();
    let mut ranked: Vec<_> = match rollout.cube_equities(&estimates) {
        Some(cube) if position.phase() == Phase::Doubled => {
            let beaver = cube.double_beaver.map(|equity| (Action::Beaver, -equity));
            let answers = [(Action::Drop, -cube.double_pass), (Action::Take, -cube.double_take)];
            answers.into_iter().chain(beaver).collect()
        }
        Some(cube) => vec![(Action::Double, cube.doubled()), (Action::Roll, cube.no_double)],
        None => {
            moves.iter().zip(&estimates).map(|(mv, estimate)| (mv.0, estimate.equity)).collect()
        }
    };
    ranked.retain(|&(action, _)| position.clone().play(Move(action)).is_ok());
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    let line = |(action, equity)| Line::new(Score::Equity(equity), vec![Move(action)]);
    analysis.lines = ranked.into_iter().map(line).collect();
    (analysis.source, analysis.elapsed) = (Some("rollout"), started.elapsed());
    progress(Progress::Iteration(&analysis));
    analysis
}
