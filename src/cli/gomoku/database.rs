//! `trilude gomoku database`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use indicatif::ProgressBar;
use parking_lot::Mutex;
use serde_json::json;
use trilude_core::job::Shard;
use trilude_core::search::run_threads;
use trilude_core::text::{self, Charset, Encoding, UTF_8};
use trilude_gomoku::database::{Database, Exchanged, Place};
use trilude_gomoku::engine::Growth;
use trilude_gomoku::{Engine, Position, Rule};

use crate::Engine as _;
use crate::cli::answer::{Answer, Globals};
use crate::cli::rules::RuleArgs;
use crate::cli::values::thread_count;

/// Grow, look into, merge and exchange analysis databases
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude gomoku database grow my.tdb h8i9j10 --rule renju --searches 500
  trilude gomoku database show my.tdb h8i9j10 --rule renju
  trilude gomoku database import my.tdb other.tdb rapfi.db openings.lib
  trilude gomoku best h8i9j10 --rule renju --option Database=my.tdb")]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Grow(Grow),
    /// List what is known of a position and its moves
    Show {
        database: PathBuf,
        /// A position, or - to read one a line from stdin
        #[arg(default_value = "startpos")]
        position: String,
        #[command(flatten)]
        rules: RuleArgs<Position>,
    },
    /// Count the positions
    Stats {
        database: PathBuf,
    },
    /// Add other databases, Rapfi's .db files and RenLib libraries
    #[command(visible_alias = "merge")]
    Import {
        /// The database to create or add to
        database: PathBuf,
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[command(flatten)]
        foreign: Foreign,
    },
    /// Write Rapfi's .db, or a RenLib library if the name ends in .lib
    Export {
        database: PathBuf,
        file: PathBuf,
        #[command(flatten)]
        foreign: Foreign,
    },
}

#[derive(clap::Args)]
struct Foreign {
    /// The rule of a RenLib library
    #[arg(long, default_value_t = Rule::Renju)]
    rule: Rule,
    /// The encoding of a library's texts, or an old .db's, such as gbk [default: UTF-8]
    #[arg(long, value_name = "NAME", value_parser = text::encoding)]
    encoding: Option<&'static Encoding>,
}

/// Search the likeliest lines from some positions; run it again to resume, or with more to go on
#[derive(clap::Args)]
struct Grow {
    /// The database to create or extend
    database: PathBuf,
    /// Under an opening rule, startpos stands for the 26 openings or for the engine's proposals
    #[arg(default_value = "startpos")]
    positions: Vec<String>,
    /// How many searched positions each is to have
    #[arg(long, value_name = "N", default_value_t = 100)]
    searches: usize,
    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// How many moves each search scores
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u16).range(1..))]
    top: u16,
    /// Each thread grows one of the positions, or they all search the only one
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u16,
    /// Grow only the K-th of N parts of the positions
    #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
    shard: Shard,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

fn existing(path: &Path) -> Result<Database> {
    ensure!(path.exists(), "there is no database {}", path.display());
    Ok(Database::open(path)?)
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let warn = |exchanged: &Exchanged| {
        exchanged.warnings.iter().for_each(|text| notice!("warning: {text}"))
    };
    let answer = match args.command {
        Command::Grow(args) => grow(&args)?,
        Command::Show { database, position, rules } => {
            let database = existing(&database)?;
            return globals.answer(&position, |text| show(&database, &rules.position(text)?));
        }
        Command::Stats { database } => stats(&existing(&database)?)?,
        Command::Import { database, files, foreign } => {
            let database = Database::open(&database)?;
            for file in files {
                warn(&database.import(&file, foreign.rule, &Charset::new(foreign.encoding))?);
            }
            stats(&database)?
        }
        Command::Export { database, file, foreign } => {
            let exchanged = existing(&database)?.export(
                &file,
                foreign.rule,
                foreign.encoding.unwrap_or(UTF_8),
            )?;
            warn(&exchanged);
            let text = format!("{} holds {} positions", file.display(), exchanged.positions);
            Answer { text, json: json!({ "positions": exchanged.positions }) }
        }
    };
    Ok(globals.print(&answer)?)
}

