//! The prover's check on the principal variation.
//!
//! The search prunes what the policy finds unlikely, and so misses wins that take several odd
//! fours and threes in a row. Worse, it steers towards them, since a move that allows one looks
//! better than it is. The prover often finds such a win in a few hundred nodes.

use super::{Searcher, Task};
use crate::Move;
use crate::board::Board;
use crate::engine::score::{WON, win_in};
use crate::threats::Prover;
use trilude_core::search::NodeCounter;
use trilude_core::search::table::{Bound, Entry};

/// The prover is not started for fewer of the search's nodes than this.
const LEAST_NODES: u64 = 12;
/// This many of its nodes take as long as one of the search's, and count as one.
const NODES_PER_SEARCH_NODE: u64 = 4;

impl Searcher<'_> {
    /// Lets `ask` have the prover for so many of the search's nodes, if this thread has it and they
    /// are enough for a start.
    pub fn with_prover<T>(
        &mut self,
        nodes: u64,
        ask: impl FnOnce(&mut Prover, &Board, &mut NodeCounter) -> T,
    ) -> Option<T> {
        let prover = self.prover.as_deref_mut().filter(|_| nodes >= LEAST_NODES)?;
        let own = self.counter.budget().part(nodes, NODES_PER_SEARCH_NODE);
        let answer = ask(prover, &self.board, &mut Prover::counter(&own));
        self.counter.add(own.nodes() / NODES_PER_SEARCH_NODE);
        Some(answer)
    }

    /// The score of a win that a search of so many `nodes` has missed: the table's, or one that
    /// the prover finds.
    pub(super) fn missed_win(
        &mut self,
        task: Task,
        entry: Option<Entry>,
        nodes: u64,
    ) -> Option<i32> {
        let ply = self.board.ply();
        let known = entry.filter(|entry| {
            entry.bound != Bound::Upper
                && i32::from(entry.score) >= WON
                && self.board.empties().contains(Move::from_index(entry.mv.into()))
        });
        let (mv, score) = match known {
            Some(entry) => (Move::from_index(entry.mv.into()), entry.score.into()),
            None => {
                let share = nodes / (self.params.nodes_per_line_check as u64 * ply.max(1) as u64);
                let (mv, plies) = self.with_prover(share, Prover::glance)??;
                (mv, win_in(ply + plies))
            }
        };
        self.variations[ply].clear();
        self.variations[ply].push(mv);
        self.store(task.depth, score, Bound::Lower, Some(mv));
        Some(score)
    }
}
