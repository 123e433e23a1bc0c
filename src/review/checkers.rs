//! Reviews checkers with the engine and its endgame tables.

use super::findings::{Findings, Severity};
use super::searched::{self, Oracle};
use super::{Judge, Review, Reviewed, Watch};
use crate::{Engine as _, Game, Limits, Line, Request};
use trilude_checkers::{Engine, Move, Position};
use trilude_core::with;

const DEFAULT_NODES: u64 = 50_000;
/// The lead at which the odds of a game's point are e to 1. A clear man wins nine games in ten.
const CENTI_SCALE: f64 = 60.0;

impl Reviewed for Position {
    type Judge = Analyst;
}

pub(crate) struct Analyst {
    engine: Engine,
    limits: Limits,
}

impl Judge<Position> for Analyst {
    fn new(engine: Engine, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::nodes(DEFAULT_NODES));
        Self { engine, limits }
    }

    fn examine(&mut self, review: &Review<Position>, watch: &mut Watch) -> Findings<Move> {
        self.engine.new_game();
        searched::judge(self, review, watch)
    }
}

impl Oracle for Analyst {
    type Game = Position;
    // A search that sees a win after one move may simply not reach it after another.
    const SLOWER_WIN: Option<Severity> = None;

    fn is_set_up(start: &Position) -> bool {
        *start != Position::start(&())
    }

    fn best(
        &mut self,
        position: &Position,
        only: Vec<Move>,
        effort: u32,
        watch: &mut Watch,
    ) -> Option<Line<Move>> {
        let request = with!(Request::new(searched::scaled(self.limits, effort)), only);
        watch.search(&mut self.engine, position, &request).into_iter().next()
    }

    fn prospects(centi: i32) -> f64 {
        1.0 / (1.0 + (-f64::from(centi) / CENTI_SCALE).exp())
    }
}
