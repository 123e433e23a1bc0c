//! Shots, blockades and the race, measured with bit operations.
//!
//! Sets of points are in the numbering of the side that the features describe.

use super::outlook::{DOUBLES, HIGH_DICE, LOW_DICE, Outlook, is_several};
use crate::board::{BAR, Board, HOME, Men};
use trilude_nn::Input;

pub const SIDE_FEATURES: usize = 12;

/// The pips that being on roll is worth.
pub const ROLL_PIPS: u8 = 4;
/// The lead, over the root of both sides' pips, at which a race is as good as decided.
const DECISIVE_LEAD: f32 = 5.0;
/// Blockades are looked for in front of the places from here to the bar.
const BLOCKADE_FROM: u8 = 15;

/// For each set of made points among the twelve in front of a man, the nearest in the highest
/// bit: the throws, of 36, with which he cannot move by both dice.
static BLOCKED_THROWS: [u8; 1 << 12] = {
    let mut table = [0; 1 << 12];
    let mut index = 0;
    while index < table.len() * 36 {
        let (made, a, b) = (index / 36, index % 6 + 1, index / 6 % 6 + 1);
        let blocked = made >> (12 - a - b) | made >> (12 - a) & made >> (12 - b);
        table[made] += (blocked & 1) as u8;
        index += 1;
    }
    table
};

/// The mover's lead in the race, from -1 to 1.
#[inline]
pub fn race_lead(board: Board) -> f32 {
    let (mine, theirs) = (board.mover().pips() as f32, board.opponent().pips() as f32);
    ((theirs - mine + f32::from(ROLL_PIPS)) / (DECISIVE_LEAD * (mine + theirs).sqrt()))
        .clamp(-1.0, 1.0)
}

/// An input's value, which is full from `whole` up.
#[inline(always)]
pub fn share(part: u32, whole: u32) -> i16 {
    (part.min(whole) * (Input::ONE as u32 / whole)) as i16
}

/// What a side would hit if it were on roll, summed over the 36 throws.
#[derive(Default)]
struct Shots {
    throws: u32,
    /// Throws that have a choice of blots.
    choices: u32,
    /// The pips lost by the blot that loses most.
    pips: u32,
}

impl Shots {
    #[inline(always)]
    fn add(&mut self, hits: u32, ways: u32) {
        self.throws += ways * u32::from(hits != 0);
        self.choices += ways * u32::from(is_several(hits));
        // The exponent of a float is a logarithm that vectorises.
        self.pips += ways * ((((hits | 1) as i32 as f32).to_bits() >> 23) - 127);
    }
}

/// The features of one side, whose opponent has the men `other`.
#[inline(always)]
pub fn contact(side: &Outlook, other: Men) -> [i16; SIDE_FEATURES] {
    let (&Outlook { men, rearmost, walls, .. }, shots) = (side, shots(side));
    let blocked =
        |place: u8| u32::from(BLOCKED_THROWS[((u64::from(walls) << 12 >> place) & 0xfff) as usize]);
    let (mut worst_ahead, mut worst) = (0, 0);
    for place in BLOCKADE_FROM..=BAR {
        worst = worst.max(blocked(place));
        worst_ahead = if place <= rearmost { worst } else { worst_ahead };
    }
    let closed = (walls >> (BAR - HOME)).count_ones();
    let (mut run, mut prime) = (walls, 0);
    for _ in 0..6 {
        prime += u32::from(run != 0);
        run &= run >> 1;
    }
    [
        share(shots.throws, 36),
        share(shots.choices, 36),
        share(shots.pips, 540),
        share(blocked(rearmost), 36),
        share(worst_ahead, 36),
        share(worst, 36),
        share(closed * closed, 36),
        share(closed * closed * u32::from(men.bar().min(2) + men.bar().min(1)), 108),
        share(prime * prime, 36),
        share(men.pips_to((BAR - 1).saturating_sub(other.rearmost())), 200),
        share(rearmost.into(), BAR.into()),
        share((side.pairs | side.spared | 1).ilog2(), BAR.into()),
    ]
}

#[inline(always)]
fn shots(side: &Outlook) -> Shots {
    let mut shots = Shots::default();
    for (&high, &low) in HIGH_DICE.iter().zip(&LOW_DICE) {
        shots.add(side.reach(side.held, high, low) & side.targets, 2);
    }
    for die in DOUBLES {
        shots.add(side.reach_by_double(side.held, die) & side.targets, 1);
    }
    shots
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_are_those_of_the_textbook_table() {
        let table =
            [(1, 11), (2, 12), (4, 15), (6, 17), (7, 6), (11, 2), (12, 3), (13, 0), (20, 1)];
        for (distance, throws) in table {
            let (mut mover, mut opponent) = ([0; 26], [0; 26]);
            (mover[24], opponent[1 + distance]) = (1, 1);
            let board = Board::new(&mover, &opponent).unwrap();
            let side = Outlook::new(board.mover(), board.opponent());
            assert_eq!(shots(&side).throws, throws, "{distance}");
        }
    }

    #[test]
    fn a_full_prime_blocks_every_throw() {
        assert_eq!((BLOCKED_THROWS[0], BLOCKED_THROWS[0b1111_1100_0000]), (0, 36));
    }
}
