//! Balancing a position on request.

use super::halving::Halving;
use super::scout::Scout;
use super::{FINALISTS, MOVES_LEFT};
use crate::board::{Board, PointSet, Threat};
use crate::engine::Engine;
use crate::engine::score::{INFINITE, publish};
use crate::{Move, Position};
use trilude_core::search::Budget;
use trilude_core::{Game, Limits, Line, Signals};

impl Engine {
    /// The one or two moves, played in turn, after which the score for the side now to move is
    /// nearest to `target`. `None` if the game leaves no room for them.
    #[doc(hidden)]
    pub fn balance(
        &mut self,
        position: &Position,
        moves: usize,
        target: i32,
        limits: &Limits,
        signals: &Signals,
    ) -> Option<Line<Move>> {
        position.outcome().is_none().then_some(())?;
        let target = target.clamp(-INFINITE / 2, INFINITE / 2);
        let budget = Budget::new(limits, signals, MOVES_LEFT);
        let mut scout = self.scout(position, &budget);
        let mut choices = Vec::new();
        for first in playable(&scout.searcher.board) {
            if moves > 1 {
                let seconds = scout.after(first, |scout| playable(&scout.searcher.board));
                choices.extend(seconds.into_iter().map(|second| (first, Some(second))));
            } else {
                choices.push((first, None));
            }
        }
        let score = |(first, second), depth| match second {
            Some(second) => {
                let reply = |scout: &mut Scout| scout.score(second, Some(-target), depth);
                scout.after(first, reply).map(|score| -score)
            }
            None => scout.score(first, Some(target), depth),
        };
        let halving = Halving { finalists: FINALISTS, target: Some(target) };
        let best = *halving.run(choices, &budget, score, |_, _| {}).0.first()?;
        let (first, second) = best.choice;
        Some(Line::new(publish(best.score), [first].into_iter().chain(second).collect()))
    }
}

/// The legal moves near the stones that do not end the game.
fn playable(board: &Board) -> Vec<Move> {
    let near = board.neighbourhood();
    let points: PointSet = if near.is_empty() { board.empties() } else { near };
    let is_playable = |&point: &Move| {
        board.threat(point, board.turn()) != Threat::Five
            && !board.is_forbidden(point, board.turn())
    };
    points.into_iter().filter(is_playable).collect()
}
