//! The engine as the person's opponent.

use trilude_core::job::derive_seed;
use trilude_core::{Plugin, with};

use crate::cli::thinking::think;
use crate::{Limits, Line, Request, Score};

/// For this many moves of a game, both sides' together, the engine varies its play.
const VARIED_MOVES: usize = 8;
const CHOICES: usize = 4;
/// Scores this close, in hundredths, are as good as equal.
const NEGLIGIBLE: i32 = 10;

pub struct Opponent<G: Plugin> {
    pub engine: G::Engine,
    pub limits: Limits,
    /// Selects among moves that are about as good.
    pub seed: Option<u64>,
}

impl<G: Plugin> Opponent<G> {
    /// Its move after `played` others.
    pub fn choose(&mut self, position: &G, played: usize) -> Option<Line<G::Move>> {
        let analysis = think(&mut self.engine, position, &Request::new(self.limits));
        let best = analysis.lines.into_iter().next()?;
        // Books and opening rules vary by the engine's own Seed, and dice by themselves.
        let is_free = analysis.source.is_none() && position.prompt().is_none();
        let is_early = played < VARIED_MOVES && matches!(best.score, Score::Centi(_));
        let Some(seed) = self.seed.filter(|_| is_free && is_early) else { return Some(best) };
        let request = with!(Request::new(self.limits), lines = CHOICES);
        let mut lines = think(&mut self.engine, position, &request).lines;
        let least = lines.first()?.score.centi() - NEGLIGIBLE;
        lines.retain(|line| line.score.centi() >= least);
        let index = derive_seed(seed, played as u64) % lines.len() as u64;
        Some(lines.swap_remove(index as usize))
    }

    /// Whether it takes a draw from the side to move, as it does unless it stands better.
    pub fn accepts_draw(&mut self, position: &G) -> bool {
        let lines = think(&mut self.engine, position, &Request::new(self.limits)).lines;
        lines.first().is_some_and(|line| line.score.centi() >= -NEGLIGIBLE)
    }
}
