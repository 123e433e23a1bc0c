//! Rollouts: many games played on from one position, with their luck taken out.
//!
//! Trial `n` has its own dice, the same for every move that is compared. Trials are tallied in
//! blocks and the blocks are added in order, so the result depends on the seed alone: not on
//! threads, shards or interruptions.

mod ledger;
mod tally;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

pub use self::ledger::Ledger;
use self::ledger::{Player, Question};
pub use self::tally::Estimate;
use self::tally::Tally;
use super::cube::CubeEquities;
use super::player::Engine;
pub use super::trial::Settings;
use super::trial::{REVISION, Trial};
use crate::position::{Action, Move, Phase, Position};
use trilude_core::job::Shard;
use trilude_core::search::{Budget, run_threads};
use trilude_core::{Engine as _, Game as _, Limits, Request, Signals, with};

const LEAST_BLOCK: u64 = 6;
const MOST_BLOCKS: u64 = 1000;
/// With a target error, the trials between two looks at the result.
const ROUND: u64 = 144;
/// The joint standard errors by which a play must trail the best to be dropped.
const CLEARLY: f32 = 3.5;

/// The depth of the search that picks the plays to roll out.
const SELECTION_DEPTH: u32 = 3;

impl Engine {
    /// The `top` plays that look best, or the cube actions where no dice have been thrown.
    #[doc(hidden)]
    pub fn moves_to_roll_out(&mut self, position: &Position, top: usize) -> Vec<Move> {
        if position.dice().is_none() {
            return Rollout::cube_actions(position);
        }
        let (limits, only) = (Limits::depth(SELECTION_DEPTH), position.moves());
        let request = with!(Request::new(limits), lines = top, only);
        self.analyse(position, &request).lines.iter().map(|line| line.moves[0]).collect()
    }
}

/// One rollout of a position.
pub struct Rollout<'a> {
    engine: &'a Engine,
    position: &'a Position,
    moves: &'a [Move],
    settings: Settings,
    target_error: Option<f32>,
}

impl<'a> Rollout<'a> {
    /// Compares `moves`, each a legal play, `Roll` or `Double`; a double is taken.
    pub fn new(
        engine: &'a Engine,
        position: &'a Position,
        moves: &'a [Move],
        settings: Settings,
    ) -> Self {
        Self { engine, position, moves, settings, target_error: None }
    }

    /// Ends early, once the equities have this standard error, and drops plays on the way that
    /// are clearly worse than the best.
    #[must_use]
    pub fn until(self, standard_error: f32) -> Self {
        Self { target_error: Some(standard_error), ..self }
    }

    /// What is compared where no dice have been thrown.
    pub fn cube_actions(position: &Position) -> Vec<Move> {
        let may_double = position.has_cube_decision() || position.phase() == Phase::Doubled;
        [Action::Roll].into_iter().chain(may_double.then_some(Action::Double)).map(Move).collect()
    }

    /// The cube decision, given the estimates of [`Rollout::cube_actions`], if there is one.
    pub fn cube_equities(&self, estimates: &[Estimate]) -> Option<CubeEquities> {
        let ([Move(Action::Roll), _], [no_double, take]) = (self.moves, estimates) else {
            return None;
        };
        let double_beaver = self.position.stakes().may_beaver().then_some(2.0 * take.equity);
        let (no_double, double_take) = (no_double.equity, take.equity);
        Some(CubeEquities { no_double, double_take, double_pass: 1.0, double_beaver })
    }

    fn player(&self) -> Player {
        let CubeEquities { no_double, double_take, double_beaver, .. } =
            self.engine.static_cube_equities(self.position);
        let equities = [no_double, double_take, double_beaver.unwrap_or(0.0)];
        Player { revision: REVISION, equities }
    }

    /// A ledger with no trial in it.
    pub fn ledger(&self) -> Ledger {
        let Self { position, moves, settings, target_error, .. } = *self;
        let moves = moves.iter().map(|&mv| position.format_move(mv)).collect();
        let question = Question { position: position.to_string(), moves, settings, target_error };
        Ledger::new(question, self.player())
    }

