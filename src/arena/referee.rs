//! Conducts one game: throws the dice, keeps the clocks, and checks every move.

use super::adjudication::Judge;
use super::clock::Clock;
use super::entrant::Entrant;
use super::event::Event;
use super::fault::Fault;
use super::history::History;
use super::link::{Link, Venue};
use super::players::{Player, Turn};
use super::result::{Forfeit, GameResult, Played, Usage};
use super::schedule::Fixture;
use super::seat::Seat;
use super::terms::Terms;
use crate::{Outcome, Side};
use trilude_core::job::derive_seed;
use trilude_core::{Plugin, with};

/// Play has stopped short, on account of this side.
pub struct Halt(pub Side, pub Fault);

/// Knows the result of some positions that are not over yet.
pub type Oracle<G> = dyn Fn(&G) -> Option<Outcome> + Sync;

/// What a referee knows of a game beyond its rules. Each game's `Contest` explains and fills it.
pub struct Conventions<G: Plugin> {
    pub player: for<'a> fn(&'a Entrant, &'a Terms) -> Box<dyn Player<G> + 'a>,
    pub conduct: fn(&mut Referee<G>, u64) -> Result<Outcome, Halt>,
    pub plies: fn(&History<G>) -> usize,
    pub vet: fn(&G, G::Move) -> Result<G::Move, Fault>,
    pub oracle: Option<Box<Oracle<G>>>,
}

/// One worker's table. Its engines stay seated from game to game while the pairing lasts.
pub struct Referee<'a, G: Plugin> {
    event: &'a Event,
    venue: &'a Venue,
    conventions: &'a Conventions<G>,
    /// By colour.
    chairs: [Chair<'a, G>; 2],
    pub history: History<G>,
    /// The finished games of the present fixture.
    played: Vec<Played>,
}

struct Chair<'a, G: Plugin> {
    engine: usize,
    seat: Option<Seat<'a, G>>,
    clock: Clock,
    usage: Usage,
}

impl<G: Plugin> Chair<'_, G> {
    fn vacate(&mut self) {
        self.seat.take().map(Seat::leave);
    }
}

impl<'a, G: Plugin> Referee<'a, G> {
    pub fn new(event: &'a Event, venue: &'a Venue, conventions: &'a Conventions<G>) -> Self {
        let clock = Clock::new(Default::default(), Default::default());
        let chairs =
            [0, 1].map(|engine| Chair { engine, seat: None, clock, usage: Usage::default() });
        let history = History::new(G::start(&Default::default()));
        Self { event, venue, conventions, chairs, history, played: Vec::new() }
    }

