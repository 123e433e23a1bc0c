//! `trilude checkers perft`.

use std::fmt::Write as _;
use std::time::Instant;

use anyhow::Result;
use serde_json::{Map, json};

use crate::cli::{Answer, Globals};
use trilude_checkers::board::Board;
use trilude_checkers::perft::perft;

/// The count from the start is the last that fits 64 bits.
const MAX_DEPTH: i64 = 28;

/// Count the move sequences of a given length, to check and time the move generator
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers perft 12
  trilude checkers perft 6 W:W28,K13,K14,K17:BK16,K22,K26 --divide")]
pub struct Args {
    /// The length in plies
    #[arg(value_parser = clap::value_parser!(u32).range(0..=MAX_DEPTH))]
    depth: u32,
    /// A FEN, or - to read one a line from stdin
    #[arg(default_value = "startpos")]
    position: String,
    /// Also give the count below each legal move
    #[arg(long)]
    divide: bool,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    globals.answer(&args.position, |line| {
        let board: Board = line.parse()?;
        let started = Instant::now();
        let nodes = perft(&board, args.depth);
        let seconds = started.elapsed().as_secs_f64();
        let mut json = json!({ "depth": args.depth, "nodes": nodes, "seconds": seconds });
        let mut text = String::new();
        if args.divide && args.depth > 0 {
            let mut counts = Map::new();
            for mv in board.moves() {
                let (name, count) =
                    (board.format_move(mv), perft(&board.after(mv), args.depth - 1));
                writeln!(text, "{name}: {count}")?;
                counts.insert(name, count.into());
            }
            json["moves"] = counts.into();
        }
        let millions = nodes as f64 / seconds.max(1e-6) / 1e6;
        write!(text, "{nodes} nodes in {seconds:.3} s, {millions:.0} M/s")?;
        Ok(Answer { text, json })
    })
}
