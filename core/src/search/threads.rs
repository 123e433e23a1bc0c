//! Runs a search on several threads.

use std::panic::resume_unwind;

/// The stack of every thread that searches. Only the part that is used takes memory.
pub const STACK_BYTES: usize = 16 << 20;

/// Runs `main` with the first worker on this thread, and `helper` with each other worker and its
/// index on a thread of its own. Returns when all have; so `main` must end the helpers' search.
/// A helper that the system cannot start is done without.
pub fn run_threads<W: Send, R>(
    workers: &mut [W],
    main: impl FnOnce(&mut W) -> R,
    helper: impl Fn(usize, &mut W) + Sync,
) -> R {
    let (first, rest) = workers.split_first_mut().expect("a search has at least one worker");
    let helper = &helper;
    crossbeam::scope(|scope| {
        for (index, worker) in (1..).zip(rest) {
            let thread = scope.builder().stack_size(STACK_BYTES);
            if thread.spawn(move |_| helper(index, worker)).is_err() {
                break;
            }
        }
        main(first)
    })
    .unwrap_or_else(|panic| resume_unwind(panic))
}
