//! The moves of a game or match so far, which can be taken back.

use anyhow::{Context, Result, ensure};
use trilude_core::Plugin;

use crate::Side;
use crate::review::saved::{Ending, Entry, Saved};

pub struct History<G: Plugin> {
    saved: Saved,
    /// The start, and the position after each entry.
    positions: Vec<G>,
}

impl<G: Plugin> History<G> {
    pub fn replay(mut saved: Saved) -> Result<Self> {
        let (start, ending) = (saved.start::<G>()?, saved.ending.take());
        let moves = std::mem::take(&mut saved.moves);
        let mut history = Self { positions: vec![start], saved };
        for (number, entry) in (1..).zip(moves) {
            history.push(entry).with_context(|| format!("move {number}"))?;
        }
        history.saved.ending = ending;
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
        self.saved.moves.iter().any(|entry| entry.typed) && !self.is_over()
    }

    pub fn is_over(&self) -> bool {
        self.saved.ending.is_some() || self.position().outcome().is_some()
    }

    pub fn end(&mut self, ending: Ending) {
        self.saved.ending = Some(ending);
    }

    /// The side that it holds now, which an opening rule may have changed.
    pub fn engine_side(&self) -> Side {
        let swaps = |(entry, before): (&Entry, &G)| {
            before.prompt().is_some() && before.parse_move(&entry.text).is_ok_and(G::swaps_sides)
        };
        let swaps = self.saved.moves.iter().zip(&self.positions).map(swaps);
        if swaps.fold(self.saved.engine_is_first, |is_first, swaps| is_first ^ swaps) {
            Side::First
        } else {
            Side::Second
        }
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
        ensure!(self.saved.ending.is_none(), "the game is over");
        let after = self.position().after_typed(&entry.text)?;
        let next_game = after.next_in_match();
        let finished = next_game.is_some().then(|| after.clone());
        self.positions.push(next_game.unwrap_or(after));
        self.saved.moves.push(entry);
        Ok(finished)
    }

    /// Takes back the last typed entry and all that followed. Returns its text.
    pub fn undo(&mut self) -> Option<String> {
        if let Some(ending) = self.saved.ending.take() {
            return Some(format!("the {}", ending.outcome().reason));
        }
        let index = self.saved.moves.iter().rposition(|entry| entry.typed)?;
        self.positions.truncate(index + 1);
        self.saved.moves.drain(index..).next().map(|entry| entry.text)
    }

    /// Replaces the last move, whoever made it. A refused move changes nothing.
    pub fn replace_last(&mut self, text: &str) -> Result<()> {
        let count = self.saved.moves.len().checked_sub(1).context("no move has been made")?;
        self.positions[count].after_typed(text)?;
        self.saved.ending = None;
        self.positions.pop();
        self.saved.moves.pop();
        self.push(Entry { text: text.into(), typed: true }).map(drop)
    }
}
