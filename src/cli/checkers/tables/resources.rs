//! The threads, memory and disk that work on the tables may use, and whether it can have them.

use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, ensure};
use bytesize::ByteSize;
use sysinfo::System;

use trilude_checkers::endgame::build::{Job, Resources};

const MIB: usize = 1 << 20;
/// The address space that each further thread's stack and heap reserve.
const THREAD_BYTES: usize = 136 * MIB;
/// One part in this many of the memory to be had is left for gaps in the heap.
const SLACK_SHARE: usize = 8;

#[derive(clap::Args)]
pub struct ResourceArgs {
    /// How many slices to work on at once [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<u16>>,
    /// The most memory to use, such as 500MiB or 16GiB
    #[arg(long, value_name = "SIZE", default_value = "4GiB")]
    memory: ByteSize,
}

impl ResourceArgs {
    fn threads(&self) -> usize {
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        self.threads.map_or_else(cores, |threads| threads.get().into())
    }

    /// The resources, cut down to what the system has, if they are enough for each of `jobs`.
    pub fn for_jobs(&self, jobs: &[Job]) -> Result<Resources> {
        let memory = usize::try_from(self.memory.as_u64()).unwrap_or(usize::MAX);
        let asked = Resources { threads: self.threads(), memory };
        let Some(Job { slice, memory: needed, .. }) = jobs.iter().max_by_key(|job| job.memory)
        else {
            return Ok(asked);
        };
        let (room, mib) = (usable_memory(), needed.div_ceil(MIB));
        ensure!(
            *needed <= room,
            "the slice {slice} needs {mib} MiB of memory, and this process can spare only {} MiB: \
             raise its limit, or use a machine with more",
            room / MIB
        );
        ensure!(
            *needed <= memory,
            "the slice {slice} needs more than {}: give --memory {mib}MiB",
            self.memory
        );
        Ok(fit(asked, *needed, room))
    }
}

/// Shares out `room`, which holds at least the `needed` bytes of the largest job. Where it is
/// short, threads get at most a quarter of it.
fn fit(asked: Resources, needed: usize, room: usize) -> Resources {
    let for_threads = room.saturating_sub(asked.memory).max((room / 4).min(room - needed));
    let threads = asked.threads.min(1 + for_threads / THREAD_BYTES);
    Resources { threads, memory: asked.memory.min(room - (threads - 1) * THREAD_BYTES) }
}

/// What the machine, its container and the limits on this process leave for the work.
fn usable_memory() -> usize {
    let mut system = System::new();
    system.refresh_memory();
    let installed =
        system.cgroup_limits().map_or(system.total_memory(), |limits| limits.total_memory);
    // A reservation touches no page, but meets every limit on address space and committed memory.
    let can_reserve = |mib: usize| {
        let mut bytes = Vec::<u8>::new();
        std::hint::black_box(&mut bytes).try_reserve_exact(mib.saturating_mul(MIB)).is_ok()
    };
    let (mut granted, mut refused) = (0, (installed / MIB as u64) as usize + 1);
    while granted + 1 < refused {
        let middle = granted.midpoint(refused);
        *(if can_reserve(middle) { &mut granted } else { &mut refused }) = middle;
    }
    (granted - granted / SLACK_SHARE) * MIB
}

/// Refuses to start on files of about `needed` bytes that the folder's disk has no room for. A
/// disk that does not say is tried.
pub fn check_disk(folder: &Path, needed: u64) -> Result<()> {
    let folder = std::path::absolute(folder)?;
    let free = folder.ancestors().find_map(|existing| fs4::available_space(existing).ok());
    let free = free.unwrap_or(u64::MAX);
    ensure!(
        needed <= free,
        "the tables need about {} of disk, and {} has {} free: make room, or give another --tables",
        ByteSize(needed),
        folder.display(),
        ByteSize(free)
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_and_memory_shrink_to_what_there_is() {
        let fitted = |room: usize| {
            let asked = Resources { threads: 8, memory: 4096 * MIB };
            let Resources { threads, memory } = fit(asked, 500 * MIB, room * MIB);
            (threads, memory / MIB)
        };
        assert_eq!(
            [16_000, 2000, 700, 500].map(fitted),
            [(8, 4096), (4, 1592), (2, 564), (1, 500)]
        );
    }

    #[test]
    fn a_disk_without_room_is_refused_before_the_folder_exists() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join("tables/checkers");
        check_disk(&folder, 1).unwrap();
        let refusal = check_disk(&folder, 1 << 60).unwrap_err().to_string();
        assert!(refusal.starts_with("the tables need about 1.0 EiB of disk, and "), "{refusal}");
    }
}
