//! Reviews gomoku with the prover, and with the engine where nothing is proved.

use super::findings::{Findings, Severity};
use super::searched::{self, Oracle};
use super::{Judge, Review, Reviewed, Watch};
use crate::{Engine as _, Limits, Line, Request, Score};
use trilude_core::search::Budget;
use trilude_core::with;
use trilude_gomoku::threats::{Kind, Prover, Verdict};
use trilude_gomoku::{Engine, Move, Position, win_rate};

const DEFAULT_NODES: u64 = 30_000;
const PROVER_MIB: usize = 64;

impl Reviewed for Position {
    type Judge = Analyst;
}

pub(crate) struct Analyst {
    engine: Engine,
    prover: Prover,
    limits: Limits,
}

impl Judge<Position> for Analyst {
    fn new(engine: Engine, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::nodes(DEFAULT_NODES));
        Self { engine, prover: Prover::new(PROVER_MIB), limits }
    }

    fn examine(&mut self, review: &Review<Position>, watch: &mut Watch) -> Findings<Move> {
        self.engine.new_game();
        self.prover.clear();
        searched::judge(self, review, watch)
    }
}

impl Oracle for Analyst {
    type Game = Position;
    const SLOWER_WIN: Option<Severity> = Some(Severity::Inaccuracy);

    fn is_set_up(start: &Position) -> bool {
        start.stones().next().is_some()
    }

    fn best(
        &mut self,
        position: &Position,
        only: Vec<Move>,
        effort: u32,
        watch: &mut Watch,
    ) -> Option<Line<Move>> {
        // The prover has no depth to be limited by.
        let bounded = if self.limits.is_timed() { None } else { Some(DEFAULT_NODES) };
        let limits = with!(self.limits, nodes = self.limits.nodes.or(bounded));
        let budget = Budget::new(&searched::scaled(limits, effort), watch.signals, 1);
        match self.prover.solve(position, Kind::Vct, &mut Prover::counter(&budget)) {
            Verdict::Win(moves)
                if only.is_empty() || moves.first().is_some_and(|mv| only.contains(mv)) =>
            {
                Some(Line::new(Score::Win(moves.len() as u32), moves))
            }
            _ => {
                let request = with!(Request::new(searched::scaled(self.limits, effort)), only);
                watch.search(&mut self.engine, position, &request).into_iter().next()
            }
        }
    }

    fn prospects(centi: i32) -> f64 {
        win_rate(Score::Centi(centi))
    }
}
