//! `trilude tune`: SPSA over a game's declared numbers.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use trilude_core::Plugin;
use trilude_train::pool::Threads;
use trilude_train::tune::{Tuned, Tuning};

use super::{Answer, Globals};
use crate::games::{GameName, with_game};

/// Tune a game's search by SPSA, in games of the engine against itself
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude tune gomoku --pairs 0
  trilude tune checkers --state checkers.tuning --pairs 3000 --only window,late_base")]
pub struct Args {
    #[arg(ignore_case = true)]
    game: GameName,
    /// Keep the state in this file as it goes, and go on from it
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// How many pairs of games to have played at the end; 0 lists the numbers
    #[arg(long, default_value_t = 10_000)]
    pairs: u64,
    /// Nodes for each move [default: 2000 in gomoku, or else 5000]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Move only these numbers
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    only: Vec<String>,
    /// How many steps a lead of one point in a pair moves the numbers
    #[arg(long, default_value_t = 0.02, value_parser = trilude_train::non_negative)]
    rate: f32,
    /// The net that plays [default: the engine's own]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let Args { game, pairs, nodes, rate, seed, .. } = args;
    let (state, net, tables) = (args.state.as_deref(), args.net.as_deref(), globals.tables());
    let tables = Some(&*tables);
    let tuning = Tuning { state, net, tables, only: &args.only, pairs, nodes, rate, seed };
    args.threads.run(&mut || {
        let tuned = with_game!(game, G => tuning.run::<<G as Plugin>::Engine>())?;
        Ok(globals.print(&answer(game, &tuned))?)
    })
}

fn answer(game: GameName, tuned: &Tuned) -> Answer {
    let width = tuned.values.iter().map(|(param, _)| param.name.len()).max().unwrap_or(0);
    let mut text = format!("{:width$} {:>7} {:>7}  range\n", "", "default", "tuned");
    let mut numbers = Vec::new();
    for &(param, value) in &tuned.values {
        let trilude_core::search::Param { name, default, min, max, step } = *param;
        text += &format!("{name:width$} {default:7} {value:7}  {min} to {max}\n");
        numbers.push(json!({
            "name": name, "value": value, "default": default, "min": min, "max": max, "step": step,
        }));
    }
    let (game, pairs, set) = (game.name(), tuned.pairs, tuned.to_string());
    if pairs > 0 {
        text += &format!("\nTo test these values, from {pairs} pairs of games:\n");
        text += &format!("train-{game} duel --set {set}");
    }
    Answer { text, json: json!({ "game": game, "pairs": pairs, "numbers": numbers, "set": set }) }
}
