//! How a backgammon duel plays its games: for money with the cube, and both of a pair with the same
//! dice.

use std::path::Path;

use anyhow::{Context as _, Result};
use trilude_backgammon::{Engine, Position, Rules};
use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game as _, Limits, Request};

use crate::Random;
use crate::duel::Contestant;

/// Untrained nets can hit each other for ever, so a game of this many throws is a draw.
pub const MOST_THROWS: u64 = 2000;

impl Contestant for Engine {
    const NODES: u64 = 5000;
    const PLAYS_FOR_POINTS: bool = true;

    fn with_tables(tables: Option<&Path>) -> Result<Self> {
        let mut engine = Self::default();
        engine.set_option("Hash", "2")?;
        if let Some(tables) = tables {
            engine.set_option("Tables", &tables.to_string_lossy())?;
        }
        Ok(engine)
    }

    fn opening(&mut self, _: u64, _: &mut Random) -> Result<Position> {
        Ok(Position::start(&Rules::default()))
    }

    fn play(
        players: [&mut Self; 2],
        mut position: Position,
        limits: Limits,
        dice: u64,
    ) -> Result<i64> {
        let mut throws = 0;
        while position.outcome().is_none() && throws < MOST_THROWS {
            let throw = position.throw(derive_seed(dice, throws));
            throws += u64::from(throw.is_some());
            let player = &mut *players[position.turn().index()];
            let mv = throw.or_else(|| player.analyse(&position, &Request::new(limits)).best_move());
            position.play(mv.context("the engine has no move")?)?;
        }
        let won = position.outcome().and_then(|outcome| Some((outcome.winner?, outcome.points)));
        Ok(won.map_or(0, |(winner, points)| [1, -1][winner.index()] * i64::from(points)))
    }
}
