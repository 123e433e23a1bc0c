//! `trilude openings`.

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::json;

use crate::arena::{self, Screen, Terms};
use crate::cli::answer::{Answer, Globals, cannot_apply};
use trilude_gomoku::{Rule, Rules};

/// Print random openings that the engine finds balanced, for `match --openings`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  trilude openings gomoku --rule renju --count 500 > renju.txt")]
pub struct Args {
    #[arg(value_parser = ["checkers", "gomoku"])]
    game: String,
    /// Gomoku's rule [default: freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// The side of gomoku's board [default: 15]
    #[arg(long, value_name = "N")]
    size: Option<u8>,
    /// How many to make
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: usize,
    /// The search that judges each
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    nodes: u64,
    /// The largest score either way that counts as balanced, in hundredths
    #[arg(long, value_name = "N", default_value_t = 50)]
    within: u32,
    /// Each seed gives another set
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

pub fn run(args: &Args, globals: &Globals) -> Result<()> {
    let terms = match args.game.as_str() {
        "checkers" => {
            let given = [args.rule.and(Some("--rule")), args.size.and(Some("--size"))];
            given.into_iter().flatten().for_each(|flag| cannot_apply(flag, "checkers"));
            Terms::Checkers
        }
        _ => {
            let size = args.size.unwrap_or(Rules::default().width).into();
            Terms::Gomoku(Rules::new(args.rule.unwrap_or_default(), size, size)?)
        }
    };
    let screen = Screen { nodes: args.nodes, within: args.within };
    let bar = ProgressBar::new(args.count as u64);
    let made = arena::generate(&terms, &screen, args.seed, args.count, |line| {
        bar.inc(1);
        let answer = Answer { text: line.into(), json: json!({ "opening": line }) };
        Ok(bar.suspend(|| globals.print(&answer))?)
    });
    bar.finish_and_clear();
    made
}
