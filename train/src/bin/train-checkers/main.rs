//! Trains the checkers net from the engine's own games, and tests and tunes the search.

mod duel;
mod fit;
mod model;
mod openings;
mod samples;
mod selfplay;
mod tune;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, Result, anyhow};
use clap::Parser;
use indicatif::ProgressBar;
use trilude_checkers::Engine;
use trilude_checkers::board::Board;
use trilude_checkers::endgame::Wdl;
use trilude_checkers::eval::net::Net;
use trilude_core::Engine as _;
use trilude_core::job::{Shard, derive_seed, write_atomically};

/// A small table is quick to clear between games and stays in the processor's cache.
const HASH_MIB: &str = "1";
/// Searches use no larger tables than these. A net that never has to win an ending by itself
/// does not learn how.
const SEARCH_PIECES: u32 = 4;
/// Enough for all the six-piece positions that games reach.
const TABLE_CACHE_MIB: &str = "2048";

/// Train the checkers net from the engine's own games, and test and tune the search
#[derive(Parser)]
#[command(name = "train-checkers")]
enum Command {
    Run(Run),
    Play(selfplay::Args),
    Fit(fit::Args),
    Duel(duel::Args),
    Tune(tune::Args),
}

/// Alternate `play` and `fit` for some generations; run it again to resume or to add more
#[derive(clap::Args)]
struct Run {
    /// The folder for each generation's samples and net
    folder: PathBuf,
    /// The number of the last generation
    #[arg(long)]
    generations: u64,
    /// The net to start from [default: one that knows only material]
    #[arg(long)]
    net: Option<PathBuf>,
    /// How many of the latest generations' samples each fit uses
    #[arg(long, default_value_t = 6)]
    window: u64,
    #[command(flatten)]
    games: selfplay::Settings,
    #[command(flatten)]
    fit: fit::Settings,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Run(args) => run(&args),
        Command::Play(args) => selfplay::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Duel(args) => duel::run(&args),
        Command::Tune(args) => tune::run(&args),
    }
}

fn run(args: &Run) -> Result<()> {
    fs::create_dir_all(&args.folder).with_context(|| args.folder.display().to_string())?;
    let file = |generation: u64, kind: &str| args.folder.join(format!("{generation:03}.{kind}"));
    let mut net = fit::starting_net(args.net.as_deref())?;
    let mut players = selfplay::players(&args.games)?;
    for generation in 1..=args.generations {
        if !file(generation, "net").exists() {
            eprintln!("generation {generation}");
            let seed = derive_seed(args.games.seed, generation);
            if !file(generation, "samples").exists() {
                let settings = selfplay::Settings { seed, ..args.games.clone() };
                let samples = selfplay::play(&mut players, &net, &settings, Shard::WHOLE);
                samples::write(&file(generation, "samples"), &samples)?;
            }
            let window = generation.saturating_sub(args.window) + 1..=generation;
            let files: Vec<_> = window.map(|generation| file(generation, "samples")).collect();
            let fitted = fit::fit(&net, samples::read(&files)?, &args.fit, seed, |_| Ok(()))?;
            write_net(&file(generation, "net"), &fitted)?;
        }
        net = read_net(Some(&file(generation, "net")))?;
    }
    Ok(())
}

/// The net in a file, or else the engine's own.
fn read_net(path: Option<&Path>) -> Result<Arc<Net>> {
    let Some(path) = path else { return Ok(Net::embedded()) };
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Net::from_bytes(&bytes).map(Arc::from).map_err(|why| anyhow!("{}: {why}", path.display()))
}

fn write_net(path: &Path, net: &Net) -> Result<()> {
    write_atomically(path, &net.to_bytes()).with_context(|| path.display().to_string())
}

fn engine(tables: Option<&Path>) -> Result<Engine> {
    let mut engine = Engine::default();
    engine.set_option("Hash", HASH_MIB)?;
    engine.set_option("TablePieces", &SEARCH_PIECES.to_string())?;
    if let Some(tables) = tables {
        engine.set_option("TableCache", TABLE_CACHE_MIB)?;
        engine.set_option("Tables", &tables.to_string_lossy())?;
    }
    Ok(engine)
}

/// Does the numbered jobs on a thread for each state, and returns the results in the jobs' order.
fn in_parallel<S: Send, R: Send>(
    jobs: &[u64],
    states: &mut [S],
    work: impl Fn(&mut S, u64) -> R + Sync,
) -> Vec<R> {
    let bar = ProgressBar::new(jobs.len() as u64);
    let share = |jobs: &[u64], state: &mut S| -> Vec<R> {
        jobs.iter().map(|&job| work(state, job)).inspect(|_| bar.inc(1)).collect()
    };
    let results = crossbeam::scope(|scope| {
        let shares = jobs.chunks(jobs.len().div_ceil(states.len()).max(1)).zip(states);
        let threads: Vec<_> =
            shares.map(|(jobs, state)| scope.spawn(|_| share(jobs, state))).collect();
        threads.into_iter().flat_map(|thread| thread.join().expect("a worker panicked")).collect()
    });
    bar.finish_and_clear();
    results.expect("a worker panicked")
}

/// What the engine's tables say that the side to move scores: 0, 0.5 or 1.
fn table_result(engine: &Engine, board: &Board) -> Option<f32> {
    let tables = engine.tables();
    let wdl = (board.piece_count() <= tables.max_pieces()).then(|| tables.wdl(board).ok())??;
    Some(match wdl {
        Wdl::Loss => 0.0,
        Wdl::Draw => 0.5,
        Wdl::Win => 1.0,
    })
}
