//! The gomoku engine behind one kind of search, so that the driver can run and stop all its jobs.

use std::time::{Duration, Instant};

use super::settings::Resources;
use crate::{
    Analysis, Engine, Error, Game, Line, OptionSpec, OptionValue, Progress, Request, Score, Signals,
};
use trilude_core::{Plugin, with};
use trilude_gomoku::database::Database;
use trilude_gomoku::{self as gomoku, Move, Position};

/// What the next search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Job {
    #[default]
    Move,
    /// Its line is the balancing moves.
    Balance { moves: usize, target: i32 },
    /// Its line is the decisions that an opening rule asks of one player in a row, up to `most`.
    /// With `plays_on`, an ordinary move may be the last.
    Opening { most: u32, plays_on: bool },
}

#[derive(Default)]
pub struct Brain {
    pub job: Job,
    engine: gomoku::Engine,
    resources: Resources,
}

impl Brain {
    /// Whether `key` names an engine option for which the protocol has no word of its own.
    pub fn is_own_option(key: &str) -> bool {
        OptionSpec::find(&Self::options(), key)
            .is_ok_and(|option| ![OptionSpec::HASH, OptionSpec::THREADS].contains(option))
    }

    pub fn database(&self) -> Option<&Database> {
        self.engine.database()
    }

    /// Resizes only what has changed, since a new table is an empty one.
    pub fn fit(&mut self, wanted: Resources) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.resources, wanted);
        if wanted.threads != old.threads {
            self.set_option(OptionSpec::THREADS.name, &wanted.threads.to_string())?;
        }
        if wanted.hash_mib != old.hash_mib {
            self.set_option(OptionSpec::HASH.name, &wanted.hash_mib.to_string())?;
        }
        Ok(())
    }

    /// Does [`Job::Opening`]. The manager allows one move's time for it all.
    fn open(
        &mut self,
        mut position: Position,
        mut request: Request<Move>,
        signals: &Signals,
        most: u32,
        plays_on: bool,
    ) -> Vec<Move> {
        let (whole, mut side, mut moves) = (request.limits, position.turn(), Vec::new());
        for left in (1..=most).rev() {
            let is_free = position.phase().is_none();
            if position.turn() != side || is_free && !plays_on {
                break;
            }
            let used = whole.started.map_or(Duration::ZERO, |started| started.elapsed());
            let parts = if is_free { 1 } else { left };
            let limits = &mut request.limits;
            limits.started = Some(Instant::now());
            limits.move_time = whole.move_time.map(|time| time.saturating_sub(used) / parts);
            limits.clock = whole.clock.map(|clock| {
                let remaining = clock.remaining.saturating_sub(used);
                with!(clock, remaining, increment = clock.increment / most)
            });
            let best = self.engine.search(&position, &request, signals, &mut |_| {}).best_move();
            let Some(mv) = best.filter(|&mv| position.play(mv).is_ok()) else { break };
            moves.push(mv);
            if Position::swaps_sides(mv) {
                side = !side;
            }
        }
        moves
    }
}

impl Engine for Brain {
    type Game = Position;

    fn options() -> Vec<OptionSpec> {
        gomoku::Engine::options()
    }

    fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error> {
        self.engine.apply_option(name, value)
    }

    fn new_game(&mut self) {
        self.engine.new_game();
    }

    fn search(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let limits = &request.limits;
        let line = match self.job {
            Job::Move => return self.engine.search(position, request, signals, progress),
            Job::Balance { moves, target } => {
                self.engine.balance(position, moves, target, limits, signals)
            }
            Job::Opening { most, plays_on } => {
                let moves = self.open(position.clone(), request.clone(), signals, most, plays_on);
                Some(Line::new(Score::Centi(0), moves))
            }
        };
        with!(Analysis::default(), lines = line.into_iter().collect())
    }
}
