//! All the settings of an event, whether they come from flags or a file.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::engines::EngineFlags;
use super::rules::RuleFlags;
use crate::Game;
use crate::arena::{self, Adjudication, Entrant, Event, Format, Plan, Protocol, Sprt, Terms};
use crate::cli::answer::cannot_apply;
use trilude_checkers as checkers;
use trilude_core::job::Shard;

const DEFAULT_GAMES: u64 = 100;
const DEFAULT_SWISS_GAMES: u64 = 2;
/// A sequential test is meant to stop itself.
const DEFAULT_SPRT_GAMES: u64 = 100_000;
const DEFAULT_ERROR_RATE: f64 = 0.05;
const DEFAULT_SCORE_MOVES: u32 = 4;
const DEFAULT_DRAW_AFTER: usize = 60;
const MOST_CONCURRENCY: i64 = 1024;

#[derive(clap::Parser)]
#[command(about = None, long_about = None)]
pub struct Settings {
    #[command(flatten)]
    rules: RuleFlags,
    /// Games between each two engines [default: 100; 100000 with --sprt; 2 with --swiss]
    #[arg(long, value_name = "N")]
    games: Option<u64>,
    /// The first engine meets each of the others [default: all meet all]
    #[arg(long)]
    gauntlet: bool,
    /// Play this many rounds by the Swiss system, seeded in the order of the engines
    #[arg(long, value_name = "ROUNDS")]
    swiss: Option<u64>,
    /// Games played at once [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MOST_CONCURRENCY))]
    concurrency: Option<u16>,
    /// Openings as PDN, or one a line: positions, moves or Gomocup offsets [default: built in]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Take the file's openings in random order
    #[arg(long)]
    shuffle: bool,
    /// Decides the dice and the order of openings [default: random, and recorded]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Keep the games, records and report here. The same command then resumes the event
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Play only the K-th of N parts of the event, for --merge
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Write every line to and from the engines to this file
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    #[command(flatten)]
    pub engines: EngineFlags,
    #[command(flatten)]
    test: TestFlags,
    #[command(flatten)]
    adjudication: AdjudicationFlags,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Sequential test")]
struct TestFlags {
    /// Stop once it is clear which of these leads the first engine has: Elo, or in backgammon
    /// money play, points a game
    #[arg(long, value_name = "H0,H1", allow_hyphen_values = true, value_parser = parse_bounds)]
    sprt: Option<[f64; 2]>,
    /// The chance of accepting H1 wrongly [default: 0.05]
    #[arg(long, value_name = "P")]
    alpha: Option<f64>,
    /// The chance of accepting H0 wrongly [default: 0.05]
    #[arg(long, value_name = "P")]
    beta: Option<f64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Adjudication")]
struct AdjudicationFlags {
    /// End a checkers game as soon as the endgame tables know its result
    #[arg(long)]
    adjudicate_tables: bool,
    /// A side wins when both engines put it this many hundredths ahead
    #[arg(long, value_name = "N")]
    win_score: Option<u32>,
    /// A game is drawn when both engines score it within this many hundredths of level
    #[arg(long, value_name = "N")]
    draw_score: Option<u32>,
    /// For how many moves in a row the scores must agree [default: 4]
    #[arg(long, value_name = "N")]
    score_moves: Option<u32>,
    /// Draw no game on scores before this many plies [default: 60]
    #[arg(long, value_name = "N")]
    draw_after: Option<usize>,
    /// Draw a game that reaches this many plies
    #[arg(long, value_name = "N")]
    max_plies: Option<usize>,
}

impl Settings {
    /// These settings, with `file` filling their gaps.
    pub fn over(self, file: Self) -> Self {
        let (test, ruling) = (self.test, self.adjudication);
        Self {
            rules: self.rules.over(file.rules),
            games: self.games.or(file.games),
            gauntlet: self.gauntlet || file.gauntlet && self.swiss.is_none(),
            swiss: self.swiss.or(file.swiss.filter(|_| !self.gauntlet)),
            concurrency: self.concurrency.or(file.concurrency),
            openings: self.openings.or(file.openings),
            shuffle: self.shuffle || file.shuffle,
            seed: self.seed.or(file.seed),
            out: self.out.or(file.out),
            shard: self.shard.or(file.shard),
            log: self.log.or(file.log),
            engines: self.engines.over(file.engines),
            test: TestFlags {
                sprt: test.sprt.or(file.test.sprt),
                alpha: test.alpha.or(file.test.alpha),
                beta: test.beta.or(file.test.beta),
            },
            adjudication: AdjudicationFlags {
                adjudicate_tables: ruling.adjudicate_tables || file.adjudication.adjudicate_tables,
                win_score: ruling.win_score.or(file.adjudication.win_score),
                draw_score: ruling.draw_score.or(file.adjudication.draw_score),
                score_moves: ruling.score_moves.or(file.adjudication.score_moves),
                draw_after: ruling.draw_after.or(file.adjudication.draw_after),
                max_plies: ruling.max_plies.or(file.adjudication.max_plies),
            },
        }
    }

