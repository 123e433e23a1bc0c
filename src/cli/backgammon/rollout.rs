//! `trilude backgammon rollout`.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::cube;
use super::eval::{CHANCES_HEADING, chances_to_json, percentages, warn};
use crate::api::backgammon::{DEEPEST, MOST_TRIALS, RolloutRequest, RolloutResult};
use crate::cli::best::rounded;
use crate::cli::cluster::{Job, Needs};
use crate::cli::describe::picture;
use crate::cli::rules::RuleArgs;
use crate::cli::values::{parse_option, thread_count};
use crate::cli::{Answer, Globals};
use crate::{Engine as _, Game};
use trilude_backgammon::engine::rollout::{Estimate, Ledger, Rollout};
use trilude_backgammon::position::Action;
use trilude_backgammon::{Engine, Move, Position};
use trilude_core::job::Shard;

const SAVE_EVERY: Duration = Duration::from_secs(5);
/// The trials after which a target error is given up.
const TRIALS_FOR_ERROR: u64 = 36_000;

/// Play a position out many times, to rank its plays or settle its cube decision
///
/// With dice the best plays are compared; without, no double and double/take. Luck is measured and
/// taken out of each game. The result depends on the seed, but not on the threads.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  trilude backgammon rollout 43D-65R-55 --top 4 --threads 2
  trilude backgammon rollout 21 --move '13/11 6/5' --move '24/23 13/11' --truncate 10
  trilude backgammon rollout 43D-65R-55 --top 6 --error 0.005
  trilude backgammon rollout -B-abCCD----bC-----bc-bba- --trials 20000 --state cube.json")]
pub struct Args {
    /// A position, `startpos`, or `-` to read one a line from stdin
    #[arg(allow_hyphen_values = true)]
    position: String,
    /// Games for each play or cube action [default: 1296, or at most 36000 with --error]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(2..=MOST_TRIALS))]
    trials: Option<u64>,
    /// Stop once the equities have this standard error, and drop plays that are clearly worse
    #[arg(long, visible_alias = "target-error", value_name = "EQUITY", value_parser = parse_error, conflicts_with = "shard")]
    error: Option<f32>,
    /// Roll out this many of the plays that look best [default: 3]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=100))]
    top: Option<u16>,
    /// Roll out this play instead; may be repeated
    #[arg(long = "move", value_name = "PLAY", conflicts_with = "top")]
    moves: Vec<String>,
    /// Evaluate each game after this many turns instead of finishing it
    #[arg(long, value_name = "TURNS", value_parser = value_parser!(u32).range(1..))]
    truncate: Option<u32>,
    /// Choose the plays within the games at this depth
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=i64::from(DEEPEST)))]
    depth: u32,
    /// Selects the dice
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Play with this many threads
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = thread_count())]
    threads: u16,
    /// Keep the trials in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Play only this part of the trials
    #[arg(long, value_name = "K/N", default_value = "1/1")]
    shard: Shard,
    /// Take the trials in these state files as played
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,
    /// Set an engine option, such as MatchEquityTable=FILE
    #[arg(long = "option", value_name = "NAME=VALUE", value_parser = parse_option)]
    options: Vec<(String, String)>,
    #[command(flatten)]
    rules: RuleArgs<Position>,
}

fn parse_error(text: &str) -> Result<f32, &'static str> {
    let error = text.parse().ok().filter(|&error: &f32| error > 0.0 && error <= 1.0);
    error.ok_or("expected an equity above 0 and up to 1, such as 0.005")
}

fn read_plays(position: &Position, texts: &[String]) -> Result<Vec<Move>> {
    let read = |text: &String| {
        let mv = position.parse_move(text)?;
        ensure!(matches!(mv.0, Action::Play(_)), "{text:?} is not a play of the dice");
        Ok(mv)
    };
    texts.iter().map(read).collect()
}

fn unusable(path: &Path) -> String {
    format!("cannot use {}", path.display())
}

pub fn run(args: Args, globals: &Globals) -> Result<()> {
    let has_files = args.state.is_some() || !args.merge.is_empty();
    ensure!(
        !has_files || args.position != "-",
        "a state file holds one position, so it cannot go with -"
    );
    let mut engine = Engine::default();
    if let Err(error) = crate::frontend::use_tables(&mut engine, &globals.tables()) {
        notice!("warning: {error}");
    }
    engine.set_option("Threads", &args.threads.to_string())?;
    for (name, value) in &args.options {
        engine.set_option(name, value)?;
    }
    globals.answer(&args.position, |text| {
        let position = args.rules.position(text)?;
        let saved = args.saved()?;
        let request = args.request(&position)?;
        let mut moves = request.moves(&mut engine, &position)?;
        if let Some((_, ledger)) = saved.first().filter(|_| request.plays.is_empty()) {
            // Another net may have picked other plays.
            let picked = read_plays(&position, ledger.moves()).ok();
            moves = picked.filter(|picked| picked.len() == moves.len()).unwrap_or(moves);
        }
        let rollout = request.rollout(&engine, &position, &moves);
        let result = RolloutResult::new(&rollout, &moves, &args.play(&rollout, saved)?);
        warn(&engine);
        let mut answer = describe(&position, &result);
        if let Some(equities) = result.cube {
            cube::add_decision(&mut answer, &equities, true);
        }
        Ok(answer)
    })
}

