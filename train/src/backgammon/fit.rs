//! Fits the nets to a fixed set of samples.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use trilude_backgammon::engine::eval::Parts;

use super::memory::{Batch, Memory};
use super::model::Model;
use super::samples::{self, Sample};
use super::shape::Shape;
use crate::checkpoint::Interval;
use crate::learn::fit::{Fit, Samples, non_negative};
use crate::learn::{Learner, Losses};

/// The last one in this many samples is held out to measure the error.
const HELD_OUT: usize = 50;

#[derive(clap::Args)]
pub struct Args {
    /// The file of nets to write
    out: PathBuf,
    /// Files that `label` wrote
    #[arg(required = true)]
    samples: Vec<PathBuf>,
    /// Nets to start from, in place of random weights
    #[arg(long, conflicts_with = "shape")]
    from: Option<PathBuf>,
    /// How many times each position is learned from, on average
    #[arg(long, default_value_t = 5)]
    epochs: u64,
    /// The first learning rate; it falls in a line to nothing
    #[arg(long, default_value_t = 0.0027, value_parser = non_negative)]
    rate: f32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    shape: Shape,
}

pub fn run(args: &Args) -> Result<()> {
    let Args { ref out, epochs, rate, seed, interval, .. } = *args;
    let (start, mut all) = (args.from.as_deref(), samples::read(&args.samples)?);
    ensure!(!all.is_empty(), "there are no samples");
    let mut checksum = crc32fast::Hasher::new();
    for Sample { board, target, cubeful } in &all {
        checksum.update([board.mover().counts(), board.opponent().counts()].as_flattened());
        checksum.update(target.to_array().map(f32::to_le_bytes).as_flattened());
        if let Some(cubeful) = cubeful {
            checksum.update(cubeful.0.map(f32::to_le_bytes).as_flattened());
        }
    }
    let model = Model::new(&args.shape.starting_nets(start, seed)?)?;
    let (held_out, parts) = (all.split_off(all.len() - all.len() / HELD_OUT), model.parts());
    let mut split = Split { count: all.len(), training: Memory::default(), held_out, parts };
    split.training.add(all);
    let inputs = checksum.finalize().to_string();
    Fit { start, out, epochs, rate, seed, interval, inputs }.run(model, &split)
}

struct Split {
    count: usize,
    training: Memory,
    held_out: Vec<Sample>,
    parts: Parts,
}

impl Samples for Split {
    type Model = Model;

    fn steps_per_epoch(&self) -> u64 {
        self.count.div_ceil(self.training.batch_size()) as u64
    }

    fn batch(&self, seed: u64, step: u64) -> Batch<'_> {
        self.training.batch(self.parts, seed, step)
    }

    fn held_out(&self, learner: &mut Learner<Model>) -> Losses {
        samples::losses(&learner.model.quantised(), &self.held_out)
    }
}
