//! Codes a block of distances to conversion.
//!
//! Only wins are stored, since a loss lasts one ply longer than the longest win it can move to,
//! and only from [`LEAST_STORED`] plies on, since a look at the moves tells 1 from 2.

use trilude_tables::entropy::Coder;

use crate::endgame::layout::geometry::members;
use crate::endgame::layout::{BLOCK_ROWS, Place, WIDTH};

/// Shorter wins are stored as 0.
pub const LEAST_STORED: u8 = 3;

/// The distance of each won position of a block, by row and column.
pub type Block = [[u8; WIDTH]; BLOCK_ROWS];

/// Whether a block has anything to store.
const BLOCK_CONTEXT: usize = 0;
/// Whether a row has, given what the four rows before it said.
const ROW_CONTEXTS: usize = 1;
const GUESS_CONTEXTS: usize = ROW_CONTEXTS + 16;
const NUMBER_CONTEXTS: usize = GUESS_CONTEXTS + 2 * 16 * LEVELS;
/// Neighbours at this distance or more all predict alike.
const LEVELS: usize = 48;
/// One context for each node in the binary tree of a number.
const NUMBER_NODES: usize = 512;

pub fn empty_block() -> Box<Block> {
    Box::new([[0; WIDTH]; BLOCK_ROWS])
}

/// What the block that holds `place` says of it.
pub fn at(block: &Option<Box<Block>>, place: Place) -> u8 {
    block.as_ref().map_or(0, |block| block[place.row % BLOCK_ROWS][place.column % WIDTH])
}

/// Writes a block, or that all its wins are short. `won` gives each row's quiet wins.
pub fn encode(coder: &mut impl Coder, won: impl Iterator<Item = u64>, block: Option<&mut Block>) {
    coder.code(BLOCK_CONTEXT, block.is_some());
    if let Some(block) = block {
        code(coder, won, block);
    }
}

/// Reads what [`encode`] wrote.
pub fn decode(coder: &mut impl Coder, won: impl Iterator<Item = u64>) -> Option<Box<Block>> {
    let mut block = coder.code(BLOCK_CONTEXT, false).then(empty_block)?;
    code(coder, won, &mut block);
    Some(block)
}

fn code(coder: &mut impl Coder, won: impl Iterator<Item = u64>, block: &mut Block) {
    let mut short_rows = 0;
    // The last two distances seen in each column.
    let mut above = [[0; 2]; WIDTH];
    for (won, row) in won.zip(block).filter(|&(won, _)| won != 0) {
        let short = coder.code(ROW_CONTEXTS + short_rows, *row == [0; WIDTH]);
        short_rows = (short_rows << 1 | usize::from(short)) & 15;
        if short {
            continue;
        }
        let (mut left, mut corner) = ([0; 2], 0);
        for column in members(won) {
            let up = above[column];
            let distance = code_distance(coder, row[column], up, left, corner);
            row[column] = distance;
            (above[column], left, corner) = ([distance, up[0]], [distance, left[0]], up[0]);
        }
    }
}

/// Tries the neighbour above, then the one to the left, before it spells the distance out.
#[inline(always)]
fn code_distance(
    coder: &mut impl Coder,
    distance: u8,
    up: [u8; 2],
    left: [u8; 2],
    corner: u8,
) -> u8 {
    let agreements = [up[0] == left[0], up[0] == up[1], left[0] == left[1], left[0] == corner];
    let pattern = agreements.iter().fold(0, |pattern, &same| pattern << 1 | usize::from(same));
    let level = |distance: u8| usize::from(distance).min(LEVELS - 1);
    let guess = |nth: usize, value: u8| GUESS_CONTEXTS + (level(value) * 16 + pattern) * 2 + nth;
    if coder.code(guess(0, up[0]), distance == up[0]) {
        return up[0];
    }
    if left[0] != up[0] && coder.code(guess(1, left[0]), distance == left[0]) {
        return left[0];
    }
    let near = level(up[0].midpoint(left[0]));
    code_number(coder, NUMBER_CONTEXTS + near * NUMBER_NODES, distance)
}

/// Codes the number of bits in unary, then the bits below the top one.
#[inline(always)]
fn code_number(coder: &mut impl Coder, contexts: usize, number: u8) -> u8 {
    if coder.code(contexts, number == 0) {
        return 0;
    }
    let mut top = 1;
    while top < 7 && coder.code(contexts + top, number >> top > 1) {
        top += 1;
    }
    let mut read = 1;
    for bit in (0..top).rev() {
        let context = contexts + 8 + (1 << top) + read;
        read = read << 1 | usize::from(coder.code(context, number >> bit & 1 != 0));
    }
    read as u8
}
