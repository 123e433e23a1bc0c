//! The patterns of pieces in nine overlapping windows, and the weights that a net has for them.
//!
//! A window is four rows by four columns, so it has eight squares. Each is empty, or holds a piece
//! of the viewer or of the other side; kings are told from men by the net's other inputs. Both
//! sides view the board, each from its own end and through the same weights.

use trilude_core::Side;
use trilude_nn::{Block, Simd};

use crate::board::Board;
use crate::squares::pack;

pub const WINDOWS: usize = 9;
/// The ways to fill a window's two upper rows, or its two lower ones.
const HALVES: usize = 81;
/// Patterns are numbered below this, by window and then by their squares in base 3.
pub const PATTERNS: usize = WINDOWS * HALVES * HALVES;
/// A pattern's weights have 8 bits, and each unit is this many of the first layer's.
pub const PATTERN_UNIT: i16 = 4;

/// The number of a half, from four bits for each row: Black's two squares, and then White's.
const HALF_NUMBERS: [u8; 256] = {
    let (mut numbers, mut bits) = ([0; 256], 0);
    while bits < 256 {
        let (mut square, mut power) = (0, 1);
        while square < 4 {
            let both = bits >> (square / 2 * 4 + square % 2);
            numbers[bits] += power * if both & 1 != 0 { 1 } else { (both >> 1) as u8 & 2 };
            (square, power) = (square + 1, power * 3);
        }
        bits += 1;
    }
    numbers
};

/// The pattern that Black sees in each window.
#[inline(always)]
pub fn seen_by_black(board: &Board) -> [usize; WINDOWS] {
    let (black, white) = (pack(board.pieces(Side::First)), pack(board.pieces(Side::Second)));
    let mut patterns = [0; WINDOWS];
    for across in 0..3 {
        let bits = black >> across & 0x3333_3333 | (white >> across & 0x3333_3333) << 2;
        let halves = bits.to_le_bytes().map(|bits| usize::from(HALF_NUMBERS[usize::from(bits)]));
        for down in 0..3 {
            let window = 3 * down + across;
            patterns[window] = (window * HALVES + halves[down + 1]) * HALVES + halves[down];
        }
    }
    patterns
}

/// The same pieces as the other side sees them.
pub fn turned(pattern: usize) -> usize {
    let (window, squares) = (pattern / HALVES.pow(2), pattern % HALVES.pow(2));
    let digits = (0..8).map(|square| squares / 3_usize.pow(square) % 3);
    digits.fold(WINDOWS - 1 - window, |number, digit| 3 * number + (3 - digit) % 3)
}

/// The patterns that a net knows. Their rows of weights count from 1, and the rest get row 0.
pub struct Vocabulary {
    /// By the pattern that Black sees: its row, and the row of what White sees.
    rows: Box<[[u16; 2]]>,
}

impl Vocabulary {
    pub fn new(patterns: &[u16]) -> Result<Self, String> {
        let mut rows = vec![[0; 2]; PATTERNS].into_boxed_slice();
        for (&pattern, row) in patterns.iter().zip(1..) {
            let pattern = usize::from(pattern);
            if rows.get(pattern).is_none_or(|known| known[0] != 0) {
                return Err(format!("the checkers net's pattern {pattern} is unknown or repeated"));
            }
            rows[pattern][0] = row;
            rows[turned(pattern)][1] = row;
        }
        Ok(Self { rows })
    }

    /// The rows of what the mover sees, and of what the other side does.
    #[inline(always)]
    pub fn views(&self, board: &Board) -> [[usize; WINDOWS]; 2] {
        let (mut views, mover) = ([[0; WINDOWS]; 2], board.turn.index());
        for (window, pattern) in seen_by_black(board).into_iter().enumerate() {
            let rows = &self.rows[pattern];
            (views[0][window], views[1][window]) = (rows[mover].into(), rows[1 - mover].into());
        }
        views
    }
}

/// Packs the weights of a product's two factors into one number.
pub fn join(left: i8, right: i8) -> i16 {
    (i16::from(left) << 8).wrapping_add(right.into())
}

/// The inverse of [`join`], for weights above -128.
pub fn split(weights: i16) -> [i8; 2] {
    [((i32::from(weights) + 128) >> 8) as i8, weights as i8]
}

/// A net's weights for patterns, laid out for play.
pub(super) struct Patterns {
    pub vocabulary: Vocabulary,
    rows: Vec<Block>,
    /// The blocks in a row.
    pub blocks: usize,
}

impl Patterns {
    /// `weights` has a row of `length` for each of the patterns.
    pub fn new(patterns: &[u16], length: usize, weights: &[i16]) -> Result<Self, String> {
        let mut rows = Block::collect(&vec![0_i16; length]);
        let blocks = rows.len();
        rows.extend(Block::collect(weights));
        Ok(Self { vocabulary: Vocabulary::new(patterns)?, rows, blocks })
    }

    /// What one block of a view's rows adds to the left factors, and to the right ones.
    #[inline(always)]
    pub fn sums<S: Simd>(&self, simd: S, view: &[usize; WINDOWS], block: usize) -> [S::Vector; 2] {
        let (mut left, mut joined) = (simd.zero(), simd.zero());
        for row in view {
            let weights = simd.load(&self.rows[row * self.blocks + block]);
            // A rounded division by 256.
            left = simd.add(left, simd.mul_rounded(weights, simd.splat(1 << 7)));
            joined = simd.add(joined, weights);
        }
        let right = simd.sub(joined, simd.mul(left, simd.splat(1 << 8)));
        [simd.mul(left, simd.splat(PATTERN_UNIT)), simd.mul(right, simd.splat(PATTERN_UNIT))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::squares::column_and_row;
    use crate::testing::{mirrored, random_boards};

    #[test]
    fn a_pattern_spells_out_its_window_and_turns_with_the_board() {
        for board in random_boards(300) {
            let seen = seen_by_black(&board);
            for (window, &pattern) in seen.iter().enumerate() {
                let inside = (1..=32).rev().filter(|&square| {
                    let (column, row) = column_and_row(square);
                    column.wrapping_sub(window % 3 * 2) < 4 && row.wrapping_sub(window / 3 * 2) < 4
                });
                let digit = |square| board.piece_at(square).map_or(0, |it| 1 + it.side.index());
                assert_eq!(pattern, inside.fold(window, |number, at| 3 * number + digit(at)));
                assert_eq!(turned(pattern), seen_by_black(&mirrored(&board))[8 - window]);
            }
        }
    }

    #[test]
    fn a_list_with_a_false_or_repeated_pattern_is_refused() {
        for patterns in [[7, PATTERNS as u16], [7, 7]] {
            let refusal = Vocabulary::new(&patterns).err().unwrap();
            assert!(refusal.contains(&format!("pattern {} is", patterns[1])), "{refusal}");
        }
    }
}
