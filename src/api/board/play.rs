//! The engine as an opponent and a tutor.

use std::time::Duration;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use trilude_core::job::derive_seed;
use trilude_core::with;

use super::call::{Call, Engines};
use super::hosted::{Hosted, side};
use super::position::Place;
use crate::page::{Ending, Shown};
use crate::review::findings::Severity;
use crate::{Clock, Engine, Limits, Line, OptionSpec, Outcome, Request, Score};

/// Early in a game, the engine takes any of so many moves that score within the margin of the best.
const VARIED_LINES: usize = 4;
const VARIED_MARGIN: i32 = 30;
/// Time held back from the clock for the page to show the move.
const OVERHEAD: Duration = Duration::from_millis(100);
/// The engine takes a draw once so many moves are made, unless its prospects are better than even.
const MOVES_BEFORE_A_DRAW: usize = 20;
const EVEN: f64 = 0.55;
/// With prospects this poor it takes one at any time.
const POOR: f64 = 0.35;

/// Searches with nothing learned before, so that the same request gets the same answer.
fn search<G: Hosted>(
    engine: &mut G::Engine,
    position: &G,
    request: &Request<G::Move>,
    call: &Call,
) -> Result<Vec<Line<G::Move>>> {
    engine.new_game();
    let lines = engine.search(position, request, call.signals, &mut |_| {}).lines;
    (!lines.is_empty()).then_some(lines).context("the dice must be thrown first")
}

/// The next move: a throw where one is due, and else the engine's choice.
pub(super) fn choose<G: Hosted>(engines: &Engines<G>, call: &Call) -> Result<Value> {
    let place = Place::<G>::open(call)?;
    let (position, count) = (&place.position, place.counted_moves());
    let (seed, level): (u64, &str) = (call.field("seed")?, call.field("level")?);
    let random = derive_seed(seed, count as u64);
    let only = <[_; 1]>::try_from(position.moves()).ok().map(|[mv]| mv);
    if let Some(mv) = position.throw(random).or(only) {
        return Ok(json!(Shown::new(position, mv)));
    }
    let millis = |millis: f64| Duration::from_millis(millis as u64);
    let limits = match call.field::<Option<[f64; 2]>>("clock")? {
        Some([left, increment]) => {
            let clock = Some(Clock::new(millis(left), millis(increment)));
            let usual = if level == "full" { Limits::default() } else { G::play_limits() };
            with!(usual, clock, overhead = OVERHEAD)
        }
        None => G::play_limits(),
    };
    // The weaker levels vary by their own misjudgement.
    let varies = count < G::VARIED_MOVES
        && level == "full"
        && !call.flag("hint")
        && position.prompt().is_none();
    let request = with!(Request::new(limits), lines = if varies { VARIED_LINES } else { 1 });
    let mut lines = engines.with(|engine| {
        engine.set_option(OptionSpec::LEVEL.name, level)?;
        engine.set_option("Seed", &(seed % i32::MAX as u64).to_string())?;
        search(engine, position, &request, call)
    })?;
    let least = lines[0].score.centi() - VARIED_MARGIN;
    lines.retain(|line| line.score.centi() >= least);
    Ok(json!(Shown::new(position, lines[random as usize % lines.len()].moves[0])))
}

/// Answers a draw offer or a resignation with the game's end, or with null to play on.
pub(super) fn offer<G: Hosted>(engines: &Engines<G>, call: &Call) -> Result<Value> {
    let place = Place::<G>::open(call)?;
    let (position, side) = (&place.position, side(call.field("side")?));
    let resign: Option<u32> = call.field("resign")?;
    let outcome = engines.with(|engine| {
        let points = match resign {
            Some(0) => Some(position.forfeit(side)),
            Some(level) => position.resignation(engine, side, level),
            None => {
                let score =
                    search(engine, position, &Request::new(G::play_limits()), call)?[0].score;
                let movers = G::prospects(score);
                let own = if position.turn() == side { 1.0 - movers } else { movers };
                let enough = if place.counted_moves() < MOVES_BEFORE_A_DRAW { POOR } else { EVEN };
                let agrees = own <= enough || score == Score::TableDraw;
                return Ok(agrees.then_some(Outcome::draw("agreed")));
            }
        };
        Ok(points.map(|points| Outcome::win(!side, points, "resignation")))
    })?;
    Ok(json!(outcome.map(Ending::from)))
}

/// What a move gives up, and the best one.
pub(super) fn judge<G: Hosted>(engines: &Engines<G>, call: &Call) -> Result<Value> {
    let position = &Place::<G>::open(call)?.position;
    let mv = position.parse_move(call.field("move")?)?;
    let usual = G::play_limits();
    let request = Request::new(with!(usual, nodes = usual.nodes.map(|nodes| nodes / 4)));
    let (better, loss) = engines.with(|engine| {
        let best = search(engine, position, &request, call)?.remove(0);
        if best.moves[0] == mv {
            return Ok((mv, 0.0));
        }
        let played = search(engine, position, &with!(request, only = vec![mv]), call)?[0].score;
        Ok((best.moves[0], G::loss(best.score, played).max(0.0)))
    })?;
    let severity = Severity::of(loss, G::THRESHOLDS).map(Severity::name);
    Ok(json!({ "loss": loss, "severity": severity, "better": Shown::new(position, better) }))
}
