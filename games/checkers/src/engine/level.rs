//! Weaker play for human opponents: a short search, and some misjudgement of each move.

use super::root::RootMove;
use trilude_core::job::derive_seed;

/// How a level below full strength plays.
#[derive(Clone, Copy, Debug)]
pub struct Handicap {
    pub depth: u32,
    /// The most that a move's score is overrated by.
    pub noise: u64,
}

/// By the index of the `Level` option; the last level has none.
const HANDICAPS: [Handicap; 4] = [
    Handicap { depth: 1, noise: 160 },
    Handicap { depth: 2, noise: 70 },
    Handicap { depth: 5, noise: 30 },
    Handicap { depth: 9, noise: 8 },
];

impl Handicap {
    pub fn of_level(level: usize) -> Option<Self> {
        HANDICAPS.get(level).copied()
    }

    /// Puts the move that seems best first.
    pub fn misjudge(self, moves: &mut [RootMove], seed: u64) {
        let noise = |nth: usize| (derive_seed(seed, nth as u64) % (self.noise + 1)) as i32;
        let chosen = (0..moves.len()).max_by_key(|&nth| moves[nth].score + noise(nth));
        moves[..=chosen.unwrap_or(0)].rotate_right(1);
    }
}
