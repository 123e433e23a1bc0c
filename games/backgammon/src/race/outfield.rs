//! The rolls of a side that no table covers: solved on the spot if few enough positions lie ahead
//! of it, and otherwise simulated until it is home.

use std::fmt;

use super::index::{Goal, Numbering};
use super::one_sided::Solver;
use super::rolls::{PIPS_PER_ROLL, Rolls, Row};
use super::side;
use super::tables::Tables;
use crate::board::{BAR, Dice, HOME, Men};
use trilude_core::job::derive_seed;

/// The most positions that are solved on the spot, at about a microsecond and 140 bytes each.
const MOST_SOLVED: usize = 2_000_000;
/// Wide enough for any side that is solved on the spot.
const ROW_BYTES: usize = Row::bytes(28);
const TRIALS: u64 = 36 * 36 * 8;
/// What the simulated player thinks a man outside wastes for each quarter still to cross, in pips.
const CROSSOVER_COST: f64 = 0.25;

/// Where a side's rolls come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Method {
    Table,
    Solved,
    Simulated,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Table => "one-sided table",
            Self::Solved => "one-sided solution",
            Self::Simulated => "one-sided simulation",
        })
    }
}

/// The rolls that a side with no man on the bar needs to bear off, by the best means at hand.
pub fn rolls(tables: &Tables, men: Men) -> (Rolls, Method) {
    let looked_up = tables.rolls(Goal::AllOff, men).map(|rolls| (rolls, Method::Table));
    let solved = || solve(men).map(|rolls| (rolls, Method::Solved));
    looked_up.or_else(solved).unwrap_or_else(|| (simulate(men), Method::Simulated))
}

fn solve(men: Men) -> Option<Rolls> {
    let numbering = Numbering::ahead_of(Goal::AllOff, men);
    let index = Some(numbering.index(men)).filter(|&index| index < MOST_SOLVED)?;
    let mut solver = Solver::with_room(index + 1, ROW_BYTES).ok()?;
    numbering.positions().for_each(|position| solver.solve(&position));
    Some(Rolls::from_row(Row(solver.row(index))))
}

fn simulate(start: Men) -> Rolls {
    let (mut total, mut chances) = (0.0, Vec::new());
    for trial in 0..TRIALS {
        let (mut men, mut turns, mut pips) = (start, 0, 0);
        while men.rearmost() > HOME {
            // The first two throws take every combination equally often.
            let random = [trial, trial / 36].get(turns).copied();
            let dice = Dice::from_random(random.unwrap_or(derive_seed(trial, turns as u64)));
            men = bear_in(men, dice);
            pips += u32::from((dice.high() + dice.low()) * if dice.is_double() { 2 } else { 1 });
            turns += 1;
        }
        let at_home = super::embedded::rolls(Goal::AllOff, men);
        // Counting the pips thrown, rather than the turns, takes the luck out of the mean.
        total += f64::from(pips) / PIPS_PER_ROLL + at_home.mean;
        for (rolls, chance) in at_home.chances() {
            chances.resize(chances.len().max(turns + rolls + 1), 0.0);
            chances[turns + rolls] += chance / TRIALS as f64;
        }
    }
    Rolls::from_chances(total / TRIALS as f64, &chances)
}

/// The play that seems to waste least, judged as if the men outside were to land on the six point.
fn bear_in(men: Men, dice: Dice) -> Men {
    let mut best = (f64::INFINITY, men);
    side::alone(men).for_each_play(dice, |_, after| {
        let after = after.mover();
        let mut home: [u8; HOME as usize] = std::array::from_fn(|point| after.at(point as u8 + 1));
        let mut cost = 0.0;
        for point in HOME + 1..BAR.min(after.rearmost() + 1) {
            home[usize::from(HOME) - 1] += after.at(point);
            let each = f64::from(point - HOME) + CROSSOVER_COST * f64::from((point - 1) / HOME);
            cost += each * f64::from(after.at(point));
        }
        let home = side::from_points(&home);
        cost += home.map_or(0.0, |home| super::embedded::mean(home) * PIPS_PER_ROLL);
        if cost < best.0 {
            best = (cost, after);
        }
    });
    best.1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solving_on_the_spot_agrees_with_the_table() {
        let men = side::read("412052").unwrap();
        assert_eq!(solve(men), Tables::default().rolls(Goal::AllOff, men));
    }

    #[test]
    fn a_simulation_comes_within_two_pipples_of_the_solution() {
        let men = side::read("0,2,2,3,3,2,0,1,0,0,1,0,1").unwrap();
        let (solved, simulated) = (solve(men).unwrap(), simulate(men));
        assert!((solved.mean - simulated.mean).abs() < 0.02, "{solved:?} {simulated:?}");
        assert!((solved.beats(&solved) - simulated.beats(&solved)).abs() < 0.005);
    }
}
