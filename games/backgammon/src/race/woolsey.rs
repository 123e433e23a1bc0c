//! Kit Woolsey's hand method for pipples (Inside Backgammon, May/June 1993): smooth each side into
//! an optimal structure, allow for men off, and turn the lead into a percentage.
//!
//! He picks the men to unstack by eye. Here stacks are first levelled downwards, and then the
//! exact table stands in for the eye until the side looks optimal.

use super::advice::{Advice, Count};
use super::embedded::{self, mean};
use super::index::Goal;
use super::optimal::excess;
use super::side;
use crate::board::{Board, HOME, Men};

pub const PIPPLES_PER_PIP: i32 = 11;
/// What being on roll is worth.
pub const ON_ROLL: i32 = 50;

/// What the square root of a stack is multiplied by: a row for each point that a man leaves, and
/// a column for each that it goes to.
const UNSTACKING: [[u8; 6]; 6] = [
    [0, 8, 11, 14, 17, 20],
    [3, 0, 6, 8, 10, 12],
    [2, 3, 0, 5, 7, 9],
    [1, 2, 3, 0, 5, 6],
    [1, 1, 2, 4, 0, 4],
    [1, 1, 2, 3, 4, 0],
];
/// A move down, and the point on which men make it worth more.
const DUPLICATION: [((u8, u8), u8); 5] =
    [((6, 5), 1), ((6, 4), 2), ((5, 4), 1), ((5, 3), 2), ((4, 3), 1)];
/// What the first, second, third and fourth man on that point add.
const DUPLICATED: [u8; 4] = [4, 3, 2, 1];
/// Men off are worth a base, by pips, times a factor, by men left.
const BASES: [(f64, f64); 7] =
    [(45.0, 33.0), (50.0, 23.0), (55.0, 16.0), (60.0, 10.0), (65.0, 5.0), (70.0, 2.0), (75.0, 1.0)];
const FACTORS: [(f64, f64); 6] =
    [(10.0, 2.5), (11.0, 2.3), (12.0, 2.0), (13.0, 1.6), (14.0, 1.0), (15.0, 0.0)];
/// His symmetrical races: pips, men, and the roller's winning percentage.
const SYMMETRICAL: [(f64, f64, f64); 5] = [
    (70.0, 15.0, 60.1),
    (61.0, 15.0, 61.5),
    (62.0, 12.0, 60.5),
    (48.0, 15.0, 65.7),
    (53.0, 10.0, 61.5),
];
/// In finding the symmetrical races most like a given one, a man counts as this many pips.
const PIPS_PER_MAN: f64 = 3.0;

/// Within this many pipples of the optimal structure, a side looks optimal.
const LOOKS_OPTIMAL: f64 = 2.5;
/// And within this many it is not even levelled.
const IS_OPTIMAL: f64 = 0.5;
/// The lowest point that levelling fills.
const LOWEST_FILLED: u8 = 3;

/// The points of percent by which the method must miss the exact chance to be called far off.
const FAR_OFF: f64 = 3.0;
/// The straight line from pipples to percent holds this far from an even race.
const STRAIGHT_UP_TO: f64 = 25.0;

/// One man moved to make a side smoother.
#[derive(Clone, Copy, Debug)]
pub struct Unstacking {
    pub from: u8,
    pub to: u8,
    pub before: Men,
    pub after: Men,
}

impl Unstacking {
    fn new(before: Men, from: u8, to: u8) -> Option<Self> {
        let mut points: [u8; HOME as usize] = std::array::from_fn(|n| before.at(n as u8 + 1));
        points[usize::from(from) - 1] = before.at(from).checked_sub(1)?;
        points[usize::from(to) - 1] += 1;
        Some(Self { from, to, before, after: side::from_points(&points)? })
    }

    pub fn multiplier(&self) -> u8 {
        UNSTACKING[usize::from(self.from) - 1][usize::from(self.to) - 1]
    }

    pub fn duplication(&self) -> u8 {
        let point = DUPLICATION.iter().find(|(way, _)| *way == (self.from, self.to));
        DUPLICATED.iter().take(point.map_or(0, |&(_, point)| self.before.at(point).into())).sum()
    }

    /// The fraction that is left of the gain when the point already has men.
    pub fn fraction(&self) -> (u8, u8) {
        match self.before.at(self.to) {
            there if there == 0 || self.to < self.from => (1, there + 1),
            there => (5u8.saturating_sub(there), 5),
        }
    }

    /// The pipples of smoothness gained, by hand.
    pub fn gain(&self) -> i32 {
        let stack = f64::from(self.multiplier()) * f64::from(self.before.at(self.from)).sqrt();
        let (numerator, denominator) = self.fraction();
        let whole = stack + f64::from(self.duplication());
        (whole * f64::from(numerator) / f64::from(denominator)).round() as i32
    }

