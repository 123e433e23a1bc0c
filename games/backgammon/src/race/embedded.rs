//! The one-sided table of the home board, which is part of the program and probed in place.
//!
//! It starts with the 32-bit offset of each row, those of [`Goal::AllOff`] first, and of the end.
//! The rows follow, without their trailing zeros.

use super::index::Goal;
use super::one_sided::Solver;
use super::rolls::{ONE_ROLL, Rolls, Row};
use crate::board::{HOME, Men};

static TABLE: &[u8] = include_bytes!("../../assets/bearoff.bin");

const ALL_OFF_ROWS: usize = Goal::AllOff.count(HOME);
const ROWS: usize = ALL_OFF_ROWS + Goal::FirstOff.count(HOME);

/// The row of a side that is all at home.
#[inline]
fn row(goal: Goal, men: Men) -> Row<'static> {
    let number = goal.index(men) + if goal == Goal::AllOff { 0 } else { ALL_OFF_ROWS };
    let offset = |number: usize| u32::from_le_bytes(TABLE.as_chunks().0[number]) as usize;
    Row(&TABLE[offset(number)..offset(number + 1)])
}

/// The rolls of a side that is all at home.
#[inline]
pub fn rolls(goal: Goal, men: Men) -> Rolls {
    Rolls::from_row(row(goal, men))
}

/// The mean rolls in which a side that is all at home bears off.
#[inline]
pub fn mean(men: Men) -> f64 {
    f64::from(row(Goal::AllOff, men).mean()) / f64::from(ONE_ROLL)
}

/// Builds the table afresh.
pub fn rebuild() -> Vec<u8> {
    let start = (ROWS + 1) * size_of::<u32>();
    let (mut offsets, mut rows) = ((start as u32).to_le_bytes().to_vec(), Vec::new());
    for goal in Goal::BOTH {
        let mut solver = Solver::new(goal, HOME).expect("the home board's table is small");
        goal.positions(HOME).for_each(|position| solver.solve(&position));
        for row in (0..goal.count(HOME)).map(|index| solver.row(index)) {
            let chances = Row(row).chances().take_while(|&chance| chance > 0).count();
            rows.extend(&row[..Row::bytes(chances)]);
            offsets.extend(((start + rows.len()) as u32).to_le_bytes());
        }
    }
    [offsets, rows].concat()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_embedded_table_is_what_the_builder_makes() {
        assert!(super::rebuild() == super::TABLE, "see docs/races.md for how to rebuild it");
    }
}