    pub fn event(&self) -> &'a Event {
        self.event
    }

    /// Plays a fixture. A forfeit is a result like any other, and costs the engine its process.
    pub fn conduct(&mut self, fixture: Fixture, opening: History<G>) -> Result<GameResult, Fault> {
        self.seat(fixture.engines);
        self.history = opening.clone();
        let seed = derive_seed(self.event.seed, fixture.round);
        let (outcome, forfeit) = match (self.conventions.conduct)(self, seed) {
            Ok(outcome) => (outcome, None),
            Err(Halt(side, Fault::Forfeit(offence, detail))) => {
                self.chairs[side.index()].seat = None;
                let outcome = Outcome::win(!side, self.history.position.forfeit(side), "forfeit");
                self.file(outcome);
                (outcome, Some(Forfeit { offence, detail }))
            }
            Err(Halt(side, Fault::Setup(error))) => {
                let name = &self.event.engines[self.chairs[side.index()].engine].name;
                return Err(Fault::Setup(error.context(format!("engine {name:?}"))));
            }
            Err(Halt(side, Fault::Stalled)) => {
                self.chairs[side.index()].seat = None;
                self.chairs.iter_mut().for_each(|chair| chair.usage = Usage::default());
                self.played.clear();
                return self.conduct(fixture, opening);
            }
            Err(Halt(_, Fault::Interrupted)) => return Err(Fault::Interrupted),
        };
        let engines = self.chairs.each_ref().map(|chair| chair.engine);
        let points = if self.event.terms.is_match() { 1 } else { outcome.points };
        Ok(GameResult {
            game: fixture.game + 1,
            pair: fixture.pair + 1,
            engines,
            names: engines.map(|engine| self.event.engines[engine].name.clone()),
            ending: with!(outcome, points).into(),
            forfeit,
            usage: self.chairs.each_mut().map(|chair| std::mem::take(&mut chair.usage)),
            played: std::mem::take(&mut self.played),
        })
    }

    fn seat(&mut self, engines: [usize; 2]) {
        if self.chairs[0].engine == engines[1] || self.chairs[1].engine == engines[0] {
            self.swap_colours();
        }
        for (chair, engine) in self.chairs.iter_mut().zip(engines) {
            if chair.engine != engine || self.event.engines[engine].restart {
                chair.vacate();
                chair.engine = engine;
            }
        }
    }

    pub fn swap_colours(&mut self) {
        self.chairs.swap(0, 1);
    }

    /// Starts any engine that is not running, announces the game and winds the clocks.
    pub fn begin(&mut self) -> Result<(), Halt> {
        for (side, chair) in Side::BOTH.into_iter().zip(&mut self.chairs) {
            let halt = |fault| Halt(side, fault);
            let entrant = &self.event.engines[chair.engine];
            let seat = match &mut chair.seat {
                Some(seat) => seat,
                empty => {
                    let terms = &self.event.terms;
                    let player = (self.conventions.player)(entrant, terms);
                    empty.insert(Seat::take(entrant, player, terms, self.venue).map_err(halt)?)
                }
            };
            chair.clock = seat.new_game(&self.history).map_err(halt)?;
        }
        Ok(())
    }

    /// Puts a question to one side, on its clock.
    pub fn ask<T>(
        &mut self,
        side: Side,
        question: impl FnOnce(&mut dyn Player<G>, &mut Link, &Turn<G>) -> Result<T, Fault>,
    ) -> Result<T, Halt> {
        let limits = self.chairs.each_ref().map(|chair| chair.clock.limits());
        let (own, other) = (limits[side.index()], limits[(!side).index()]);
        let turn = Turn { history: &self.history, limits: own, opponent: other };
        let Chair { seat, clock, usage, .. } = &mut self.chairs[side.index()];
        let seat = seat.as_mut().expect("the game has begun");
        let asked = seat.ask(clock, |player, link| question(player, link, &turn));
        let (answer, time) = asked.map_err(|fault| Halt(side, fault))?;
        usage.add(Usage::of_move(time));
        Ok(answer)
    }

    /// Plays a move that `side` has chosen.
    pub fn play(&mut self, side: Side, mv: G::Move) -> Result<(), Halt> {
        let mv = (self.conventions.vet)(&self.history.position, mv)
            .map_err(|fault| Halt(side, fault))?;
        self.history.play(mv).map_err(|error| Halt(side, error.into()))
    }

    /// Plays the game that has begun to its end. The n-th throw depends only on `seed` and n.
    pub fn play_out(&mut self, seed: u64) -> Result<Outcome, Halt> {
        let (mut judge, mut ruling, mut throws) = (Judge::default(), None, 0);
        loop {
            let position = &self.history.position;
            let known = || self.conventions.oracle.as_ref().and_then(|oracle| oracle(position));
            if let Some(outcome) = position.outcome().or_else(known).or(ruling) {
                self.file(outcome);
                return Ok(outcome);
            }
            let throw = position.throw(derive_seed(seed, throws));
            throws += u64::from(throw.is_some());
            if let Some(mv) = throw.or_else(|| position.forced_move()) {
                self.history.play(mv).expect("the rules gave this move");
                continue;
            }
            let side = position.turn();
            let choice = self.ask(side, |player, link, turn| player.choose(link, turn))?;
            self.play(side, choice.mv)?;
            let nodes = choice.thoughts.nodes.unwrap_or(0);
            self.chairs[side.index()].usage.add(Usage { nodes, ..Usage::default() });
            let plies = (self.conventions.plies)(&self.history);
            ruling = judge.hear(&self.event.adjudication, side, choice.thoughts.score, plies);
        }
    }

    fn file(&mut self, outcome: Outcome) {
        let (script, end) = (self.history.script.clone(), self.history.position.to_string());
        self.played.push(Played { script, end, ending: outcome.into() });
    }
}

impl<G: Plugin> Drop for Referee<'_, G> {
    fn drop(&mut self) {
        self.chairs.iter_mut().for_each(Chair::vacate);
    }
}
