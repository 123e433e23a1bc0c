//! The flags that set an engine up and limit its search.

use std::time::Duration;

use anyhow::Result;

use super::Globals;
use super::values::{parse_option, parse_time, thread_count};
use crate::games::{GameName, with_game};
use crate::{Analysis, Engine, Limits, OptionKind, OptionSpec, Progress, Request, Signals};
use trilude_core::Plugin;
use trilude_core::game::MoveOf;
use trilude_core::with;

/// The time for a search that is given no limit.
const DEFAULT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(next_help_heading = "Search")]
pub struct Thinking {
    /// Think for at most this long, such as 500ms
    #[arg(long, value_parser = parse_time, value_name = "T")]
    time: Option<Duration>,
    /// Search this many plies deep
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// Search about this many nodes; with one thread the result repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search with this many threads [default: 1]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// Play at this strength [default: full]
    #[arg(long, ignore_case = true, value_parser = clap::builder::PossibleValuesParser::new(levels()))]
    level: Option<String>,
    /// Set an engine option, such as Hash=256
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
}

/// Every level that some game's engine has.
fn levels() -> Vec<&'static str> {
    let mut levels = Vec::new();
    for game in GameName::ALL {
        let options = with_game!(game, G => <G as Plugin>::Engine::options());
        if let Ok(OptionSpec { kind: OptionKind::Choice { choices, .. }, .. }) =
            OptionSpec::find(&options, OptionSpec::LEVEL.name)
        {
            for level in *choices {
                if !levels.contains(level) {
                    levels.push(*level);
                }
            }
        }
    }
    levels
}

impl Thinking {
    /// Whether any of these flags was given.
    pub fn is_given(&self) -> bool {
        self.given_limits().is_some() || !self.options().is_empty()
    }

    /// The limits that were given, if any were.
    pub fn given_limits(&self) -> Option<Limits> {
        let limits =
            with!(Limits::default(), move_time = self.time, depth = self.depth, nodes = self.nodes);
        (!limits.is_unlimited()).then_some(limits)
    }

    pub fn limits(&self) -> Limits {
        self.given_limits().unwrap_or(Limits::move_time(DEFAULT_TIME))
    }

    /// The engine options that the flags stand for.
    pub fn options(&self) -> Vec<(String, String)> {
        let threads = self.threads.map(|threads| ("Threads".into(), threads.to_string()));
        let level = self.level.clone().map(|level| ("Level".into(), level));
        threads.into_iter().chain(level).chain(self.options.iter().cloned()).collect()
    }

    /// An engine that uses the user's tables.
    pub fn engine<E: Engine>(&self, globals: &Globals) -> Result<E> {
        let mut engine = E::default();
        if let Err(error) = crate::frontend::use_tables(&mut engine, &globals.tables()) {
            notice!("warning: {error}");
        }
        self.configure(engine)
    }

    pub fn configure<E: Engine>(&self, mut engine: E) -> Result<E> {
        for (name, value) in self.options() {
            engine.set_option(&name, &value)?;
        }
        Ok(engine)
    }
}

/// Searches, with warnings going to stderr.
pub fn think<E: Engine>(
    engine: &mut E,
    position: &E::Game,
    request: &Request<MoveOf<E>>,
) -> Analysis<MoveOf<E>> {
    engine.search(position, request, &Signals::default(), &mut |progress| {
        if let Progress::Warning(text) = progress {
            notice!("warning: {text}");
        }
    })
}
