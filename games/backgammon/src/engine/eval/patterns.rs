//! The board as a side's back men see it, wherever they stand, and what each die does.
//!
//! A net that is shown only places must learn each blockade anew for every place. These are bits,
//! and most plays change few of them, so the sums that they add to are carried over.

use super::outlook::Outlook;
use crate::board::{BAR, HOME};

/// How far ahead a man looks: as far as two dice go.
const SIGHT: u32 = 12;
/// Men from this point up are back men.
const BACK: u32 = 16;
/// The places, from the rearmost down, whose stacks must be cleared first.
const REAR_PLACES: u32 = 7;
/// Fewer points in a row are no prime.
const LEAST_PRIME: u32 = 3;
/// How many bits a side has.
pub const PATTERNS: usize = (4 * SIGHT + 3 * REAR_PLACES + 5 * 6 + 18) as usize;

/// A side's bits, and the pips that its other men can play while some wait behind a prime.
#[inline(always)]
pub fn patterns(side: &Outlook) -> (u128, u32) {
    let mut bits = 0;
    let mut push = |field: u32, width: u32| bits = bits << width | u128::from(field);
    // The `width` places below `place`.
    let below = |points: u32, place: u32, width: u32| {
        (u64::from(points) << width >> place) as u32 & ((1 << width) - 1)
    };
    let rearmost = u32::from(side.rearmost);
    let other_back_men = side.held >> BACK << BACK & !(1 << rearmost);
    // With no such man this is 32 % 32, which has no places below it.
    for place in [rearmost, other_back_men.trailing_zeros() % 32] {
        push(below(side.walls, place, SIGHT), SIGHT);
        push(below(side.targets, place, SIGHT), SIGHT);
    }
    for (points, men) in [(side.blots, 1), (side.pairs, 2), (side.spared, 3)] {
        let bar = u32::from(side.men.bar().min(3) == men) << BAR;
        push(below(points | bar, rearmost + 1, REAR_PLACES), REAR_PLACES);
    }
    push(dice(side), 5 * 6);
    let (prime, timing) = prime(side);
    push(prime, 18);
    (bits, timing)
}

/// For each die: whether it cannot be played, or only at home; and whether it hits, covers, or has
/// no safe play.
#[inline(always)]
fn dice(side: &Outlook) -> u32 {
    let bar = side.men.bar();
    let movers = |from: u32| u32::from(bar > 0) << BAR | if bar > 1 { 0 } else { from };
    let outside = |points: u32| points >> (HOME + 1) << (HOME + 1);
    let mut bits = 0;
    for die in 1..=6 {
        let facts = [
            side.held >> die & side.open == 0,
            outside(side.held) >> die & side.open == 0,
            movers(side.held) >> die & outside(side.targets) != 0,
            movers(side.loose) >> die & side.blots != 0,
            movers(side.free()) & side.safe_by(die) == 0,
        ];
        bits = facts.into_iter().fold(bits, |bits, fact| bits << 1 | u32::from(fact));
    }
    bits
}

/// Of the longest prime ahead: a bit for its length and distance, one for how many men it holds,
/// and one for a man at its edge. With them, the other men's pips down to the three point.
#[inline(always)]
fn prime(side: &Outlook) -> (u32, u32) {
    let (mut run, mut lowest, mut length) = (side.walls & ((1 << side.rearmost) - 1), 0, 0);
    for _ in 0..6 {
        (lowest, length) = if run == 0 { (lowest, length) } else { (run, length + 1) };
        run &= run >> 1;
    }
    if length < LEAST_PRIME {
        return (0, 0);
    }
    let edge = lowest.ilog2() + length;
    let distance = (u32::from(side.rearmost) - edge).min(2);
    let [inside, all] = [edge as u8, edge as u8 - 1].map(|place| side.men.pips_to(place));
    let held = all - inside;
    let bits = 1 << ((length - LEAST_PRIME) * 3 + distance)
        | 1 << (11 + held.min(5))
        | (side.held >> edge & 1) << 17;
    (bits, side.men.pips_to(3) - inside - held * (edge - 3))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Board;

    /// Two men behind a five-point prime, one at its edge, and a third on the six point.
    fn primed(rearmost: usize) -> Outlook {
        let (mut mover, mut opponent) = ([0; 26], [0; 26]);
        (mover[rearmost], mover[rearmost - 1], mover[6]) = (1, 1, 1);
        opponent[27 - rearmost..][..5].fill(2);
        let board = Board::new(&mover, &opponent).unwrap();
        Outlook::new(board.mover(), board.opponent())
    }

    #[test]
    fn a_prime_looks_the_same_wherever_it_stands() {
        assert_eq!(prime(&primed(24)), (1 << (2 * 3 + 1) | 1 << 13 | 1 << 17, 3));
        assert_eq!(patterns(&primed(24)), patterns(&primed(19)));
        assert!(patterns(&primed(24)).0.ilog2() < PATTERNS as u32);
    }
}
