//! The positions that the nets learn from, and the batches drawn from them.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rand::Rng;
use trilude_backgammon::engine::eval::{Nets, Role};
use trilude_core::job::derive_seed;

use super::samples::Sample;
use super::siblings;

/// Samples go through the layers this many at a time, to stay in the processor's cache.
pub const CHUNK: usize = 64;
/// The batch grows with the memory: an untrained net needs many steps more than exact ones.
const LEAST_BATCH: usize = 768;
const MOST_BATCH: usize = 4096;
const BATCHES_IN_MEMORY: usize = 50;
/// The most positions remembered, with contact and in races.
const CAPACITY: [usize; 2] = [3_000_000, 600_000];
/// Early targets age quickly, so only the last fifteenth of a run is remembered, but no fewer
/// positions than this.
const LEAST_MEMORY: usize = 20_000;
/// For each [`Role`], how many steps of the contact net pass between its own.
const STEP_EVERY: [u64; 3] = [1, 8, 3];
/// The screen's chunk is given up if so many throws leave it too little to decide.
const MOST_THROWS: usize = 100 * CHUNK;

/// By [`Sample::class`]; the oldest first.
#[derive(Default)]
pub struct Memory([VecDeque<Sample>; 2]);

/// Positions drawn at random, as many for each of the nets that take this step.
pub struct Batch<'a> {
    memory: &'a Memory,
    pub roles: ArrayVec<Role, 3>,
    /// A multiple of [`CHUNK`].
    pub size: usize,
    seed: u64,
}

impl Memory {
    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.0.iter().flatten()
    }

    pub fn add(&mut self, samples: impl IntoIterator<Item = Sample>) {
        samples.into_iter().for_each(|sample| self.0[sample.class()].push_back(sample));
    }

    /// Keeps as many as suit a run that has had `seen` samples in all.
    pub fn forget(&mut self, seen: u64) {
        let share = (LEAST_MEMORY.max(seen as usize / 15) as f64 / CAPACITY[0] as f64).min(1.0);
        for (memory, most) in self.0.iter_mut().zip(CAPACITY) {
            memory.drain(..memory.len().saturating_sub((most as f64 * share) as usize));
        }
    }

    pub fn batch_size(&self) -> usize {
        (self.0[0].len() / BATCHES_IN_MEMORY).clamp(LEAST_BATCH, MOST_BATCH).next_multiple_of(CHUNK)
    }

    pub fn batch(&self, seed: u64, step: u64) -> Batch<'_> {
        let is_due = |&role: &Role| {
            let is_turn = self.0[0].is_empty() || step.is_multiple_of(STEP_EVERY[role as usize]);
            is_turn && !self.of(role).is_empty()
        };
        let roles = Role::ALL.into_iter().filter(is_due).collect();
        Batch { memory: self, roles, size: self.batch_size(), seed: derive_seed(!seed, step) }
    }

    fn of(&self, role: Role) -> &VecDeque<Sample> {
        &self.0[usize::from(role == Role::Race)]
    }
}

impl Batch<'_> {
    pub fn chunks(&self) -> usize {
        self.roles.len() * self.size / CHUNK
    }

    /// A chunk's net and samples. `teacher` labels those of the screen.
    pub fn draw(&self, chunk: usize, teacher: &Nets) -> Option<(Role, [Sample; CHUNK])> {
        let role = self.roles[chunk * CHUNK / self.size];
        let (memory, random) = (self.memory.of(role), &mut crate::random(self.seed, chunk as u64));
        let mut samples = ArrayVec::new();
        for _ in 0..MOST_THROWS {
            let sample = memory[random.random_range(0..memory.len())];
            match role {
                Role::Screen => samples
                    .extend(siblings::group(teacher, sample.board, random).unwrap_or_default()),
                _ => samples.push(sample),
            }
            if samples.is_full() {
                break;
            }
        }
        Some((role, samples.into_inner().ok()?))
    }
}