    pub fn plan(&self) -> Result<Plan> {
        ensure!(
            self.shard.is_none() || self.seed.is_some() && self.out.is_some(),
            "a shard needs --out, and the --seed that all the shards share"
        );
        let sprt = self.test.sprt()?;
        ensure!(
            !self.gauntlet || self.swiss.is_none(),
            "an event is a gauntlet or Swiss, not both"
        );
        let (format, games) = match self.swiss {
            Some(rounds) => (Format::Swiss { rounds }, DEFAULT_SWISS_GAMES),
            None if self.gauntlet => (Format::Gauntlet, DEFAULT_GAMES),
            None => (Format::RoundRobin, DEFAULT_GAMES),
        };
        let event = Event {
            terms: self.rules.terms(None)?,
            engines: self.engines.entrants()?,
            format,
            games: self.games.unwrap_or(if sprt.is_some() { DEFAULT_SPRT_GAMES } else { games }),
            seed: self
                .seed
                .or_else(|| arena::recorded_seed(self.out.as_ref()?))
                .unwrap_or_else(random_seed),
            shuffle: self.shuffle,
            sprt,
            adjudication: self.adjudication.rules(),
        };
        event.validate()?;
        self.warn_of_idle_flags(&event);
        Ok(Plan {
            event,
            openings: self.openings.clone(),
            out: self.out.clone(),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            concurrency: self.concurrency.map_or(1, usize::from),
        })
    }

    fn warn_of_idle_flags(&self, event: &Event) {
        let AdjudicationFlags { win_score, draw_score, score_moves, draw_after, .. } =
            self.adjudication;
        let is_scoreless = |entrant: &Entrant| entrant.protocol == Protocol::CheckerBoard;
        let has_scoreless = event.engines.iter().any(is_scoreless);
        let scoreless = "the games of a CheckerBoard engine, which gives no scores";
        for (is_idle, flag, to) in [
            (self.shuffle && self.openings.is_none(), "--shuffle", "an event without --openings"),
            (
                score_moves.is_some() && win_score.or(draw_score).is_none(),
                "--score-moves",
                "an event without --win-score or --draw-score",
            ),
            (
                draw_after.is_some() && draw_score.is_none(),
                "--draw-after",
                "an event without --draw-score",
            ),
            (win_score.is_some() && has_scoreless, "--win-score", scoreless),
            (draw_score.is_some() && has_scoreless, "--draw-score", scoreless),
        ] {
            if is_idle {
                cannot_apply(flag, to);
            }
        }
    }

    /// The one engine that is to be checked, and the terms to check it on.
    pub fn candidate(&self) -> Result<(Entrant, Terms)> {
        let entrant = self.engines.entrants()?.pop().context("there is no engine to check")?;
        let terms = self.rules.terms(entrant.protocol.game().or(Some(checkers::Position::NAME)))?;
        Ok((entrant, terms))
    }
}

impl TestFlags {
    fn sprt(&self) -> Result<Option<Sprt>> {
        ensure!(
            self.sprt.is_some() || self.alpha.or(self.beta).is_none(),
            "alpha and beta need --sprt"
        );
        let [alpha, beta] = [self.alpha, self.beta].map(|rate| rate.unwrap_or(DEFAULT_ERROR_RATE));
        Ok(self.sprt.map(|bounds| Sprt { bounds, alpha, beta }))
    }
}

impl AdjudicationFlags {
    fn rules(&self) -> Adjudication {
        Adjudication {
            tables: self.adjudicate_tables,
            win_score: self.win_score,
            draw_score: self.draw_score,
            score_moves: self.score_moves.unwrap_or(DEFAULT_SCORE_MOVES),
            draw_after: self.draw_after.unwrap_or(DEFAULT_DRAW_AFTER),
            max_plies: self.max_plies,
        }
    }
}

/// From the system's randomness, and short enough for any JSON reader to keep exact.
fn random_seed() -> u64 {
    RandomState::new().hash_one(()) >> (u64::BITS - f64::MANTISSA_DIGITS)
}

fn parse_bounds(text: &str) -> Result<[f64; 2]> {
    let bounds = text
        .split_once(',')
        .and_then(|(low, high)| Some([low.trim().parse().ok()?, high.trim().parse().ok()?]));
    bounds.context("expected two numbers, such as 0,5")
}
