//! Shares numbered tasks out among threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use trilude_core::search::run_threads;

/// The results of tasks `0..count` in order, whichever thread did them. `None` if a task gave up.
pub fn map<T: Send>(
    threads: usize,
    count: usize,
    task: impl Fn(usize) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    let next = AtomicUsize::new(0);
    let work = |done: &mut Vec<(usize, T)>| {
        while let number = next.fetch_add(1, Relaxed)
            && number < count
            && let Some(result) = task(number)
        {
            done.push((number, result));
        }
    };
    let mut workers: Vec<_> = (0..threads.min(count).max(1)).map(|_| Vec::new()).collect();
    run_threads(&mut workers, work, |_, done| work(done));
    let mut done: Vec<_> = workers.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(number, _)| number);
    (done.len() == count).then(|| done.into_iter().map(|(_, result)| result).collect())
}
