//! Reviews checkers with the engine and its endgame tables.

use super::findings::{Findings, Severity};
use super::searched::{self, Oracle};
use super::{Judge, Review, Reviewed};
use crate::{Engine as _, Game, Limits, Line, Outcome, Side};
use trilude_checkers::{Engine, Move, Position, svg};
use trilude_core::drawing::Drawing;

const DEFAULT_NODES: u64 = 50_000;
/// The lead at which the odds of a game's point are e to 1. A clear man wins nine games in ten.
const CENTI_SCALE: f64 = 60.0;

impl Reviewed for Position {
    type Judge = Analyst;

    fn admit(&mut self, _mv: Move) -> Option<Outcome> {
        self.waive_draw();
        None
    }

    fn quote(&self, mv: Move, count: usize) -> String {
        let (number, dots) = match self.turn() {
            Side::First => (count / 2 + 1, "."),
            Side::Second => (count.div_ceil(2), "..."),
        };
        format!("{number}{dots} {}", self.format_move(mv))
    }

    fn draw(&self) -> Drawing {
        svg::draw(self, None)
    }

    fn mark(&self, drawing: &mut Drawing, mv: Move, colour: &str) {
        svg::mark(drawing, mv, colour);
    }
}

pub(crate) struct Analyst {
    engine: Engine,
    limits: Limits,
}

impl Judge<Position> for Analyst {
    type Engine = Engine;

    fn new(engine: Engine, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::nodes(DEFAULT_NODES));
        Self { engine, limits }
    }

    fn judge(&mut self, review: &Review<Position>) -> Findings<Move> {
        self.engine.new_game();
        searched::judge(self, review)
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
        effort: u32,
        warnings: &mut Vec<String>,
    ) -> Option<Line<Move>> {
        searched::best_line(
            &mut self.engine,
            position,
            searched::scaled(self.limits, effort),
            warnings,
        )
    }

    fn prospects(centi: i32) -> f64 {
        1.0 / (1.0 + (-f64::from(centi) / CENTI_SCALE).exp())
    }
}
