//! `trilude match`, `trilude openings`, and the hidden commands that a match starts as children.

mod engines;
mod file;
mod given;
mod keys;
mod openings;
mod progress;
mod rules;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;

use super::answer::{Answer, Globals, Usage, cannot_apply};
use super::cluster::{self, Job, Needs};
use crate::arena::{self, Folder, Format, Protocol, Standings, State, Venue, WireLog};
use crate::games::GameName;
use given::Given;
use progress::Progress;
use settings::Settings;
use trilude_core::job::Shard;

const EXAMPLES: &str = "\
Examples:
  trilude match checkers --engine self --engine self --set 2.option.Level=club --time 20ms
  trilude match gomoku --rule renju --engine self --engine gomocup:./pbrain-rapfi --tc 10+0.1
  trilude match backgammon --match 7 --engine self --engine gnubg:gnubg --out results
  trilude match checkers --engine uci:./new --engine uci:./old --nodes 20000 --sprt 0,15
  trilude match --config event.toml --shard 2/8 --out shard2
  trilude match --merge shard* --out results
  trilude match --show results
  trilude match --check gomocup:./pbrain-mine";

#[derive(clap::Subcommand)]
pub enum Command {
    Match(Box<Args>),
    Openings(openings::Args),
    /// Kills an engine when the match that started it has gone
    #[command(hide = true)]
    MatchWatchdog,
    /// Calls a CheckerBoard engine for a match
    #[command(hide = true)]
    MatchHost {
        library: PathBuf,
    },
}

/// Play a match or tournament between engines
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Read the event from a TOML file; flags take precedence over it
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Try this engine's protocol and say what is wrong with it
    #[arg(long, value_name = "SPEC", conflicts_with_all = ["engines", "config", "merge"])]
    check: Option<String>,
    /// Join the results of an event's shards
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["engines", "config"])]
    merge: Vec<PathBuf>,
    /// Print the standings and the games in play of a folder, running or finished
    #[arg(long, value_name = "DIR", conflicts_with_all = ["engines", "config", "merge", "check"])]
    show: Option<PathBuf>,
    // It stands before the settings, which take their values away as they are read.
    #[command(flatten)]
    given: Given,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(command: Command, globals: &Globals) -> Result<()> {
    match command {
        Command::Match(args) if !args.merge.is_empty() => {
            args.given.warn::<Settings>("--merge", |flag| flag.get_id() == "out");
            print(&arena::merge(&args.merge, args.settings.out.as_deref())?, globals)
        }
        Command::Match(mut args) => match (args.check.take(), args.show.take()) {
            (Some(spec), _) => {
                args.given.warn::<Settings>("--check", |flag| {
                    let is_for_engines =
                        |heading| heading == "Engines" || GameName::named(heading).is_some();
                    let id = flag.get_id();
                    id == "game"
                        || id == "log"
                        || id != "restart" && flag.get_help_heading().is_some_and(is_for_engines)
                });
                check(spec, args.settings, globals)
            }
            (_, Some(dir)) => {
                args.given.warn::<Settings>("--show", |_| false);
                show(&dir, globals)
            }
            _ => play(*args, globals),
        },
        Command::Openings(args) => openings::run(&args, globals),
        Command::MatchWatchdog => Ok(arena::watchdog()?),
        Command::MatchHost { library } => arena::host(&library),
    }
}

fn bad_usage(error: anyhow::Error) -> Usage {
    Usage(format!("{error:#}"))
}

fn venue(settings: &Settings, globals: &Globals) -> Result<Venue> {
    let (interrupt, stop) = crossbeam::channel::unbounded();
    let mut interrupt = Some(interrupt);
    ctrlc::set_handler(move || drop(interrupt.take()))?;
    let open = |path: &PathBuf| {
        path.parent().map(std::fs::create_dir_all);
        WireLog::open(path).with_context(|| format!("cannot write {}", path.display()))
    };
    let log = settings.log.as_ref().map(open).transpose()?;
    Ok(Venue { executable: globals.program()?, tables: globals.tables(), stop, log })
}

