//! `trilude gomoku library`.

use std::fmt::Write as _;
use std::path::PathBuf;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use trilude_core::record::one_line;
use trilude_core::with;
use trilude_gomoku::library::{Continuation, Known, Library, Note, Results};
use trilude_gomoku::{Move, Position};

use crate::Game;
use crate::cli::review::files::Reading;
use crate::cli::{Answer, Globals};
use crate::review::library::{Gathered, gather};

/// How many of the ways to a position are shown as text.
const SHOWN_PATHS: usize = 5;

const EXAMPLES: &str = "Examples:
  trilude gomoku library openings.lib
  trilude gomoku library openings.lib h8i9i7 --encoding gbk
  trilude gomoku library renjunet.rif h8h9 --json";

/// Look a position up in a RenLib library or a collection of games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .lib file, or games in any format
    file: PathBuf,
    /// Moves such as h8i9j10, or - to read one position a line [default: the empty board]
    position: Option<String>,
    #[command(flatten)]
    reading: Reading,
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let source = args.reading.open(&args.file)?;
    let mut checks = args.reading.checks(&args.file, &source, false);
    let gathered = gather(source).with_context(|| args.file.display().to_string())?;
    checks.text()?;
    gathered.warnings.iter().for_each(|warning| notice!("warning: {warning}"));
    if let Some((number, error)) = gathered.refused.first() {
        let count = gathered.refused.len();
        notice!("warning: games left out: {count}; the first is game {number}, {error}");
    }
    let library = &gathered.library;
    let rules = with!(library.rules(), rule = args.reading.rule.unwrap_or(library.rules().rule));
    globals.answer(args.position.as_deref().unwrap_or("startpos"), |text| {
        let position = Position::parse(text, &rules)?;
        let mut answer = describe(library, &position, &library.explore(&position))?;
        if args.position.is_none() {
            add_figures(&gathered, &mut answer);
        }
        Ok(answer)
    })
}

fn add_figures(Gathered { library, version, .. }: &Gathered, answer: &mut Answer) {
    let figures = library.figures();
    let first_line: Vec<_> = library.first_line(Library::ROOT).map(|mv| mv.to_string()).collect();
    answer.text = format!(
        "{} moves in {} lines, the longest of {}; {} comments.\nFirst line: {}\n{}",
        figures.nodes,
        figures.leaves,
        figures.depth,
        figures.comments,
        first_line.join(" "),
        answer.text
    );
    answer.json["library"] = json!({
        "version": version.map(|[major, minor]| format!("{major}.{minor}")),
        "nodes": figures.nodes,
        "leaves": figures.leaves,
        "depth": figures.depth,
        "comments": figures.comments,
        "first_line": first_line,
    });
}

fn describe(library: &Library, position: &Position, known: &Known) -> Result<Answer> {
    let spell = |node| library.path(node).iter().map(Move::to_string).collect::<String>();
    let paths: Vec<_> = known.occurrences.iter().map(|found| spell(found.node)).collect();
    let letters = || known.moves.iter().zip('A'..='N');
    let letter = |point| letters().find(|(next, _)| next.mv == point).map(|(_, letter)| letter);
    let mut text = position.marked_diagram(letter);
    match &paths[..] {
        [] => text += "The position is not in the library.\n",
        [only] if only.is_empty() => {}
        _ => {
            let more = if paths.len() > SHOWN_PATHS { ", ..." } else { "" };
            writeln!(
                text,
                "In the library as {}{more}",
                paths[..paths.len().min(SHOWN_PATHS)].join(", ")
            )?;
        }
    }
    for comment in known.comments.iter().flat_map(|comment| comment.lines()) {
        writeln!(text, "{}", one_line(comment))?;
    }
    if known.results.games > 0 {
        writeln!(text, "  {:<6}{:>7}{:>7}{:>7}{:>7}", "", "games", "Black", "draws", "White")?;
        writeln!(text, "  {:<6}{}", "all", columns(known.results))?;
    }
    for next in &known.moves {
        let results =
            if known.results.games > 0 { columns(next.results) + "  " } else { String::new() };
        let row =
            format!("{} {:<6}{results}{}", letter(next.mv).unwrap_or(' '), next.mv, remarks(next));
        writeln!(text, "{}", row.trim_end())?;
    }
    let mut json =
        json!({ "position": position.to_string(), "found": paths, "comments": known.comments });
    add_results(&mut json, known.results);
    json["moves"] = known.moves.iter().map(continuation_json).collect();
    Ok(Answer { text, json })
}

fn columns(Results { games, wins: [black, white], draws }: Results) -> String {
    format!("{games:>7}{black:>7}{draws:>7}{white:>7}")
}

fn remarks(next: &Continuation) -> String {
    let mut words = Vec::new();
    words.extend(next.is_transposition.then(|| "(transposes)".to_owned()));
    for note in &next.notes {
        words.extend(note.is_marked.then(|| "(marked)".to_owned()));
        words.extend((!note.board_text.is_empty()).then(|| format!("[{}]", note.board_text)));
        words.extend(note.comment().lines().next().map(str::to_owned));
    }
    one_line(&words.join(" "))
}

fn add_results(json: &mut Value, Results { games, wins, draws }: Results) {
    (json["games"], json["wins"], json["draws"]) = (games.into(), json!(wins), draws.into());
}

fn continuation_json(next: &Continuation) -> Value {
    let comments = next.notes.iter().map(Note::comment).filter(|comment| !comment.is_empty());
    let mut json = json!({
        "move": next.mv.to_string(),
        "twins": next.twins.iter().map(Move::to_string).collect::<Vec<_>>(),
        "transposition": next.is_transposition,
        "comments": comments.collect::<Vec<_>>(),
        "marked": next.notes.iter().any(|note| note.is_marked),
        "board_text": next.notes.iter().map(|note| &note.board_text).find(|text| !text.is_empty()),
    });
    add_results(&mut json, next.results);
    json
}
