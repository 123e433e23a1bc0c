//! The fixed-size entries of a match, and the kinds of field in them. All are little-endian.

use crate::board::{BAR, Board};
use crate::records::notes::Level;
use trilude_core::Side;

pub(super) const ENTRY_BYTES: usize = 2560;

pub(super) const MATCH: u8 = 0;
pub(super) const GAME: u8 = 1;
pub(super) const CUBE: u8 = 2;
pub(super) const MOVE: u8 = 3;
pub(super) const GAME_END: u8 = 4;

/// Fields are read at fixed offsets, which are all within the entry.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(pub &'a [u8; ENTRY_BYTES]);

impl Entry<'_> {
    pub fn kind(self) -> u8 {
        self.0[8]
    }

    fn bytes<const N: usize>(self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[at + index])
    }

    pub fn flag(self, at: usize) -> bool {
        self.0[at] != 0
    }

    pub fn short(self, at: usize) -> i16 {
        i16::from_le_bytes(self.bytes(at))
    }

    pub fn int(self, at: usize) -> i32 {
        i32::from_le_bytes(self.bytes(at))
    }

    pub fn count(self, at: usize) -> u32 {
        self.int(at).max(0).unsigned_abs()
    }

    pub fn single(self, at: usize) -> f32 {
        f32::from_le_bytes(self.bytes(at))
    }

    pub fn double(self, at: usize) -> f64 {
        f64::from_le_bytes(self.bytes(at))
    }

    /// The first player is positive, and the second negative.
    pub fn side(self, at: usize) -> Option<Side> {
        match self.int(at) {
            0 => None,
            1.. => Some(Side::First),
            _ => Some(Side::Second),
        }
    }

    /// A length, and then text in Windows' code page.
    pub fn ansi(self, at: usize) -> String {
        let text = &self.0[at + 1..][..self.0[at].into()];
        encoding_rs::WINDOWS_1252.decode_without_bom_handling(text).0.into()
    }

    /// Up to 128 units of UTF-16. Stale text follows the terminator.
    pub fn wide(self, at: usize) -> String {
        let units = (0..128).map(|index| u16::from_le_bytes(self.bytes(at + 2 * index)));
        String::from_utf16_lossy(&units.take_while(|&unit| unit != 0).collect::<Vec<_>>())
    }

    /// The board as the side with the positive counts sees it.
    pub fn board(self, at: usize) -> Result<Board, String> {
        let counts = self.bytes::<26>(at).map(|count| count as i8);
        let own = counts.map(|count| count.max(0).unsigned_abs());
        let other =
            std::array::from_fn(|place| counts[usize::from(BAR) - place].min(0).unsigned_abs());
        Board::new(&own, &other).map_err(|error| error.to_string())
    }

    /// The five chances of an evaluation, which lists them from the worst loss up.
    pub fn chances(self, at: usize) -> [f32; 5] {
        [3, 4, 5, 1, 0].map(|index| self.single(at + 4 * index))
    }
}

pub(super) fn level(code: i32) -> Level {
    match code {
        0..=6 => Level::Ply(code as u8 + 1),
        100 => Level::Rollout,
        998 | 999 => Level::Book,
        1000..=1002 => Level::Roller((code - 1000) as u8),
        // The reduced 3-ply, which has several codes.
        _ => Level::Ply(3),
    }
}
