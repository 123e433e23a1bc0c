//! Optimal structures: the way to hold so many pips with so many men that needs the fewest rolls.

use std::collections::HashMap;

use once_cell::sync::Lazy;

use super::embedded::mean;
use super::index::Goal;
use super::side;
use crate::board::{HOME, Men};

static STRUCTURES: Lazy<HashMap<(u32, u8), Men>> = Lazy::new(|| {
    let mut structures = HashMap::new();
    for men in Goal::AllOff.positions(HOME).map(|position| position.men()) {
        let best = structures.entry((men.pips(), side::left(men))).or_insert(men);
        if mean(men) < mean(*best) {
            *best = men;
        }
    }
    structures
});

/// `None` unless that many men can hold that many pips in the home board.
pub fn structure(pips: u32, men: u8) -> Option<Men> {
    STRUCTURES.get(&(pips, men)).copied()
}

/// How many pipples a side at home is worse than the optimal one with its pips and men.
pub fn excess(men: Men) -> f64 {
    structure(men.pips(), side::left(men)).map_or(0.0, |best| 100.0 * (mean(men) - mean(best)))
}
