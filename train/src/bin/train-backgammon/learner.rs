//! The three nets in training, with the recent positions that they learn from.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::{Context, Result};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_backgammon::engine::eval::{Nets, Role};
use trilude_core::job::write_atomically;

use crate::model::Model;
use crate::samples::Sample;
use crate::siblings;

/// The batch grows with the memory: an untrained net needs many steps more than exact ones.
const LEAST_BATCH: usize = 768;
const MOST_BATCH: usize = 2048;
const BATCHES_IN_MEMORY: usize = 50;
/// The most positions remembered, with contact and in races.
const MEMORY: [usize; 2] = [2_000_000, 400_000];
/// Early targets age quickly, so only the last fifteenth of a run is remembered, but no fewer
/// positions than this.
const LEAST_MEMORY: usize = 20_000;
/// For each [`Role`], how many steps of the contact net pass between its own.
const STEP_EVERY: [u64; 3] = [1, 8, 3];

pub struct Learner {
    models: [Model; 3],
    /// With contact, and in races; the oldest first.
    memories: [VecDeque<Sample>; 2],
    random: Xoshiro256PlusPlus,
    steps: u64,
}

impl Learner {
    /// Starts from the nets in a file, or from random weights.
    pub fn new(from: Option<&Path>, seed: u64) -> Result<Self> {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let models = match from {
            Some(path) => {
                let mut weights = read_nets(path)?.1.into_iter();
                Role::ALL.map(|role| Model::from_quantised(role, &mut weights))
            }
            None => Role::ALL.map(|role| Model::random(role, &mut random)),
        };
        Ok(Self { models, memories: Default::default(), random, steps: 0 })
    }

    fn weights(&self) -> Vec<i16> {
        self.models.iter().flat_map(Model::quantised).collect()
    }

    /// The nets as the engine would run them.
    pub fn nets(&self) -> Nets {
        Nets::new(&self.weights()).expect("the models have their roles' shapes")
    }

    pub fn save_nets(&self, path: &Path) -> Result<()> {
        write_atomically(path, &Nets::encode(&self.weights()))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    pub fn remembered(&self) -> impl Iterator<Item = &Sample> {
        self.memories.iter().flatten()
    }

    /// Adds samples. `seen` counts all that the run has had, these included.
    pub fn remember(&mut self, samples: Vec<Sample>, seen: u64) {
        for sample in samples {
            self.memories[usize::from(!sample.board.has_contact())].push_back(sample);
        }
        let share = (LEAST_MEMORY.max(seen as usize / 15) as f64 / MEMORY[0] as f64).min(1.0);
        for (memory, most) in self.memories.iter_mut().zip(MEMORY) {
            memory.drain(..memory.len().saturating_sub((most as f64 * share) as usize));
        }
    }

    /// Learns from about `samples` of the remembered positions. `nets` teach the screen.
    pub fn learn(&mut self, nets: &Nets, samples: usize, rate: f32) {
        let size = (self.memories[0].len() / BATCHES_IN_MEMORY).clamp(LEAST_BATCH, MOST_BATCH);
        let races_only = self.memories[0].is_empty();
        for _ in 0..samples.div_ceil(size) {
            for ((model, role), every) in self.models.iter_mut().zip(Role::ALL).zip(STEP_EVERY) {
                let memory = &self.memories[usize::from(role == Role::Race)];
                if (races_only || self.steps.is_multiple_of(every)) && !memory.is_empty() {
                    model.learn(&draw(memory, size, role, nets, &mut self.random), rate);
                }
            }
            self.steps += 1;
        }
    }
}

/// A batch of about `size` samples for one net.
fn draw(
    memory: &VecDeque<Sample>,
    size: usize,
    role: Role,
    nets: &Nets,
    random: &mut impl Rng,
) -> Vec<Sample> {
    let mut batch = Vec::with_capacity(size);
    while batch.len() < size {
        let sample = memory[random.random_range(0..memory.len())];
        match role {
            Role::Screen => {
                batch.extend(siblings::group(nets, sample.board, random).unwrap_or_default())
            }
            _ => batch.push(sample),
        }
    }
    batch
}

/// The nets in a file, and their weights.
pub fn read_nets(path: &Path) -> Result<(Nets, Vec<i16>)> {
    let read = || -> Result<_> {
        let weights = Nets::decode(&std::fs::read(path)?).map_err(anyhow::Error::msg)?;
        Ok((Nets::new(&weights).context("its nets have other shapes")?, weights))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
