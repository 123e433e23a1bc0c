//! Random starts for games.

use std::ops::RangeInclusive;

use rand::Rng;
use rand::seq::IndexedRandom as _;
use trilude_checkers::board::Board;
use trilude_core::Side;

/// A board with a legal move, after each side has lost `missing` men and both have played at
/// random for a while.
pub fn random(rng: &mut impl Rng, missing: u32, plies: RangeInclusive<u32>) -> Board {
    loop {
        let mut army = || (0..missing).fold(0xfff_u32, |men, _| without_one(men, rng));
        let (black, white) = (army(), army().reverse_bits());
        let start = Board::from_masks(black, white, 0, Side::First).expect("men are at home");
        let played = (0..rng.random_range(plies.clone()))
            .try_fold(start, |board, _| board.moves().choose(rng).map(|&mv| board.after(mv)));
        if let Some(board) = played.filter(Board::can_move) {
            return board;
        }
    }
}

fn without_one(men: u32, rng: &mut impl Rng) -> u32 {
    loop {
        let fewer = men & !(1 << rng.random_range(0..12));
        if fewer != men {
            return fewer;
        }
    }
}
