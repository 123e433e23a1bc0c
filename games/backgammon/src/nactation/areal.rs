//! The areal families, which between them name every play.

use std::cmp::Ordering;

use arrayvec::ArrayVec;

use super::facts::{Area, OUTER};
use super::name::{Family, Mark};
use crate::board::{Dice, Step};

/// A man that lands on the far side below this point runs; at or above it, it comes up.
const FIRST_UP: u8 = 18;

/// The family of a play with these portions, of which there is at least one.
pub fn family(portions: &[Step], dice: Dice) -> Family {
    let count = |area| portions.iter().filter(|&&step| Area::of(step) == area).count();
    let areas: ArrayVec<Area, 4> = Area::ALL.into_iter().filter(|&area| count(area) > 0).collect();
    match areas[..] {
        [Area::Far] if portions.iter().all(|step| step.to() >= FIRST_UP) => Family::plain('U'),
        [area] => Family::plain(['R', 'D', 'J', 'I'][area as usize]),
        [Area::Far, Area::Down] if !dice.is_double() => Family::plain(split(portions, dice)),
        [earlier, later] => two_areas(earlier, later, count(earlier).cmp(&count(later))),
        _ => match areas.iter().find(|&&area| count(area) == 2) {
            Some(&heavy) => three_areas(heavy, &areas),
            None => Family::plain('Q'),
        },
    }
}

/// One die on the far side and the other in the outer board.
fn split(portions: &[Step], dice: Dice) -> char {
    match portions.iter().find(|&&step| Area::of(step) == Area::Down) {
        Some(down) if down.from <= OUTER => 'B',
        Some(down) if down.die == dice.high() => 'Z',
        _ => 'S',
    }
}

fn two_areas(earlier: Area, later: Area, weight: Ordering) -> Family {
    let letter = match (earlier, later) {
        (Area::Far, Area::Down) if weight.is_gt() => return Family::plain('S'),
        (Area::Far, Area::Down) if weight.is_lt() => return Family::plain('Z'),
        (Area::Far, Area::Down) => 'B',
        (Area::Far, Area::Jump) => 'C',
        (Area::Far, _) => 'E',
        (Area::Down, Area::Jump) => 'O',
        (Area::Down, _) => 'N',
        _ => 'A',
    };
    let mark = match weight {
        Ordering::Greater => Mark::Underlined,
        Ordering::Equal => Mark::Plain,
        Ordering::Less => Mark::Dotted,
    };
    Family { letter, mark }
}

/// The area with two portions gives the letter, and the empty one among the others the mark.
fn three_areas(heavy: Area, areas: &[Area]) -> Family {
    let mut others = Area::ALL.into_iter().filter(|&area| area != heavy);
    let mark = match others.position(|area| !areas.contains(&area)) {
        Some(0) => Mark::Dotted,
        Some(1) => Mark::Plain,
        _ => Mark::Underlined,
    };
    Family { letter: ['F', 'G', 'M', 'Y'][heavy as usize], mark }
}