    /// The same from the table: the pipples gained beyond what the change in pips explains.
    pub fn exact_gain(&self) -> f64 {
        let pips = i32::from(self.from) - i32::from(self.to);
        100.0 * (mean(self.before) - mean(self.after)) - f64::from(PIPPLES_PER_PIP * pips)
    }
}

/// Fills the emptiest of the middle points from the tallest stack above it, if that has two men
/// more. The six point is meant to be tallest, so it counts one man less.
fn level(men: Men) -> Option<Unstacking> {
    let height = |point| i32::from(men.at(point)) - i32::from(point == HOME);
    let ways = (LOWEST_FILLED..HOME).flat_map(|to| (to + 1..=HOME).map(move |from| (from, to)));
    ways.filter(|&(from, to)| excess(men) > IS_OPTIMAL && height(from) >= height(to) + 2)
        .filter_map(|(from, to)| Unstacking::new(men, from, to))
        .filter(|step| excess(step.after) < excess(men).max(LOOKS_OPTIMAL))
        .min_by_key(|step| (height(step.to), -height(step.from), step.from - step.to))
}

/// The move, up or down, that comes nearest to an optimal structure.
fn polish(men: Men) -> Option<Unstacking> {
    let ways = (1..=HOME).flat_map(|from| (1..=HOME).map(move |to| (from, to)));
    ways.filter(|&(from, to)| excess(men) > LOOKS_OPTIMAL && men.at(from) > men.at(to))
        .filter_map(|(from, to)| Unstacking::new(men, from, to))
        .filter(|step| excess(step.after) < excess(men))
        .min_by(|a, b| excess(a.after).total_cmp(&excess(b.after)))
}

/// Reads between the lines of a table, and gives its first or last value beyond them.
fn interpolate(table: &[(f64, f64)], x: f64) -> f64 {
    let next = table.partition_point(|row| row.0 < x).clamp(1, table.len() - 1);
    let ((x0, y0), (x1, y1)) = (table[next - 1], table[next]);
    y0 + (y1 - y0) * ((x - x0) / (x1 - x0)).clamp(0.0, 1.0)
}

/// The working for one side, which is all at home.
#[derive(Clone, Debug)]
pub struct Working {
    pub men: Men,
    pub steps: Vec<Unstacking>,
    /// The structure that the steps lead to.
    pub smooth: Men,
}

impl Working {
    pub fn new(men: Men) -> Self {
        let mut working = Self { men, steps: Vec::new(), smooth: men };
        for choose in [level, polish] {
            while let Some(step) = choose(working.smooth) {
                working.steps.push(step);
                working.smooth = step.after;
            }
        }
        working
    }

    /// Whether the article's table for men off reaches this side.
    pub fn is_covered(&self) -> bool {
        f64::from(self.smooth.pips()) >= BASES[0].0
            && f64::from(side::left(self.men)) >= FACTORS[0].0
    }

    /// How many pipples the side loses by not being smooth.
    pub fn roughness(&self) -> i32 {
        self.steps.iter().map(Unstacking::gain).sum()
    }

    /// The base and the factor for men off.
    pub fn men_off_terms(&self) -> (f64, f64) {
        let base = interpolate(&BASES, self.smooth.pips().into()).round();
        (base, interpolate(&FACTORS, side::left(self.men).into()))
    }

    pub fn men_off(&self) -> i32 {
        let (base, factor) = self.men_off_terms();
        (base * factor).round() as i32
    }

    /// How many pipples the side is better than an optimal one with its pips and 15 men.
    pub fn net(&self) -> i32 {
        self.men_off() - self.roughness()
    }

    /// Pipples, up to a constant that is the same for both sides.
    fn relative(&self) -> i32 {
        PIPPLES_PER_PIP * self.men.pips() as i32 - self.net()
    }
}

/// The working for a bear-off.
#[derive(Clone, Debug)]
pub struct Race {
    pub roller: Working,
    pub other: Working,
}

impl Race {
    pub fn new(board: Board) -> Self {
        Self { roller: Working::new(board.mover()), other: Working::new(board.opponent()) }
    }

    /// The roller's lead in pipples, without the roll.
    pub fn lead(&self) -> i32 {
        self.other.relative() - self.roller.relative()
    }

    /// What ten pipples are worth in percent, judged from the most similar symmetrical races.
    pub fn percent_per_ten(&self) -> f64 {
        let average = |of: fn(Men) -> f64| (of(self.roller.men) + of(self.other.men)) / 2.0;
        let (pips, men) = (average(|men| men.pips().into()), average(|men| side::left(men).into()));
        let (mut sum, mut weights) = (0.0, 0.0);
        for (its_pips, its_men, percent) in SYMMETRICAL {
            let distance = (pips - its_pips).powi(2) + (PIPS_PER_MAN * (men - its_men)).powi(2);
            let weight = 1.0 / (distance + f64::EPSILON);
            sum += weight * (percent - 50.0) / f64::from(ON_ROLL / 10);
            weights += weight;
        }
        (10.0 * sum / weights).round() / 10.0
    }

