//! `trilude GAME best`.

use std::fmt::Write;

use anyhow::Result;
use trilude_core::Plugin;

use super::describe::picture;
use super::rules::RuleArgs;
use super::thinking::{Thinking, think};
use super::{Answer, Globals};
use crate::api::json;
pub use crate::api::json::rounded;
use crate::{Analysis, Engine, Game, Request};
use trilude_core::with;

/// Find the best move, or rank the moves
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers best startpos --time 500ms
  trilude gomoku best h8i9j10 --rule renju --top 3
  trilude backgammon best 43D-65R-55 --top all")]
pub struct Args<G: Plugin> {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Rank this many moves, or `all`
    #[arg(long, value_name = "N", default_value = "1", value_parser = parse_top)]
    top: usize,
    #[command(flatten)]
    rules: RuleArgs<G>,
    #[command(flatten)]
    thinking: Thinking,
}

fn parse_top(text: &str) -> Result<usize, String> {
    match text.parse() {
        Ok(top @ 1..) => Ok(top),
        _ if text.eq_ignore_ascii_case("all") => Ok(usize::MAX),
        _ => Err("expected a number from 1 up, or all".into()),
    }
}

/// Adds a game's own findings to the answer.
pub type Extra<G> = fn(&<G as Plugin>::Engine, &G, &Analysis<<G as Game>::Move>, &mut Answer);

pub fn run<G: Plugin>(args: Args<G>, globals: &Globals, extra: Extra<G>) -> Result<()> {
    let mut engine: G::Engine = args.thinking.engine(globals)?;
    let request = with!(Request::new(args.thinking.limits()), lines = args.top);
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?;
        engine.new_game();
        let analysis = think(&mut engine, &position, &request);
        let mut answer = Answer {
            text: describe(&position, &analysis)?,
            json: json::analysis(&position, &analysis),
        };
        extra(&engine, &position, &analysis, &mut answer);
        Ok(answer)
    })
}

fn describe<G: Game>(position: &G, analysis: &Analysis<G::Move>) -> Result<String> {
    let mut text = picture(position) + "\n";
    if analysis.lines.is_empty() {
        let is_over = position.outcome().is_some();
        return Ok(text + if is_over { "There is no move." } else { "The dice come first." });
    }
    for (rank, line) in (1..).zip(&analysis.lines) {
        let moves = position.format_line(&line.moves);
        let (first, rest) = moves.split_at(moves.len().min(1));
        let row = format!("{rank:2}. {:<8} {:>7}  {}", first.concat(), line.score, rest.join(" "));
        writeln!(text, "{}", row.trim_end())?;
    }
    Ok(text + &effort(analysis))
}

/// What the answer cost, and where it came from.
pub fn effort<M: Copy>(analysis: &Analysis<M>) -> String {
    let source = analysis.source.map(|source| format!(", from the {source}")).unwrap_or_default();
    let (depth, nodes, seconds) = (analysis.depth, analysis.nodes, analysis.elapsed.as_secs_f64());
    format!("\nDepth {depth}, {nodes} nodes, {seconds:.2} s{source}")
}
