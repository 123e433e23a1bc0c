//! The search beyond the horizon.

use super::Search;
use crate::board::Board;
use crate::engine::score::{INFINITE, WIN};
use crate::movegen::MoveList;

impl Search<'_> {
    /// Plays out captures, then evaluates. The net judges a threat of capture well enough.
    pub(super) fn quiescence(
        &mut self,
        board: &Board,
        ply: usize,
        quiet_plies: usize,
        mut alpha: i32,
        beta: i32,
    ) -> i32 {
        self.count_node();
        if !board.has_capture() {
            if !board.can_move() {
                return ply as i32 - WIN;
            }
            let known = self.shared.prober.score(board, ply, 0);
            return known.unwrap_or_else(|| {
                let eval = self.worker.evaluator.evaluate(board);
                self.worth(eval, ply, quiet_plies)
            });
        }
        let mut best = -INFINITE;
        let mut moves = MoveList::new();
        board.add_moves(&mut moves);
        for &mv in &moves {
            let score = -self.quiescence(&board.after(mv), ply + 1, 0, -beta, -alpha);
            best = best.max(score);
            alpha = alpha.max(score);
            if score >= beta {
                break;
            }
        }
        best
    }
}
