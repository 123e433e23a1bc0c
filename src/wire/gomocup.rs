//! Gomoku's points as the Gomocup protocol spells them.

use anyhow::{Context as _, Result};
use trilude_gomoku::Move;
use trilude_protocols::gomocup::Point;

pub fn to_move(point: Point) -> Result<Move> {
    Move::new(point.x.into(), point.y.into()).with_context(|| format!("{point} is off the board"))
}

pub fn to_point(mv: Move) -> Point {
    Point { x: mv.x(), y: mv.y() }
}
