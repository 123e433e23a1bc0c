//! `trilude checkers tables build`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail, ensure};
use bytesize::ByteSize;
use indicatif::{HumanCount, HumanDuration};
use serde_json::{Value, json};

use super::progress::Progress;
use super::resources::{ResourceArgs, check_disk};
use crate::cli::{Answer, Globals, cluster};
use trilude_checkers::board::Board;
use trilude_checkers::endgame::build::{Job, build, is_built};
use trilude_checkers::endgame::{Kind, MAX_PIECES, Slice};
use trilude_core::job::Shard;

/// How often a shard that waits looks for the other shards' files.
const POLL: Duration = Duration::from_millis(500);

/// Build WDL and MTC tables; run it again to resume
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true))]
pub struct Args {
    /// Build every ending of up to this many pieces (2 to 8)
    #[arg(long, group = "target", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=i64::from(MAX_PIECES)))]
    pieces: Option<u8>,
    /// Build only what this position can reach
    #[arg(long = "for", group = "target", value_name = "POSITION")]
    position: Option<String>,
    /// Build this slice, such as 2m1k-0m2k, and any that it needs and that are absent
    #[arg(long, group = "target", value_name = "NAME")]
    slice: Option<Slice>,
    /// With --pieces, leave out endings in which a side has more pieces than this
    #[arg(long, conflicts_with_all = ["position", "slice"], value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..))]
    side: Option<u8>,
    #[command(flatten)]
    resources: ResourceArgs,
    /// Print the estimate and build nothing
    #[arg(long)]
    estimate: bool,
    /// Build only this share of the slices, as far as the other shards' files allow
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Wait for the other shards to put their files in the folder, instead of stopping
    #[arg(long, requires = "shard")]
    wait: bool,
}

impl Args {
    fn slices(&self) -> Result<Vec<Slice>> {
        if let Some(pieces) = self.pieces {
            return Ok(Slice::all(pieces, self.side.unwrap_or(pieces)));
        }
        let board =
            self.position.as_deref().map(|text| text.trim().parse::<Board>()).transpose()?;
        let slice = self.slice.or_else(|| Slice::holding(&board?));
        let reason = || format!("a table has at most {MAX_PIECES} pieces, and some on each side");
        Ok(slice.with_context(reason)?.with_needs())
    }
}

/// What a list of jobs will cost.
pub struct Estimate {
    slices: usize,
    positions: u64,
    disk: u64,
    memory: usize,
    cpu_time: Duration,
}

impl Estimate {
    pub fn new(jobs: &[Job]) -> Self {
        Self {
            slices: jobs.len(),
            positions: jobs.iter().map(|job| job.positions).sum(),
            disk: jobs.iter().map(Job::disk).sum(),
            memory: jobs.iter().map(|job| job.memory).max().unwrap_or(0),
            cpu_time: jobs.iter().map(Job::time).sum(),
        }
    }

    pub fn json(&self) -> Value {
        json!({
            "slices": self.slices,
            "positions": self.positions,
            "disk_bytes": self.disk,
            "memory_bytes": self.memory,
            "cpu_seconds": self.cpu_time.as_secs_f64(),
        })
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} slices, {} million positions: about {} of disk and {} of one core, in at least {} of memory",
            self.slices,
            HumanCount(self.positions.div_ceil(1_000_000)),
            ByteSize(self.disk),
            HumanDuration(self.cpu_time.max(Duration::from_secs(1))),
            ByteSize(self.memory as u64),
        )
    }
}

/// The slices that are not in `folder`, and the jobs that build this shard's share of them.
fn plan(args: &Args, slices: &[Slice], folder: &Path) -> (BTreeSet<Slice>, Vec<Job>) {
    let absent: BTreeSet<Slice> =
        slices.iter().copied().filter(|&slice| !is_built(folder, slice)).collect();
    let shard = args.shard.unwrap_or(Shard::WHOLE);
    let mine = (0..).zip(slices).filter(|(nth, slice)| shard.owns(*nth) && absent.contains(slice));
    let mut jobs: Vec<Job> = mine.map(|(_, &slice)| Job::new(slice)).collect();
    jobs.iter_mut().for_each(|job| job.needs.retain(|need| absent.contains(need)));
    (absent, jobs)
}

pub fn split(args: &Args, folder: &Path, tasks: &mut cluster::Job) -> Result<()> {
    ensure!(args.shard.is_none(), "a cluster shares out the slices itself: leave out --shard");
    let mut numbers = BTreeMap::new();
    for job in plan(args, &args.slices()?, folder).1 {
        let mib = job.memory.div_ceil(1 << 20);
        let words =
            format!("checkers tables build --threads=1 --memory={mib}MiB --slice={}", job.slice);
        let deps = job.needs.iter().map(|need| numbers[need]).collect();
        let needs = cluster::Needs { cpus: 1, memory_mib: Some(mib) };
        let number = tasks.add(words.split(' ').map(Into::into).collect(), deps, needs);
        numbers.insert(job.slice, number);
    }
    Ok(())
}

pub fn run(args: Args, folder: &Path, globals: &Globals) -> Result<()> {
    let slices = args.slices()?;
    let (absent, jobs) = plan(&args, &slices, folder);
    let estimate = Estimate::new(&jobs);
    if args.estimate {
        return Ok(globals.print(&Answer { text: estimate.to_string(), json: estimate.json() })?);
    }
    let started = Instant::now();
    if !jobs.is_empty() {
        args.resources.for_jobs(&jobs)?;
        check_disk(folder, estimate.disk)?;
        notice!("Building {estimate}");
        build_in_waves(&args, folder, jobs)?;
    }
    let files = slices.iter().flat_map(|&slice| Kind::BOTH.map(|kind| kind.path(folder, slice)));
    let bytes: u64 = files.filter_map(|path| path.metadata().ok()).map(|file| file.len()).sum();
    let (built, present) = (estimate.slices, slices.len() - absent.len());
    let seconds = started.elapsed().as_secs_f64();
    let text = format!(
        "Built {built} slices in {seconds:.1} s, beside {present} that were there: {} in {}",
        ByteSize(bytes),
        folder.display()
    );
    let json = json!({ "built": built, "present": present, "bytes": bytes, "seconds": seconds });
    Ok(globals.print(&Answer { text, json })?)
}

/// Builds all that needs no absent slice of another shard, and again as those appear.
fn build_in_waves(args: &Args, folder: &Path, mut jobs: Vec<Job>) -> Result<()> {
    let progress = Progress::new(&jobs)?;
    while let Some(first) = jobs.first().map(|job| job.slice) {
        let mut coming = BTreeSet::new();
        let is_ready = |job: &mut Job| {
            job.needs.iter().all(|&need| coming.contains(&need) || is_built(folder, need))
                && coming.insert(job.slice)
        };
        let ready: Vec<Job> = jobs.extract_if(.., is_ready).collect();
        if !ready.is_empty() {
            let resources = args.resources.for_jobs(&ready)?;
            build(folder, &ready, resources, &|slice, done| progress.advance(slice, done))
                .context("the build stopped, and will resume when it is run again")?;
        } else if args.wait {
            progress.bar.set_message(format!("{first} waits for other shards"));
            std::thread::sleep(POLL);
        } else {
            bail!(
                "{} slices, from {first} on, need files of other shards: run this again when \
                 those are in {}, or give --wait",
                jobs.len(),
                folder.display()
            );
        }
    }
    Ok(())
}
