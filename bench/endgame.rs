//! Benchmarks of the endgame hot paths.
//!
//! With `TRILUDE_TABLES` set to a folder of tables, the probes are of 3 v 3 instead of the
//! built-in 2 v 2.

use std::hint::black_box;
use std::path::PathBuf;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use trilude_checkers::board::Board;
use trilude_checkers::endgame::build::{Job, Resources, build};
use trilude_checkers::endgame::{Slice, Tables};
use trilude_core::job::derive_seed;

/// Enough for their blocks to overflow the CPU's caches, as in a long search.
const PROBES: u64 = 20_000;
const AMPLE_MIB: usize = 1024;

/// Quiet positions from all over a slice, in no order.
fn scattered(slice: Slice) -> Vec<Board> {
    let entries = (0..slice.entries()).step_by((slice.entries() / PROBES) as usize);
    let mut boards: Vec<Board> =
        slice.boards(entries).filter(|board| !board.has_capture()).collect();
    boards.sort_by_key(|board| derive_seed(0, board.key()));
    boards
}

fn probes(criterion: &mut Criterion) {
    let folder = std::env::var_os("TRILUDE_TABLES").map(PathBuf::from);
    let slice = if folder.is_some() { "2m1k-1m2k" } else { "1m1k-1m1k" };
    let boards = scattered(slice.parse().unwrap());
    let folder = folder.unwrap_or_default();
    let mut group = criterion.benchmark_group(format!("probe {slice}"));
    for (name, cache_mib) in [("cached", AMPLE_MIB), ("uncached", 0)] {
        let tables = Tables::open(&folder, cache_mib);
        let mut boards = boards.iter().cycle();
        if cache_mib > 0 {
            assert!(boards.by_ref().take(PROBES as usize).all(|board| tables.wdl(board).is_ok()));
        }
        group.bench_function(name, |bencher| {
            bencher.iter(|| tables.peek(black_box(boards.next().unwrap()), true).unwrap());
        });
    }
}

fn building(criterion: &mut Criterion) {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("endgame-bench");
    let jobs: Vec<Job> = Slice::all(4, 4).into_iter().map(Job::new).collect();
    let resources = Resources { threads: 1, memory: AMPLE_MIB << 20 };
    let mut group = criterion.benchmark_group("build");
    group
        .sample_size(10)
        .throughput(Throughput::Elements(jobs.iter().map(|job| job.positions).sum()));
    group.bench_function("4 pieces", |bencher| {
        bencher.iter(|| build(&folder, &jobs, resources, &|_, _| {}).unwrap());
    });
}

criterion_group!(benches, probes, building);
criterion_main!(benches);
