//! Fits a model to a fixed set of samples.

use std::path::Path;

use anyhow::Result;

use super::{Learner, Losses, Model};
use crate::checkpoint::{Checkpoint, Interval};
use crate::{files, progress};

/// Steps between changes of the loss that the progress bar shows.
const SHOW_EVERY: u64 = 64;

/// A game's samples, of which some are held out.
pub trait Samples {
    type Model: Model;

    fn steps_per_epoch(&self) -> u64;

    /// The batch of a step, which counts on through the epochs.
    fn batch(&self, seed: u64, step: u64) -> <Self::Model as Model>::Batch<'_>;

    fn held_out(&self, learner: &mut Learner<Self::Model>) -> Losses;
}

pub struct Fit<'a> {
    /// The net file that the model was read from.
    pub start: Option<&'a Path>,
    /// The net file that is written after each epoch.
    pub out: &'a Path,
    pub epochs: u64,
    /// The first learning rate; it falls in a line to zero.
    pub rate: f32,
    pub seed: u64,
    pub interval: Interval,
    /// The samples' checksum, and any other setting that the result depends on.
    pub inputs: String,
}

impl Fit<'_> {
    pub fn run<S: Samples>(&self, model: S::Model, samples: &S) -> Result<()> {
        let Self { start, out, epochs, rate, seed, interval, ref inputs } = *self;
        // A fit that overwrites the net that it started from cannot be known again by that net.
        let in_place =
            start.is_some_and(|start| start.canonicalize().ok() == out.canonicalize().ok());
        let net = if in_place { Vec::new() } else { model.encode() };
        let settings = format!("{epochs} {rate} {seed} {inputs}");
        let path = files::unfinished(out, &[settings.as_bytes(), &net], "checkpoint");
        let mut checkpoint = Checkpoint::new(path, interval);

        let (mut learner, mut step) = (Learner::new(model), 0);
        let per_epoch = samples.steps_per_epoch();
        let steps = epochs.saturating_mul(per_epoch);
        let resumes = checkpoint.load(&mut |archive| {
            archive.count(&mut step)?;
            learner.archive(archive)
        })?;
        if resumes {
            eprintln!("resuming {} at step {step} of {steps}", checkpoint.path().display());
        }
        let (bar, describe) = (progress::bar("steps", step, steps), S::Model::describe);
        let (mut trained, mut recent) = (Losses::default(), Losses::default());
        while step < steps {
            let rate = rate * (1.0 - step as f32 / steps as f32);
            let losses = learner.step(&samples.batch(seed, step), rate);
            trained += losses;
            recent += losses;
            step += 1;
            bar.inc(1);
            if step.is_multiple_of(SHOW_EVERY) {
                bar.set_message(describe(std::mem::take(&mut recent)));
            }
            let ends_epoch = step.is_multiple_of(per_epoch);
            if checkpoint.is_due() || (ends_epoch && in_place) {
                checkpoint.save(&mut |archive| {
                    archive.count(&mut step)?;
                    learner.archive(archive)
                })?;
            }
            if ends_epoch {
                let (trained, unseen) =
                    (std::mem::take(&mut trained), samples.held_out(&mut learner));
                let unseen = if unseen.is_empty() { "nothing".into() } else { describe(unseen) };
                let (epoch, trained) = (step / per_epoch, describe(trained));
                bar.suspend(|| eprintln!("epoch {epoch}: trained {trained}; held out {unseen}"));
                if step < steps {
                    files::write(out, &learner.model.encode())?;
                }
            }
        }
        files::write(out, &learner.model.encode())?;
        checkpoint.remove()
    }
}

/// Reads a learning rate, a decay or a share from the command line.
pub fn non_negative(text: &str) -> Result<f32, &'static str> {
    let number = text.parse().ok().filter(|number: &f32| number.is_finite() && *number >= 0.0);
    number.ok_or("it must be a number, and not negative")
}
