//! The scale of scores inside the search.

use trilude_core::Score;

/// The search never looks further ahead than this.
pub const MAX_PLY: usize = 128;
/// A win on the board now. Each ply of waiting takes one off.
pub const WIN: i32 = 30_000;
/// A position now that the tables call won. Each ply of waiting takes one off.
pub const TABLE_WIN: i32 = 20_000;
pub const INFINITE: i32 = WIN + 1;
/// Scores from here up are proved wins of either kind.
const PROVED: i32 = TABLE_WIN / 2;

#[inline]
pub fn is_proved(score: i32) -> bool {
    score.abs() >= PROVED
}

/// The table counts a win's distance from its own position rather than from the root.
#[inline]
pub fn to_table(score: i32, ply: usize) -> i16 {
    (if is_proved(score) { score + score.signum() * ply as i32 } else { score }) as i16
}

#[inline]
pub fn from_table(score: i16, ply: usize) -> i32 {
    let score = i32::from(score);
    if is_proved(score) { score - score.signum() * ply as i32 } else { score }
}

pub fn to_public(score: i32) -> Score {
    let plies = (WIN - score.abs()) as u32;
    match (score > 0, score.abs() > WIN.midpoint(TABLE_WIN)) {
        _ if !is_proved(score) => Score::Centi(score),
        (true, true) => Score::Win(plies),
        (false, true) => Score::Loss(plies),
        (true, false) => Score::TableWin(None),
        (false, false) => Score::TableLoss(None),
    }
}
