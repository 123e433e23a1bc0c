//! The matrix of one group to move against another, and a position's place in it.

use trilude_tables::rank::binomial;

use super::army::MAX_ARMY;
use super::{Army, Group, WIDTH};
use crate::board::Board;
use trilude_core::Side;

/// The most pieces that a table can have.
pub const MAX_PIECES: u8 = 8;
/// A block of a file is one strip of columns, and at most this many rows.
pub const BLOCK_ROWS: usize = 256;

/// A row for each army of the side to move and a column for each army of the side that waits.
/// Entries in which two pieces share a square are no positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Sheet {
    pub mover: Group,
    pub waiter: Group,
}

impl Sheet {
    /// The sheet that king steps lead to.
    #[inline]
    pub fn mirror(self) -> Self {
        Self { mover: self.waiter, waiter: self.mover }
    }

    /// The sheets that are solved together with this one: itself, and its mirror if that differs.
    pub fn round(self) -> Vec<Self> {
        if self.mirror() == self { vec![self] } else { vec![self, self.mirror()] }
    }

    #[inline]
    pub fn strips(self) -> usize {
        self.waiter.size().div_ceil(WIDTH)
    }

    #[inline]
    pub fn blocks_in_strip(self) -> usize {
        self.mover.size().div_ceil(BLOCK_ROWS)
    }

    pub fn blocks(self) -> usize {
        self.strips() * self.blocks_in_strip()
    }

    pub fn entries(self) -> u64 {
        self.mover.size() as u64 * self.waiter.size() as u64
    }

    /// About how many of the entries are positions.
    pub fn positions(self) -> u64 {
        let [own, other] = [self.mover, self.waiter].map(|group| group.force.pieces().into());
        let apart = f64::from(binomial(32 - own, other)) / f64::from(binomial(32, other));
        (self.entries() as f64 * apart) as u64
    }

    /// Every sheet that a conversion may lead to.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let Self { mover, waiter } = self;
        let steps = [mover.advanced(1), mover.crowned(1)].into_iter().flatten();
        let captures = (1..waiter.force.pieces()).flat_map(move |jumps| {
            let by_king = (mover.force.kings > 0).then_some(mover);
            let captors = [by_king, mover.advanced(2 * jumps), mover.crowned(2 * jumps)];
            captors.into_iter().flatten().flat_map(move |captor| {
                waiter.reduced(jumps).map(move |left| Self { mover: left, waiter: captor })
            })
        });
        steps.map(move |stepped| Self { mover: waiter, waiter: stepped }).chain(captures)
    }
}

/// An entry of a sheet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub sheet: Sheet,
    pub row: usize,
    pub column: usize,
}

impl Place {
    /// Where a board belongs, unless it has too many pieces or a side has none.
    #[inline]
    pub fn of(board: &Board) -> Option<Self> {
        let [black, white, kings] = board.masks();
        if black == 0 || white == 0 || board.piece_count() > MAX_PIECES.into() {
            return None;
        }
        const { assert!(MAX_ARMY == MAX_PIECES - 1) };
        let army = |pieces: u32| Army { men: pieces & !kings, kings: pieces & kings };
        let armies = [army(black), army(white).turned()];
        let (mover, row) = armies[board.turn().index()].rank();
        let (waiter, column) = armies[(!board.turn()).index()].rank();
        Some(Self { sheet: Sheet { mover, waiter }, row, column })
    }

    /// The position here, with Black to move, if the entry is one.
    pub fn board(self) -> Option<Board> {
        let black = self.sheet.mover.armies(self.row).next()?;
        let white = self.sheet.waiter.armies(self.column).next()?.turned();
        let kings = black.kings | white.kings;
        Board::from_masks(black.pieces(), white.pieces(), kings, Side::First).ok()
    }

    /// The number of the entry's block within its sheet.
    #[inline]
    pub fn block(self) -> usize {
        self.column / WIDTH * self.sheet.blocks_in_strip() + self.row / BLOCK_ROWS
    }
}
