//! Finds what can be proved of a board, in the tables or above them.

use std::time::Duration;

use super::{Engine, Task};
use crate::board::Board;
use crate::endgame::proof::{Proof, prove};
use crate::endgame::{Miss, Wdl};
use crate::{Move, Position};
use trilude_core::search::{Budget, Instant};
use trilude_core::{Game as _, Limits, Line, Request, Score, Signals};

/// The search's share of the time. It finds deeper wins than the prover, but no draws.
const SEARCH_SHARE: f64 = 0.5;
/// Estimates up to this suggest a draw,
const LEVEL: i32 = 15;
/// and from this a win.
const DECISIVE: i32 = 100;

/// What is known of a board, for the side to move.
pub struct Solution {
    pub proof: Proof,
    /// The search's best line, unless there is no move.
    pub best: Option<Line<Move>>,
}

impl Solution {
    pub fn proved(&self) -> Option<Wdl> {
        (self.proof.at_least == self.proof.at_most).then_some(self.proof.at_least)
    }

    /// Whether nothing that is proved rules this result out.
    pub fn allows(&self, result: Wdl) -> bool {
        (self.proof.at_least..=self.proof.at_most).contains(&result)
    }

    /// The proved result, or else the one that the search's score points to, if it is clear.
    pub fn likely(&self) -> Option<Wdl> {
        let estimated = || match self.best.as_ref()?.score.centi() {
            DECISIVE.. => Some(Wdl::Win),
            score if score <= -DECISIVE => Some(Wdl::Loss),
            score => (score.abs() <= LEVEL).then_some(Wdl::Draw),
        };
        self.proved().or_else(estimated).filter(|&result| self.allows(result))
    }
}

fn decided(score: Score) -> Option<Wdl> {
    match score {
        Score::Win(_) | Score::TableWin(_) => Some(Wdl::Win),
        Score::Loss(_) | Score::TableLoss(_) => Some(Wdl::Loss),
        _ => None,
    }
}

impl Engine {
    /// Ends as soon as the result is proved.
    #[doc(hidden)]
    pub fn solve(&mut self, board: &Board, time: Duration) -> Result<Solution, Miss> {
        let (started, signals) = (Instant::now(), Signals::default());
        let known = match self.tables().wdl(board) {
            Err(miss) if !miss.is_absence() => return Err(miss),
            found => found.ok(),
        };
        let budget = &Budget::new(&Limits::move_time(time.mul_f64(SEARCH_SHARE)), &signals, 1);
        // With no clock in the request, a forced move is searched as deeply as any other, and
        // every leaf that is in the tables is read from them.
        let (position, request) = (&Position::new(*board), &Request::new(Limits::default()));
        let mut task =
            Task { position, moves: position.moves(), request, budget, verdicts: Vec::new() };
        let mut best = None;
        if !task.moves.is_empty() {
            best = self.look_up(&mut task).and_then(|(_, lines)| lines.into_iter().next());
        }
        if best.is_none() && !task.moves.is_empty() {
            // Only a finished depth has tried every move.
            self.think(&task, &mut |analysis| {
                let line = best.insert(analysis.lines[0].clone());
                if known.is_some() || decided(line.score).is_some() {
                    signals.stop();
                }
            });
        }
        let line = best.as_ref().map(|line| line.moves.clone()).unwrap_or_default();
        let proof = match known.or(best.as_ref().and_then(|line| decided(line.score))) {
            Some(result) => Proof { at_least: result, at_most: result, line },
            None => prove(self.tables(), self.net.clone(), board, &|| started.elapsed() >= time)?,
        };
        Ok(Solution { proof, best })
    }
}