    /// Where the method is far from the exact chance: by how much, and why it does not fit.
    pub fn misfit(&self) -> Option<String> {
        let sides = [&self.roller, &self.other];
        let [ours, theirs] = sides.map(|side| embedded::rolls(Goal::AllOff, side.men));
        let (exact, counted) = (100.0 * ours.beats(&theirs), 100.0 * self.count().win?);
        if (counted - exact).abs() < FAR_OFF {
            return None;
        }
        // What the method would say of the exact lead parts the count's error from the line's.
        let lead = 100.0 * (theirs.mean - ours.mean);
        let by_line = 50.0 + self.percent_per_ten() * (lead + f64::from(ON_ROLL)) / 10.0;
        let by_line = by_line.clamp(0.0, 100.0);
        let mut causes =
            [(counted - by_line, self.miscount(lead)), (by_line - exact, self.bend(by_line))];
        causes.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()));
        let told = causes.iter().filter(|cause| cause.0.abs() >= FAR_OFF / 2.0);
        let told: String = told.map(|(by, why)| format!(" {why} ({by:+.1} points).")).collect();
        Some(format!("The method is far off here: {counted:.1}% against {exact:.1}%.{told}"))
    }

    /// Why the lead that is counted is not the `exact` one.
    fn miscount(&self, exact: f64) -> String {
        let overdone = |side: &Working| {
            f64::from(side.roughness()) - side.steps.iter().map(Unstacking::exact_gain).sum::<f64>()
        };
        let by_smoothing = overdone(&self.other) - overdone(&self.roller);
        let why = if by_smoothing / (f64::from(self.lead()) - exact) > 0.5 {
            "the rule for unstacking is an average, and misjudges stacks and gaps such as these"
        } else if self.roller.is_covered() && self.other.is_covered() {
            "it takes every pip for 11 pipples, and its allowance for men off is rough"
        } else {
            "its tables end at 45 pips and 10 men; below them men matter more, and pips less"
        };
        format!("It counts a lead of {:+} pipples where there are {exact:+.0}: {why}", self.lead())
    }

    /// Why the exact lead is not worth the `percent` that the method gives for it.
    fn bend(&self, percent: f64) -> String {
        let why = if !self.roller.is_covered() || !self.other.is_covered() {
            "its rate comes from races of 48 pips or more, and a short one turns on whole rolls"
        } else if (percent - 50.0).abs() > STRAIGHT_UP_TO {
            "it keeps to a straight line, and the true curve flattens as a race is decided"
        } else {
            "its rate comes from five symmetrical races, and these sides' rolls spread otherwise"
        };
        format!("Even the exact lead would give {percent:.1}%: {why}")
    }

    /// The article has 71% as a double and perhaps a redouble; the limits are the usual ones.
    pub fn count(&self) -> Count {
        let percent = 50.0 + self.percent_per_ten() * f64::from(self.lead() + ON_ROLL) / 10.0;
        Count {
            counts: [&self.roller, &self.other].map(|side| side.relative().into()),
            win: Some(percent.clamp(0.0, 100.0) / 100.0),
            advice: Advice {
                double: percent >= 70.0,
                redouble: percent >= 72.0,
                take: percent <= 78.0,
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::race::tests::race;

    #[test]
    fn the_articles_example_is_followed_step_by_step() {
        let race = Race::new(race("412052", "010325"));
        let steps = |side: &Working| -> Vec<_> {
            side.steps.iter().map(|step| (step.from, step.to, step.gain())).collect()
        };
        assert_eq!(steps(&race.roller), [(5, 4, 19), (5, 4, 9), (1, 2, 13), (1, 4, 15)]);
        assert_eq!(steps(&race.other), [(6, 3, 4), (4, 3, 3)]);
        // The article takes [222332] for 53 pips, and so has 19. It is 51.
        assert_eq!((race.roller.men_off(), race.other.men_off()), (22, 53));
        assert_eq!((race.lead(), race.percent_per_ten()), (-25, 2.5));
    }

    #[test]
    fn the_articles_single_unstackings_agree() {
        let gain =
            |men, from, to| Unstacking::new(side::read(men).unwrap(), from, to).unwrap().gain();
        assert_eq!([gain("001206", 6, 5), gain("201140", 5, 4), gain("611004", 1, 5)], [10, 8, 42]);
    }

    #[test]
    fn a_count_that_is_far_off_says_why() {
        let misfit = |roller, other| Race::new(race(roller, other)).misfit();
        assert_eq!(misfit("012345", "012345"), None);
        assert!(misfit("400000", "400000").unwrap().contains("a short one turns on whole rolls"));
        assert!(misfit("800000", "000022").unwrap().contains("below them men matter more"));
        assert!(misfit("222333", "001356").unwrap().contains("the true curve flattens"));
    }

    #[test]
    fn smoothing_comes_to_an_end() {
        let longest =
            Goal::AllOff.positions(HOME).step_by(61).map(|p| Working::new(p.men()).steps.len());
        assert!(longest.max().unwrap() <= 15);
    }
}
