//! Runs jobs on several threads, each when its needs are met and its memory is free.

use std::collections::BTreeSet;

use parking_lot::{Condvar, Mutex};

use super::plan::{Job, Resources};
use super::store::Store;
use crate::endgame::layout::Slice;

/// The store gets one part in this many of the memory that running jobs do not need. The rest is
/// for the gaps that its evictions leave in the heap.
const LENT_SHARE: usize = 2;

struct Queue<'a, E> {
    waiting: Vec<&'a Job>,
    unfinished: BTreeSet<Slice>,
    running: usize,
    free_memory: usize,
    failure: Option<E>,
}

impl<'a, E> Queue<'a, E> {
    /// Takes the first job that can start now.
    fn take(&mut self) -> Option<&'a Job> {
        let is_ready = |job: &&Job| job.needs.iter().all(|need| !self.unfinished.contains(need));
        let nth = self.waiting.iter().position(is_ready)?;
        // Smaller jobs do not overtake one that waits for memory, or it might wait for ever.
        (self.running == 0 || self.waiting[nth].memory <= self.free_memory)
            .then(|| self.waiting.remove(nth))
    }
}

/// Does `work` for each job, and stops at the first failure.
pub fn run<E: Send>(
    jobs: &[Job],
    store: &Store,
    resources: Resources,
    work: impl Fn(Slice) -> Result<(), E> + Sync,
) -> Result<(), E> {
    let queue = Mutex::new(Queue {
        waiting: jobs.iter().collect(),
        unfinished: jobs.iter().map(|job| job.slice).collect(),
        running: 0,
        free_memory: resources.memory,
        failure: None,
    });
    let finished = Condvar::new();
    let worker = || {
        let mut state = queue.lock();
        while state.failure.is_none() && !state.waiting.is_empty() {
            let Some(job) = state.take() else {
                finished.wait(&mut state);
                continue;
            };
            let memory = job.memory.min(state.free_memory);
            state.running += 1;
            state.free_memory -= memory;
            store.set_limit(state.free_memory / LENT_SHARE);
            let result = parking_lot::MutexGuard::unlocked(&mut state, || work(job.slice));
            state.running -= 1;
            state.free_memory += memory;
            state.unfinished.remove(&job.slice);
            if let Err(failure) = result {
                state.failure.get_or_insert(failure);
                store.cancel();
            }
            finished.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..resources.threads.min(jobs.len()) {
            scope.spawn(worker);
        }
        worker();
    });
    queue.into_inner().failure.map_or(Ok(()), Err)
}
