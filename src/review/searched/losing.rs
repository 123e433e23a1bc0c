//! Traces a loss back from the end of the game to the last move that could have saved it.
//!
//! A master's losing move shows in a search's score only many moves later. So each other move that
//! seems to hold is put to the test: the engine plays the game out from it against itself.

use super::{Critic, GLANCE, Look, Oracle, SECOND_LOOK, THRESHOLDS, Verdict, prospects};
use crate::review::Reviewed;
use crate::review::findings::opposite;
use crate::{Line, Score};

/// A game that is played out is a draw after this many plies (a man up can take 100 to tell),
const MOST_PLIES: usize = 200;
/// or after this many in a row with prospects so near to even.
const LEVEL_PLIES: usize = 12;
const LEVEL: f64 = 0.02;
/// The score that a line gets for ending in a proved loss, which does not prove the line lost.
const SHOWN_LOST: i32 = -200;

/// Whether so little is left that no later move can be a mistake.
fn is_lost<O: Oracle>(score: Score) -> bool {
    prospects::<O>(score) < THRESHOLDS[0]
}

impl<O: Oracle<Game = G>, G: Reviewed> Critic<'_, '_, O, G> {
    /// Settles the positions from the losing move on, and returns the index of the first. It
    /// settles none unless the last position can be shown lost for the player who lost.
    pub(super) fn trace_loss(&mut self) -> usize {
        let (review, count) = (self.review, self.verdicts.len());
        let winner = review.result().and_then(|result| result.winner);
        let Some(winner) = winner.filter(|_| count > 1) else { return count };
        let last = &review.positions[count - 1];
        let seen = self.search(last, Vec::new(), SECOND_LOOK);
        let line = self.follow(last, seen);
        if !is_lost::<O>(if last.turn() == winner { opposite(line.score, 0) } else { line.score }) {
            return count;
        }
        self.verdicts[count - 1] = Verdict { line, look: Look::Compared };
        let first = review.record.opening.min(count - 1);
        for step in (first..count - 1).rev() {
            self.watch.report(count - 1 - step, count);
            self.first_look(step, 1);
            let (seen, played) = (self.verdicts[step].line.clone(), self.played(step));
            let is_losers = review.positions[step].turn() != winner;
            let line = match seen.score {
                Score::Centi(_) if is_losers => self.best_defence(step, played),
                Score::Centi(_) => played,
                _ => seen,
            };
            let holds = is_losers && !is_lost::<O>(line.score);
            self.verdicts[step] = Verdict { line, look: Look::Compared };
            if holds || self.watch.is_stopped() {
                self.losing = Some(step);
                return step;
            }
        }
        first
    }

    /// The first line that holds in place of the one that was `played`, or else the best loss.
    fn best_defence(&mut self, step: usize, played: Line<G::Move>) -> Line<G::Move> {
        let position = &self.review.positions[step];
        let (mut others, mut best) = (position.moves(), played);
        others.retain(|&mv| mv != best.moves[0]);
        while !others.is_empty() && is_lost::<O>(best.score) && !self.watch.is_stopped() {
            let seen = self.search(position, others.clone(), SECOND_LOOK);
            let Some(&first) = seen.moves.first() else { break };
            // When the best of them is seen to lose, so do the rest.
            others.retain(|&mv| mv != first && !is_lost::<O>(seen.score));
            // A play-out that the defender wins shows only that the move holds.
            let followed = self.follow(position, seen.clone());
            let line = if is_lost::<O>(followed.score) { followed } else { seen };
            if line.score.centi() > best.score.centi() {
                best = line;
            }
        }
        best
    }

    /// The line that a search has `seen`, with the score that playing it out leads to if that
    /// decides the game.
    fn follow(&mut self, start: &G, seen: Line<G::Move>) -> Line<G::Move> {
        let (mut position, mut line, mut level) = (O::afresh(start), seen.clone(), 0);
        for ply in 0..MOST_PLIES {
            let is_proved = !matches!(line.score, Score::Centi(_));
            if is_lost::<O>(line.score) || is_lost::<O>(opposite(line.score, 0)) {
                if ply == 0 {
                    break;
                }
                let score = if is_proved {
                    -SHOWN_LOST * line.score.centi().signum()
                } else {
                    line.score.centi()
                };
                let sign = if position.turn() == start.turn() { 1 } else { -1 };
                return Line::new(Score::Centi(sign * score), seen.moves);
            }
            level = if (prospects::<O>(line.score) - 0.5).abs() < LEVEL { level + 1 } else { 0 };
            let goes_on = !is_proved && level < LEVEL_PLIES && !self.watch.is_stopped();
            if !(goes_on && line.moves.first().is_some_and(|&mv| position.play(mv).is_ok())) {
                break;
            }
            line = self.search_with_past(&position, Vec::new(), GLANCE);
        }
        seen
    }
}
