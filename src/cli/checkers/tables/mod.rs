//! `trilude checkers tables`.

mod build;
mod progress;
mod resources;
mod stats;
mod verify;

use anyhow::Result;

pub(super) use build::Estimate;

use crate::cli::{Globals, cluster};
use trilude_checkers::endgame;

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
