//! Boards for unit tests.

use super::board::Board;
use trilude_core::job::derive_seed;

/// The boards of a fixed series of random games.
pub fn random_boards(count: u64) -> impl Iterator<Item = Board> {
    (0..count).scan(Board::START, |board, ply| {
        let moves = board.moves();
        let next = board.after(moves[derive_seed(1, ply) as usize % moves.len()]);
        *board = if next.can_move() { next } else { Board::START };
        Some(*board)
    })
}

/// The same game with the colours exchanged.
pub fn mirrored(board: &Board) -> Board {
    let [black, white, kings] = board.masks().map(u32::reverse_bits);
    Board::from_masks(white, black, kings, !board.turn()).unwrap()
}