fn print(standings: &Standings, globals: &Globals) -> Result<()> {
    Ok(globals.print(&Answer { text: standings.to_string(), json: standings.json() })?)
}

/// As JSON it prints what the run printed, and before the summary the games in play.
fn show(dir: &Path, globals: &Globals) -> Result<()> {
    let folder = Folder::open(dir)?;
    if globals.json {
        for game in folder.games(0)? {
            globals.print(&Answer { text: String::new(), json: json!(game?) })?;
        }
    }
    for game in folder.playing() {
        let ([first, second], moves) = (&game.names, game.script.moves.len());
        let text = format!("In play: game {}, {first} against {second}, {moves} moves", game.game);
        globals.print(&Answer { text, json: json!({ "playing": game }) })?;
    }
    let (mut text, mut json) = (folder.standings().to_string(), folder.standings().json());
    if folder.state() == State::Stopped {
        text += "\nThe event has stopped; the command that began it resumes it.";
    }
    json["state"] = json!(folder.state());
    Ok(globals.print(&Answer { text, json })?)
}

impl Args {
    fn into_settings(self) -> Result<Settings> {
        Ok(match &self.config {
            Some(path) => self.settings.over(file::read(path)?),
            None => self.settings,
        })
    }
}

/// Adds the event's shards to a cluster's job, and their merge.
pub fn split(args: Args, job: &mut Job) -> Result<()> {
    if args.check.is_some() || args.show.is_some() || !args.merge.is_empty() {
        return Err(cluster::cannot_split());
    }
    let settings = args.into_settings()?;
    let plan = settings.plan().map_err(bad_usage)?;
    if matches!(plan.event.format, Format::Swiss { .. }) {
        bail!(Usage("a Swiss event cannot be split: each round is paired by the last".into()));
    }
    if plan.shard != Shard::WHOLE {
        cannot_apply("--shard", "a cluster, which shares out the games itself");
    }
    let Some(out) = settings.seed.and(plan.out) else {
        bail!(Usage("a match on a cluster needs --seed and --out".into()));
    };
    let merge = ["match".into(), format!("--out={}", cluster::text(&out)?)];
    job.shard_and_merge("--out", Needs::cpus(plan.concurrency), |_, parts| [&merge, parts].concat())
}

fn play(args: Args, globals: &Globals) -> Result<()> {
    let settings = args.into_settings()?;
    let plan = settings.plan().map_err(bad_usage)?;
    let is_own = |entrant: &arena::Entrant| entrant.protocol == Protocol::Own;
    let uses_tables = plan.event.adjudication.tables || plan.event.engines.iter().any(is_own);
    // A cluster names the tables to every shard.
    if globals.has_tables() && !uses_tables && plan.shard == Shard::WHOLE {
        cannot_apply("--tables", "an event without `self` or --adjudicate-tables");
    }
    let mut progress = Progress::new(globals);
    let standings = arena::run(&plan, &venue(&settings, globals)?, &mut |news| progress.hear(news));
    drop(progress);
    let standings = standings?;
    print(&standings, globals)?;
    match plan.out {
        _ if standings.is_finished() => Ok(()),
        Some(_) => bail!("interrupted; the same command resumes"),
        None => bail!("interrupted; with --out, an event can be resumed"),
    }
}

fn check(spec: String, mut settings: Settings, globals: &Globals) -> Result<()> {
    settings.engines.specs = vec![spec];
    let (entrant, terms) = settings.candidate().map_err(bad_usage)?;
    let findings = arena::check(&entrant, &terms, &venue(&settings, globals)?)?;
    for finding in &findings {
        let verdict = if finding.passed { "ok  " } else { "FAIL" };
        let text = format!("{verdict} {}: {}", finding.check, finding.detail);
        globals.print(&Answer {
            text: text.trim_end_matches([':', ' ']).into(),
            json: json!(finding),
        })?;
    }
    match findings.iter().filter(|finding| !finding.passed).count() {
        0 => Ok(()),
        failed => bail!("{} failed {failed} of {} checks", entrant.name, findings.len()),
    }
}