    /// Why no trial can be added to those in the ledger, if none can.
    pub fn why_closed(&self, ledger: &Ledger) -> Option<&'static str> {
        let (now, then) = (self.player(), ledger.player);
        if now.revision != then.revision {
            Some("they were played by another release, whose play differs")
        } else {
            (now != then).then_some("they were played with other nets or tables")
        }
    }

    /// Plays the shard's trials that the ledger lacks, calling `report` now and then. An error
    /// from `report` ends the rollout. One with a target error cannot be split into shards.
    pub fn run(
        &self,
        ledger: &mut Ledger,
        shard: Shard,
        mut report: impl FnMut(&Ledger) -> io::Result<()>,
    ) -> io::Result<()> {
        if let Some(reason) = self.why_closed(ledger) {
            return Err(io::Error::other(format!("no trial can be added to these: {reason}")));
        }
        let blocks = self.settings.trials.div_ceil(self.block_size());
        let mut is_live = vec![true; self.moves.len()];
        let Some(target) = self.target_error else {
            return self.play_blocks(0..blocks, &is_live, shard, ledger, &mut report);
        };
        if shard != Shard::WHOLE {
            return Err(io::Error::other("a rollout with a target error cannot be split"));
        }
        let round = ROUND.div_ceil(self.block_size());
        for start in (0..blocks).step_by(round as usize) {
            let end = blocks.min(start + round);
            self.play_blocks(start..end, &is_live, shard, ledger, &mut report)?;
            let estimates = ledger.estimates_before(end);
            let live = || estimates.iter().zip(&is_live).filter(|pair| *pair.1).map(|pair| pair.0);
            let best = live().max_by(|a, b| a.equity.total_cmp(&b.equity));
            if let Some(&best) = best.filter(|_| self.position.dice().is_some()) {
                for (estimate, is_live) in estimates.iter().zip(&mut is_live) {
                    *is_live &= !estimate.is_behind(&best, CLEARLY);
                }
            }
            if estimates.iter().zip(&is_live).all(|(e, &live)| !live || e.equity_error <= target) {
                break;
            }
        }
        Ok(())
    }

    fn block_size(&self) -> u64 {
        self.settings.trials.div_ceil(MOST_BLOCKS).max(LEAST_BLOCK)
    }

    fn play_blocks(
        &self,
        blocks: Range<u64>,
        is_live: &[bool],
        shard: Shard,
        ledger: &mut Ledger,
        report: &mut impl FnMut(&Ledger) -> io::Result<()>,
    ) -> io::Result<()> {
        let (next, size, ledger) =
            (AtomicU64::new(blocks.start), self.block_size(), Mutex::new(ledger));
        let play_block = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let is_due = |&block: &u64| shard.owns(block) && !ledger.lock().has(block);
            let block = numbers.take_while(|&block| block < blocks.end).find(is_due)?;
            let trials = block * size..self.settings.trials.min((block + 1) * size);
            let tally = |(&mv, &live): (_, &bool)| live.then(|| self.tally(mv, trials.clone()));
            let tallies = self.moves.iter().zip(is_live).map(tally).collect();
            ledger.lock().insert(block, tallies);
            Some(())
        };
        let lead = |(): &mut ()| {
            while play_block().is_some() {
                report(&ledger.lock()).inspect_err(|_| next.store(blocks.end, Relaxed))?;
            }
            Ok(())
        };
        let help = |_, (): &mut ()| while play_block().is_some() {};
        run_threads(&mut vec![(); self.engine.threads], lead, help)
    }

    fn tally(&self, mv: Move, trials: Range<u64>) -> Tally {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::default(), &signals, 1);
        let mut tally = Tally::default();
        for number in trials {
            let trial = Trial::new(self.engine.lookahead(self.position, &budget), self.position);
            let (chances, equity) = trial.play(mv, &self.settings, number);
            tally.add(chances, equity);
        }
        tally
    }
}
