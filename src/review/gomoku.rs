//! Reviews gomoku with the prover, and with the engine where nothing is proved.

use super::findings::{Findings, Severity};
use super::searched::{self, Oracle};
use super::{Judge, Review, Reviewed};
use crate::{Engine as _, Limits, Line, Outcome, Score, Signals};
use trilude_core::drawing::Drawing;
use trilude_core::search::Budget;
use trilude_core::with;
use trilude_gomoku::threats::{Kind, Prover, Verdict};
use trilude_gomoku::{Engine, Move, Position, records, svg, win_rate};

const DEFAULT_NODES: u64 = 30_000;
const PROVER_MIB: usize = 64;

impl Reviewed for Position {
    type Judge = Analyst;

    fn admit(&mut self, mv: Move) -> Option<Outcome> {
        records::foul(self, mv)
    }

    fn quote(&self, mv: Move, count: usize) -> String {
        format!("{count}. {mv}")
    }

    fn draw(&self) -> Drawing {
        svg::draw(self, None)
    }

    fn mark(&self, drawing: &mut Drawing, mv: Move, colour: &str) {
        svg::mark(drawing, self.rules(), mv, colour);
    }
}

pub(crate) struct Analyst {
    engine: Engine,
    prover: Prover,
    limits: Limits,
}

impl Judge<Position> for Analyst {
    type Engine = Engine;

    fn new(engine: Engine, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::nodes(DEFAULT_NODES));
        Self { engine, prover: Prover::new(PROVER_MIB), limits }
    }

    fn judge(&mut self, review: &Review<Position>) -> Findings<Move> {
        self.engine.new_game();
        self.prover.clear();
        searched::judge(self, review)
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
        effort: u32,
        warnings: &mut Vec<String>,
    ) -> Option<Line<Move>> {
        // The prover has no depth to be limited by.
        let bounded = if self.limits.is_timed() { None } else { Some(DEFAULT_NODES) };
        let limits = with!(self.limits, nodes = self.limits.nodes.or(bounded));
        let signals = Signals::default();
        let budget = Budget::new(&searched::scaled(limits, effort), &signals, 1);
        match self.prover.solve(position, Kind::Vct, &mut Prover::counter(&budget)) {
            Verdict::Win(moves) => Some(Line::new(Score::Win(moves.len() as u32), moves)),
            Verdict::None | Verdict::Unknown => {
                let limits = searched::scaled(self.limits, effort);
                searched::best_line(&mut self.engine, position, limits, warnings)
            }
        }
    }

    fn prospects(centi: i32) -> f64 {
        win_rate(Score::Centi(centi))
    }
}
