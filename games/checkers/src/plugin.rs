//! Where checkers plugs into the program.

use trilude_core::drawing::Drawing;
use trilude_core::{Game, Outcome, Plugin, Side};

use crate::{Engine, Move, Position, svg};

impl Plugin for Position {
    type Engine = Engine;

    const PIECES: [&str; 2] = ["bB", "wW"];
    const TRIALS: &[(&str, &str)] = &[
        ("moves for Black", "startpos"),
        ("moves for White", "startpos moves 11-15"),
        ("tells apart two captures with the same ends", "B:W6,7,14,15:B2"),
        ("ends its move on crowning", "B:W26,27:B22"),
        ("captures backwards with a king", "W:WK10,30:B1,14,22"),
    ];

    fn rules_in_force(&self) {}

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

    fn draw(&self, best: Option<Move>) -> Drawing {
        svg::draw(self, best)
    }

    fn mark(&self, drawing: &mut Drawing, mv: Move, colour: &str) {
        svg::mark(drawing, mv, colour);
    }

    fn built_in_openings((): &()) -> &'static str {
        include_str!("../assets/openings.txt")
    }
}
