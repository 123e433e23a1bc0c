//! The diagonals, for a side whose men start at square 0 and crown on squares 28 to 31.

use std::ops::Range;

use crate::squares::column_and_row;

/// Stands for a square beyond the edge.
pub const OFF_BOARD: usize = 32;
pub const CROWNING_ROW: u32 = 0xf << 28;
/// The directions in which men move.
pub const FORWARD: Range<usize> = 0..2;
/// The directions in which kings move. Opposite ones add up to 3.
pub const EVERY_WAY: Range<usize> = 0..4;

static NEIGHBOURS: [[u8; 4]; 33] = {
    let mut table = [[OFF_BOARD as u8; 4]; 33];
    let mut entry = 0;
    while entry < 32 * 4 {
        let (square, direction) = (entry / 4, entry % 4);
        let (x, y) = column_and_row(square as u8 + 1);
        let x = (x + 2 * (direction % 2)).wrapping_sub(1);
        let y = (y + 1).wrapping_sub(2 * (direction / 2));
        if x < 8 && y < 8 {
            table[square][direction] = (4 * y + x / 2) as u8;
        }
        entry += 1;
    }
    table
};

/// The next square in a direction.
#[inline]
pub fn neighbour(square: usize, direction: usize) -> usize {
    NEIGHBOURS[square][direction].into()
}

/// The square jumped over and the square landed on, if both are on the board.
#[inline]
pub fn jump(square: usize, direction: usize) -> Option<(usize, usize)> {
    let over = neighbour(square, direction);
    let landing = neighbour(over, direction);
    (landing != OFF_BOARD).then_some((over, landing))
}

/// The set that holds only this square; empty beyond the edge.
#[inline]
pub fn only(square: usize) -> u32 {
    (1u64 << square) as u32
}

/// The numbers of the set bits, lowest first.
#[inline]
pub fn members(set: impl Into<u64>) -> impl Iterator<Item = usize> {
    crate::squares::indices(set.into()).map(|index| index as usize)
}

/// The squares that pieces on `set` could step to on an empty board.
#[inline]
pub fn step_targets(set: u32, directions: Range<usize>) -> u32 {
    let around = |square| directions.clone().map(move |way| only(neighbour(square, way)));
    members(set).flat_map(around).fold(0, |targets, target| targets | target)
}
