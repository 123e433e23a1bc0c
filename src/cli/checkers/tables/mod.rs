//! `trilude checkers tables`.

mod build;
mod stats;
mod verify;

use std::num::NonZero;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use indicatif::{ProgressBar, ProgressStyle};

pub(super) use build::Estimate;

use crate::cli::{Globals, cluster};
use trilude_checkers::endgame::build::{Job, Resources};
use trilude_checkers::endgame::{self, Slice, slices_in};

/// Build, count and check endgame tables
///
/// Tables of up to 4 pieces are built in. Larger ones go in the folder `checkers` under --tables.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers tables build --pieces 6
  trilude checkers tables build --pieces 7 --side 4 --memory 8GiB
  trilude checkers tables build --for W:W28,K13,K14,K17:BK16,K22,K26
  trilude checkers tables verify")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Build(build::Args),
    /// Print the counts and the longest MTC of each slice in the folder
    Stats,
    Verify(verify::Args),
}

impl Args {
    /// Adds a task for each slice that is still to build to a cluster's job.
    pub fn split(&self, globals: &Globals, job: &mut cluster::Job) -> Result<()> {
        let Command::Build(args) = &self.command else { return Err(cluster::cannot_split()) };
        build::split(args, &endgame::folder(&globals.tables()), job)
    }
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let folder = endgame::folder(&globals.tables());
    match args.command {
        Command::Build(args) => build::run(args, &folder, globals),
        Command::Stats => stats::run(&folder, globals),
        Command::Verify(args) => verify::run(args, &folder, globals),
    }
}

#[derive(clap::Args)]
struct ResourceArgs {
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

    /// The resources, if they are enough for each of `jobs`.
    fn for_jobs(&self, jobs: &[Job]) -> Result<Resources> {
        let memory = usize::try_from(self.memory.as_u64()).unwrap_or(usize::MAX);
        if let Some(job) =
            jobs.iter().filter(|job| job.memory > memory).max_by_key(|job| job.memory)
        {
            let mib = job.memory.div_ceil(1 << 20);
            bail!(
                "the slice {} needs more than {}: give --memory {mib}MiB",
                job.slice,
                self.memory
            );
        }
        Ok(Resources { threads: self.threads(), memory })
    }
}

/// The slices in `folder`, of which there must be some.
fn built_slices(folder: &Path) -> Result<Vec<Slice>> {
    let slices = slices_in(folder);
    let advice = "`trilude checkers tables build --pieces 6` makes some";
    ensure!(!slices.is_empty(), "there are no tables in {}: {advice}", folder.display());
    Ok(slices)
}

/// Progress on stderr: a bar on a terminal, and elsewhere a line for each twentieth of the work.
struct Progress {
    bar: ProgressBar,
    total: u64,
}

impl Progress {
    const LINES: u64 = 20;

    fn new(jobs: &[Job]) -> Result<Self> {
        let total = jobs.iter().map(|job| job.positions).sum::<u64>().max(1);
        let style = ProgressStyle::with_template("{bar:30} {percent}%, {eta} left  {msg}")?;
        Ok(Self { bar: ProgressBar::new(total).with_style(style), total })
    }

    fn advance(&self, slice: Slice, positions: u64) {
        let before = self.bar.position();
        self.bar.inc(positions);
        self.bar.set_message(slice.to_string());
        let after = before + positions;
        let line = |done: u64| done * Self::LINES / self.total;
        if self.bar.is_hidden() && line(after) > line(before) {
            notice!("{:3}%  {slice}", after * 100 / self.total);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
