//! Sixty-four columns of a sheet at once, one to each bit of a word.

use std::ops::{BitOr, BitOrAssign};

use super::Army;
use super::geometry::{EVERY_WAY, FORWARD, OFF_BOARD, jump, members, neighbour, only};

/// The columns in a strip.
pub const WIDTH: usize = 64;

/// The results of one row of a strip, for the side to move.
///
/// A win has neither bit, a draw is only `unwon`, and a loss has both. An entry that is no
/// position has neither, so OR-ing the pairs that a row's moves lead to ignores blocked moves, and
/// says where the mover can win (`lost`) and where it can at least draw (`unwon`).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(16))]
pub struct Pair {
    pub lost: u64,
    pub unwon: u64,
}

impl Pair {
    /// The results in `columns`, given the union of what all their moves lead to.
    #[inline]
    pub fn backed_up(self, columns: u64) -> Self {
        Self { lost: columns & !self.unwon, unwon: columns & !self.lost }
    }

    #[inline]
    pub fn within(self, columns: u64) -> Self {
        Self { lost: self.lost & columns, unwon: self.unwon & columns }
    }

    #[inline]
    pub fn drawn(self) -> u64 {
        self.unwon & !self.lost
    }

    /// 0 for a win, 1 for a draw and 2 for a loss.
    #[inline]
    pub fn digit(self, column: usize) -> usize {
        ((self.lost >> column & 1) + (self.unwon >> column & 1)) as usize
    }
}

impl BitOr for Pair {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self { lost: self.lost | other.lost, unwon: self.unwon | other.unwon }
    }
}

impl BitOrAssign for Pair {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

/// For each square, as the mover sees it, the columns in which the waiting side stands on it.
pub struct Strip {
    columns: u64,
    pub occupied: [u64; 32],
    pub kings: [u64; 32],
}

impl Strip {
    /// The strip of the first 64 of these armies.
    pub fn new(armies: impl IntoIterator<Item = Army>) -> Self {
        let mut strip = Self { columns: 0, occupied: [0; 32], kings: [0; 32] };
        for (column, army) in (0..WIDTH).zip(armies) {
            strip.columns |= 1 << column;
            members(army.pieces()).for_each(|square| strip.occupied[31 - square] |= 1 << column);
            members(army.kings).for_each(|square| strip.kings[31 - square] |= 1 << column);
        }
        strip
    }

    /// The columns in which all of `squares` are empty.
    #[inline]
    pub fn all_empty(&self, squares: u32) -> u64 {
        members(squares).fold(self.columns, |columns, square| columns & !self.occupied[square])
    }

    /// The columns in which all of `squares` are occupied.
    #[inline]
    pub fn all_occupied(&self, squares: u32) -> u64 {
        members(squares).fold(self.columns, |columns, square| columns & self.occupied[square])
    }
}

/// A strip, with what one piece of the mover would face on each square.
pub struct Contacts<'a> {
    strip: &'a Strip,
    /// By square and direction: the columns in which it could jump.
    jumps: [[Contact; 4]; 32],
    /// By square and direction: the columns in which it could be jumped.
    dangers: [[Contact; 4]; 32],
}

#[derive(Clone, Copy, Default)]
struct Contact {
    columns: u64,
    /// A piece of the mover's on this square prevents the jump.
    landing: u32,
}

impl<'a> Contacts<'a> {
    pub fn new(strip: &'a Strip) -> Self {
        let none = [[Contact::default(); 4]; 32];
        let mut contacts = Self { strip, jumps: none, dangers: none };
        for (square, way) in (0..32).flat_map(|square| EVERY_WAY.map(move |way| (square, way))) {
            let contact = |pieces: u64, landing: usize| Contact {
                columns: pieces & !strip.occupied[landing],
                landing: only(landing),
            };
            if let Some((over, landing)) = jump(square, way) {
                contacts.jumps[square][way] = contact(strip.occupied[over], landing);
            }
            let (attacker, landing) = (neighbour(square, way), neighbour(square, 3 - way));
            if attacker != OFF_BOARD && landing != OFF_BOARD {
                let able = if FORWARD.contains(&way) { &strip.occupied } else { &strip.kings };
                contacts.dangers[square][way] = contact(able[attacker], landing);
            }
        }
        contacts
    }

    /// The columns that make a position with `mover` in which it has no capture.
    #[inline]
    pub fn quiet(&self, mover: Army) -> u64 {
        let pieces = mover.pieces();
        let by_men = members(mover.men).map(|square| open(&self.jumps[square][FORWARD], pieces));
        let by_kings = members(mover.kings).map(|square| open(&self.jumps[square], pieces));
        self.strip.all_empty(pieces)
            & !by_men.fold(0, BitOr::bitor)
            & !by_kings.fold(0, BitOr::bitor)
    }

    /// The columns in which the waiting side could capture if it were to move.
    #[inline]
    pub fn threatened(&self, mover: Army) -> u64 {
        let pieces = mover.pieces();
        members(pieces).map(|square| open(&self.dangers[square], pieces)).fold(0, BitOr::bitor)
    }
}

#[inline]
fn open(contacts: &[Contact], pieces: u32) -> u64 {
    let unless_blocked = |contact: &Contact| {
        contact.columns & u64::from(contact.landing & pieces == 0).wrapping_neg()
    };
    contacts.iter().map(unless_blocked).fold(0, BitOr::bitor)
}
