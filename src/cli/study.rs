//! `trilude study`.

use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use super::review::matches::{Grading, threads};
use super::thinking::Thinking;
use super::{Answer, Globals};
use crate::Signals;
use crate::study::{Folder, Study};

/// Follow one backgammon player over many matches: PR over time, and where the equity goes
///
/// Each game is analysed once, as `review` would, and the analysis is kept for the next time.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude study matches/
  trilude study matches/ --player Ann --stored --json")]
#[command(mut_arg("time", |arg| arg.help("Think for this long in each position, such as 200ms")))]
#[command(mut_arg("threads", |arg| arg.help("Use this many threads [default: one a core]")))]
pub struct Args {
    /// Holds .mat, .txt, .xg, .sgf and .bgf files, at any depth
    folder: PathBuf,
    /// Whom to study [default: the player with the most matches]
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// Use the analysis that a file holds, where it holds any
    #[arg(long)]
    stored: bool,
    /// The folder in which analysis is kept [default: trilude/analysis in your data folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// For text that is not UTF-8 and does not say what it is: latin1, windows-1251, gbk, ...
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    #[command(flatten)]
    grading: Grading,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let study = Study {
        limits: args.thinking.given_limits(),
        thresholds: args.grading.thresholds()?,
        threads: threads(&args.thinking),
        cache: args.cache.unwrap_or_else(Study::default_cache),
    };
    let folder = Folder::read(&args.folder, args.encoding.as_deref(), args.stored)?;
    let player = folder.player(args.player.as_deref())?;
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} matches, {eta} left")?;
    let bar = ProgressBar::no_length().with_style(style);
    let progress = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    let engine = || args.thinking.engine(globals);
    let profile = study.run(&folder, &player, engine, &Signals::default(), &progress)?;
    bar.finish_and_clear();
    for warning in &profile.warnings {
        notice!("warning: {warning}");
    }
    Ok(globals
        .print(&Answer { text: profile.to_string(), json: serde_json::to_value(&profile)? })?)
}
