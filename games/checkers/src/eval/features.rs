//! What the net is told about a board.

use crate::board::Board;
use crate::movegen::Movers;
use crate::squares::{ALL, Bits, pack, spread};
use trilude_core::Side;

/// Four planes of 32 squares: the mover's men, the other side's men, and then their kings.
pub const INPUTS: usize = 128;
/// The later layers have separate weights for each phase of the game.
pub const PHASES: usize = 4;
/// The fewest pieces in each phase after the first.
const PHASE_STARTS: [u32; PHASES - 1] = [8, 12, 17];
const MAN: i32 = 100;
const KING_BONUS: i32 = 20;
/// The rows from which Black counts the opposition.
const BLACK_SYSTEM: Bits = spread(0x0f0f_0f0f);

/// A board as the net sees it.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// The inputs that are on. For White the squares still need turning: see [`Features::row`].
    pub(super) inputs: u128,
    turned: u32,
    pub phase: usize,
    /// The mover's lead in material, which the net only corrects.
    pub material: i32,
}

impl Features {
    #[inline(always)]
    pub fn of(board: &Board) -> Self {
        let (own, enemy, kings) = (pack(board.own), pack(board.enemy), pack(board.kings));
        let (ours, theirs) = (board.movers(), board.passed().movers());
        let empty = board.empty();
        // No man stands on its crowning row, so those four inputs of each side carry hints that
        // are hard to learn from the squares: the opposition, a threat, and a want of safe moves.
        let opposition = (BLACK_SYSTEM & !empty).count_ones() % 2 == 1;
        let threatened = theirs.jumpers(board.own, empty) != 0;
        let own_hints = hints(opposition ^ is_odd_for_white(board), ours, theirs, empty);
        let enemy_hints = hints(threatened, theirs, ours, empty);
        let (own_hints, enemy_hints, turned) = match board.turn {
            Side::First => (own_hints << 28, enemy_hints, 0),
            Side::Second => (reverse(own_hints), reverse(enemy_hints) << 28, 31),
        };
        let plane = |bits: u32, nth: u32| u128::from(bits) << (32 * nth);
        let lead =
            |mask: u32| (own & mask).count_ones() as i32 - (enemy & mask).count_ones() as i32;
        let pieces = (own | enemy).count_ones();
        Self {
            inputs: plane(own & !kings | own_hints, 0)
                | plane(enemy & !kings | enemy_hints, 1)
                | plane(own & kings, 2)
                | plane(enemy & kings, 3),
            turned,
            phase: PHASE_STARTS.iter().map(|&start| usize::from(pieces >= start)).sum(),
            material: MAN * lead(u32::MAX) + KING_BONUS * lead(kings),
        }
    }

    /// The row of weights for one bit of the inputs. White sees the board turned round.
    #[inline(always)]
    pub(super) fn row(&self, bit: u32) -> usize {
        (bit ^ self.turned) as usize % INPUTS
    }

    /// The rows of weights of the inputs that are on.
    #[inline]
    pub fn rows(self) -> impl Iterator<Item = usize> {
        set_bits(self.inputs).map(move |bit| self.row(bit))
    }
}

/// White counts the other rows, whose parity differs when the number of pieces is odd.
#[inline(always)]
fn is_odd_for_white(board: &Board) -> bool {
    (board.turn == Side::Second) & (board.piece_count() % 2 == 1)
}

/// Four bits: `flag`, and whether the movers have fewer than one, two and four safe steps.
#[inline(always)]
fn hints(flag: bool, movers: Movers, foes: Movers, empty: Bits) -> u32 {
    let reach = foes.steps(ALL);
    let exposed = foes.victims(ALL, empty).into_iter().fold(0, |all, set| all | set);
    let steps = movers.steps(empty);
    // A piece that steps straight at a foe leaves it a square to land on.
    let safe: u32 = (0..4).map(|way| (steps[way] & !(exposed | reach[way ^ 2])).count_ones()).sum();
    u32::from(flag) | u32::from(safe < 1) << 1 | u32::from(safe < 2) << 2 | u32::from(safe < 4) << 3
}

/// Reverses four bits.
#[inline(always)]
fn reverse(nibble: u32) -> u32 {
    const REVERSED: u64 = 0xf7b3_d591_e6a2_c480;
    (REVERSED >> (4 * nibble)) as u32 & 0xf
}

#[inline(always)]
pub(super) fn set_bits(mut bits: u128) -> impl Iterator<Item = u32> + Clone {
    (0..bits.count_ones()).map(move |_| {
        let bit = bits.trailing_zeros();
        bits &= bits - 1;
        bit
    })
}
