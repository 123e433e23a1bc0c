//! How a gomoku duel opens and ends its games. It takes every rule in turn.

use std::path::Path;

use anyhow::Result;
use trilude_core::{Engine as _, Game, Limits, Request, Score};
use trilude_gomoku::{Engine, Position};

use super::openings::{opening, rules_of_game};
use crate::Random;
use crate::duel::Contestant;

/// A game this long is a draw.
const MOST_PLIES: usize = 120;

impl Contestant for Engine {
    const NODES: u64 = 2000;

    fn with_tables(_: Option<&Path>) -> Result<Self> {
        let mut engine = Self::default();
        engine.set_option("Hash", "2")?;
        Ok(engine)
    }

    fn opening(&mut self, pair: u64, random: &mut Random) -> Result<Position> {
        opening(self, rules_of_game(pair), random)
    }

    /// A game ends as soon as a win is proved.
    fn play(
        players: [&mut Self; 2],
        mut position: Position,
        limits: Limits,
        _: u64,
    ) -> Result<i64> {
        for mover in (0..MOST_PLIES).map(|ply| ply % 2) {
            let analysis = players[mover].analyse(&position, &Request::new(limits));
            let Some(line) = analysis.lines.first() else { break };
            if matches!(line.score, Score::Win(_)) {
                return Ok([1, -1][mover]);
            }
            position.play(line.moves[0])?;
        }
        Ok(0)
    }
}
