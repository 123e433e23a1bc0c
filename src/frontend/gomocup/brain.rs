//! The gomoku engine behind one kind of search, so that the driver can run and stop all its jobs.

use super::settings::Resources;
use crate::{
    Analysis, Engine, Error, Line, OptionSpec, OptionValue, Progress, Request, Score, Signals,
};
use trilude_core::with;
use trilude_gomoku::{self as gomoku, Move, Position, Swap2};

/// What the next search is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Job {
    #[default]
    Move,
    /// Its line is the balancing moves.
    Balance { moves: usize, target: i32 },
    /// Its line is the stones to place. With no line, it swaps.
    Swap2,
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
            Job::Swap2 => match self.engine.swap2(position, limits, signals) {
                Swap2::Swap => None,
                Swap2::Place(moves) => Some(Line::new(Score::Centi(0), moves)),
            },
        };
        with!(Analysis::default(), lines = line.into_iter().collect())
    }
}