impl Args {
    /// Adds the rollout's shards to a cluster's job, and their merge.
    pub fn split(&self, job: &mut Job) -> Result<()> {
        self.rules.position(&self.position)?;
        ensure!(self.error.is_none(), "--error cannot apply to shards: give --trials");
        job.shard_and_merge("--state", Needs::cpus(self.threads.into()), Job::whole_with)
    }

    fn trials(&self) -> u64 {
        self.trials.unwrap_or(if self.error.is_some() {
            TRIALS_FOR_ERROR
        } else {
            RolloutRequest::default().trials
        })
    }

    /// The state and the files to merge.
    fn saved(&self) -> Result<Vec<(&Path, Ledger)>> {
        let paths = self.state.iter().filter(|path| path.exists()).chain(&self.merge);
        paths
            .map(|path| Ok((&**path, Ledger::open(path).with_context(|| unusable(path))?)))
            .collect()
    }

    fn request(&self, position: &Position) -> Result<RolloutRequest> {
        if position.dice().is_none() {
            ensure!(self.moves.is_empty(), "--move needs a position with dice");
            if self.top.is_some() {
                notice!("warning: --top cannot apply to a position without dice");
            }
        }
        let Self { seed, depth, truncate: truncation, error: target_error, .. } = *self;
        let top = self.top.map_or(RolloutRequest::default().top, Into::into);
        let (trials, plays) = (self.trials(), read_plays(position, &self.moves)?);
        Ok(RolloutRequest { trials, seed, depth, truncation, plays, top, target_error })
    }

    fn play(&self, rollout: &Rollout, saved: Vec<(&Path, Ledger)>) -> Result<Ledger> {
        let mut ledger = rollout.ledger();
        for (path, saved) in saved {
            ledger.add(saved).with_context(|| unusable(path))?;
        }
        let save = |ledger: &Ledger| self.state.iter().try_for_each(|path| ledger.save(path));
        if let Some(reason) = rollout.why_closed(&ledger) {
            notice!("warning: no trial can be added to the {} saved: {reason}", ledger.trials());
            if !self.merge.is_empty() {
                save(&ledger).context("cannot write the state file")?;
            }
            return Ok(ledger);
        }
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} trials, {eta} left")?;
        let bar = ProgressBar::new(self.trials()).with_style(style).with_position(ledger.trials());
        let mut saved = Instant::now();
        let report = |ledger: &Ledger| {
            bar.set_position(ledger.trials());
            if saved.elapsed() >= SAVE_EVERY {
                saved = Instant::now();
                save(ledger)?;
            }
            Ok(())
        };
        // The first save finds a file that cannot be written before any work is at stake.
        let played = save(&ledger).and_then(|()| rollout.run(&mut ledger, self.shard, report));
        bar.finish_and_clear();
        played.and_then(|()| save(&ledger)).context("cannot write the state file")?;
        Ok(ledger)
    }
}

/// The first line's figures are also those of the whole answer.
fn describe(position: &Position, result: &RolloutResult) -> Answer {
    let name = |mv: Move| match mv.0 {
        Action::Roll => "no double".into(),
        Action::Double => "double, take".into(),
        _ => position.format_move(mv),
    };
    let rows: Vec<_> = result.lines.iter().map(|(mv, estimate)| (name(*mv), estimate)).collect();
    let trials = result.trials;
    let width = rows.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    let mut text = format!("{}\n{:width$}   Equity{CHANCES_HEADING}\n", picture(position), "");
    for (name, estimate) in &rows {
        let Estimate { chances, equity, chance_errors, equity_error, trials: played, .. } =
            estimate;
        text += &format!("{name:width$} {equity:+8.4}{}", percentages(chances.to_array()));
        text += &if *played < trials { format!("  dropped after {played}\n") } else { "\n".into() };
        text += &format!("{:>width$} {equity_error:8.4}{}\n", "+/-", percentages(*chance_errors));
    }
    text += &format!("\n{trials} trials each; +/- gives standard errors\n");

    let lines: Vec<_> = rows.iter().map(|(name, estimate)| line_to_json(name, estimate)).collect();
    let mut json = lines.first().cloned().unwrap_or_default();
    json["trials"] = trials.into();
    json["lines"] = lines.into();
    Answer { text, json }
}

fn line_to_json(name: &str, estimate: &Estimate) -> Value {
    let figures = |chances, equity| {
        let mut json = chances_to_json(chances);
        json["equity"] = rounded(equity);
        json
    };
    let mut json = figures(estimate.chances.to_array(), estimate.equity);
    json["move"] = json!(name);
    json["trials"] = estimate.trials.into();
    json["standard_error"] = figures(estimate.chance_errors, estimate.equity_error);
    json
}
