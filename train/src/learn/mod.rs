//! The learner, and the parts that models are built from.
//!
//! A step has two halves, and every thread works on both. First the threads take chunks of the
//! batch as they come free, each adding to a [`Gradient`] of its own. Then they share out the
//! weights, and each sums the gradients for its share and moves it.

pub mod adamw;
mod basis;
pub mod buffer;
pub mod fit;
pub mod gradient;
pub mod matrix;
pub mod optimiser;
pub mod shuffle;
pub mod soap;
pub mod sparse;

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use crossbeam::utils::CachePadded;

use self::gradient::{Gradient, Total};
use crate::checkpoint::Archive;
use crate::pool;

/// A net in floating point, with its optimiser's state.
pub trait Model: Send + Sync {
    /// The samples of one step.
    type Batch<'a>: Sync;
    /// One thread's working memory.
    type Scratch: Send;

    /// How many numbers the gradient has.
    fn size(&self) -> usize;

    fn scratch(&self) -> Self::Scratch;

    /// How many chunks a batch has. Threads wait for the last, so it should be short.
    fn chunks(batch: &Self::Batch<'_>) -> usize;

    /// Sets `gradient` to that of these chunks, and returns their losses. What a chunk adds must
    /// not depend on which chunks came before it.
    fn gradient(
        &self,
        batch: &Self::Batch<'_>,
        chunks: &mut dyn Iterator<Item = usize>,
        scratch: &mut Self::Scratch,
        gradient: &mut Gradient,
    ) -> Losses;

    /// Moves the weights against the gradient of the whole batch.
    fn update(&mut self, batch: &Self::Batch<'_>, gradient: &Total, rate: f32);

    fn describe(losses: Losses) -> String;

    /// Lists all that later steps depend on.
    fn archive(&mut self, archive: &mut Archive) -> Result<()>;

    /// The net's file, as the engine reads it.
    fn encode(&self) -> Vec<u8>;
}

/// The running means of a model's one or two losses.
#[derive(Clone, Copy, Default)]
pub struct Losses {
    sums: [f64; 2],
    counts: [u64; 2],
}

impl Losses {
    pub fn add(&mut self, kind: usize, loss: f32) {
        self.sums[kind] += f64::from(loss);
        self.counts[kind] += 1;
    }

    pub fn means(self) -> [f64; 2] {
        [0, 1].map(|kind| self.sums[kind] / self.counts[kind].max(1) as f64)
    }

    pub fn is_empty(self) -> bool {
        self.counts == [0; 2]
    }
}

impl std::ops::AddAssign for Losses {
    fn add_assign(&mut self, other: Self) {
        for kind in 0..2 {
            self.sums[kind] += other.sums[kind];
            self.counts[kind] += other.counts[kind];
        }
    }
}

struct Worker<S> {
    scratch: S,
    gradient: Gradient,
    losses: Losses,
}

pub struct Learner<M: Model> {
    pub model: M,
    workers: Vec<CachePadded<Worker<M::Scratch>>>,
}

impl<M: Model> Learner<M> {
    pub fn new(model: M) -> Self {
        Self { workers: Self::workers(&model), model }
    }

    fn workers(model: &M) -> Vec<CachePadded<Worker<M::Scratch>>> {
        // Each thread allocates its own, away from the others'. A processor that reads ahead past
        // the end of a small buffer would otherwise take cache lines that another is writing.
        rayon_core::broadcast(|_| {
            let (scratch, gradient) = (model.scratch(), Gradient::zeroed(model.size()));
            CachePadded::new(Worker { scratch, gradient, losses: Losses::default() })
        })
    }

    /// Saves or loads the model, which may come back in another shape.
    pub fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.model.archive(archive)?;
        if let Archive::Loading(_) = archive {
            self.workers = Self::workers(&self.model);
        }
        Ok(())
    }

    /// The losses on a batch, whose gradient the workers then hold.
    pub fn measure(&mut self, batch: &M::Batch<'_>) -> Losses {
        let (next, count) = (CachePadded::new(AtomicUsize::new(0)), M::chunks(batch));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&chunk| chunk < count);
        pool::each(&mut self.workers, &|worker| {
            let Worker { scratch, gradient, losses } = &mut **worker;
            *losses = self.model.gradient(batch, &mut std::iter::from_fn(take), scratch, gradient);
        });
        let mut losses = Losses::default();
        self.workers.iter().for_each(|worker| losses += worker.losses);
        losses
    }

    /// Learns from a batch. Returns the losses before the step.
    pub fn step(&mut self, batch: &M::Batch<'_>, rate: f32) -> Losses {
        let losses = self.measure(batch);
        let total = Total::new(self.workers.iter().map(|worker| &worker.gradient));
        self.model.update(batch, &total, rate);
        losses
    }
}

#[inline(always)]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// The number, or 0 if the rectifier that gave `output` is shut. A branch here would compile to
/// slow masked stores.
#[inline(always)]
pub fn gated(number: f32, output: f32) -> f32 {
    let bits = output.to_bits() as i32;
    let shut = (bits.wrapping_sub(1) | bits) >> 31;
    f32::from_bits(number.to_bits() & !shut as u32)
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f32], scale: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += scale * term;
    }
}

/// For lengths that are multiples of 16. It sums in lanes, which the compiler can vectorise
/// without changing the result.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    debug_assert!(a.len() == b.len() && a.len().is_multiple_of(16));
    let mut lanes = [0.0; 16];
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        for lane in 0..16 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    // Left to itself, the compiler lays the loop out for this last sum, in half-empty vectors.
    let lanes = std::hint::black_box(lanes);
    let quarters: [f32; 4] =
        std::array::from_fn(|n| (lanes[n] + lanes[n + 8]) + (lanes[n + 4] + lanes[n + 12]));
    quarters.iter().sum()
}
