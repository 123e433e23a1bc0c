//! Tries one engine's protocol, and says what is wrong with it.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use super::clock::Clock;
use super::entrant::Entrant;
use super::fault::{Fault, Offence, quote};
use super::games::Contest;
use super::history::History;
use super::link::Venue;
use super::openings;
use super::players::Turn;
use super::seat::Seat;
use super::terms::Terms;
use crate::games::with_game;
use trilude_core::job::derive_seed;

/// How many of the engine's decisions are tried in one game against random moves.
const DECISIONS: u32 = 12;
/// Cube decisions, which only cubeful backgammon needs.
const CUBE_TRIALS: [(&str, &str); 2] = [
    ("decides whether to double", "XGID=-CCC------------------ccc-:0:0:1:00:0:0:0:0:10"),
    ("answers a double", "XGID=-CCC------------------ccc-:0:0:1:D:0:0:0:0:10"),
];

#[derive(Debug, Serialize)]
pub struct Finding {
    /// What a sound engine does.
    pub check: &'static str,
    pub passed: bool,
    /// What this one did.
    pub detail: String,
}

/// Runs the checks, starting the engine anew after each that it fails.
pub fn check(entrant: &Entrant, terms: &Terms, venue: &Venue) -> Result<Vec<Finding>> {
    entrant.validate(terms)?;
    with_game!(terms.name(), G => check_game::<G>(entrant, terms, venue))
}

fn check_game<G: Contest>(entrant: &Entrant, terms: &Terms, venue: &Venue) -> Result<Vec<Finding>> {
    let rules = terms.rules::<G>()?;
    let start = History::new(G::start(&rules));
    let mut exam = Exam { entrant, terms, venue, seat: None, findings: Vec::new() };
    let has_started = exam.set("starts and gets ready for a game", |seat| {
        seat.new_game(&start)?;
        Ok(seat.identity.as_deref().map(quote).unwrap_or_default())
    })?;
    if !has_started {
        return Ok(exam.findings);
    }
    let is_cubeful = matches!(terms, Terms::Backgammon(rules) if !rules.cubeless);
    for &(check, line) in G::TRIALS.iter().chain(CUBE_TRIALS.iter().filter(|_| is_cubeful)) {
        let mut history = match openings::read_line::<G>(line, &rules) {
            // Hypergammon has too few men for most of them.
            Err(_) if terms.variant().is_some() => continue,
            history => history?,
        };
        exam.set(check, |seat| {
            let mut clock = seat.new_game(&history)?;
            let time = decide(seat, &mut clock, &mut history)?;
            Ok(format!("{} in {time:.0?}", history.script.moves.last().expect("it has moved")))
        })?;
    }
    exam.set("follows a game, in time", |seat| follow_game(seat, start.clone()))?;
    if let Some(seat) = exam.seat {
        let passed = seat.leave();
        let detail = if passed { "" } else { "it was still running a second later" };
        exam.findings.push(Finding { check: "exits when told to", passed, detail: detail.into() });
    }
    Ok(exam.findings)
}

struct Exam<'a, G: Contest> {
    entrant: &'a Entrant,
    terms: &'a Terms,
    venue: &'a Venue,
    seat: Option<Seat<'a, G>>,
    findings: Vec<Finding>,
}

impl<'a, G: Contest> Exam<'a, G> {
    /// Sets the engine one task, and returns whether it passed.
    fn set(
        &mut self,
        check: &'static str,
        task: impl FnOnce(&mut Seat<'a, G>) -> Result<String, Fault>,
    ) -> Result<bool> {
        let Self { entrant, terms, venue, .. } = *self;
        let start = || Seat::take(entrant, G::player(entrant, terms), terms, venue);
        let seat = self.seat.take().map_or_else(start, Ok);
        let (passed, detail) = match seat.and_then(|mut seat| Ok((task(&mut seat)?, seat))) {
            Ok((detail, seat)) => {
                self.seat = Some(seat);
                (true, detail)
            }
            Err(Fault::Interrupted) => return Err(Fault::Interrupted.into()),
            Err(fault) => (false, fault.to_string()),
        };
        self.findings.push(Finding { check, passed, detail });
        Ok(passed)
    }
}

/// Has the engine make its move, and returns how long that took.
fn decide<G: Contest>(
    seat: &mut Seat<G>,
    clock: &mut Clock,
    history: &mut History<G>,
) -> Result<Duration, Fault> {
    let turn = Turn { history, limits: clock.limits(), opponent: clock.limits() };
    let decided =
        seat.ask(clock, |player, link| player.choose(link, &turn)).and_then(|(choice, time)| {
            history.play(history.position.vet(choice.mv)?)?;
            Ok(time)
        });
    decided.map_err(|fault| match fault {
        Fault::Forfeit(offence, detail) => {
            Offence::because(offence, format!("{detail}, in {}", history.position))
        }
        other => other,
    })
}

fn follow_game<G: Contest>(seat: &mut Seat<G>, mut history: History<G>) -> Result<String, Fault> {
    let mut clock = seat.new_game(&history)?;
    let (side, mut decisions, mut longest) = (history.position.turn(), 0, Duration::ZERO);
    while decisions < DECISIONS && history.position.outcome().is_none() {
        let (position, random) = (&history.position, derive_seed(1, history.moves.len() as u64));
        if let Some(mv) = position.throw(random).or_else(|| position.forced_move()) {
            history.play(mv)?;
        } else if position.turn() == side {
            longest = longest.max(decide(seat, &mut clock, &mut history)?);
            decisions += 1;
        } else {
            let moves = position.moves();
            history.play(moves[(random % moves.len() as u64) as usize])?;
        }
    }
    Ok(format!("{decisions} decisions, the longest in {longest:.0?}"))
}
