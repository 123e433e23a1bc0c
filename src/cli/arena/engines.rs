//! The flags that name a match's engines and say what each is allowed.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytesize::ByteSize;

use super::keys::parse_keys;
use crate::arena::{Entrant, Protocol, TimeControl};
use crate::cli::answer::cannot_apply;
use crate::cli::values::{parse_option, parse_time};

const DEFAULT_MOVE_TIME: Duration = Duration::from_millis(100);
const MOST_ODDS: f64 = 1000.0;

#[derive(clap::Args)]
#[command(next_help_heading = "Engines")]
pub struct EngineFlags {
    /// self, or PROTOCOL:COMMAND with uci, ugi, hub, gomocup, ubgi, gnubg or checkerboard
    #[arg(long = "engine", id = "engines", value_name = "SPEC")]
    pub specs: Vec<String>,
    /// A setting of the N-th engine alone: name, dir, odds, frame, option.NAME, or any flag below
    #[arg(long = "set", value_name = "N.KEY=VALUE")]
    settings: Vec<String>,
    #[command(flatten)]
    shared: Allowance,
    /// The `[[engine]]` tables of a file. They come before the engines of `--engine`.
    #[arg(skip)]
    pub described: Vec<Description>,
}

/// An engine's spec, and its own settings as keys and values.
#[derive(Clone)]
pub struct Description {
    pub spec: String,
    pub settings: Vec<(String, String)>,
}

/// What can be set for all engines or for one.
#[derive(Clone, clap::Args)]
struct Allowance {
    /// Time for each move, such as 500ms [default: 100ms, if no limit is given]
    #[arg(long, value_name = "T", value_parser = |text: &str| Typed::read(text, parse_positive_time))]
    time: Option<Typed<Duration>>,
    /// A clock for the game and its increment, such as 10+0.1 or 2m
    #[arg(long, value_name = "BASE+INC", value_parser = |text: &str| Typed::read(text, parse_clock))]
    tc: Option<Typed<(Duration, Duration)>>,
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    depth: Option<u32>,
    /// How far an engine may overstep its time [default: 250ms; more for CheckerBoard engines]
    #[arg(long, value_name = "T", value_parser = parse_time)]
    margin: Option<Duration>,
    /// How long an engine may take to start, or over a move with no time limit [default: 60s]
    #[arg(long, value_name = "T", value_parser = parse_positive_time)]
    timeout: Option<Duration>,
    /// The memory limit to pass on, such as 350MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_memory)]
    memory: Option<u64>,
    /// Start a new process for each game
    #[arg(long)]
    restart: bool,
    /// An engine option
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
}

/// A value, and the text that it was read from.
#[derive(Clone)]
struct Typed<T> {
    value: T,
    text: String,
}

impl<T> Typed<T> {
    fn read(text: &str, parse: fn(&str) -> Result<T>) -> Result<Self> {
        Ok(Self { value: parse(text)?, text: text.split_whitespace().collect() })
    }
}

/// One engine's own settings.
#[derive(clap::Parser)]
struct Own {
    #[arg(long)]
    name: Option<String>,
    #[arg(long)]
    dir: Option<PathBuf>,
    #[arg(long)]
    odds: Option<f64>,
    #[arg(long, value_parser = ["turned", "plain"])]
    frame: Option<String>,
    #[command(flatten)]
    allowance: Allowance,
}

impl Allowance {
    fn limits(&self) -> TimeControl {
        let (clock, increment) = self.tc.as_ref().map(|tc| tc.value).unzip();
        let move_time = self.time.as_ref().map(|time| time.value);
        let Self { nodes, depth, .. } = *self;
        TimeControl { move_time, clock, increment: increment.unwrap_or_default(), nodes, depth }
    }

    /// The settings that were given and that mean nothing to this engine, each with the reason.
    fn idle(&self, entrant: &Entrant) -> Vec<(&'static str, &'static str)> {
        let is_gnubg = entrant.protocol == Protocol::Gnubg;
        let only_times = is_gnubg || entrant.protocol == Protocol::CheckerBoard;
        let (untold, running) = ("whose protocol cannot say it", "a server that already runs");
        let is_timed = entrant.limits.is_timed() && !is_gnubg;
        let cases = [
            (self.time.is_some() && is_gnubg, "--time", untold),
            (self.tc.is_some() && is_gnubg, "--tc", untold),
            (self.nodes.is_some() && only_times, "--nodes", untold),
            (self.depth.is_some() && only_times, "--depth", untold),
            (self.memory.is_some() && is_gnubg, "--memory", untold),
            (self.margin.is_some() && !is_timed, "--margin", "which is held to no time"),
            (self.restart && entrant.address().is_some(), "--restart", running),
            (entrant.dir.is_some() && entrant.address().is_some(), "dir", running),
        ];
        cases.into_iter().filter(|case| case.0).map(|(_, flag, why)| (flag, why)).collect()
    }

