//! Conducts one game: throws the dice, keeps the clocks, and checks every move.

use std::time::Duration;

use super::adjudication::Judge;
use super::clock::Clock;
use super::entrant::Entrant;
use super::event::Event;
use super::fault::Fault;
use super::history::{History, Script};
use super::link::{Link, Venue};
use super::players::{Player, Turn};
use super::result::{Forfeit, GameResult, InPlay, Moves, Notes, Played, Usage};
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

/// Is shown each game whenever it has gone on.
pub type Spectator<'a> = &'a (dyn Fn(InPlay) + Sync);

/// What a referee knows of a game beyond its rules. Each game's `Contest` explains and fills it.
pub struct Conventions<G: Plugin> {
    pub player: for<'a> fn(&'a Entrant, &'a Terms) -> Box<dyn Player<G> + 'a>,
    pub conduct: fn(&mut Referee<G>, u64) -> Result<Outcome, Halt>,
    pub plies: fn(&History<G>) -> usize,
    pub plain: fn(&G) -> G,
    pub vet: fn(&G, G::Move) -> Result<G::Move, Fault>,
    pub oracle: Option<Box<Oracle<G>>>,
}

/// One worker's table. Its engines stay seated from game to game while the pairing lasts.
pub struct Referee<'a, G: Plugin> {
    event: &'a Event,
    venue: &'a Venue,
    conventions: &'a Conventions<G>,
    spectator: Option<Spectator<'a>>,
    /// The number of the present fixture, from 1.
    game: u64,
    /// By colour.
    chairs: [Chair<'a, G>; 2],
    pub history: History<G>,
    /// The moves of `history` that players were asked for: their places, times and scores.
    decisions: Vec<(usize, Duration, Option<i32>)>,
    /// How long the last answer took, until a move is played for it.
    thought: Option<Duration>,
    /// How many moves the opening had, once it is over.
    opening: Option<usize>,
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
    pub fn new(
        event: &'a Event,
        venue: &'a Venue,
        conventions: &'a Conventions<G>,
        spectator: Option<Spectator<'a>>,
    ) -> Self {
        let clock = Clock::new(Default::default(), Default::default());
        let chairs =
            [0, 1].map(|engine| Chair { engine, seat: None, clock, usage: Usage::default() });
        let history = History::new(G::start(&Default::default()));
        Self {
            event,
            venue,
            conventions,
            spectator,
            game: 0,
            chairs,
            history,
            decisions: Vec::new(),
            thought: None,
            opening: None,
            played: Vec::new(),
        }
    }

    pub fn event(&self) -> &'a Event {
        self.event
    }

    /// Plays a fixture. A forfeit is a result like any other, and costs the engine its process.
    pub fn conduct(&mut self, fixture: Fixture, opening: History<G>) -> Result<GameResult, Fault> {
        self.seat(fixture.engines);
        (self.game, self.history) = (fixture.game + 1, opening.clone());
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
        let (engines, names) = self.players();
        let points = if self.event.terms.is_match() { 1 } else { outcome.points };
        Ok(GameResult {
            game: self.game,
            pair: fixture.pair + 1,
            engines,
            names,
            ending: with!(outcome, points).into(),
            forfeit,
            usage: self.chairs.each_mut().map(|chair| std::mem::take(&mut chair.usage)),
            played: std::mem::take(&mut self.played),
        })
    }

    /// The engines by colour, and their names.
    fn players(&self) -> ([usize; 2], [String; 2]) {
        let engines = self.chairs.each_ref().map(|chair| chair.engine);
        (engines, engines.map(|engine| self.event.engines[engine].name.clone()))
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
        (self.decisions, self.thought, self.opening) = Default::default();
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
        self.show();
        let limits = self.chairs.each_ref().map(|chair| chair.clock.limits());
        let (own, other) = (limits[side.index()], limits[(!side).index()]);
        let turn = Turn { history: &self.history, limits: own, opponent: other };
        let Chair { seat, clock, usage, .. } = &mut self.chairs[side.index()];
        let seat = seat.as_mut().expect("the game has begun");
        let asked = seat.ask(clock, |player, link| question(player, link, &turn));
        let (answer, time) = asked.map_err(|fault| Halt(side, fault))?;
        usage.add(Usage::of_move(time));
        self.thought = Some(time);
        Ok(answer)
    }

    /// Plays a move that `side` has chosen.
    pub fn play(&mut self, side: Side, mv: G::Move) -> Result<(), Halt> {
        self.play_scored(side, mv, None)
    }

    fn play_scored(&mut self, side: Side, mv: G::Move, score: Option<i32>) -> Result<(), Halt> {
        let mv = (self.conventions.vet)(&self.history.position, mv)
            .map_err(|fault| Halt(side, fault))?;
        self.history.play(mv).map_err(|error| Halt(side, error.into()))?;
        let place = self.history.moves.len() - 1;
        self.decisions.extend(self.thought.take().map(|time| (place, time, score)));
        Ok(())
    }

    /// Plays the game that has begun to its end. The n-th throw depends only on `seed` and n.
    pub fn play_out(&mut self, seed: u64) -> Result<Outcome, Halt> {
        let (mut judge, mut ruling, mut throws) = (Judge::default(), None, 0);
        self.opening = Some(self.history.moves.len());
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
            self.play_scored(side, choice.mv, choice.thoughts.score)?;
            let nodes = choice.thoughts.nodes.unwrap_or(0);
            self.chairs[side.index()].usage.add(Usage { nodes, ..Usage::default() });
            let plies = (self.conventions.plies)(&self.history);
            ruling = judge.hear(&self.event.adjudication, side, choice.thoughts.score, plies);
        }
    }

    fn notes(&self) -> Notes {
        let moves = self.history.moves.len();
        let (mut scores, mut micros) = (vec![None; moves], vec![None; moves]);
        for &(place, time, score) in &self.decisions {
            (scores[place], micros[place]) = (score, Some(time.as_micros() as u64));
        }
        Notes { opening: self.opening.unwrap_or(moves), scores, micros }
    }

    fn show(&self) {
        if let Some(spectator) = self.spectator {
            let ((engines, names), script) = (self.players(), self.history.script.clone());
            spectator(InPlay { game: self.game, engines, names, script, notes: self.notes() });
        }
    }

    fn file(&mut self, outcome: Outcome) {
        self.show();
        let (script, notes) = (self.history.script.clone(), self.notes());
        let end = (self.conventions.plain)(&self.history.position).to_string();
        let stones = self.event.terms.has_opening_rule().then(|| self.stones(&notes)).flatten();
        self.played.push(Played { script, notes, stones, end, ending: outcome.into() });
    }

    /// The game without an opening's swaps and offers; `None` if it had none.
    fn stones(&self, notes: &Notes) -> Option<Moves> {
        let (plain, History { script, moves, .. }) = (self.conventions.plain, &self.history);
        let mut position = G::parse(&script.start, &self.event.terms.rules::<G>().ok()?).ok()?;
        let start = plain(&position).to_string();
        let changes_board = |&at: &usize| {
            let before = plain(&position);
            position.play(moves[at]).is_ok() && plain(&position) != before
        };
        let kept: Vec<_> = (0..moves.len()).filter(changes_board).collect();
        (kept.len() < moves.len() || start != script.start).then(|| Moves {
            script: Script {
                start,
                moves: kept.iter().map(|&at| script.moves[at].clone()).collect(),
            },
            notes: Notes {
                opening: kept.partition_point(|&at| at < notes.opening),
                scores: kept.iter().map(|&at| notes.scores[at]).collect(),
                micros: kept.iter().map(|&at| notes.micros[at]).collect(),
            },
        })
    }
}

impl<G: Plugin> Drop for Referee<'_, G> {
    fn drop(&mut self) {
        self.chairs.iter_mut().for_each(Chair::vacate);
    }
}
