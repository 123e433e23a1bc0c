//! Looks at a player's move before it stands.

use crate::engine::Engine;
use crate::position::{Move, Position};
use trilude_core::{Engine as _, Game, Limits, Request, Score, with};

/// The loss of equity from which a tutor speaks, unless it is told another: GNU Backgammon's
/// "doubtful".
pub const THRESHOLD: f32 = 0.04;

/// What is wrong with a move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warning {
    /// The equity that it gives up.
    pub loss: f32,
    pub better: Move,
}

/// `None` unless `mv` is a choice that loses at least `threshold`, by the engine's level.
pub fn check(
    engine: &mut Engine,
    position: &Position,
    mv: Move,
    threshold: f32,
) -> Option<Warning> {
    let legal = position.moves();
    if legal.len() < 2 || !legal.contains(&mv) {
        return None;
    }
    let mut rank = |only: Vec<Move>, lines| {
        engine.analyse(position, &with!(Request::new(Limits::default()), only, lines))
    };
    let best = rank(legal, 1).best_move().filter(|&best| best != mv)?;
    // The two are compared at one depth.
    let [first, second] = &rank(vec![best, mv], 2).lines[..] else { return None };
    let (Score::Equity(most), Score::Equity(less)) = (first.score, second.score) else {
        return None;
    };
    let warning = Warning { loss: most - less, better: first.moves[0] };
    (warning.better != mv && warning.loss >= threshold).then_some(warning)
}
