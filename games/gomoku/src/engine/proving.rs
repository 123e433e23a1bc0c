//! Asks the prover for wins at the root that the search prunes, or that lie too deep for it yet.

use super::root::Root;
use super::score::is_decided;
use super::search::Searcher;
use crate::Position;
use crate::threats::{Kind, Verdict};

/// The prover's part in one search.
pub struct ProofAttempt<'a> {
    position: &'a Position,
    /// Whether the last search ended with a win, which this one must follow up whatever its score.
    follows_win: bool,
    /// The budget's nodes when the prover last ran; `None` once it has an answer.
    nodes_seen: Option<u64>,
}

impl<'a> ProofAttempt<'a> {
    pub fn new(position: &'a Position, follows_win: bool) -> Self {
        Self { position, follows_win, nodes_seen: Some(0) }
    }

    /// Runs the prover for its share of the nodes, and hands a win to `root`.
    pub fn advance(&mut self, root: &mut Root, searcher: &mut Searcher) {
        let Some(seen) = self.nodes_seen.filter(|_| !is_decided(root.score())) else { return };
        let (budget, params) = (searcher.counter.budget(), &searcher.params);
        let is_likely = self.follows_win || root.score() >= params.prover_score;
        let ratio =
            if is_likely { params.nodes_per_prover_node } else { params.nodes_per_root_check };
        let verdict = searcher
            .with_prover((budget.nodes() - seen) / ratio as u64, |prover, _, counter| {
                prover.solve(self.position, Kind::Vct, counter)
            });
        let Some(verdict) = verdict else { return };
        self.nodes_seen = (verdict == Verdict::Unknown).then(|| budget.nodes());
        if let Verdict::Win(line) = verdict {
            root.adopt(line);
        }
    }
}
