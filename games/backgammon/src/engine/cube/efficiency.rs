//! How much of a perfectly live cube's worth its holder can expect.

use crate::engine::eval::CubeOutputs;

/// Janowski's efficiency for an average position, which a net's output of a half stands for.
const USUAL: f32 = 0.68;

/// The efficiencies of the cube in one position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Efficiency {
    /// For the mover and for the opponent.
    pub base: [f32; 2],
    /// What a centred cube is worth to the mover beyond what those imply, as a share of the lesser
    /// of the two sides' gains from owning a live one.
    pub centred: f32,
    /// Gained if a double risks nothing at the score, as it then need not be timed. This is for
    /// the usual efficiency; another gains the same share of what it lacks.
    pub cheapness: f32,
    /// The cube is worth at least this share of what it would be in the wins that are no gammons.
    pub floor: f32,
}

impl Efficiency {
    pub fn fixed(efficiency: f32) -> Self {
        Self { base: [efficiency; 2], ..Self::default() }
    }

    /// What a net has learned from money games.
    #[inline]
    pub fn learned([mover, opponent, centred]: CubeOutputs) -> Self {
        let base = [mover, opponent].map(|output| 2.0 * USUAL * output);
        Self { base, centred: 2.0 * centred - 1.0, ..Self::default() }
    }

    /// `holder` is 0 for the mover, and `cheapness` from 0 to 1.
    #[inline]
    pub(super) fn of(&self, holder: usize, cheapness: f32) -> f32 {
        let base = self.base[holder];
        base + self.cheapness * cheapness * (1.0 - base).max(0.0) / (1.0 - USUAL)
    }
}