    /// These settings, with `general` filling their gaps. Search limits are replaced as a whole.
    fn over(self, general: &Self) -> Self {
        let limited = if self.limits() == TimeControl::default() { general } else { &self };
        Self {
            margin: self.margin.or(general.margin),
            timeout: self.timeout.or(general.timeout),
            memory: self.memory.or(general.memory),
            restart: self.restart || general.restart,
            options: [&general.options[..], &self.options].concat(),
            ..limited.clone()
        }
    }
}

impl EngineFlags {
    /// These flags, with `file` filling their gaps.
    pub fn over(self, file: Self) -> Self {
        Self { shared: self.shared.over(&file.shared), described: file.described, ..self }
    }

    pub fn entrants(&self) -> Result<Vec<Entrant>> {
        let mut entrants: Vec<Entrant> = Vec::new();
        for (number, description) in (1..).zip(self.descriptions()?) {
            let entrant = self.entrant(&description, &entrants);
            entrants.push(entrant.with_context(|| format!("engine {number}"))?);
        }
        Ok(entrants)
    }

    fn descriptions(&self) -> Result<Vec<Description>> {
        let bare = |spec: &String| Description { spec: spec.clone(), settings: Vec::new() };
        let mut engines: Vec<_> =
            self.described.iter().cloned().chain(self.specs.iter().map(bare)).collect();
        for setting in &self.settings {
            let parts = setting
                .split_once('=')
                .and_then(|(key, value)| Some((key.split_once('.')?, value)));
            let Some(((number, key), value)) = parts else {
                bail!("bad setting {setting:?}: expected N.KEY=VALUE, such as 2.nodes=500");
            };
            let engine = number
                .parse()
                .ok()
                .and_then(|number: usize| engines.get_mut(number.checked_sub(1)?));
            let engine = engine
                .with_context(|| format!("bad setting {setting:?}: there is no engine {number}"))?;
            engine.settings.push(match key.strip_prefix("option.") {
                Some(name) => ("option".into(), format!("{name}={value}")),
                None => (key.into(), value.into()),
            });
        }
        Ok(engines)
    }

    fn entrant(&self, description: &Description, earlier: &[Entrant]) -> Result<Entrant> {
        let own: Own = parse_keys(&description.settings)?;
        let allowance = own.allowance.over(&self.shared);
        let mut limits = allowance.limits();
        if limits == TimeControl::default() {
            limits.move_time = Some(DEFAULT_MOVE_TIME);
        }
        if let Some(odds) = own.odds {
            ensure!(
                (1.0 / MOST_ODDS..=MOST_ODDS).contains(&odds),
                "odds are a factor within {MOST_ODDS} of 1"
            );
            limits = limits.scaled(odds);
        }
        let plain = Entrant::new(&description.spec)?;
        let is_taken = earlier.iter().any(|other| other.name == plain.name);
        let name =
            if is_taken { format!("{} {}", plain.name, earlier.len() + 1) } else { plain.name };
        let (clock, move_time) = (allowance.tc.as_ref(), allowance.time.as_ref());
        let typed = limits.describe(clock.map(|tc| &*tc.text), move_time.map(|time| &*time.text));
        let entrant = Entrant {
            name: own.name.unwrap_or(name),
            dir: own.dir,
            options: allowance.options.clone(),
            limits,
            typed_limits: own.odds.is_none().then_some(typed),
            margin: allowance.margin,
            timeout: allowance.timeout.unwrap_or(plain.timeout),
            memory: allowance.memory,
            restart: allowance.restart,
            plain_frame: own.frame.as_deref() == Some("plain"),
            ..plain
        };
        let mut idle = allowance.idle(&entrant);
        if own.frame.is_some() && entrant.protocol != Protocol::Hub {
            idle.push(("frame", "which does not speak Hub"));
        }
        let is_scaled =
            entrant.protocol != Protocol::Gnubg && (limits.is_timed() || limits.nodes.is_some());
        if own.odds.is_some() && !is_scaled {
            idle.push(("odds", "which is told no time or nodes"));
        }
        for (flag, why) in idle {
            cannot_apply(flag, &format!("{:?}, {why}", entrant.name));
        }
        Ok(entrant)
    }
}

/// Protocols count in milliseconds, and to some of them 0 means no limit.
fn parse_positive_time(text: &str) -> Result<Duration> {
    let time = parse_time(text.trim()).map_err(anyhow::Error::msg)?;
    ensure!(time.as_millis() > 0, "expected at least 1ms");
    Ok(time)
}

fn parse_clock(text: &str) -> Result<(Duration, Duration)> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok((parse_positive_time(base)?, parse_time(increment.trim()).map_err(anyhow::Error::msg)?))
}

fn parse_memory(text: &str) -> Result<u64> {
    let size = text.parse().ok().filter(|&size| size >= ByteSize::mb(1));
    size.map(|size: ByteSize| size.as_u64())
        .ok_or_else(|| anyhow!("expected 1MB or more, with its unit"))
}
