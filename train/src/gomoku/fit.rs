//! The batches of a fit, and its settings.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use trilude_core::job::derive_seed;
use trilude_gomoku::net::SCORE_SCALE;
use trilude_gomoku::{Move, Rule};

use super::games::{self, Record};
use super::gradient::Label;
use super::model::{Batch, LabelledGame, Model};
use super::revival::revived;
use super::weights::Sizes;
use crate::checkpoint::Interval;
use crate::learn::fit::{Fit, Samples, non_negative};
use crate::learn::shuffle::Shuffle;
use crate::learn::{Learner, Losses, sigmoid};

const GAMES_PER_BATCH: usize = 96;
/// A batch takes one in this many of a game's positions, as neighbours teach much the same. So an
/// epoch passes over the games this many times.
const SAMPLING: u64 = 4;
/// One game in this many is held out, to show overfitting. They are counted within their folder,
/// so that the same ones stay out in every generation.
const HELD_OUT: usize = 49;

#[derive(clap::Args)]
#[group(id = "fit")]
pub struct Settings {
    /// Passes over the positions
    #[arg(long, default_value_t = 4)]
    epochs: u64,
    /// The first learning rate; it falls evenly to zero
    #[arg(long, default_value_t = 0.004, value_parser = non_negative)]
    rate: f32,
    /// Weight decay, as a share of the learning rate
    #[arg(long, default_value_t = 0.02, value_parser = non_negative)]
    decay: f32,
    /// How much of a position's target comes from the next one's rather than its own score
    #[arg(long, default_value_t = 0.7, value_parser = non_negative)]
    lambda: f32,
    /// Leave out the positions that trying this many fours wins, as the search needs no net there
    #[arg(long, default_value_t = 0)]
    fours: u32,
    /// Learn by SOAP, which takes dearer but better steps than AdamW
    #[arg(long)]
    soap: bool,
    /// First make each dead hidden unit the twin of a live one
    #[arg(long)]
    revive: bool,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    pub shape: Sizes,
}

impl Settings {
    pub fn fit(
        &self,
        start: Option<&Path>,
        folders: &[PathBuf],
        seed: u64,
        out: &Path,
    ) -> Result<()> {
        let Self { epochs, rate, decay, lambda, fours, soap, revive, interval, shape } = *self;
        let (net, (folders, checksum)) = (shape.starting_net(start)?, games::read(folders)?);
        let count: usize = folders.iter().map(Vec::len).sum();
        ensure!(count > HELD_OUT, "there are only {count} games to learn from");
        let mut split = Split::default();
        for (nth, record) in folders.into_iter().flat_map(|games| games.into_iter().enumerate()) {
            let games = if nth % HELD_OUT == 0 { &mut split.held_out } else { &mut split.training };
            games[record.rules.rule as usize].push(label(&record, lambda));
        }
        for (rule, games) in split.training.iter().enumerate() {
            split
                .batches
                .extend((0..games.len()).step_by(GAMES_PER_BATCH).map(|first| (rule, first)));
        }
        let mut inputs = format!("{checksum} {decay} {lambda}");
        // A checkpoint is named by this, and one without these flags must still be found.
        if fours > 0 {
            inputs += &format!(" {fours}");
        }
        if soap {
            inputs += " soap";
        }
        if revive {
            inputs += " revive";
        }
        let net = if revive { revived(&net) } else { net };
        Fit { start, out, epochs, rate, seed, interval, inputs }
            .run(Model::new(&net, decay, fours, soap), &split)
    }
}

/// Labels a game by TD(λ) over its scores.
pub fn label(record: &Record, lambda: f32) -> LabelledGame {
    let mut next: Option<f32> = None;
    let label = |&(mv, score): &(Move, Option<i32>)| {
        let own = score.map(|score| sigmoid(score as f32 / SCORE_SCALE));
        next = own.map(|own| next.map_or(own, |next| own + lambda * (1.0 - next - own)));
        (mv, next.map(|result| Label { result, best: mv }))
    };
    let mut plies: Vec<_> = record.plies.iter().rev().map(label).collect();
    plies.reverse();
    LabelledGame { rules: record.rules, plies }
}

/// The games by rule, since those of a batch share one.
#[derive(Default)]
struct Split {
    training: [Vec<LabelledGame>; Rule::ALL.len()],
    held_out: [Vec<LabelledGame>; Rule::ALL.len()],
    /// Each batch's rule, and its first place in a shuffle of that rule's games.
    batches: Vec<(usize, usize)>,
}

impl Samples for Split {
    type Model = Model;

    fn steps_per_epoch(&self) -> u64 {
        SAMPLING * self.batches.len() as u64
    }

    fn batch(&self, seed: u64, step: u64) -> Batch<'_> {
        let count = self.batches.len();
        let (seed, place) =
            (derive_seed(seed, step / count as u64), (step % count as u64) as usize);
        let (rule, first) = self.batches[Shuffle::new(count, seed).at(place)];
        let all = &self.training[rule];
        let order = Shuffle::new(all.len(), derive_seed(!seed, rule as u64));
        let places = (first..all.len()).take(GAMES_PER_BATCH);
        let mut games: Vec<_> = places.map(|place| &all[order.at(place)]).collect();
        games.sort_by_key(|game| Reverse(game.plies.len()));
        Batch { games, sampling: SAMPLING, seed: derive_seed(seed, step) }
    }

    fn held_out(&self, learner: &mut Learner<Model>) -> Losses {
        let mut losses = Losses::default();
        for games in self.held_out.iter().filter(|games| !games.is_empty()) {
            losses +=
                learner.measure(&Batch { games: games.iter().collect(), sampling: 1, seed: 0 });
        }
        losses
    }
}
