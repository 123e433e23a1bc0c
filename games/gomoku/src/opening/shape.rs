//! The symmetries of a few stones.

use arrayvec::ArrayVec;
use trilude_core::Side;

use crate::Move;

/// Right and up from some origin.
pub type Offset = (i32, i32);

/// The rotations and reflections about an origin.
pub const SYMMETRIES: [fn(Offset) -> Offset; 8] = [
    |(x, y)| (x, y),
    |(x, y)| (-x, y),
    |(x, y)| (x, -y),
    |(x, y)| (-x, -y),
    |(x, y)| (y, x),
    |(x, y)| (-y, x),
    |(x, y)| (y, -x),
    |(x, y)| (-y, -x),
];

/// The rotations and reflections that leave some stones as they are. They turn about the middle of
/// the stones, which need not be that of the board.
pub struct Shape {
    stones: i32,
    sum: Offset,
    symmetries: ArrayVec<fn(Offset) -> Offset, 8>,
}

impl Shape {
    pub fn of(stones: impl Iterator<Item = (Move, Side)> + Clone) -> Self {
        let add = |(x, y), (at, _): (Move, _)| (x + i32::from(at.x()), y + i32::from(at.y()));
        let (count, sum) = (stones.clone().count() as i32, stones.clone().fold((0, 0), add));
        let mut shape = Self { stones: count, sum, symmetries: ArrayVec::new() };
        let offsets: Vec<_> = stones.map(|(at, side)| (shape.offset(at), side)).collect();
        shape.symmetries.extend(SYMMETRIES.into_iter().filter(|turn| {
            offsets.iter().all(|&(offset, side)| offsets.contains(&(turn(offset), side)))
        }));
        shape
    }

    /// From the middle, in units small enough to keep it whole.
    fn offset(&self, point: Move) -> Offset {
        let along = |at: u8, sum| self.stones * i32::from(at) - sum;
        (along(point.x(), self.sum.0), along(point.y(), self.sum.1))
    }

    /// The first of `others` that a symmetry makes of `point`, or that is `point` itself.
    pub fn twin(&self, point: Move, others: &[Move]) -> Option<Move> {
        others.iter().copied().find(|&other| {
            self.symmetries.iter().any(|turn| turn(self.offset(point)) == self.offset(other))
        })
    }

    /// The points without those that have a twin before them.
    pub fn distinct(&self, points: impl IntoIterator<Item = Move>) -> Vec<Move> {
        points.into_iter().fold(Vec::new(), |mut kept, point| {
            kept.extend(self.twin(point, &kept).is_none().then_some(point));
            kept
        })
    }
}
