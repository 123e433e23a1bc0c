//! What Nactation asks about a play: where its portions go, what it hits and what it leaves.

use arrayvec::ArrayVec;

use crate::board::{BAR, Board, HOME, Men, Play, Step};
use crate::notation::play::hits;

/// The highest point of the mover's outer board.
pub const OUTER: u8 = 12;

/// The part of the board that one die's portion of a play belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    /// It lands on the opponent's side.
    Far,
    /// It lands in the outer board.
    Down,
    /// It comes into the home board.
    Jump,
    /// It starts in the home board.
    Inside,
}

impl Area {
    pub const ALL: [Self; 4] = [Self::Far, Self::Down, Self::Jump, Self::Inside];

    pub fn of(step: Step) -> Self {
        match step.to() {
            to if to > OUTER => Self::Far,
            to if to > HOME => Self::Down,
            _ if step.from > HOME => Self::Jump,
            _ => Self::Inside,
        }
    }
}

/// A legal play. Sets of points have a bit for each.
#[derive(Clone, Debug)]
pub struct Facts {
    pub play: Play,
    /// Where a man could go either way, it plays the higher die first.
    pub portions: ArrayVec<Step, 4>,
    pub before: Men,
    pub after: Men,
    pub hits: u32,
}

impl Facts {
    pub fn new(board: Board, play: Play, after: Board) -> Self {
        Self {
            play,
            portions: play.steps().collect(),
            before: board.mover(),
            after: after.mover(),
            hits: hits(board, after),
        }
    }

    /// The portions that do not enter from the bar.
    pub fn free_portions(&self) -> ArrayVec<Step, 4> {
        self.portions.iter().copied().filter(|step| step.from != BAR).collect()
    }

    /// The points that the play makes.
    pub fn made(&self) -> u32 {
        self.after.made() & !self.before.made()
    }

    /// The points on which men end that did not just enter there.
    pub fn ends(&self) -> u32 {
        let gains = |&point: &u8| self.after.at(point) > self.before.at(point);
        self.free_portions().iter().map(|step| step.to()).filter(gains).fold(0, |s, p| s | 1 << p)
    }
}
