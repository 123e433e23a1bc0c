//! `trilude cluster`.

mod job;

use std::io::{self, Write as _};

use anyhow::{Result, ensure};

use super::answer::{Globals, Usage, cannot_apply};
use job::Work;
pub use job::{Job, Needs, text};

/// Print a HyperQueue job that spreads a table build, match, rollout or self-play over machines
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude cluster -- checkers tables build --pieces 8 --side 4 --tables shared > job.toml
  trilude cluster --shards 64 -- match --config event.toml --seed 7 --out results > job.toml
  trilude cluster -- backgammon rollout 43D-65R-55 --trials 100000 > job.toml
  trilude cluster --program train-checkers -- play {}.samples --games 1000000 > job.toml
  hq job submit-file job.toml")]
pub struct Args {
    #[command(flatten)]
    work: Work,
    /// Run this trainer's self-play instead; `{}` in its arguments becomes the shard's number
    #[arg(long, value_name = "PROGRAM")]
    program: Option<String>,
}

/// `split` adds the tasks of one of this program's command lines to a job.
pub fn run(
    args: Args,
    globals: &Globals,
    split: impl FnOnce(&[String], &mut Job) -> Result<()>,
) -> Result<()> {
    globals.warn_if_json("a job, which is TOML");
    let job = match args.program {
        Some(program) => {
            if globals.has_tables() {
                cannot_apply("--tables", "the tasks of --program");
            }
            let mut job = Job::new(args.work, program);
            job.shard();
            job
        }
        None => {
            let program = text(&globals.program()?)?;
            let tables = format!("--tables={}", text(&globals.tables())?);
            let words = [&[program.clone(), tables][..], &args.work.words].concat();
            let mut job = Job::new(args.work, program);
            split(&words, &mut job)?;
            job
        }
    };
    job.unused_flags().for_each(|flag| cannot_apply(flag, "this command"));
    ensure!(!job.is_empty(), "nothing is left to do");
    Ok(io::stdout().write_all(toml::to_string(&job)?.as_bytes())?)
}

pub fn cannot_split() -> anyhow::Error {
    let splits = "`checkers tables build`, `match` and `backgammon rollout`";
    Usage(format!("only the work of {splits} can be split")).into()
}
