//! Finds the legal moves.

use arrayvec::ArrayVec;

use super::board::Board;
use super::moves::Move;
use super::squares::{self, Bits, STEPS, indices};
use trilude_core::Side;

/// More than any board has: twelve kings have at most 48 steps, and a test bounds the captures.
pub const MAX_MOVES: usize = 96;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Pieces that may go up the board, towards square 32, and pieces that may go down.
#[derive(Clone, Copy)]
pub(super) struct Movers {
    pub up: Bits,
    pub down: Bits,
}

impl Movers {
    /// Where one step ends, in each of the four directions.
    #[inline]
    pub fn steps(self, empty: Bits) -> [Bits; 4] {
        let Self { up, down } = self;
        [up << 4 & empty, up << 5 & empty, down >> 4 & empty, down >> 5 & empty]
    }

    /// The pieces that one jump can take, in each of the four directions.
    #[inline]
    pub fn victims(self, enemy: Bits, empty: Bits) -> [Bits; 4] {
        let [a, b, c, d] = self.steps(enemy);
        [a & empty >> 4, b & empty >> 5, c & empty << 4, d & empty << 5]
    }

    /// Those of the movers that can jump.
    #[inline]
    pub fn jumpers(self, enemy: Bits, empty: Bits) -> Bits {
        let up = enemy >> 4 & empty >> 8 | enemy >> 5 & empty >> 10;
        let down = enemy << 4 & empty << 8 | enemy << 5 & empty << 10;
        self.up & up | self.down & down
    }
}

impl Board {
    #[inline]
    pub(super) fn movers(&self) -> Movers {
        let kings = self.own & self.kings;
        match self.turn {
            Side::First => Movers { up: self.own, down: kings },
            Side::Second => Movers { up: kings, down: self.own },
        }
    }

    #[inline]
    pub(super) fn jumpers(&self) -> Bits {
        self.movers().jumpers(self.enemy, self.empty())
    }

    /// Whether the side to move has a capture, which it must then make.
    #[inline]
    pub fn has_capture(&self) -> bool {
        self.jumpers() != 0
    }

    /// Whether the side to move has any legal move.
    #[inline]
    pub fn can_move(&self) -> bool {
        self.movers().steps(self.empty()) != [0; 4] || self.has_capture()
    }

    /// The legal moves, one for each distinct result.
    #[inline]
    pub fn moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.add_moves(&mut moves);
        moves
    }

    /// Fills an empty list with [`Board::moves`], which saves copying it.
    #[inline]
    pub fn add_moves(&self, moves: &mut MoveList) {
        if !self.has_capture() {
            return self.each_step(|mv| moves.push(mv));
        }
        self.each_capture(&mut |mv| {
            // A king can go round a loop in either direction.
            if !moves.contains(&mv) {
                moves.push(mv);
            }
        });
    }

    /// Visits the moves that take nothing, whether or not a capture forbids them.
    #[inline(always)]
    pub(super) fn each_step(&self, mut visit: impl FnMut(Move)) {
        // A step's lower square is below bit 32, so two directions share a word and a loop.
        let [a, b, c, d] = self.movers().steps(self.empty());
        let (up, down) = (a >> 4 | (b >> 5) << 32, c | d << 32);
        for (steps, way) in [(up, 0), (down, 1)] {
            for index in indices(steps) {
                let (square, long) = (index % 32, index / 32);
                visit(match way {
                    0 => Move::new(square, square + 4 + long, 0),
                    _ => Move::new(square + 4 + long, square, 0),
                });
            }
        }
    }

    /// Visits every route of jumps.
    #[inline]
    pub(super) fn each_capture(&self, visit: &mut impl FnMut(Move)) {
        let movers = self.movers();
        for from in indices(self.jumpers()) {
            let spread = |bits: Bits| (bits >> from & 1).wrapping_neg();
            let ways = Movers { up: spread(movers.up), down: spread(movers.down) };
            let jumper = Jumper { from, ways, enemy: self.enemy, empty: self.empty() | 1 << from };
            jumper.go_on(from, 0, visit);
        }
    }
}

/// One piece in the middle of a capture. A man stays a man throughout, so crowning ends its move.
struct Jumper {
    from: u32,
    /// All ones in the directions that the piece may take.
    ways: Movers,
    enemy: Bits,
    empty: Bits,
}

impl Jumper {
    fn go_on(&self, at: u32, taken: Bits, visit: &mut impl FnMut(Move)) {
        let mut victims = self.victims(at, taken);
        while victims != 0 {
            let over = victims.trailing_zeros();
            victims &= victims - 1;
            let (to, taken) = (2 * over - at, taken | 1 << over);
            if self.victims(to, taken) == 0 {
                visit(Move::new(self.from, to, taken));
            } else {
                self.go_on(to, taken, visit);
            }
        }
    }

    #[inline]
    fn victims(&self, at: u32, taken: Bits) -> Bits {
        let piece = Movers { up: self.ways.up & 1 << at, down: self.ways.down & 1 << at };
        let [a, b, c, d] = piece.victims(self.enemy ^ taken, self.empty);
        a | b | c | d
    }
}

/// Extends `route`, which ends at bit index `at`, by jumps over all of `left` that end on `to`.
pub(super) fn find_route(at: u32, to: u32, left: Bits, route: &mut Vec<u8>) -> bool {
    route.push(squares::number(at));
    let neighbours = STEPS.into_iter().flat_map(|step| [at.checked_sub(step), Some(at + step)]);
    let mut victims = neighbours.flatten().filter(|&over| left >> over & 1 != 0);
    let found = left == 0 && at == to
        || victims.any(|over| find_route(2 * over - at, to, left ^ 1 << over, route));
    if !found {
        route.pop();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::squares::bit;

    /// A jumping piece stays on one of four congruent lattices of 8 squares with 9 pieces between
    /// them, so the board's routes are at most four times the most that one lattice can have.
    #[test]
    fn no_board_has_more_captures_than_the_list_holds() {
        let subset = |squares: &[u8], choice: u32| -> Bits {
            indices(choice.into()).map(|index| bit(squares[index as usize])).sum()
        };
        let mut most = 0;
        for kings in 0..1 << 8 {
            for victims in 0..1 << 9 {
                let own = subset(&[2, 4, 9, 11, 18, 20, 25, 27], kings);
                let enemy = subset(&[6, 7, 8, 14, 15, 16, 22, 23, 24], victims);
                let board = Board { own, enemy, kings: own, turn: Side::First };
                if board.has_capture() {
                    most = most.max(board.moves().len());
                }
            }
        }
        assert!(most > 8 && 4 * most <= MAX_MOVES, "{most}");
    }
}
