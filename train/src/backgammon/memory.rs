//! The positions that the nets learn from, and the batches drawn from them.

use std::collections::VecDeque;

use arrayvec::ArrayVec;
use rand::Rng;
use trilude_backgammon::engine::eval::{Nets, Parts, Role};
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
/// How many steps of a contact net pass between those of the race net, and of the screen.
const RACE_EVERY: u64 = 8;
const SCREEN_EVERY: u64 = 3;
/// Contact nets also learn positions up to so many pips beyond their borders, to agree there.
const OVERLAP: i32 = 12;
/// A chunk is given up if so many positions do not yield enough that suit its net.
const MOST_DRAWS: usize = 100 * CHUNK;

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

    /// A step is for one contact net, and each gets as many steps as it has positions.
    pub fn batch(&self, parts: Parts, seed: u64, step: u64) -> Batch<'_> {
        let (seed, mut roles) = (derive_seed(!seed, step), ArrayVec::new());
        let [has_contact, has_races] = self.0.each_ref().map(|memory| !memory.is_empty());
        if has_contact {
            let sample = self.pick(Role::Contact, &mut crate::random(seed, u64::MAX));
            roles.push(Role::of(sample.board, parts));
        }
        if has_races && (!has_contact || step.is_multiple_of(RACE_EVERY)) {
            roles.push(Role::Race);
        }
        if has_contact && step.is_multiple_of(SCREEN_EVERY) {
            roles.push(Role::Screen);
        }
        Batch { memory: self, roles, size: self.batch_size(), seed }
    }

    /// A race for the race net, and a position with contact for any other.
    fn pick(&self, role: Role, random: &mut impl Rng) -> Sample {
        let memory = &self.0[usize::from(role == Role::Race)];
        memory[random.random_range(0..memory.len())]
    }
}

impl Batch<'_> {
    pub fn chunks(&self) -> usize {
        self.roles.len() * self.size / CHUNK
    }

    /// A chunk's net and samples. `teacher` labels those of the screen.
    pub fn draw(&self, chunk: usize, teacher: &Nets) -> Option<(Role, [Sample; CHUNK])> {
        let role = self.roles[chunk * CHUNK / self.size];
        let (random, mut samples) = (&mut crate::random(self.seed, chunk as u64), ArrayVec::new());
        for _ in 0..MOST_DRAWS {
            let sample = self.memory.pick(role, random);
            if role == Role::Screen {
                samples.extend(siblings::group(teacher, sample.board, random).unwrap_or_default());
            } else if role == learner(sample, teacher.parts, random) {
                samples.push(sample);
            }
            if samples.is_full() {
                break;
            }
        }
        Some((role, samples.into_inner().ok()?))
    }
}

/// The net that is to learn a sample this time.
fn learner(sample: Sample, parts: Parts, random: &mut impl Rng) -> Role {
    let pips = if parts.lopsided { random.random_range(-OVERLAP..=OVERLAP) } else { 0 };
    Role::with_more_lead(sample.board, pips, parts)
}
