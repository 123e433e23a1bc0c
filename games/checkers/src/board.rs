//! Where the pieces stand and whose turn it is, with no history.

use super::Move;
use super::squares::{self, ALL, BLACK_HOME, Bits, WHITE_HOME, pack, spread};
use trilude_core::Side;

/// The most pieces that one side may have.
pub const MAX_PIECES: u32 = 12;

/// A man or a king. Black is [`Side::First`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub side: Side,
    pub king: bool,
}

/// A well-formed placement of pieces and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// The pieces of the side to move.
    pub(super) own: Bits,
    pub(super) enemy: Bits,
    pub(super) kings: Bits,
    pub(super) turn: Side,
}

impl Board {
    pub const START: Self =
        Self { own: spread(0xfff), enemy: spread(0xfff << 20), kings: 0, turn: Side::First };

    /// A board from masks in which square `n` is bit `n - 1`, or why there can be none.
    #[inline]
    pub fn from_masks(black: u32, white: u32, kings: u32, turn: Side) -> Result<Self, String> {
        let (black, white, kings) = (spread(black), spread(white), spread(kings));
        let uncrowned = (black & WHITE_HOME | white & BLACK_HOME) & !kings;
        let faults = [
            (black & white, "holds two pieces"),
            (kings & !(black | white), "holds a king of no colour"),
            (uncrowned, "holds a man on its crowning row"),
        ];
        for (bits, fault) in faults {
            if let Some(square) = squares::numbers(bits).next() {
                return Err(format!("square {square} {fault}"));
            }
        }
        if black.count_ones().max(white.count_ones()) > MAX_PIECES {
            return Err(format!("a side has more than {MAX_PIECES} pieces"));
        }
        if black | white == 0 {
            return Err("the board is empty".into());
        }
        let (own, enemy) = if turn == Side::First { (black, white) } else { (white, black) };
        Ok(Self { own, enemy, kings, turn })
    }

    /// A board from square numbers and their pieces, or why there can be none.
    pub fn from_pieces(
        pieces: impl IntoIterator<Item = (u8, Piece)>,
        turn: Side,
    ) -> Result<Self, String> {
        let (mut sides, mut kings) = ([0_u32; 2], 0);
        for (square, piece) in pieces {
            if !(1..=32).contains(&square) {
                return Err(format!("there is no square {square}"));
            }
            let mask = 1 << (square - 1);
            if (sides[0] | sides[1]) & mask != 0 {
                return Err(format!("square {square} holds two pieces"));
            }
            sides[piece.side.index()] |= mask;
            kings |= if piece.king { mask } else { 0 };
        }
        Self::from_masks(sides[0], sides[1], kings, turn)
    }

    /// Black's pieces, White's pieces and all kings; square `n` is bit `n - 1`.
    #[inline]
    pub fn masks(&self) -> [u32; 3] {
        [self.pieces(Side::First), self.pieces(Side::Second), self.kings].map(pack)
    }

    #[inline]
    pub fn turn(&self) -> Side {
        self.turn
    }

    #[inline]
    pub(super) fn pieces(&self, side: Side) -> Bits {
        if side == self.turn { self.own } else { self.enemy }
    }

    #[inline]
    pub(super) fn empty(&self) -> Bits {
        ALL ^ (self.own | self.enemy)
    }

    /// How many pieces both sides have together.
    #[inline]
    pub fn piece_count(&self) -> u32 {
        (self.own | self.enemy).count_ones()
    }

    /// The piece on a square, numbered 1 to 32.
    pub fn piece_at(&self, square: u8) -> Option<Piece> {
        let bit = squares::bit(square);
        let side = if self.own & bit != 0 { self.turn } else { !self.turn };
        (self.empty() & bit == 0).then_some(Piece { side, king: self.kings & bit != 0 })
    }

    /// Whether a legal move is a capture or a man's move, which can never be undone.
    #[inline]
    pub fn converts(&self, mv: Move) -> bool {
        mv.is_capture() || self.kings & mv.origin() == 0
    }

    /// The board after a legal move.
    #[inline]
    pub fn after(&self, mv: Move) -> Self {
        let (from, to, taken) = (mv.origin(), mv.target(), mv.taken());
        // No man ends a move on its own back row, so one mask crowns both sides.
        let crowned = if self.kings & from != 0 { to } else { to & (BLACK_HOME | WHITE_HOME) };
        Self {
            own: self.enemy ^ taken,
            enemy: self.own ^ from ^ to,
            kings: self.kings & !(from | taken) | crowned,
            turn: !self.turn,
        }
    }

    /// The same pieces with the other side to move.
    #[inline]
    pub fn passed(&self) -> Self {
        Self { own: self.enemy, enemy: self.own, kings: self.kings, turn: !self.turn }
    }

    /// A hash of the board. Three multiplications cost less than updating Zobrist keys would.
    #[inline]
    pub fn key(&self) -> u64 {
        let fold = |a: u64, b: u64| {
            let product = u128::from(a) * u128::from(b);
            product as u64 ^ (product >> 64) as u64
        };
        // Kings take the 29 bits that each side's 35 leave free, and the turn takes one more.
        let own = self.own | self.kings << 35;
        let enemy = self.enemy | (self.kings >> 29) << 35 | (self.turn as u64) << 41;
        let own = fold(own ^ 0x243f_6a88_85a3_08d3, 0x9e37_79b9_7f4a_7c15);
        let enemy = fold(enemy ^ 0x1319_8a2e_0370_7344, 0xbf58_476d_1ce4_e5b9);
        fold(own ^ enemy.rotate_left(23), 0x94d0_49bb_1331_11eb)
    }
}
