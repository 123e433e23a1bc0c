//! Judges the games without dice, by searching every position.

use super::findings::{Findings, Mistake, Problem, Severity, Standing, opposite};
use super::{Review, Reviewed, search};
use crate::{Engine, Game, Limits, Line, Outcome, Request, Score, Side};
use trilude_core::game::MoveOf;
use trilude_core::record::stated;
use trilude_core::with;

/// The loss of prospects that makes an inaccuracy, a mistake and a blunder.
const THRESHOLDS: [f64; 3] = [0.12, 0.2, 0.3];
/// How many times the usual effort goes into a move that looks wrong, and into a problem.
const SECOND_LOOK: u32 = 4;
const PROBLEM_LOOK: u32 = 16;
/// The longest line that is given after a better move whose score is only an estimate.
const ESTIMATED_LINE_PLIES: usize = 8;

/// A source of scores for one game.
pub(super) trait Oracle {
    type Game: Reviewed;
    /// What it is to pass up a forced win for a move that still looks winning, if anything.
    const SLOWER_WIN: Option<Severity>;

    /// Whether `start` was set up, and so may be a problem.
    fn is_set_up(start: &Self::Game) -> bool;

    /// The best line in a position that has a move, found with `effort` times the usual work.
    fn best(
        &mut self,
        position: &Self::Game,
        effort: u32,
        warnings: &mut Vec<String>,
    ) -> Option<Line<<Self::Game as Game>::Move>>;

    /// The share of the game's point that an estimated score promises.
    fn prospects(centi: i32) -> f64;
}

/// `limits` with `effort` times the nodes and time.
pub(super) fn scaled(limits: Limits, effort: u32) -> Limits {
    let nodes = limits.nodes.map(|nodes| nodes.saturating_mul(effort.into()));
    with!(limits, nodes, move_time = limits.move_time.map(|time| time * effort))
}

/// An engine's best line.
pub(super) fn best_line<E: Engine>(
    engine: &mut E,
    position: &E::Game,
    limits: Limits,
    warnings: &mut Vec<String>,
) -> Option<Line<MoveOf<E>>> {
    search(engine, position, &Request::new(limits), warnings).into_iter().next()
}

pub(super) fn judge<O: Oracle>(
    oracle: &mut O,
    review: &Review<O::Game>,
) -> Findings<<O::Game as Game>::Move> {
    let mut critic = Critic { oracle, warnings: Vec::new() };
    let Review { record, positions, .. } = review;
    let last = positions.len() - 1;
    let is_set_up = O::is_set_up(&record.start);
    let effort = |step| if step == 0 && is_set_up && last == 0 { PROBLEM_LOOK } else { 1 };
    // From the end backwards, so that each search knows what the later ones found.
    let mut lines: Vec<_> =
        (0..=last).rev().map(|step| critic.look(&positions[step], effort(step))).collect();
    lines.reverse();
    let mut findings = Findings::default();
    for (step, played) in record.main.moves().enumerate() {
        let before = &positions[step];
        // A move that broke the rules has left the position as it was.
        let is_foul = positions[step + 1] == *before;
        let worth = if is_foul { Score::Loss(1) } else { opposite(lines[step + 1].score, 1) };
        if fault::<O>(lines[step].score, worth).is_some() && before.moves().len() > 1 {
            let after = (!is_foul).then(|| &positions[step + 1]);
            findings.mistakes.extend(critic.second_look(step, before, played, after));
        }
    }
    let standing = |(position, line): (&O::Game, &Line<_>)| {
        Some(Standing::new(position.turn(), line.score, prospects::<O>(line.score)))
    };
    findings.standings = positions.iter().zip(&lines).map(standing).collect();
    let Line { score, moves, .. } = lines.swap_remove(0);
    let proved = proved(score, record.start.turn());
    if is_set_up && (last == 0 || proved.is_some()) {
        findings.problem = Some(Problem { score, proved, line: moves });
    }
    findings.warnings = critic.warnings;
    findings
}

struct Critic<'a, O> {
    oracle: &'a mut O,
    warnings: Vec<String>,
}

impl<O: Oracle<Game = G>, G: Reviewed> Critic<'_, O> {
    /// The best line, which has no moves once the game is over.
    fn look(&mut self, position: &G, effort: u32) -> Line<G::Move> {
        let score = match position.outcome().map(|outcome| outcome.winner) {
            Some(Some(winner)) if winner == position.turn() => Score::Win(0),
            Some(Some(_)) => Score::Loss(0),
            Some(None) => Score::Centi(0),
            None => match self.oracle.best(position, effort, &mut self.warnings) {
                Some(line) => return line,
                None => Score::Centi(0),
            },
        };
        Line::new(score, Vec::new())
    }

    /// Searches harder, and both moves to the same horizon, before calling `played` a mistake.
    fn second_look(
        &mut self,
        step: usize,
        before: &G,
        played: G::Move,
        after: Option<&G>,
    ) -> Option<Mistake<G::Move>> {
        let mut worth = |after: &G| opposite(self.look(after, SECOND_LOOK).score, 1);
        let played_score = after.map_or(Score::Loss(1), &mut worth);
        let Line { score: mut better_score, moves: mut better, .. } =
            self.look(before, SECOND_LOOK);
        let best = *better.first().filter(|&&best| best != played)?;
        if matches!(better_score, Score::Centi(_)) {
            let mut instead = before.clone();
            instead.play(best).ok()?;
            let reply = self.look(&instead, SECOND_LOOK);
            better_score = opposite(reply.score, 1);
            better = [best].into_iter().chain(reply.moves).take(ESTIMATED_LINE_PLIES).collect();
        }
        better.truncate(before.format_line(&better).len());
        let (severity, kind) = fault::<O>(better_score, played_score)?;
        let kind = if after.is_some() { kind } else { "forbidden move" };
        let loss = prospects::<O>(better_score) - prospects::<O>(played_score);
        Some(Mistake { step, severity, kind, loss, played_score, better_score, better })
    }
}

fn prospects<O: Oracle>(score: Score) -> f64 {
    match score {
        Score::Win(_) | Score::TableWin(_) => 1.0,
        Score::Loss(_) | Score::TableLoss(_) => 0.0,
        _ => O::prospects(score.centi()),
    }
}

fn proved(score: Score, mover: Side) -> Option<Outcome> {
    match score {
        Score::Win(_) | Score::TableWin(_) => Some(stated(Some(mover), 1)),
        Score::Loss(_) | Score::TableLoss(_) => Some(stated(Some(!mover), 1)),
        Score::TableDraw => Some(stated(None, 0)),
        _ => None,
    }
}

/// How bad a move worth `played` is where `best` could be had, and in what way.
fn fault<O: Oracle>(best: Score, played: Score) -> Option<(Severity, &'static str)> {
    use Score::{Loss, TableDraw, TableLoss, TableWin, Win};
    let severity = Severity::of(prospects::<O>(best) - prospects::<O>(played), THRESHOLDS);
    Some(match (best, played) {
        (_, Win(_) | TableWin(_)) => return None,
        (TableWin(_), _) => (severity?, "missed table win"),
        (Win(_), _) => (severity.or(O::SLOWER_WIN)?, "missed forced win"),
        (TableDraw, Loss(_) | TableLoss(_)) => (severity?, "missed table draw"),
        (_, Loss(_) | TableLoss(_)) => (severity?, "allows a forced win"),
        _ => (severity?, "weak move"),
    })
}
