//! The UCI commands that depend on the game, written once for all three.

use std::path::Path;

use anyhow::{Context, Result};
use trilude_core::with;
use trilude_protocols::uci::{self, Command, Dialect, Go, Info, Query, Reply};

use crate::frontend::driver::{Driver, Event, Output, Task};
use crate::frontend::session::Session;
use crate::{Analysis, Clock, Engine, Error, Game, Limits, Progress, Score, Side, Signals};
use trilude_core::Plugin;

/// A session of whichever game is being played.
pub trait Seat {
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error>;
    fn new_game(&mut self);
    fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<()>;
    fn query(&self, query: Query) -> &'static str;
    /// Searches and answers; or throws the dice that `random` selects, if they are due.
    fn go(&mut self, driver: &mut Driver, go: &Go, dialect: Dialect, random: u64) -> Result<()>;
}

pub fn open<E: Engine<Game: Plugin>>(tables: &Path) -> (Box<dyn Seat>, Result<(), Error>) {
    let (session, opened) = Session::<E>::new(tables);
    (Box::new(session), opened)
}

impl<E: Engine<Game: Plugin>> Seat for Session<E> {
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Error> {
        Session::set_option(self, name, value)
    }

    fn new_game(&mut self) {
        Session::new_game(self);
    }

    fn set_position(&mut self, fen: Option<&str>, moves: &[String]) -> Result<()> {
        let mut position = E::Game::parse(fen.unwrap_or("startpos"), &self.rules)?;
        for (number, text) in (1..).zip(moves) {
            position.play_text(text).with_context(|| format!("move {number}"))?;
        }
        self.position = position;
        Ok(())
    }

    fn query(&self, query: Query) -> &'static str {
        let truth = |is_true| if is_true { "true" } else { "false" };
        let winner = self.position.outcome().map(|outcome| outcome.winner);
        match (query, winner) {
            (Query::P1Turn, _) => truth(self.position.turn() == Side::First),
            (Query::GameOver, _) => truth(winner.is_some()),
            (Query::Result, None) => "none",
            (Query::Result, Some(None)) => "draw",
            (Query::Result, Some(Some(Side::First))) => "p1win",
            (Query::Result, Some(Some(Side::Second))) => "p2win",
        }
    }

    fn go(&mut self, driver: &mut Driver, go: &Go, dialect: Dialect, random: u64) -> Result<()> {
        let mut request = self.request(limits(go, self.position.turn()));
        let position = &self.position;
        let only = go.search_moves.iter().map(|text| position.parse_move(text));
        request.only = only.collect::<Result<_, _>>().context("searchmoves")?;

        let line = match position.throw(random) {
            Some(throw) => vec![request.only.first().copied().unwrap_or(throw)],
            None => {
                let signals = if go.ponder { Signals::pondering() } else { Signals::default() };
                let holds_answer = go.infinite || go.ponder;
                let task = Task { position, request: &request, signals: &signals, holds_answer };
                let analysis =
                    driver.search(&mut self.engine, &task, super::urgency, |out, event| {
                        on_event(out, event, &task, dialect);
                    });
                report(&mut driver.output, position, &analysis, dialect);
                analysis.lines.into_iter().next().map(|line| line.moves).unwrap_or_default()
            }
        };
        let mut line = tokens(position, &line).into_iter();
        // cutegames waits for ever on a `bestmove` of more than two words.
        let (mv, ponder) = (line.next(), line.next().filter(|_| dialect == Dialect::Uci));
        driver.send(Reply::BestMove { mv, ponder });
        Ok(())
    }
}

fn limits(go: &Go, turn: Side) -> Limits {
    if go.infinite {
        return Limits::default();
    }
    // A lone clock is taken as the mover's, whichever colour it is spelled for.
    let owner = if go.time[turn.index()].is_some() { turn } else { !turn }.index();
    let clock = go.time[owner].map(|remaining| {
        with!(
            Clock::new(remaining, go.increment[owner].unwrap_or_default()),
            moves_to_go = go.moves_to_go.filter(|&moves| moves > 0)
        )
    });
    let depth = go.depth.or(go.mate.map(|moves| moves.saturating_mul(2)));
    with!(Limits::default(), depth, nodes = go.nodes, move_time = go.move_time, clock)
}

fn on_event<G: Game>(output: &mut Output, event: Event<G::Move>, task: &Task<G>, dialect: Dialect) {
    match event {
        Event::Line(line) if line.parse() == Ok(Command::PonderHit) => task.signals.ponder_hit(),
        Event::Line(_) => output.send(Reply::ReadyOk),
        Event::Progress(Progress::Warning(text)) => {
            output.send(Reply::Text(format!("warning: {text}")))
        }
        Event::Progress(Progress::Iteration(analysis)) => {
            report(output, task.position, analysis, dialect)
        }
        Event::Progress(_) => {}
    }
}

fn report<G: Game>(
    output: &mut Output,
    position: &G,
    analysis: &Analysis<G::Move>,
    dialect: Dialect,
) {
    for (rank, line) in (1..).zip(&analysis.lines) {
        output.send(Reply::Info(Info {
            depth: Some(analysis.depth),
            selective_depth: Some(analysis.selective_depth.max(analysis.depth)),
            multi_pv: Some(rank),
            score: Some(score(line.score, dialect)),
            nodes: Some(analysis.nodes),
            nps: Some(analysis.nodes_per_second()),
            time: Some(analysis.elapsed),
            pv: tokens(position, &line.moves),
        }));
    }
}

fn score(score: Score, dialect: Dialect) -> uci::Score {
    let distance = |plies: u32| match dialect {
        Dialect::Uci => plies.div_ceil(2) as i32,
        Dialect::Ugi => plies as i32,
    };
    match score {
        Score::Win(plies) => uci::Score::Mate(distance(plies)),
        Score::Loss(plies) => uci::Score::Mate(-distance(plies)),
        score => uci::Score::Cp(score.centi()),
    }
}

/// A line of moves, each as one word.
fn tokens<G: Game>(position: &G, line: &[G::Move]) -> Vec<String> {
    position.format_line(line).iter().map(|mv| mv.replace(' ', ",")).collect()
}
