//! The command line: one module a command.

mod answer;
mod arena;
mod backgammon;
mod bench;
mod best;
mod checkers;
mod cluster;
mod convert;
mod describe;
mod engine;
mod games;
mod gomoku;
mod moves;
mod play;
mod review;
mod rules;
mod serve;
mod show;
mod study;
mod thinking;
mod tune;
mod values;

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use crate::frontend::{self, Protocol};
use crate::games::GameName;
use answer::{Answer, Globals, Usage};

const EXAMPLES: &str =
    "With no command, trilude is an engine on stdin and stdout, and its first line of input picks
the protocol: UCI, UGI, Hub, Gomocup or UBGI.

Examples:
  trilude checkers play
  trilude gomoku best h8i9j10 --time 500ms
  trilude backgammon best 43D-65R-55 --top 5
  trilude match gomoku --engine self --engine gomocup:./pbrain-other --games 100 --time 200ms
  trilude review games.pdn --html games.html";

#[derive(Parser)]
#[command(name = "trilude", version, about, after_help = EXAMPLES, args_override_self = true)]
struct Cli {
    #[command(flatten)]
    globals: Globals,
    // Yixin-Board passes this to every engine.
    #[arg(long, hide = true)]
    force_utf8: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// English checkers
    #[command(subcommand)]
    Checkers(checkers::Command),
    /// Gomoku, renju and caro
    #[command(subcommand)]
    Gomoku(gomoku::Command),
    /// Backgammon
    #[command(subcommand)]
    Backgammon(backgammon::Command),
    Serve(serve::Args),
    Engine(engine::Args),
    Study(study::Args),
    #[command(flatten)]
    Arena(arena::Command),
    Review(review::Args),
    Convert(convert::Args),
    Cluster(cluster::Args),
    Bench(bench::Args),
    Tune(tune::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    // Hub GUIs start an engine with this argument.
    #[command(hide = true)]
    Hub,
}

/// Runs the program on its arguments.
pub fn main() -> ExitCode {
    start(None, std::env::args_os().collect())
}

/// Runs the program inside another, such as Python. `program` starts a further copy.
pub fn run_as(program: PathBuf, arguments: Vec<OsString>) -> ExitCode {
    start(Some(program), ["trilude".into()].into_iter().chain(arguments).collect())
}

/// Answers the Gomocup protocol. A build that calls only this leaves the other games out.
pub fn speak_gomocup() -> ExitCode {
    conclude(|| {
        frontend::serve_gomocup();
        Ok(())
    })
}

fn start(program: Option<PathBuf>, words: Vec<OsString>) -> ExitCode {
    conclude(|| {
        let mut cli = Cli::parse_from(words);
        cli.globals.program = program;
        run(cli)
    })
}

/// Does the work, and reports its error.
fn conclude(work: impl FnOnce() -> Result<()> + Send + 'static) -> ExitCode {
    // Searches recurse, and the main thread's stack is small on Windows.
    let thread = std::thread::Builder::new().stack_size(trilude_core::search::STACK_BYTES);
    let result = match thread.spawn(work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Err(error.into()),
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    // Whoever reads our output, `head` perhaps, has seen enough.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::FAILURE;
    }
    notice!("error: {error:#}");
    if error.is::<Usage>() { ExitCode::from(2) } else { ExitCode::FAILURE }
}

fn run(Cli { globals, command, .. }: Cli) -> Result<()> {
    let serve = |protocol| {
        frontend::serve(protocol, GameName::default(), &globals.tables());
        Ok(())
    };
    match command {
        None => serve(None),
        Some(Command::Hub) => serve(Some(Protocol::Hub)),
        Some(Command::Checkers(command)) => checkers::run(command, &globals),
        Some(Command::Gomoku(command)) => gomoku::run(command, &globals),
        Some(Command::Backgammon(command)) => backgammon::run(command, &globals),
        Some(Command::Serve(args)) => serve::run(args, &globals),
        Some(Command::Engine(args)) => engine::run(args, &globals),
        Some(Command::Study(args)) => study::run(args, &globals),
        Some(Command::Arena(command)) => arena::run(command, &globals),
        Some(Command::Review(args)) => review::run(args, &globals),
        Some(Command::Cluster(args)) => cluster::run(args, &globals, split),
        Some(Command::Convert(args)) => convert::run(args, &globals),
        Some(Command::Bench(args)) => bench::run(args, &globals),
        Some(Command::Tune(args)) => tune::run(args, &globals),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "trilude", &mut script);
            Ok(io::Write::write_all(&mut io::stdout(), &script)?)
        }
    }
}

/// Adds the tasks of a command line to a cluster's job.
fn split(words: &[String], job: &mut cluster::Job) -> Result<()> {
    let Cli { globals, command, .. } = Cli::parse_from(words);
    job.use_tables(&globals.tables())?;
    match command {
        Some(Command::Arena(arena::Command::Match(args))) => arena::split(*args, job),
        Some(Command::Backgammon(backgammon::Command::Rollout(args))) => args.split(job),
        Some(Command::Checkers(checkers::Command::Tables(args))) => args.split(&globals, job),
        _ => Err(cluster::cannot_split()),
    }
}

#[test]
fn the_flags_of_every_command_fit_together() {
    Cli::command().debug_assert();
}
