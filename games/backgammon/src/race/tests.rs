//! The tables, against their builders and against values worked out by hand.

use super::slice::{Kind, Slice};
use super::*;
use crate::board::Board;

pub fn race(roller: &str, other: &str) -> Board {
    side::against(side::read(roller).unwrap(), side::read(other).unwrap()).unwrap()
}

fn assert_near(found: impl Into<f64>, expected: f64) {
    let found = found.into();
    assert!((found - expected).abs() < 5e-5, "{found} is not {expected}");
}

#[test]
fn no_row_of_the_embedded_table_is_cut_short() {
    for goal in Goal::BOTH {
        let mut wide = one_sided::Solver::new(goal, 8).unwrap();
        for position in goal.positions(6) {
            wide.solve(&position);
            let row = rolls::Row(wide.row(position.index));
            assert_eq!(Tables::default().rolls(goal, position.men()), Some(Rolls::from_row(row)));
        }
    }
}

#[test]
fn a_last_roll_position_has_its_textbook_cube() {
    // Men on the five and two points come off with 19 throws of 36.
    let (tables, board) = (Tables::default(), race("010010", "100000"));
    let probe = tables.probe(board).unwrap();
    assert_eq!(probe.source, Source::TwoSided);
    assert_near(probe.win, 19.0 / 36.0);
    assert_near(probe.cubeful.unwrap().centred, 4.0 / 36.0);
    assert_near(tables.no_double(board).unwrap().centred, 2.0 / 36.0);
}

#[test]
fn the_jacoby_paradox_is_a_double_but_no_redouble() {
    let (tables, board) = (Tables::default(), race("010010", "100100"));
    let equities = tables.no_double(race("010010", "000001")).unwrap();
    assert!(2.0 * equities.opposed < equities.owned, "{equities:?}");
    let equities = tables.no_double(board).unwrap();
    assert!(2.0 * equities.opposed > equities.centred, "{equities:?}");
}

#[test]
fn gammons_follow_the_first_man_off() {
    // 17 throws bear a man off the six point.
    let board = race("0,0,0,0,0,15", "100000");
    let probe = Tables::default().probe(board).unwrap();
    assert_eq!((probe.source, probe.win), (Source::OneSided, 0.0));
    assert_near(probe.lose_gammon, 19.0 / 36.0);
    assert_eq!(Tables::default().probe(board.flip()).unwrap().win_gammon, 1.0);
    assert_eq!(Tables::default().probe(Board::START), None);
}

#[test]
fn two_sided_records_are_where_they_are_looked_for() {
    let slice = Slice { kind: Kind::TwoSided, level: 7 };
    assert!(slice.pairs().map(|(a, b)| slice.record_of(a, b)).eq(0..slice.records()));
}
