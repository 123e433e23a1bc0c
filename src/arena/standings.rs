//! The state of an event, in memory that does not grow with its length.

use anyhow::{Result, bail, ensure};

use super::event::{Event, Format};
use super::result::{GameResult, Usage};
use super::schedule::{Fixture, Stage};
use super::swiss::Swiss;
use crate::Side;
use trilude_core::job::Shard;
use trilude_core::stats::{Estimate, Pairs, Verdict, ratings};

/// The course of an engine's lead is kept at between this many points and half as many.
const TRAIL_POINTS: usize = 256;
/// How many forfeits are kept in words. The journal has them all.
const LISTED_FORFEITS: usize = 50;

/// One engine's results against one opponent, or against all.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    /// Finished pairs, with each game counting one.
    pub pairs: Pairs,
    /// Finished pairs, with each game counting its points.
    pub points: Pairs,
}

impl Tally {
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// Wins, and half the draws.
    pub fn score(&self) -> f64 {
        self.wins as f64 + self.draws as f64 / 2.0
    }

    /// `gain` is the points won, or lost if negative; `earlier` is that of the pair's other game.
    fn add(&mut self, gain: i64, earlier: Option<i64>) {
        *match gain {
            1.. => &mut self.wins,
            0 => &mut self.draws,
            _ => &mut self.losses,
        } += 1;
        if let Some(earlier) = earlier {
            self.pairs.add(gain.signum() + earlier.signum(), 1);
            self.points.add(gain + earlier, 1);
        }
    }
}

/// One engine's line in the standings.
#[derive(Clone, Debug, Default)]
pub struct Row {
    pub total: Tally,
    pub against: Vec<Tally>,
    pub forfeits: u64,
    pub usage: Usage,
    /// Its Elo against its opponents after so many games, every `stride` pairs.
    pub trail: Vec<(u64, Estimate)>,
    stride: u64,
    /// The pair and the gain of its last game.
    last: Option<(u64, i64)>,
}

impl Row {
    fn add(&mut self, result: &GameResult, side: Side) {
        let gain = result.ending.result.sign(side) * i64::from(result.ending.points);
        let last = self.last.replace((result.pair, gain));
        let earlier = last.filter(|&(pair, _)| pair == result.pair).map(|(_, gain)| gain);
        self.total.add(gain, earlier);
        self.against[result.engines[(!side).index()]].add(gain, earlier);
        self.forfeits += u64::from(result.forfeit.is_some() && gain < 0);
        self.usage.add(result.usage[side.index()]);
        if earlier.is_some() && self.total.pairs.count().is_multiple_of(self.stride) {
            self.trail.push((self.total.games(), self.total.pairs.elo()));
        }
        if self.trail.len() == TRAIL_POINTS {
            self.trail = self.trail.iter().copied().skip(1).step_by(2).collect();
            self.stride *= 2;
        }
    }
}

#[derive(Debug)]
pub struct Standings {
    pub event: Event,
    pub shard: Shard,
    pub games: u64,
    pub scheduled: u64,
    /// In the order of the event's engines.
    pub rows: Vec<Row>,
    pub forfeits: Vec<String>,
    /// The log-likelihood ratio of the sequential test, if there is one.
    pub llr: f64,
    pub verdict: Option<Verdict>,
    pub swiss: Option<Swiss>,
    /// How many builds of this program have played as `self`.
    pub builds: usize,
    /// What is left of the games whose pairings are known.
    pub stage: Stage,
}

impl Standings {
    pub fn new(event: Event, shard: Shard) -> Self {
        let engines = event.engines.len();
        let row = Row { against: vec![Tally::default(); engines], stride: 1, ..Row::default() };
        let rows = vec![row; engines];
        let (swiss, stage, stages) = match event.format {
            Format::Swiss { rounds } => {
                let mut swiss = Swiss::new(engines, event.games);
                let stage = Stage::swiss(&event, 0, swiss.pair());
                (Some(swiss), stage, rounds)
            }
            _ => (None, Stage::fixed(&event, shard), 1),
        };
        Self {
            event,
            shard,
            games: 0,
            scheduled: stages * stage.length(),
            rows,
            forfeits: Vec::new(),
            llr: 0.0,
            verdict: None,
            swiss,
            builds: 0,
            stage,
        }
    }

    /// The game whose result must be added next; `None` once the event is over.
    pub fn due(&self) -> Option<Fixture> {
        self.stage.clone().next().filter(|_| self.verdict.is_none())
    }

    pub fn add(&mut self, result: &GameResult) -> Result<()> {
        let Some(Fixture { game, pair, engines: [a, b], .. }) = self.stage.clone().next() else {
            bail!("game {} is not in the schedule", result.game);
        };
        let is_due = (result.game, result.pair) == (game + 1, pair + 1)
            && (result.engines == [a, b] || result.engines == [b, a]);
        ensure!(is_due, "game {} stands where game {} should", result.game, game + 1);
        self.stage.next();
        self.games += 1;
        for (side, engine) in Side::BOTH.into_iter().zip(result.engines) {
            self.rows[engine].add(result, side);
            if let Some(swiss) = &mut self.swiss {
                swiss.add(engine, result.ending.result.sign(side));
            }
        }
        if self.games < self.scheduled
            && self.stage.clone().next().is_none()
            && let Some(swiss) = &mut self.swiss
        {
            self.stage = Stage::swiss(&self.event, swiss.round, swiss.pair());
        }
        if self.forfeits.len() < LISTED_FORFEITS {
            self.forfeits.extend(
                result.describe_forfeit().map(|why| format!("Game {}: {why}", result.game)),
            );
        }
        if let Some(sprt) = self.event.sprt {
            let Tally { pairs, points, .. } = &self.rows[0].total;
            let is_money = self.event.terms.is_money();
            self.llr = if is_money { sprt.llr_of_points(points) } else { sprt.llr_of_elo(pairs) };
            // A shard plays its whole share: the test is on all the pairs, when they are merged.
            self.verdict = sprt.verdict(self.llr).filter(|_| self.shard == Shard::WHOLE);
        }
        Ok(())
    }

    pub fn is_finished(&self) -> bool {
        self.games == self.scheduled || self.verdict.is_some()
    }

    /// Each engine with its rating, the best first. The error is that of its result against the field.
    pub fn ranking(&self) -> Vec<(usize, Estimate)> {
        let scores = |row: &Row| row.against.iter().map(Tally::score).collect();
        let ratings = ratings(&self.rows.iter().map(scores).collect::<Vec<_>>());
        let estimate =
            |(value, row): (f64, &Row)| Estimate::new(value, row.total.pairs.elo().error);
        let mut ranking: Vec<_> =
            ratings.into_iter().zip(&self.rows).map(estimate).enumerate().collect();
        ranking.sort_by(|(_, a), (_, b)| b.value.total_cmp(&a.value));
        ranking
    }
}
