//! `trilude gomoku threats`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use super::solve::{names, verdict_keys};
use crate::cli::describe::verdict;
use crate::cli::rules::RuleArgs;
use crate::cli::{Answer, Globals};
use crate::{Game, Limits, Signals};
use trilude_core::job::write_atomically;
use trilude_core::search::Budget;
use trilude_gomoku::threats::codes::*;
use trilude_gomoku::threats::{
    Chain, Depth, Donors, Kind, Prover, Sequence, Sign, Verdict, after_a_pass,
};
use trilude_gomoku::{Move, Position, svg};

/// What the prover may spend on each chain: about a tenth of a second.
const NODES_PER_CHAIN: u64 = 200_000;
const MEMORY_MIB: usize = 64;
const LEGEND: &str = "\
F five, D open four, M four, C open three, * fork; m, c start a chain; + joint square; # forbidden";

/// Mark the threats on the board, and name the donors and acceptors that lead to forks
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude gomoku threats b:d8,e8,h9,i7,i10,j11,l5,m5,n5:c8,k12,o5
  trilude gomoku threats h8h9i8g8i9i7 --rule renju --opponent")]
pub struct Args {
    /// The position, or - to read one a line from stdin
    position: String,
    /// Show the threats of the side that is not to move
    #[arg(long)]
    opponent: bool,
    /// List at most this many chains
    #[arg(long, value_name = "N", default_value_t = 5)]
    top: usize,
    /// Also write the marked board to this file, as an SVG diagram
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    args.rules.rules()?;
    let mut prover = Prover::new(MEMORY_MIB);
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?.free();
        let position = if args.opponent { after_a_pass(&position) } else { position };
        prover.clear();
        answer(&position, &args, &mut prover)
    })
}

fn answer(position: &Position, args: &Args, prover: &mut Prover) -> Result<Answer> {
    let side = Position::SIDES[position.turn().index()];
    let mut json = json!({ "side": side.to_lowercase(), "fives": [], "codes": {}, "chains": [] });
    if let Some(ending) = verdict(position) {
        draw(position, args, |_| None)?;
        return Ok(Answer { text: position.diagram() + &ending, json });
    }
    let signs = Donors::of(position, position.turn(), Depth::SHALLOW);
    let mut chains = Donors::of(position, position.turn(), Depth::FULL).chains(position);
    chains.truncate(args.top);
    let fives = fives(position);
    let sign = |point| match mark(signs.code(point)) {
        _ if fives.contains(&point) => Some('F'),
        _ if position.is_forbidden(point) => Some('#'),
        None if chains.iter().any(|chain| chain.acceptor.joint == point) => Some('+'),
        other => other,
    };
    draw(position, args, sign)?;
    let board = position.marked_diagram(sign);
    let mut codes: Vec<_> =
        position.rules().points().map(|point| (point, signs.code(point))).collect();
    codes.retain(|&(_, code)| code > 0);
    codes.sort_by_key(|&(_, code)| std::cmp::Reverse(code));
    let listed: Vec<_> = codes.iter().map(|(point, code)| format!("{point} {code}")).collect();

    let mut text = format!("{board}{LEGEND}\n\n{side}'s signs: ");
    text += &if listed.is_empty() { "none".into() } else { listed.join(", ") };
    text += if chains.is_empty() { "\nNo chain of donors leads to a fork.\n" } else { "\n" };
    let mut objects = Vec::new();
    for chain in &chains {
        let verdict = check(chain, position, prover);
        text += &describe(chain, &verdict);
        objects.push(chain_json(chain, &verdict));
    }
    json["fives"] = json!(names(&fives));
    json["codes"] =
        Map::from_iter(codes.iter().map(|(point, code)| (point.to_string(), json!(code)))).into();
    json["chains"] = objects.into();
    Ok(Answer { text, json })
}

/// Writes the SVG diagram, if one was asked for.
fn draw(position: &Position, args: &Args, sign: impl Fn(Move) -> Option<char>) -> Result<()> {
    let Some(path) = &args.svg else { return Ok(()) };
    let (mut drawing, rules) = (svg::draw(position, None), position.rules());
    for point in rules.points() {
        // The diagram has its own mark for a forbidden point.
        if let Some(sign) = sign(point).filter(|&sign| sign != '#') {
            svg::mark_threat(&mut drawing, rules, point, position.turn(), &sign.to_string());
        }
    }
    write_atomically(path, drawing.to_svg().as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}

fn fives(position: &Position) -> Vec<Move> {
    let wins = |&mv: &Move| {
        let mut after = position.clone();
        after.play(mv).is_ok() && after.outcome().is_some_and(|outcome| outcome.winner.is_some())
    };
    position.moves().into_iter().filter(wins).collect()
}

/// The letter for one of [`Donors::code`]'s codes.
fn mark(code: u16) -> Option<char> {
    Some(match code {
        0 => return None,
        THREE | DELAY_BY_THREE => 'C',
        DILAY_BY_THREE | TWO_DILAYS => 'c',
        FOUR => 'M',
        DILAY_BY_FOUR | DELAY_BY_FOUR => 'm',
        OPEN_FOUR.. => 'D',
        _ => '*',
    })
}

/// Tries a chain's first move against every defence.
fn check(chain: &Chain, position: &Position, prover: &mut Prover) -> Verdict {
    let kind = if chain.is_delay { Kind::Vcf } else { Kind::Vct };
    let signals = Signals::default();
    let budget = Budget::new(&Limits::nodes(NODES_PER_CHAIN), &signals, 1);
    prover.solve_from(position, Some(chain.moves[0]), kind, &mut Prover::counter(&budget))
}

fn threat(sign: Sign) -> &'static str {
    match sign {
        Sign::Four => "a four",
        Sign::Three => "an open three",
    }
}

fn describe(chain: &Chain, verdict: &Verdict) -> String {
    let (class, means) = if chain.is_delay { ("Delay", "fours") } else { ("Dilay", "threats") };
    let mut text = format!("\n{class}: {}\n", names(&chain.moves).join(" "));
    let donors = chain.donors.iter().map(|donor| ("donor", donor));
    for (role, sequence) in donors.chain([("acceptor", &chain.acceptor)]) {
        let Sequence { ends: [from, to], shape, value, needs, joint, makes } = sequence;
        text += &format!(
            "  {role} {from}-{to} {shape} (value {value}): after {}, {joint} makes {}\n",
            names(needs).join(" and "),
            threat(*makes)
        );
    }
    let ([one, other], first) = (chain.fork.map(threat), chain.moves[0]);
    text +=
        &format!("  joint square {}: it makes {one} and {other} at once\n", chain.acceptor.joint);
    text + &match verdict {
        Verdict::Win(line) => format!("  Proved: {first} wins, as in {}\n", names(line).join(" ")),
        Verdict::None => format!("  Refuted: no win by {means} begins with {first}\n"),
        Verdict::Unknown => format!("  Not settled: no quick proof begins with {first}\n"),
    }
}

fn chain_json(chain: &Chain, verdict: &Verdict) -> Value {
    let sequence = |sequence: &Sequence| {
        json!({
            "ends": names(&sequence.ends),
            "shape": sequence.shape,
            "code": sequence.code(),
            "value": sequence.value,
            "joint": sequence.joint.to_string(),
        })
    };
    let (result, line) = verdict_keys(verdict);
    json!({
        "class": if chain.is_delay { "delay" } else { "dilay" },
        "moves": names(&chain.moves),
        "donors": chain.donors.iter().map(sequence).collect::<Vec<_>>(),
        "acceptor": sequence(&chain.acceptor),
        "result": result,
        "line": line,
    })
}
