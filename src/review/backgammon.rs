//! Reviews backgammon: the equity that each play and cube decision gives up.

use super::findings::{Findings, Mistake, Severity, Standing, Tally};
use super::{Judge, Review, Reviewed, Watch};
use crate::{Engine as _, Game, Limits, Line, Request, Score};
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Engine, Move, Position};
use trilude_core::with;

/// GNU Backgammon's 2-ply.
const DEFAULT_DEPTH: u32 = 3;
/// The equity lost that makes an inaccuracy, a mistake and a blunder, as in GNU Backgammon.
const THRESHOLDS: [f64; 3] = [0.04, 0.08, 0.16];
/// Not doubling counts as a decision if doubling would have lost less than this, which makes
/// error rates comparable with GNU Backgammon's.
const CLOSE_CUBE: f64 = 0.16;

impl Reviewed for Position {
    type Judge = Analyst;
}

pub(crate) struct Analyst {
    engine: Engine,
    limits: Limits,
}

/// One choice, with equities for the player who made it.
struct Decision {
    best: Move,
    best_equity: f64,
    played_equity: f64,
    /// The chance of winning the game after the move that was played.
    prospects: f64,
    /// Whether it is one of those over which errors are averaged.
    counts: bool,
}

impl Analyst {
    /// The best `count` of the moves in `only`, or of all, with their equities.
    fn rank(
        &mut self,
        position: &Position,
        only: &[Move],
        count: usize,
        watch: &mut Watch,
    ) -> Vec<(Move, f64)> {
        let request = with!(Request::new(self.limits), lines = count, only = only.to_vec());
        let rated = |line: Line<Move>| match line.score {
            Score::Equity(equity) => Some((line.moves[0], equity.into())),
            _ => None,
        };
        let lines = watch.search(&mut self.engine, position, &request);
        lines.into_iter().filter_map(rated).collect()
    }

    /// `None` where there was no choice.
    fn decision(
        &mut self,
        position: &Position,
        played: Move,
        watch: &mut Watch,
    ) -> Option<Decision> {
        let legal = position.moves();
        let is_choice = position.throw(0).is_none() && legal.len() > 1 && legal.contains(&played);
        if !is_choice {
            return None;
        }
        let ranked = if position.dice().is_some() {
            match *self.rank(position, &[], 1, watch) {
                [(best, _)] if best != played => self.rank(position, &[best, played], 2, watch),
                ref ranked => ranked.to_vec(),
            }
        } else {
            self.rank(position, &[], legal.len(), watch)
        };
        let equity = |wanted| Some(ranked.iter().find(|&&(mv, _)| mv == wanted)?.1);
        let &(best, best_equity) = ranked.first()?;
        let counts =
            played.0 != Action::Roll || best_equity - equity(Move(Action::Double))? < CLOSE_CUBE;
        let prospects = match played.0 {
            Action::Drop => 0.0,
            _ => self.engine.chances(played)?.win.into(),
        };
        Some(Decision { best, best_equity, played_equity: equity(played)?, prospects, counts })
    }
}

impl Judge<Position> for Analyst {
    fn new(engine: Engine, limits: Option<Limits>) -> Self {
        let limits = limits.unwrap_or(Limits::depth(DEFAULT_DEPTH));
        Self { engine, limits }
    }

    fn examine(&mut self, review: &Review<Position>, watch: &mut Watch) -> Findings<Move> {
        self.engine.new_game();
        let mut tallies = [Tally::default(); 2];
        let mut findings = Findings { standings: vec![None], ..Findings::default() };
        for (step, played) in review.record.main.moves().enumerate() {
            watch.report(step, review.record.main.steps.len());
            if watch.is_stopped() {
                break;
            }
            let position = &review.positions[step];
            let Some(decision) = self.decision(position, played, watch) else {
                findings.standings.push(None);
                continue;
            };
            let Decision { best, best_equity, played_equity, prospects, counts } = decision;
            let (side, loss) = (position.turn(), best_equity - played_equity);
            tallies[side.index()] += Tally { decisions: counts.into(), equity_lost: loss };
            let [played_score, better_score] =
                [played_equity, best_equity].map(|equity| Score::Equity(equity as f32));
            findings.standings.push(Some(Standing::new(side, played_score, prospects)));
            if let Some(severity) = Severity::of(loss, THRESHOLDS) {
                let (kind, better) = (kind(position.phase(), played.0), vec![best]);
                let mistake =
                    Mistake { step, severity, kind, loss, played_score, better_score, better };
                findings.mistakes.push(mistake);
            }
        }
        Findings { tallies: Some(tallies), ..findings }
    }
}

fn kind(phase: Phase, played: Action) -> &'static str {
    match (phase, played) {
        (Phase::Play(_), _) => "checker play",
        (_, Action::Double) => "wrong double",
        (_, Action::Take) => "wrong take",
        (_, Action::Drop) => "wrong drop",
        (_, Action::Beaver) => "wrong beaver",
        _ => "missed double",
    }
}
