//! The moves of a game or match so far, which can be taken back.

use anyhow::{Context, Result, ensure};
use trilude_core::{Plugin, rules};

use super::saved::{Entry, Saved};
use crate::Side;

pub struct History<G: Plugin> {
    saved: Saved,
    /// The start, and the position after each entry.
    positions: Vec<G>,
}

impl<G: Plugin> History<G> {
    pub fn replay(mut saved: Saved) -> Result<Self> {
        ensure!(saved.game == G::NAME, "it holds a game of {}", saved.game);
        let flags = saved.flags.iter().map(|flag| flag.trim_start_matches('-'));
        let settings: Vec<_> =
            flags.map(|flag| flag.split_once('=').unwrap_or((flag, "true"))).collect();
        let start = G::parse(&saved.start, &rules::read::<G>(&settings)?)?;
        let moves = std::mem::take(&mut saved.moves);
        let mut history = Self { positions: vec![start], saved };
        for (number, entry) in (1..).zip(moves) {
            history.push(entry).with_context(|| format!("move {number}"))?;
        }
        Ok(history)
    }

    pub fn saved(&self) -> &Saved {
        &self.saved
    }

    pub fn position(&self) -> &G {
        self.positions.last().expect("the start is never taken back")
    }

    /// Whether a person has moved, and the game is not over.
    pub fn is_under_way(&self) -> bool {
        self.saved.moves.iter().any(|entry| entry.typed) && self.position().outcome().is_none()
    }

    pub fn engine_side(&self) -> Side {
        if self.saved.engine_is_first { Side::First } else { Side::Second }
    }

    pub fn swap_sides(&mut self) {
        self.saved.engine_is_first ^= true;
    }

    /// What selects the next throw, unless an operator types it. Taking back does not change it.
    pub fn next_random(&self) -> Option<u64> {
        Some(trilude_core::job::derive_seed(self.saved.dice_seed?, self.saved.moves.len() as u64))
    }

    /// Plays a move. Returns the position after it, if it ended one game of a longer match.
    pub fn push(&mut self, entry: Entry) -> Result<Option<G>> {
        let after = self.position().after_typed(&entry.text)?;
        let next_game = after.next_in_match();
        let finished = next_game.is_some().then(|| after.clone());
        self.positions.push(next_game.unwrap_or(after));
        self.saved.moves.push(entry);
        Ok(finished)
    }

    /// Takes back the last typed entry and all that followed. Returns its text.
    pub fn undo(&mut self) -> Option<String> {
        let index = self.saved.moves.iter().rposition(|entry| entry.typed)?;
        self.positions.truncate(index + 1);
        self.saved.moves.drain(index..).next().map(|entry| entry.text)
    }

    /// Replaces the last move, whoever made it. A refused move changes nothing.
    pub fn replace_last(&mut self, text: &str) -> Result<()> {
        let count = self.saved.moves.len().checked_sub(1).context("no move has been made")?;
        self.positions[count].after_typed(text)?;
        self.positions.pop();
        self.saved.moves.pop();
        self.push(Entry { text: text.into(), typed: true }).map(drop)
    }
}
