//! Fits a net to samples with AdamW.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use rand::SeedableRng as _;
use rand::seq::SliceRandom as _;
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_checkers::eval::features::Features;
use trilude_checkers::eval::net::Net;

use crate::model::Model;
use crate::samples::{self, Sample};
use crate::{read_net, write_net};

const BATCH: usize = 1024;
const MOMENTUM: f32 = 0.9;
const VARIANCE_MOMENTUM: f32 = 0.999;
/// Keeps the moments of unused weights from decaying into slow subnormal numbers.
const TINY: f32 = 1e-12;
/// The rate rises over this many steps, while the moments fill.
const WARM_UP_STEPS: f32 = 200.0;
/// The last one in this many samples is held out to measure the error.
const HELD_OUT: usize = 100;

/// Fit a net to sample files. It is saved after each epoch, and --net goes on from it
#[derive(clap::Args)]
pub struct Args {
    /// The net file to write
    out: PathBuf,
    #[arg(required = true)]
    samples: Vec<PathBuf>,
    /// The net to start from [default: random weights]
    #[arg(long)]
    net: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(clap::Args)]
#[group(id = "fit")]
pub struct Settings {
    /// Passes over the samples
    #[arg(long, default_value_t = 2)]
    epochs: usize,
    /// The first learning rate; it falls linearly to zero
    #[arg(long, default_value_t = 0.003)]
    rate: f32,
    /// Weight decay, as a multiple of the rate
    #[arg(long, default_value_t = 0.02)]
    decay: f32,
}

pub fn run(args: &Args) -> Result<()> {
    let (net, samples) = (starting_net(args.net.as_deref())?, samples::read(&args.samples)?);
    fit(&net, samples, &args.settings, 1, |net| write_net(&args.out, net)).map(drop)
}

pub fn starting_net(path: Option<&Path>) -> Result<Arc<Net>> {
    if path.is_some() { read_net(path) } else { Ok(Model::untrained().quantised().into()) }
}

pub fn fit(
    net: &Net,
    mut samples: Vec<Sample>,
    settings: &Settings,
    seed: u64,
    save: impl Fn(&Net) -> Result<()>,
) -> Result<Box<Net>> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut learner = Learner::new(Model::from_net(net));
    let kept = samples.len() - samples.len() / HELD_OUT;
    let (training, held_out) = samples.split_at_mut(kept);
    let steps = (settings.epochs * kept.div_ceil(BATCH)) as f32;
    let mut step = 0.0;
    for epoch in 1..=settings.epochs {
        training.shuffle(&mut rng);
        let mut squares = 0.0;
        for batch in training.chunks(BATCH) {
            step += 1.0;
            let rate = settings.rate * (step / WARM_UP_STEPS).min(1.0) * (1.0 - step / steps);
            squares += learner.learn(batch, rate, settings.decay)?;
        }
        let error = (squares / kept as f64).sqrt();
        let unseen = Learner::new(learner.model.clone()).learn(held_out, 0.0, 0.0)?;
        let unseen = (unseen / held_out.len().max(1) as f64).sqrt();
        eprintln!("epoch {epoch}: error {error:.5}, held out {unseen:.5}");
        save(&learner.model.quantised())?;
    }
    Ok(learner.model.quantised())
}

struct Learner {
    model: Box<Model>,
    gradient: Box<Model>,
    mean: Box<Model>,
    variance: Box<Model>,
    /// What the variances would be by now if every squared gradient were 1.
    variance_scale: f32,
}

impl Learner {
    fn new(model: Box<Model>) -> Self {
        let [gradient, mean, variance] = std::array::from_fn(|_| bytemuck::zeroed_box());
        Self { model, gradient, mean, variance, variance_scale: 0.0 }
    }

    /// Takes one step. Returns the sum of the squared errors before it.
    fn learn(&mut self, batch: &[Sample], rate: f32, decay: f32) -> Result<f64> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn vectorised(
                learner: &mut Learner,
                batch: &[Sample],
                rate: f32,
                decay: f32,
            ) -> Result<f64> {
                learner.step(batch, rate, decay)
            }
            // SAFETY: AVX2 was just detected.
            return unsafe { vectorised(self, batch, rate, decay) };
        }
        self.step(batch, rate, decay)
    }

    #[inline(always)]
    fn step(&mut self, batch: &[Sample], rate: f32, decay: f32) -> Result<f64> {
        let mut squares = 0.0;
        for sample in batch {
            let board = sample.board().map_err(|why| anyhow!("in a sample, {why}"))?;
            let features = Features::of(&board);
            let predicted = self.model.add_gradient(features, sample.target(), &mut self.gradient);
            squares += f64::from(predicted - sample.target()).powi(2);
        }
        self.variance_scale += (1.0 - VARIANCE_MOMENTUM) * (1.0 - self.variance_scale);
        let stride = rate * self.variance_scale.sqrt();
        let moments = self.mean.numbers().iter_mut().zip(self.variance.numbers());
        let weights = self.model.numbers().iter_mut().zip(self.gradient.numbers());
        for ((weight, gradient), (mean, variance)) in weights.zip(moments) {
            let gradient = std::mem::take(gradient);
            *mean += (1.0 - MOMENTUM) * (gradient + TINY - *mean);
            *variance += (1.0 - VARIANCE_MOMENTUM) * (gradient * gradient + TINY - *variance);
            *weight -= stride * *mean / variance.sqrt() + rate * decay * *weight;
        }
        self.model.clip();
        Ok(squares)
    }
}
