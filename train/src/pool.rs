//! Shares work between the threads of a pool, which stays awake between the steps of a fit.

use std::collections::BTreeMap;

use anyhow::Result;
use parking_lot::Mutex;
use trilude_core::search::STACK_BYTES;

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads work; the result does not depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<u16>,
}

impl Threads {
    /// Runs `job` in a pool, whose threads the functions of this module then use.
    pub fn run(&self, job: &mut (dyn FnMut() -> Result<()> + Send)) -> Result<()> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.threads.map_or_else(cores, usize::from).max(1);
        let pool = rayon_core::ThreadPoolBuilder::new().num_threads(threads);
        pool.stack_size(STACK_BYTES).build()?.install(job)
    }
}

pub(crate) fn threads() -> usize {
    rayon_core::current_num_threads()
}

/// One state for each thread.
pub(crate) fn states<S>(mut make: impl FnMut() -> Result<S>) -> Result<Vec<S>> {
    (0..threads()).map(|_| make()).collect()
}

/// Works on all the items side by side.
pub(crate) fn each<T: Send>(items: &mut [T], work: &(dyn Fn(&mut T) + Sync)) {
    match items {
        [] => {}
        [item] => work(item),
        _ => {
            let (left, right) = items.split_at_mut(items.len() / 2);
            rayon_core::join(|| each(left, work), || each(right, work));
        }
    }
}

pub(crate) type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Hands the jobs out in their order to whichever thread is free, so long ones should come first.
pub(crate) fn run(jobs: Vec<Job>) {
    let queue = Mutex::new(jobs.into_iter());
    let next = || queue.lock().next();
    each(&mut vec![(); threads()], &|()| std::iter::from_fn(next).for_each(|job| job()));
}

/// Works on each number with whichever state is free, and gives the results to `take` in the
/// numbers' order. It stops at the first error.
pub(crate) fn in_order<S: Send, R: Send>(
    states: &mut [S],
    numbers: &mut (dyn Iterator<Item = u64> + Send),
    work: &(dyn Fn(&mut S, u64) -> Result<R> + Sync),
    take: &mut (dyn FnMut(R) -> Result<()> + Send),
) -> Result<()> {
    let queue = Mutex::new(numbers.enumerate());
    let results = Mutex::new((BTreeMap::new(), 0, take, Ok(())));
    let next = || queue.lock().next();
    each(states, &|state| {
        for (place, number) in std::iter::from_fn(next) {
            let result = work(state, number);
            let (waiting, due, take, outcome) = &mut *results.lock();
            waiting.insert(place, result);
            while let Some(result) = waiting.remove(due).filter(|_| outcome.is_ok()) {
                *outcome = result.and_then(&mut *take);
                *due += 1;
            }
            if outcome.is_err() {
                break;
            }
        }
    });
    results.into_inner().3
}

#[cfg(test)]
mod tests {
    use anyhow::ensure;

    use super::*;

    #[test]
    fn results_come_in_order_until_the_first_error() {
        let work = |(): &mut (), number| {
            std::thread::sleep(std::time::Duration::from_millis(number % 3));
            ensure!(number < 20, "{number} fails");
            Ok(number)
        };
        let mut taken = Vec::new();
        let mut take = |number| {
            taken.push(number);
            Ok(())
        };
        let mut job = || in_order(&mut [(); 4], &mut (0..), &work, &mut take);
        let error = Threads { threads: Some(4) }.run(&mut job).unwrap_err();
        assert_eq!((error.to_string(), taken), ("20 fails".into(), (0..20).collect()));
    }
}
