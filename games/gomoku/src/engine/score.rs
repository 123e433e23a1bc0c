//! The scale on which the search scores positions.

use crate::net::SCORE_SCALE;
use trilude_core::Score;

/// The search never looks further ahead than this.
pub const MAX_PLY: usize = 128;
/// A five that is made `n` plies from the root scores this less `n`.
const FIVE: i32 = 30_000;
/// Scores from here up are forced wins.
pub const WON: i32 = FIVE - 1000;
pub const INFINITE: i32 = FIVE + 1;
/// No estimate is further from 0.
pub const MAX_ESTIMATE: i32 = 6000;

#[inline]
pub fn win_in(plies: usize) -> i32 {
    FIVE - plies as i32
}

#[inline]
pub fn is_decided(score: i32) -> bool {
    score.abs() >= WON
}

/// Recounts a forced result from a node `plies` deeper, or if that is negative, less deep.
#[inline]
pub fn recount(score: i32, plies: i32) -> i32 {
    if is_decided(score) { score + score.signum() * plies } else { score }
}

pub fn publish(score: i32) -> Score {
    match score {
        WON.. => Score::Win((FIVE - score) as u32),
        _ if is_decided(score) => Score::Loss((FIVE + score) as u32),
        _ => Score::Centi(score),
    }
}

/// The result that a score predicts, from 0 for a loss to 1 for a win.
pub fn win_rate(score: Score) -> f64 {
    1.0 / (1.0 + (-f64::from(score.centi()) / f64::from(SCORE_SCALE)).exp())
}