fn stats(database: &Database) -> Result<Answer> {
    let [mut positions, mut scored, mut searched, mut decided, mut comments] = [0_usize; 5];
    database.for_each(|_, entry| {
        positions += 1;
        scored += usize::from(entry.move_score().is_some());
        searched += usize::from(entry.nodes > 0);
        decided += usize::from(entry.is_decided());
        comments += usize::from(!entry.comment.is_empty());
    })?;
    Ok(Answer {
        text: format!(
            "{positions} positions: {scored} scored, {searched} searched, {decided} decided, {comments} with a comment"
        ),
        json: json!({ "positions": positions, "scored": scored, "searched": searched, "decided": decided, "comments": comments }),
    })
}

fn show(database: &Database, position: &Position) -> Result<Answer> {
    let place = Place::of(position).context("the numbers of its stones fit no game")?;
    let entry = database.get(&place.key)?;
    let is_known = entry.is_some();
    let entry = entry.unwrap_or_default();
    // One of the moves that come to the same, the best first.
    let children = database.children(position)?.into_iter().rev();
    let distinct: BTreeMap<_, _> = children.map(|child| (child.key.clone(), child)).collect();
    let mut children: Vec<_> = distinct.into_values().collect();
    children.sort_by_key(|child| {
        std::cmp::Reverse(child.entry.move_score().map(|score| score.centi()))
    });

    let (mut text, mut moves) = (String::new(), Vec::new());
    for child in children {
        let (mv, score, tag) = (child.mv.to_string(), child.entry.move_score(), child.entry.tag());
        let (depth, nodes) = (child.entry.depth, child.entry.nodes);
        let mark = entry.marks.get(&place.inward(child.mv));
        let shown =
            score.map_or_else(String::new, |score| format!("{score:>10} {tag:>4}  depth {depth}"));
        text += format!("{mv:<4}{shown}  {}", mark.map_or("", String::as_str)).trim_end();
        text += "\n";
        let score = score.map(|score| score.centi());
        moves.push(json!({ "move": mv, "score": score, "tag": tag, "depth": depth, "nodes": nodes, "text": mark }));
    }
    text += &entry.comment.replace(|c: char| c.is_control() && c != '\n', " ");
    if text.is_empty() {
        text = if is_known { "No move is known." } else { "The position is not known." }.into();
    }
    Ok(Answer {
        text,
        json: json!({ "known": is_known, "comment": entry.comment, "moves": moves }),
    })
}

fn grow(args: &Grow) -> Result<Answer> {
    let mut beginnings = Vec::new();
    for text in &args.positions {
        beginnings.extend(Engine::beginnings(&args.rules.position(text)?));
    }
    let own = (0..).zip(beginnings).filter(|&(nth, _)| args.shard.owns(nth));
    let beginnings: Vec<_> = own.map(|(_, beginning)| beginning).collect();
    let database = Database::open(&args.database)?;
    let growth = Growth { size: args.searches, nodes: args.nodes, lines: args.top.into() };
    let bar = ProgressBar::new((beginnings.len() as u64).saturating_mul(args.searches as u64));

    let count = usize::from(args.threads).min(beginnings.len()).max(1);
    let mut workers = Vec::new();
    for _ in 0..count {
        let mut engine = Engine::default();
        engine.set_option("OpeningBook", "false")?;
        engine.set_option("Threads", &(usize::from(args.threads) / count).to_string())?;
        workers.push((engine, 0_usize, Ok(())));
    }
    let pending = Mutex::new(beginnings.iter());
    let work = |(engine, searches, result): &mut (Engine, usize, std::io::Result<()>)| {
        *result = std::iter::from_fn(|| pending.lock().next()).try_for_each(|beginning| {
            engine.new_game();
            engine.grow(&database, beginning, growth, &mut |was_searched| {
                *searches += usize::from(was_searched);
                bar.inc(1);
            })
        });
    };
    run_threads(&mut workers, work, |_, worker| work(worker));
    bar.finish_and_clear();
    let searches = workers.into_iter().map(|(_, searches, result)| result.map(|()| searches));
    let searches = searches.sum::<std::io::Result<usize>>()?;
    let mut answer = stats(&database)?;
    answer.text = format!("Made {searches} searches. {}", answer.text);
    answer.json["searches"] = searches.into();
    Ok(answer)
}
