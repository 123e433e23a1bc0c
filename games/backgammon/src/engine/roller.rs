//! The Roller levels: short, truncated rollouts of the moves that the search cannot separate.

use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::params::MoveFilter;
use super::tally::{Estimate, Tally};
use super::trial::{Settings, Trial};
use crate::parallel;
use crate::position::{Action, Move, Position};
use trilude_core::search::Budget;
use trilude_core::{Limits, Signals};

/// The trials between two looks at the result: one for each first throw.
const ROUND: u64 = 36;
/// The standard errors that make a difference clear.
const CLEARLY: f32 = 2.5;

/// How much is rolled out, and how well.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roller {
    /// Which of the search's plays are rolled out.
    pub(super) filter: MoveFilter,
    most_trials: u64,
    turns: u32,
    /// The first turns of a trial, which are played at depth 2. The rest are played at depth 1.
    deep_turns: u32,
}

impl Roller {
    pub const PLAIN: Self = Self {
        filter: MoveFilter { most: 4, margin: 0.04 },
        most_trials: 4 * ROUND,
        turns: 5,
        deep_turns: 0,
    };
    pub const PLUS: Self = Self {
        filter: MoveFilter { most: 5, margin: 0.06 },
        most_trials: 7 * ROUND,
        turns: 7,
        deep_turns: 2,
    };
}

/// One decision's rollouts, which end with the search's budget.
pub struct Rolling<'a> {
    pub roller: Roller,
    pub search: &'a Lookahead<'a>,
    pub position: &'a Position,
    pub threads: usize,
    pub seed: u64,
}

impl Rolling<'_> {
    /// An estimate for each play. Those that are clearly worse get no more trials, as long as
    /// `keep` are left. `None` if there was no time for one round.
    pub fn plays(&self, plays: &[Move], keep: usize) -> Option<Vec<Estimate>> {
        self.run(plays, |estimates, live| {
            live.sort_by(|&a, &b| estimates[b].equity.total_cmp(&estimates[a].equity));
            let (best, mut rank) = (estimates[live[0]], 0);
            live.retain(|&play| {
                rank += 1;
                rank <= keep || !estimates[play].is_behind(&best, CLEARLY)
            });
            live.len() == 1 && plays.len() > 1
        })
    }

    /// The roller's chances and `searched`, rolled out, unless there was no time for one round.
    /// It ends early once `margin`, the decision's, is clear.
    pub fn cube(
        &self,
        searched: CubeEquities,
        margin: impl Fn(&CubeEquities) -> f32,
    ) -> Option<(Chances, CubeEquities)> {
        let actions = [Move(Action::Roll), Move(Action::Double)];
        let actions = &actions[..1 + usize::from(self.search.ladder().mover_may_double())];
        let cube = |estimates: &[Estimate]| {
            let double_take = estimates.get(1).map_or(searched.double_take, |take| take.equity);
            let double_beaver = searched.double_beaver.map(|_| 2.0 * double_take);
            CubeEquities { no_double: estimates[0].equity, double_take, double_beaver, ..searched }
        };
        let estimates = self.run(actions, |estimates, _| {
            let error = estimates.iter().fold(0.0, |error, of| of.equity_error.hypot(error));
            margin(&cube(estimates)) > CLEARLY * error
        })?;
        Some((estimates[0].chances, cube(&estimates)))
    }

    /// Plays rounds until `is_decided`, which may also shorten the list of the moves that go on.
    fn run(
        &self,
        moves: &[Move],
        is_decided: impl Fn(&[Estimate], &mut Vec<usize>) -> bool,
    ) -> Option<Vec<Estimate>> {
        let mut tallies = vec![Tally::default(); moves.len()];
        let mut live: Vec<_> = (0..moves.len()).collect();
        let mut found = None;
        for first in (0..self.roller.most_trials).step_by(ROUND as usize) {
            if live.is_empty() || !self.search.budget.may_begin(1, 1.0) {
                break;
            }
            let trial = |task: usize| {
                self.trial(moves[live[task % live.len()]], first + (task / live.len()) as u64)
            };
            let count = live.len() * ROUND as usize;
            let Some(results) = parallel::map(self.threads, count, trial) else { break };
            for (&mv, (chances, equity)) in live.iter().cycle().zip(results) {
                tallies[mv].add(chances, equity);
            }
            let estimates = tallies.iter().filter_map(|tally| Estimate::of([tally].into_iter()));
            if is_decided(found.insert(estimates.collect::<Vec<_>>()), &mut live) {
                break;
            }
        }
        found
    }

    fn trial(&self, mv: Move, number: u64) -> Option<(Chances, f32)> {
        if self.search.budget.spend(0) {
            return None;
        }
        // A trial has a budget of its own, so that none is played worse for want of time.
        let signals = Signals::default();
        let budget = Budget::new(&Limits::default(), &signals, 1);
        let (stakes, side) = (self.position.stakes(), self.position.roller());
        let search = Lookahead::new(self.search.knowledge, stakes, side, &budget);
        let Roller { most_trials: trials, turns, deep_turns, .. } = self.roller;
        let settings = Settings { trials, seed: self.seed, depth: 1, truncation: Some(turns) };
        let result = Trial::new(search, self.position).play(mv, &settings, deep_turns, number);
        self.search.budget.spend(budget.nodes());
        Some(result)
    }
}
