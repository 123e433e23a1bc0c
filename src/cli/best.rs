//! `trilude GAME best`.

use std::fmt::Write;

use anyhow::Result;
use serde_json::{Value, json};
use trilude_core::Plugin;

use super::describe::picture;
use super::rules::RuleArgs;
use super::thinking::{Thinking, think};
use super::{Answer, Globals};
use crate::{Analysis, Engine, Game, Line, Request, Score};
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
        let mut answer =
            Answer { text: describe(&position, &analysis)?, json: to_json(&position, &analysis) };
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

fn to_json<G: Game>(position: &G, analysis: &Analysis<G::Move>) -> Value {
    let lines = analysis.lines.iter().filter(|line| !G::is_pass(line.moves[0]));
    let top: Vec<_> = lines.map(|line| line_to_json(position, line)).collect();
    let score = analysis.lines.first().map(|line| score_to_json(line.score));
    let mut json =
        top.first().cloned().unwrap_or_else(|| json!({ "move": null, "score": score, "pv": [] }));
    json["depth"] = analysis.depth.into();
    json["nodes"] = analysis.nodes.into();
    json["source"] = analysis.source.unwrap_or("search").into();
    json["top"] = top.into();
    json
}

fn line_to_json<G: Game>(position: &G, line: &Line<G::Move>) -> Value {
    let pv = position.format_line(&line.moves);
    let mut json = json!({ "move": pv.first(), "score": score_to_json(line.score), "pv": pv });
    let (result, distance) = match line.score {
        Score::Win(plies) => ("win", ("plies", Some(plies))),
        Score::Loss(plies) => ("loss", ("plies", Some(plies))),
        Score::TableWin(mtc) => ("win", ("mtc", mtc)),
        Score::TableLoss(mtc) => ("loss", ("mtc", mtc)),
        Score::TableDraw => ("draw", ("mtc", Some(0))),
        _ => return json,
    };
    json["result"] = result.into();
    json[distance.0] = distance.1.into();
    json
}

fn score_to_json(score: Score) -> Value {
    match score {
        Score::Equity(equity) => rounded(equity),
        score => score.centi().into(),
    }
}

/// A chance or an equity, without the noise of its last binary digits.
pub fn rounded(value: f32) -> Value {
    ((f64::from(value) * 1e5).round() / 1e5).into()
}
