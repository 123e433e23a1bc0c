//! A game so far.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::{Error, Game};

/// A starting position and the moves made from it, as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Script {
    pub start: String,
    pub moves: Vec<String>,
}

/// A starting position, the legal moves made from it, and where they lead.
#[derive(Clone, Debug)]
pub struct History<G: Game> {
    pub moves: Vec<G::Move>,
    pub position: G,
    pub script: Script,
}

impl<G: Game> History<G> {
    pub fn new(start: G) -> Self {
        let script = Script { start: start.to_string(), moves: Vec::new() };
        Self { position: start, moves: Vec::new(), script }
    }

    /// Replays a script, checking every move.
    pub fn replay(script: &Script, rules: &G::Rules) -> Result<Self> {
        let mut history = Self::new(G::parse(&script.start, rules)?);
        for (number, text) in (1..).zip(&script.moves) {
            let played = history.position.parse_move(text).and_then(|mv| history.play(mv));
            played.with_context(|| format!("move {number}"))?;
        }
        Ok(history)
    }

    /// Plays a move. An illegal one is refused and changes nothing.
    pub fn play(&mut self, mv: G::Move) -> Result<(), Error> {
        let text = self.position.format_move(mv);
        self.position.play(mv)?;
        self.moves.push(mv);
        self.script.moves.push(text);
        Ok(())
    }
}
