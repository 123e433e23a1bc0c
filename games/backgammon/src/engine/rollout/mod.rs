//! Rollouts: many games played on from one position, with their luck taken out.
//!
//! Trial `n` has its own dice, the same for every move that is compared. Trials are tallied in
//! blocks and the blocks are added in order, so the result depends on the seed alone: not on
//! threads, shards or interruptions.

mod ledger;

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

pub use self::ledger::Ledger;
use super::cube::CubeEquities;
use super::player::Engine;
pub use super::tally::Estimate;
use super::tally::Tally;
pub use super::trial::Settings;
use super::trial::Trial;
use crate::position::{Action, Move, Phase, Position};
use trilude_core::job::{Shard, derive_seed};
use trilude_core::search::{Budget, run_threads};
use trilude_core::{Game as _, Limits, Signals};

const LEAST_BLOCK: u64 = 6;
const MOST_BLOCKS: u64 = 1000;

/// One rollout of a position.
pub struct Rollout<'a> {
    engine: &'a Engine,
    position: &'a Position,
    moves: &'a [Move],
    settings: Settings,
}

impl<'a> Rollout<'a> {
    /// Compares `moves`, each a legal play, `Roll` or `Double`; a double is taken.
    pub fn new(
        engine: &'a Engine,
        position: &'a Position,
        moves: &'a [Move],
        settings: Settings,
    ) -> Self {
        Self { engine, position, moves, settings }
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

    /// A ledger with no trial in it. It names all that the result depends on; the static
    /// evaluation stands for the nets and tables.
    pub fn ledger(&self) -> Ledger {
        let Self { position, moves, .. } = self;
        let Settings { trials, seed, depth, truncation } = self.settings;
        let plays: Vec<_> = moves.iter().map(|&mv| position.format_move(mv)).collect();
        let (plays, turns) = (plays.join(", "), truncation.unwrap_or(0));
        let CubeEquities { no_double, double_take, double_beaver, .. } =
            self.engine.assess(position, &Limits::depth(1)).cube;
        // Saved states are recognised by this text, so it is part of their format.
        let name = format!(
            "{position}; {plays}; trials {trials} seed {seed} depth {depth} truncate {turns}; \
             {no_double} {double_take} {}",
            double_beaver.unwrap_or(0.0)
        );
        Ledger::new(name, moves.len())
    }

    /// Plays the shard's trials that the ledger lacks, calling `report` now and then. An error
    /// from `report` ends the rollout.
    pub fn run(
        &self,
        ledger: &mut Ledger,
        shard: Shard,
        mut report: impl FnMut(&Ledger) -> io::Result<()>,
    ) -> io::Result<()> {
        let trials = self.settings.trials;
        let size = trials.div_ceil(MOST_BLOCKS).max(LEAST_BLOCK);
        let (next, blocks, ledger) = (AtomicU64::new(0), trials.div_ceil(size), Mutex::new(ledger));
        let play_block = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let is_due = |&block: &u64| shard.owns(block) && !ledger.lock().has(block);
            let block = numbers.take_while(|&block| block < blocks).find(is_due)?;
            let trials = block * size..trials.min((block + 1) * size);
            let tallies = self.moves.iter().map(|&mv| self.tally(mv, trials.clone())).collect();
            ledger.lock().insert(block, tallies);
            Some(())
        };
        let lead = |(): &mut ()| {
            while play_block().is_some() {
                report(&ledger.lock()).inspect_err(|_| next.store(blocks, Relaxed))?;
            }
            Ok(())
        };
        run_threads(
            &mut vec![(); self.engine.threads],
            lead,
            |_, ()| while play_block().is_some() {},
        )
    }

    fn tally(&self, mv: Move, trials: std::ops::Range<u64>) -> Tally {
        let signals = Signals::default();
        let budget = Budget::new(&Limits::default(), &signals, 1);
        let mut tally = Tally::default();
        for number in trials {
            let trial = Trial::new(self.engine.lookahead(self.position, &budget), self.position);
            let (chances, equity) =
                trial.play(mv, &self.settings, derive_seed(self.settings.seed, number));
            tally.add(chances, equity);
        }
        tally
    }
}
