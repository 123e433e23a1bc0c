//! Shots, blockades and the race, measured with bit operations.
//!
//! Sets of points are in the numbering of the side that the features describe.

use crate::board::{BAR, Board, HOME, Men, across};
use trilude_nn::Input;

pub const SIDE_FEATURES: usize = 12;

/// The pips that being on roll is worth.
const ROLL_PIPS: f32 = 4.0;
/// The lead, over the root of both sides' pips, at which a race is as good as decided.
const DECISIVE_LEAD: f32 = 5.0;
/// Blockades are looked for in front of the places from here to the bar.
const BLOCKADE_FROM: u8 = 15;

/// The dice of the 15 throws that are no doubles, padded to fill two vectors.
pub const HIGH_DICE: [u32; 16] = [2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, NO_DIE];
pub const LOW_DICE: [u32; 16] = [1, 1, 2, 1, 2, 3, 1, 2, 3, 4, 1, 2, 3, 4, 5, NO_DIE];
pub const DOUBLES: [u32; 8] = [1, 2, 3, 4, 5, 6, NO_DIE, NO_DIE];
/// A shift that leaves no man on the board.
const NO_DIE: u32 = 31;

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
    ((theirs - mine + ROLL_PIPS) / (DECISIVE_LEAD * (mine + theirs).sqrt())).clamp(-1.0, 1.0)
}

/// An input's value, which is full from `whole` up.
#[inline(always)]
pub fn share(part: u32, whole: u32) -> i16 {
    (part.min(whole) * (Input::ONE as u32 / whole)) as i16
}

/// The features of the mover and of the opponent.
#[inline(always)]
pub fn contact(board: Board) -> [[i16; SIDE_FEATURES]; 2] {
    let (mover, opponent) = (Side::new(board.mover()), Side::new(board.opponent()));
    [mover.features(&opponent), opponent.features(&mover)]
}

struct Side {
    men: Men,
    occupied: u32,
    made: u32,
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
        self.choices += ways * u32::from(hits & hits.wrapping_sub(1) != 0);
        // The exponent of a float is a logarithm that vectorises.
        self.pips += ways * ((((hits | 1) as i32 as f32).to_bits() >> 23) - 127);
    }
}

impl Side {
    #[inline(always)]
    fn new(men: Men) -> Self {
        Self { men, occupied: men.occupied(), made: men.made() }
    }

    #[inline(always)]
    fn features(&self, other: &Self) -> [i16; SIDE_FEATURES] {
        let walls = across(other.made);
        let shots = self.shots(across(!other.made), across(other.occupied & !other.made));
        let rearmost = self.men.rearmost();

        let blocked = |place: u8| {
            u32::from(BLOCKED_THROWS[((u64::from(walls) << 12 >> place) & 0xfff) as usize])
        };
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
            share(closed * closed * u32::from(self.men.bar().min(2) + self.men.bar().min(1)), 108),
            share(prime * prime, 36),
            share(self.men.pips_to((BAR - 1).saturating_sub(other.men.rearmost())), 200),
            share(rearmost.into(), BAR.into()),
            share((self.made & !(1 << BAR) | 1).ilog2(), BAR.into()),
        ]
    }

    #[inline(always)]
    fn shots(&self, open: u32, blots: u32) -> Shots {
        let bar = self.men.bar();
        // The men that may take a step once `played` steps have landed on `reached`.
        let sources = |played: u8, reached: u32| {
            let free = if played < bar { 1 << BAR } else { self.occupied & !(1 << BAR) | reached };
            if played == 0 || reached != 0 { free } else { 0 }
        };
        let mut shots = Shots::default();
        for (&high, &low) in HIGH_DICE.iter().zip(&LOW_DICE) {
            let (by_high, by_low) = (sources(0, 0) >> high & open, sources(0, 0) >> low & open);
            let by_both = sources(1, by_high) >> low | sources(1, by_low) >> high;
            shots.add((by_high | by_low | by_both) & blots, 2);
        }
        for die in DOUBLES {
            let reached =
                (0..4).fold(0, |reached, played| reached | sources(played, reached) >> die & open);
            shots.add(reached & blots, 1);
        }
        shots
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shots_are_those_of_the_textbook_table() {
        let table =
            [(1, 11), (2, 12), (4, 15), (6, 17), (7, 6), (11, 2), (12, 3), (13, 0), (20, 1)];
        let mut counts = [0; 26];
        counts[24] = 1;
        let side = Side::new(Board::new(&counts, &[0; 26]).unwrap().mover());
        for (distance, throws) in table {
            assert_eq!(side.shots(across(!0), 1 << (24 - distance)).throws, throws, "{distance}");
        }
    }

    #[test]
    fn a_full_prime_blocks_every_throw() {
        assert_eq!((BLOCKED_THROWS[0], BLOCKED_THROWS[0b1111_1100_0000]), (0, 36));
    }
}
