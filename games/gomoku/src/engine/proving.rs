//! Asks the prover for wins that lie too deep for the search to see yet.

use super::root::Root;
use super::score::is_decided;
use super::tuning::Params;
use crate::Position;
use crate::threats::{Kind, Prover, Verdict};
use trilude_core::search::Budget;
use trilude_core::with;
use trilude_core::{Limits, Signals};

/// The prover is not started for fewer nodes than this.
const LEAST_NODES: u64 = 200;

/// The prover, as the engine keeps it from move to move.
pub struct ProverCache {
    mib: usize,
    /// Made when it is first needed.
    prover: Option<Prover>,
    /// Whether the last search ended with a proof, which the next must follow up whatever its score.
    has_proved: bool,
}

/// The prover's part in one search.
pub struct ProofAttempt<'a> {
    cache: &'a mut ProverCache,
    position: &'a Position,
    limits: Limits,
    signals: &'a Signals,
    follows_proof: bool,
    /// The budget's nodes when the prover last ran; `None` once it knows that there is no win.
    nodes_seen: Option<u64>,
}

impl ProverCache {
    pub fn new(mib: usize) -> Self {
        Self { mib, prover: None, has_proved: false }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.mib);
    }

    /// `limits` says when the search started.
    pub fn begin<'a>(
        &'a mut self,
        position: &'a Position,
        limits: Limits,
        signals: &'a Signals,
    ) -> ProofAttempt<'a> {
        let follows_proof = std::mem::take(&mut self.has_proved);
        ProofAttempt { cache: self, position, limits, signals, follows_proof, nodes_seen: Some(0) }
    }
}

impl ProofAttempt<'_> {
    /// Runs the prover for its share of the nodes, if a win looks likely, and hands one to `root`.
    pub fn advance(&mut self, root: &mut Root, budget: &Budget, params: &Params) {
        let is_likely = self.follows_proof || root.score() >= params.prover_score;
        let Some(seen) = self.nodes_seen.filter(|_| is_likely && !is_decided(root.score())) else {
            return;
        };
        let left = self.limits.nodes.map_or(u64::MAX, |limit| limit.saturating_sub(budget.nodes()));
        let share = ((budget.nodes() - seen) / params.nodes_per_prover_node as u64).min(left);
        if share < LEAST_NODES {
            return;
        }
        let own = Budget::new(
            &with!(self.limits, nodes = Some(share)),
            self.signals,
            super::MOVES_LEFT as u32,
        );
        let prover = self.cache.prover.get_or_insert_with(|| Prover::new(self.cache.mib));
        let verdict = prover.solve(self.position, Kind::Vct, &mut Prover::counter(&own));
        budget.spend(own.nodes());
        self.nodes_seen = (verdict == Verdict::Unknown).then(|| budget.nodes());
        if let Verdict::Win(line) = verdict {
            root.adopt(line);
            self.cache.has_proved = true;
        }
    }
}
