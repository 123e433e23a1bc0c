//! Checks table files: every checksum, and a sample of values against those a roll later, found
//! with the game's own generator of plays rather than the builders'.

use std::path::Path;

use trilude_tables::Error;

use super::index::Goal;
use super::rolls::{Rolls, Row};
use super::side;
use super::slice::{Kind, Slice, cell_from_bytes};
use super::tables::{Tables, equity};
use super::two_sided::Order;
use crate::board::{Board, Dice, Men};
use trilude_core::job::derive_seed;

/// About how many values of each file are worked out again.
const SAMPLE: usize = 1000;
/// What rounding to 16 bits may come to, once doubled by the cube.
const TOLERANCE: f64 = 1e-4;

/// Checks one file of the folder that `tables` was opened on. Returns how many values were
/// worked out again.
pub fn verify(folder: &Path, tables: &Tables, slice: Slice) -> Result<usize, Error> {
    let file = slice.open(folder)?;
    let (mut sample, mut number) = (Vec::new(), 0);
    let spacing = (slice.records() / SAMPLE) as u64;
    file.for_each_record(|record| {
        if derive_seed(0, number as u64).is_multiple_of(spacing) {
            sample.push((number, record.to_vec()));
        }
        number += 1;
    })?;
    let verdicts = match slice.kind {
        Kind::OneSided(goal) => check_rows(tables, goal, slice, &sample),
        Kind::TwoSided => check_cells(tables, slice, &sample),
    };
    match verdicts.iter().find(|(_, agrees)| *agrees != Some(true)) {
        None => Ok(verdicts.len()),
        Some((what, Some(_))) => Err(file.table.corrupt(format!("its value for {what} is wrong"))),
        Some((what, None)) => {
            Err(file.table.corrupt(format!("{what} leads into a table that cannot be read")))
        }
    }
}

/// A position, and whether its value agrees; `None` where the values that follow are lacking.
type Verdict = (String, Option<bool>);

fn check_rows(
    tables: &Tables,
    goal: Goal,
    slice: Slice,
    sample: &[(usize, Vec<u8>)],
) -> Vec<Verdict> {
    let mut positions = goal.positions(slice.level);
    let start = slice.sides().start;
    let check = |(number, row): &(usize, Vec<u8>)| {
        let men = positions.find(|position| position.index == start + number)?.men();
        Some((side::write(men), row_agrees(tables, goal, men, &Rolls::from_row(Row(row)))))
    };
    sample.iter().filter(|(number, _)| start + number > 0).filter_map(check).collect()
}

fn row_agrees(tables: &Tables, goal: Goal, men: Men, stored: &Rolls) -> Option<bool> {
    let best = |dice| {
        let plays = side::alone(men).plays(dice).into_iter().map(|(_, after)| after.mover());
        let rolls = plays.map(|men| Some((tables.rolls(goal, men)?, goal.index(men))));
        let order = |a: &(Rolls, usize), b: &(Rolls, usize)| {
            a.0.mean.total_cmp(&b.0.mean).then(a.1.cmp(&b.1))
        };
        Some(rolls.collect::<Option<Vec<_>>>()?.into_iter().min_by(order)?.0)
    };
    let later = Dice::ALL.into_iter().map(best).collect::<Option<Vec<_>>>()?;
    let expected = Rolls::one_before(&later);
    let near = |a: f64, b: f64| (a - b).abs() < TOLERANCE;
    let same_chances =
        expected.chances().all(|(n, _)| near(expected.more_than(n), stored.more_than(n)));
    Some(near(expected.mean, stored.mean) && same_chances)
}

fn check_cells(tables: &Tables, slice: Slice, sample: &[(usize, Vec<u8>)]) -> Vec<Verdict> {
    let order = Order::new(slice.level);
    let mut pairs = slice.pairs().enumerate();
    let check = |(number, record): &(usize, Vec<u8>)| {
        let (_, (roller, other)) = pairs.find(|(nth, _)| nth == number)?;
        let board = side::against(order.side(roller)?, order.side(other)?).ok()?;
        let name =
            format!("{} against {}", side::write(board.mover()), side::write(board.opponent()));
        Some((name, cell_agrees(tables, board, cell_from_bytes(record).map(equity))))
    };
    sample.iter().filter_map(check).collect()
}

fn cell_agrees(tables: &Tables, board: Board, stored: [f32; 4]) -> Option<bool> {
    let [cubeless, owned, centred, opposed] = tables.after_the_throw(board)?;
    let doubled = (2.0 * opposed).min(1.0);
    let expected = [cubeless, owned.max(doubled), centred.max(doubled), opposed];
    Some(expected.iter().zip(stored).all(|(a, b)| f64::from(a - b).abs() < TOLERANCE))
}
