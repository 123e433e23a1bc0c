//! Weaker play, for human opponents.

use crate::Move;
use trilude_core::job::derive_seed;
use trilude_core::{Analysis, Request};

/// A weakened engine chooses among this many moves.
const CHOICES: usize = 6;

/// How far a level looks, and by how much it may misjudge a move.
#[derive(Clone, Copy)]
pub struct Handicap {
    depth: u32,
    noise: u64,
}

impl Handicap {
    /// By the index of the level; full strength has none.
    pub fn of(level: usize) -> Option<Self> {
        let (depth, noise) = *[(1, 900), (2, 400), (4, 150), (8, 40)].get(level)?;
        Some(Self { depth, noise })
    }

    pub fn restrict(self, request: &Request<Move>) -> Request<Move> {
        let mut request = request.clone();
        request.limits.depth = Some(request.limits.depth.unwrap_or(u32::MAX).min(self.depth));
        request.lines = request.lines.max(CHOICES);
        request
    }

    /// Puts first the move that seems best through the noise, and keeps `lines` of them. No level
    /// misses a win that it has seen, or walks into a loss that it has seen.
    pub fn choose(self, analysis: &mut Analysis<Move>, lines: usize, seed: u64) {
        let seeming = |at: &usize| {
            let line = &analysis.lines[*at];
            let noise = derive_seed(seed, line.moves[0].index() as u64) % self.noise;
            let is_estimate = matches!(line.score, trilude_core::Score::Centi(_));
            line.score.centi() + i32::from(is_estimate) * noise as i32
        };
        if let Some(chosen) = (0..analysis.lines.len()).rev().max_by_key(seeming) {
            analysis.lines[..=chosen].rotate_right(1);
        }
        analysis.lines.truncate(lines.max(1));
    }
}
