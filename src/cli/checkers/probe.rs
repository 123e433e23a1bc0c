//! `trilude checkers probe`.

use std::fmt::Write as _;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use serde_json::json;

use super::tables::Estimate;
use crate::checkers::{self, Probe, TableValue};
use crate::cli::values::parse_time;
use crate::cli::{Answer, Globals};
use crate::{Game, Outcome};
use trilude_checkers::endgame::build::{Job, is_built};
use trilude_checkers::endgame::proof::{Proof, prove};
use trilude_checkers::endgame::{self, Miss, Slice, Tables, Wdl};
use trilude_checkers::records::{self, Record};
use trilude_checkers::{Move, Position};

/// Look a position up in the endgame tables
///
/// Gives the result for the side to move, the MTC (plies up to and including the next capture or
/// man's move), each move's value and the best line. Where a table is absent it says how to build
/// it. Beyond 8 pieces it searches into the tables for a proof.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers probe W:WK23,K27:B12,K28
  trilude checkers probe W:WK23,K27:B12,K28 --pdn > first-position.pdn
  trilude checkers probe - --json < positions.txt")]
pub struct Args {
    /// A PDN FEN, or - to read one a line from stdin
    position: String,
    /// Print best play to the end of the game as PDN, with each only move marked
    #[arg(long)]
    pdn: bool,
    /// How long to search for a proof beyond 8 pieces
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_time)]
    time: Duration,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let prober = checkers::Tables::open(globals.tables());
    let tables = &prober.0;
    globals.answer(&args.position, |text| {
        let position = Position::parse(text, &())?;
        let answer = match (tables.wdl(position.board()), Slice::holding(position.board())) {
            (Ok(_), _) => known(&prober, &position, args.pdn),
            (Err(miss), _) if !miss.is_absence() || args.pdn => Err(miss.into()),
            (Err(miss), Some(slice)) => Ok(unbuilt(&position, slice, &miss, &globals.tables())),
            (Err(_), None) => searched(tables, &position, args.time),
        };
        prober.take_warnings().iter().for_each(|warning| notice!("warning: {warning}"));
        answer
    })
}

fn known(prober: &checkers::Tables, position: &Position, pdn: bool) -> Result<Answer> {
    if pdn {
        prober.0.recover_mtc(position.board(), &|| false)?;
    }
    let Probe { value, is_too_slow, moves, line } = prober.probe(position)?;
    let game = pdn.then(|| play_out(&prober.0, position, value.wdl)).transpose()?;
    let line = game.as_ref().map_or(line, |game| game.main.moves().collect());
    let line = format_line(position, &line);

    let mut text =
        format!("{}\n{}: {}\n", position.diagram().trim_end(), mover(position), describe(value));
    if is_too_slow {
        text += "The 40-move rule would draw the game first.\n";
    }
    let mut listed = Vec::new();
    for (mv, value) in moves {
        let mv = position.format_move(mv);
        writeln!(text, "  {mv:<8}{}", describe(value))?;
        listed.push(json!({ "move": mv, "result": value.wdl.to_string(), "mtc": value.mtc }));
    }
    if !line.is_empty() {
        writeln!(text, "Best line: {}", line.join(" "))?;
    }
    let result = value.wdl.to_string();
    let mut json = json!({ "result": result, "mtc": value.mtc, "line": line, "proved": true, "moves": listed });
    if let Some(game) = game {
        text = records::write(&game);
        json["pdn"] = text.as_str().into();
    }
    Ok(Answer { text, json })
}

/// Best play to the end. A draw ends by rule; a win goes on even past the 40-move rule.
fn play_out(tables: &Tables, start: &Position, wdl: Wdl) -> Result<Record> {
    let (mut record, mut position) = (Record::new(start.clone()), start.clone());
    while position.outcome().is_none() {
        tables.recover_mtc(position.board(), &|| false)?;
        let ranked = tables.rank(&position, &position.moves())?;
        let best = ranked[0];
        if best.value.mtc.is_none() {
            bail!("the MTC file of {position} is needed to play it out");
        }
        let step = record.main.push(best.mv);
        if ranked.get(1).is_some_and(|second| second.value.wdl < best.value.wdl) {
            step.marks.push('*');
        }
        position.play(best.mv)?;
        if wdl != Wdl::Draw && matches!(position.outcome(), Some(Outcome { winner: None, .. })) {
            step.comment = "The 40-move rule would draw the game here.".into();
            position.waive_draw();
        }
    }
    record.result = position.outcome();
    Ok(record)
}

/// Writes a line that may run past a draw by rule.
fn format_line(position: &Position, line: &[Move]) -> Vec<String> {
    let mut board = *position.board();
    let write = |&mv: &Move| {
        let text = board.format_move(mv);
        board = board.after(mv);
        text
    };
    line.iter().map(write).collect()
}

fn unbuilt(position: &Position, slice: Slice, miss: &Miss, tables: &Path) -> Answer {
    let folder = endgame::folder(tables);
    let absent = slice.with_needs().into_iter().filter(|&slice| !is_built(&folder, slice));
    let cost = Estimate::new(&absent.map(Job::new).collect::<Vec<_>>());
    let mut command = format!("trilude checkers tables build --for {position}");
    if tables != trilude_core::folders::default_tables() {
        command += &format!(" --tables {}", shell_words::quote(&tables.to_string_lossy()));
    }
    let text = format!(
        "{}: unknown, as {miss}. To solve it, run\n  {command}\nThat builds {cost}.",
        mover(position)
    );
    let json = json!({
        "result": "unknown",
        "mtc": null,
        "line": [],
        "proved": false,
        "reason": miss.to_string(),
        "command": command,
        "cost": cost.json(),
    });
    Answer { text, json }
}

fn searched(tables: &Tables, position: &Position, time: Duration) -> Result<Answer> {
    let started = Instant::now();
    let Proof { at_least, at_most, line } =
        prove(tables, position.board(), &|| started.elapsed() >= time)?;
    let (proved, line) = (at_least == at_most, format_line(position, &line));
    let search = format!("a search into the {}-piece tables", tables.max_pieces());
    let verdict = match (at_least, at_most) {
        _ if proved => format!("{at_least}, proved by {search}\nLine: {}", line.join(" ")),
        (Wdl::Loss, Wdl::Win) => format!("unknown, not proved by {search}"),
        _ => format!("unknown; {search} proves only that it is a {at_least} or a {at_most}"),
    };
    let json = json!({
        "result": if proved { at_least.to_string() } else { "unknown".into() },
        "mtc": (proved && at_least == Wdl::Draw).then_some(0),
        "line": line,
        "proved": proved,
        "at_least": at_least.to_string(),
        "at_most": at_most.to_string(),
    });
    Ok(Answer { text: format!("{}: {verdict}", mover(position)), json })
}

fn mover(position: &Position) -> String {
    format!("{} to move", Position::SIDES[position.turn().index()])
}

fn describe(TableValue { wdl, mtc }: TableValue) -> String {
    match mtc {
        _ if wdl == Wdl::Draw => wdl.to_string(),
        Some(mtc) => format!("{wdl}, MTC {mtc}"),
        None => format!("{wdl}, with no MTC file"),
    }
}
