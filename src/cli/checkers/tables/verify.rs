//! `trilude checkers tables verify`.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use super::progress::Progress;
use super::resources::ResourceArgs;
use super::stats::built_slices;
use crate::cli::{Answer, Globals};
use trilude_checkers::endgame::Kind;
use trilude_checkers::endgame::build::Job;
use trilude_checkers::endgame::verify::verify;
use trilude_core::job::Shard;

/// Check every checksum, and every value against its successors; takes as long as a build
#[derive(clap::Args)]
pub struct Args {
    /// How many positions of each slice to check again with the engine's own move generator
    #[arg(long, value_name = "N", default_value_t = 1000)]
    sample: u64,
    /// Check only this share of the slices
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    resources: ResourceArgs,
}

pub fn run(args: Args, folder: &Path, globals: &Globals) -> Result<()> {
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let mine = (0..).zip(built_slices(folder)?).filter(|&(nth, _)| shard.owns(nth));
    let jobs: Vec<Job> = mine.map(|(_, slice)| Job::new(slice)).collect();
    let resources = args.resources.for_jobs(&jobs)?;
    let progress = Progress::new(&jobs)?;
    let advance = |slice, positions| progress.advance(slice, positions);
    let faults = verify(folder, &jobs, resources, args.sample, &advance);
    drop(progress);

    let has_mtc = |job: &&Job| Kind::Mtc.path(folder, job.slice).exists();
    let with_mtc = jobs.iter().filter(has_mtc).count();
    let verdict = if faults.is_empty() { "all is well" } else { "there are faults" };
    let text = format!("Checked {} slices, {with_mtc} of them with MTC: {verdict}", jobs.len());
    let json = json!({ "slices": jobs.len(), "with_mtc": with_mtc, "faults": faults });
    globals.print(&Answer { text, json })?;
    faults.iter().for_each(|fault| notice!("error: {fault}"));
    ensure!(faults.is_empty(), "delete the damaged files, and build them again");
    Ok(())
}
