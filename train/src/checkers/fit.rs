//! The batches of a fit, and its settings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use trilude_checkers::eval::patterns::{self, PATTERNS};
use trilude_core::job::derive_seed;

use super::model::{Batch, Model};
use super::samples::{self, Sample};
use super::weights::{Shape, Weights};
use crate::checkpoint::Interval;
use crate::learn::fit::{Fit, Samples, non_negative};
use crate::learn::shuffle::Shuffle;
use crate::learn::{Learner, Losses};

/// The last one in this many samples is held out to measure the error.
const HELD_OUT: usize = 100;

#[derive(clap::Args)]
#[group(id = "fit")]
pub struct Settings {
    /// Passes over the samples
    #[arg(long, default_value_t = 2)]
    epochs: u64,
    /// The first learning rate; it falls linearly to zero
    #[arg(long, default_value_t = 0.003, value_parser = non_negative)]
    rate: f32,
    /// Weight decay, as a multiple of the rate
    #[arg(long, default_value_t = 0.02, value_parser = non_negative)]
    decay: f32,
    /// Samples in each step; many threads want more
    #[arg(long, default_value_t = 1024, value_parser = clap::value_parser!(u16).range(1..=16_384))]
    batch: u16,
    /// Learn by SOAP, which takes dearer but better steps than AdamW
    #[arg(long)]
    soap: bool,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    pub shape: Shape,
}

impl Settings {
    pub fn fit(
        &self,
        start: Option<&Path>,
        files: &[PathBuf],
        seed: u64,
        out: &Path,
    ) -> Result<()> {
        let Self { epochs, rate, decay, batch, soap, interval, shape } = *self;
        let (net, samples) = (shape.starting_net(start)?, samples::read(files)?);
        ensure!(!samples.is_empty(), "there are no samples");
        let inputs = format!("{} {decay} {batch}", samples::checksum(&samples))
            + if soap { " soap" } else { "" };
        let (training, held_out) = samples.split_at(samples.len() - samples.len() / HELD_OUT);
        let fit = Fit { start, out, epochs, rate, seed, interval, inputs };
        let mut weights = Weights::decode(&net)?;
        weights.learn_patterns(&count_patterns(training));
        fit.run(
            Model::new(weights, decay, soap)?,
            &Split { training, held_out, batch: batch.into() },
        )
    }
}

/// How often either side sees each pattern.
pub(super) fn count_patterns(samples: &[Sample]) -> Vec<u64> {
    let mut counts = vec![0; PATTERNS];
    for board in samples.iter().flat_map(Sample::board) {
        patterns::seen_by_black(&board).into_iter().for_each(|pattern| counts[pattern] += 1);
    }
    (0..PATTERNS).map(|pattern| counts[pattern] + counts[patterns::turned(pattern)]).collect()
}

struct Split<'a> {
    training: &'a [Sample],
    held_out: &'a [Sample],
    batch: usize,
}

impl Samples for Split<'_> {
    type Model = Model;

    fn steps_per_epoch(&self) -> u64 {
        self.training.len().div_ceil(self.batch) as u64
    }

    fn batch(&self, seed: u64, step: u64) -> Batch<'_> {
        let (samples, steps) = (self.training, self.steps_per_epoch());
        let order = Shuffle::new(samples.len(), derive_seed(seed, step / steps));
        let first = (step % steps) as usize * self.batch;
        Batch { samples, order, places: first..samples.len().min(first + self.batch) }
    }

    fn held_out(&self, learner: &mut Learner<Model>) -> Losses {
        let (samples, count) = (self.held_out, self.held_out.len());
        learner.measure(&Batch { samples, order: Shuffle::new(count, 0), places: 0..count })
    }
}
