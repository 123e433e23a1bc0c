//! Counts of one shape: pips, plus a few whole-number terms, plus a share for being on roll.

use std::fmt;

use super::advice::{Advice, Count};
use super::side;
use crate::board::{Board, HOME, Men};

/// Tom Keith's count.
pub const KEITH: Formula<'static> = Formula {
    terms: &[
        (2, Term::Stack { point: 1, above: 1 }),
        (1, Term::Stack { point: 2, above: 1 }),
        (1, Term::Stack { point: 3, above: 3 }),
        (1, Term::Empty { lowest: 4, highest: 6 }),
    ],
    share: 7,
    limits: Limits { double: 4, redouble: 3, take: 2 },
    percent: None,
};

/// Our own count for bear-offs, as `fit-race-formula` found it.
pub const TRILUDE: Formula<'static> = Formula {
    terms: &[
        (3, Term::Men),
        (4, Term::OverTwoMen),
        (1, Term::Stack { point: 1, above: 2 }),
        (1, Term::Stack { point: 5, above: 3 }),
        (1, Term::Stack { point: 6, above: 1 }),
        (1, Term::Empty { lowest: 1, highest: 6 }),
    ],
    share: 7,
    limits: Limits { double: 8, redouble: 7, take: 4 },
    percent: Some((80, 1)),
};

/// Something to count in one side's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// The men still to bear off.
    Men,
    /// The men on a point, less the first `above`.
    Stack { point: u8, above: u8 },
    /// The empty points in a range.
    Empty { lowest: u8, highest: u8 },
    /// The same, counting only points that have a man behind them.
    Gaps { lowest: u8, highest: u8 },
    /// Half the men, rounded up: the rolls needed with no doublet and no miss.
    Pairs,
    /// 1 with more than two men, which only a doublet bears off at once.
    OverTwoMen,
}

impl Term {
    pub fn count(self, men: Men) -> i32 {
        let empty = |lowest, highest: u8| (lowest..=highest).filter(|&p| men.at(p) == 0).count();
        match self {
            Self::Men => side::left(men).into(),
            Self::Stack { point, above } => men.at(point).saturating_sub(above).into(),
            Self::Empty { lowest, highest } => empty(lowest, highest) as i32,
            Self::Gaps { lowest, highest } => empty(lowest, highest.min(men.rearmost())) as i32,
            Self::Pairs => side::left(men).div_ceil(2).into(),
            Self::OverTwoMen => (side::left(men) > 2).into(),
        }
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let points = |lowest: u8, highest: u8| match (lowest, highest) {
            (1, HOME) => "home points".into(),
            _ if lowest == highest => format!("point {lowest}"),
            _ => format!("points {lowest} to {highest}"),
        };
        match *self {
            Self::Men => write!(f, "men left"),
            Self::Stack { point, above: 0 } => write!(f, "men on point {point}"),
            Self::Stack { point, above } => write!(f, "men beyond {above} on point {point}"),
            Self::Empty { lowest, highest } => write!(f, "empty {}", points(lowest, highest)),
            Self::Gaps { lowest, highest } => write!(f, "gaps on {}", points(lowest, highest)),
            Self::Pairs => write!(f, "pairs of men, rounded up"),
            Self::OverTwoMen => write!(f, "having more than two men"),
        }
    }
}

/// Where the cube action changes, by how far the roller's count exceeds the other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Double at this or less.
    pub double: i32,
    /// Redouble at this or less.
    pub redouble: i32,
    /// Take at this or more.
    pub take: i32,
}

#[derive(Clone, Copy, Debug)]
pub struct Formula<'a> {
    /// What each side adds to its pips, and how many times.
    pub terms: &'a [(i32, Term)],
    /// The roller adds its count divided by this, rounded down.
    pub share: i32,
    pub limits: Limits,
    /// The roller's winning percentage at equal counts, and what each point of excess takes off.
    pub percent: Option<(i32, i32)>,
}

impl Formula<'_> {
    pub fn count(&self, board: Board) -> Count {
        let [roller, other] = [board.mover(), board.opponent()].map(|men| {
            let terms = self.terms.iter().map(|&(weight, term)| weight * term.count(men));
            men.pips() as i32 + terms.sum::<i32>()
        });
        let roller = roller + roller / self.share;
        let (excess, Limits { double, redouble, take }) = (roller - other, self.limits);
        let win = |(level, slope): (i32, i32)| f64::from((level - slope * excess).clamp(0, 100));
        Count {
            counts: [roller, other].map(f64::from),
            win: self.percent.map(|percent| win(percent) / 100.0),
            advice: Advice {
                double: excess <= double,
                redouble: excess <= redouble,
                take: excess >= take,
            },
        }
    }
}
