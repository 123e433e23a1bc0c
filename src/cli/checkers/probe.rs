//! `trilude checkers probe`.

use std::fmt::Write as _;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde_json::json;

use super::tables::Estimate;
use crate::checkers::{self, Probe, TableValue};
use crate::cli::review::files::Reading;
use crate::cli::values::{parse_time, thread_count};
use crate::cli::{Answer, Globals};
use crate::{Engine as _, Game, Outcome};
use trilude_checkers::endgame::build::{Job, is_built};
use trilude_checkers::endgame::proof::Proof;
use trilude_checkers::endgame::{self, Miss, Slice, Tables, Wdl};
use trilude_checkers::records::{self, Record};
use trilude_checkers::{Engine, Move, Position};

/// The search's hash table and its cache of tables, in MiB. Only what is used is mapped.
const SEARCH_MIB: &str = "512";

/// Look a position up in the endgame tables
///
/// Gives the result for the side to move, the MTC (plies up to and including the next capture or
/// man's move), each move's value and the best line. Above the tables it searches down to them,
/// says what that has proved, and names the table that would settle the rest. Given a PDN file of
/// problems, it says for each whether the stated result and the first move hold.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude checkers probe W:WK23,K27:B12,K28
  trilude checkers probe W:WK23,K27:B12,K28 --pdn > first-position.pdn
  trilude checkers probe - --json < positions.txt
  trilude checkers probe problems.pdn --time 10s")]
pub struct Args {
    /// A PDN FEN, - to read one a line from stdin, or a PDN file of problems
    position: String,
    /// Print best play to the end of the game as PDN, with each only move marked
    #[arg(long)]
    pdn: bool,
    /// How long to search for a proof above the tables
    #[arg(long, value_name = "T", default_value = "2s", value_parser = parse_time)]
    time: Duration,
    /// The threads of that search
    #[arg(long, default_value_t = 1, value_parser = thread_count())]
    threads: u16,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let prober = checkers::Tables::open(globals.tables());
    let (tables, mut engine) = (&prober.0, None);
    let path = Path::new(&args.position);
    if path.is_file() || path.extension().is_some_and(|end| end.eq_ignore_ascii_case("pdn")) {
        ensure!(!args.pdn, "--pdn plays out one position, and cannot take a file");
        return super::problems::check(
            &mut solver(&args, globals)?,
            (path, &args.reading),
            args.time,
            globals,
        );
    }
    globals.answer(&args.position, |text| {
        let position = Position::parse(text, &())?;
        let answer = match (tables.wdl(position.board()), Slice::holding(position.board())) {
            (Ok(_), _) => known(&prober, &position, args.pdn),
            (Err(miss), _) if !miss.is_absence() || args.pdn => Err(miss.into()),
            (Err(miss), slice) => {
                let engine = match &mut engine {
                    Some(engine) => engine,
                    none => none.insert(solver(&args, globals)?),
                };
                let mut answer = searched(engine, &position, args.time)?;
                if let Some(slice) = slice {
                    add_unbuilt(&mut answer, &position, slice, &miss, &globals.tables());
                }
                Ok(answer)
            }
        };
        let searches = engine.iter().flat_map(|engine| engine.tables().take_warnings());
        for warning in prober.take_warnings().into_iter().chain(searches) {
            notice!("warning: {warning}");
        }
        answer
    })
}

/// The engine that searches above the tables.
fn solver(args: &Args, globals: &Globals) -> Result<Engine> {
    let mut engine = Engine::default();
    engine.set_option("Tables", &globals.tables().to_string_lossy())?;
    engine.set_option("Threads", &args.threads.to_string())?;
    ["Hash", "TableCache"].iter().try_for_each(|name| engine.set_option(name, SEARCH_MIB))?;
    Ok(engine)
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

/// Says which table would tell all about the position.
fn add_unbuilt(answer: &mut Answer, position: &Position, slice: Slice, miss: &Miss, tables: &Path) {
    let folder = endgame::folder(tables);
    let absent = slice.with_needs().into_iter().filter(|&slice| !is_built(&folder, slice));
    let cost = Estimate::new(&absent.map(Job::new).collect::<Vec<_>>());
    let mut command = format!("trilude checkers tables build --for {position}");
    if tables != trilude_core::folders::default_tables() {
        command += &format!(" --tables {}", shell_words::quote(&tables.to_string_lossy()));
    }
    answer.text +=
        &format!("\nFor its exact value, as {miss}, run\n  {command}\nThat builds {cost}.");
    answer.json["reason"] = miss.to_string().into();
    answer.json["command"] = command.into();
    answer.json["cost"] = cost.json();
}

fn searched(engine: &mut Engine, position: &Position, time: Duration) -> Result<Answer> {
    let solution = engine.solve(position.board(), time)?;
    let Proof { at_least, at_most, ref line } = solution.proof;
    let (proved, line) = (solution.proved().is_some(), format_line(position, line));
    let search = format!("a search into the {}-piece tables", engine.tables().max_pieces());
    let mut verdict = match (at_least, at_most) {
        _ if proved => format!("{at_least}, proved by {search}\nLine: {}", line.join(" ")),
        (Wdl::Loss, Wdl::Win) => format!("unknown, not proved by {search}"),
        _ => format!("unknown; {search} proves only that it is a {at_least} or a {at_most}"),
    };
    let mut json = json!({
        "result": if proved { at_least.to_string() } else { "unknown".into() },
        "mtc": (proved && at_least == Wdl::Draw).then_some(0),
        "line": line,
        "proved": proved,
        "at_least": at_least.to_string(),
        "at_most": at_most.to_string(),
        "likely": solution.likely().map(|likely| likely.to_string()),
    });
    if let Some(best) = solution.best.as_ref().filter(|_| !proved) {
        let pv = format_line(position, &best.moves);
        write!(verdict, "\nEstimate {}: {}", best.score, pv.join(" "))?;
        (json["score"], json["pv"]) = (best.score.to_string().into(), pv.into());
    }
    Ok(Answer { text: format!("{}: {verdict}", mover(position)), json })
}

pub fn mover(position: &Position) -> String {
    format!("{} to move", Position::SIDES[position.turn().index()])
}

fn describe(TableValue { wdl, mtc }: TableValue) -> String {
    match mtc {
        _ if wdl == Wdl::Draw => wdl.to_string(),
        Some(mtc) => format!("{wdl}, MTC {mtc}"),
        None => format!("{wdl}, with no MTC file"),
    }
}
