//! The counts with which players judge the money cube in a race.

pub use super::advice::{Advice, Count};
use super::formula::{KEITH, TRILUDE, Term};
use super::{side, woolsey};
use crate::board::{BAR, Board, HOME, Men};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Trilude,
    Keith,
    Thorp,
    Isight,
    Woolsey,
}

impl Method {
    pub const ALL: [Self; 5] =
        [Self::Trilude, Self::Keith, Self::Thorp, Self::Isight, Self::Woolsey];

    /// `None` where the method is for bear-offs and a man is not yet home.
    pub fn count(self, board: Board) -> Option<Count> {
        let at_home = board.is_bear_off();
        match self {
            Self::Trilude => at_home.then(|| TRILUDE.count(board)),
            Self::Keith => Some(KEITH.count(board)),
            Self::Thorp => Some(thorp(board)),
            Self::Isight => Some(isight(board)),
            Self::Woolsey => at_home.then(|| woolsey::Race::new(board).count()),
        }
    }
}

/// Edward Thorp's count, unrounded.
fn thorp(board: Board) -> Count {
    let [roller, other] = [board.mover(), board.opponent()].map(|men| {
        let occupied = (1..=HOME).filter(|&point| men.at(point) > 0).count() as u32;
        10 * (men.pips() + u32::from(2 * side::left(men) + men.at(1)) - occupied) as i32
    });
    // In tenths, so that the limits are met exactly.
    let roller = if roller > 300 { roller + roller / 10 } else { roller };
    let lead = other - roller;
    Count {
        counts: [roller, other].map(|tenths| f64::from(tenths) / 10.0),
        win: None,
        advice: Advice { double: lead >= -20, redouble: lead >= -10, take: lead <= 20 },
    }
}

/// Axel Reichert's Isight method.
fn isight(board: Board) -> Count {
    let crossovers = |men: Men| (1..=BAR).map(|p| (p - 1) / HOME * men.at(p)).sum::<u8>();
    let count = |board: Board| {
        let (men, other) = (board.mover(), board.opponent());
        let stack = |point, above| Term::Stack { point, above }.count(men);
        let gaps = (4..=HOME).filter(|&point| men.at(point) == 0 && other.at(point) > 0).count();
        let extra_men = side::left(men).saturating_sub(side::left(other));
        let extra = extra_men + crossovers(men).saturating_sub(crossovers(other));
        let stacks = 2 * stack(1, 2) + stack(2, 2) + stack(3, 3);
        f64::from(men.pips() as i32 + stacks + gaps as i32 + i32::from(extra))
    };
    let (roller, other) = (count(board), count(board.flip()));
    let percent = 80.0 - roller / 3.0 + 2.0 * (other - roller);
    Count {
        counts: [roller, other],
        win: Some(percent.clamp(0.0, 100.0) / 100.0),
        advice: Advice {
            double: percent >= 68.0,
            redouble: percent >= 70.0,
            take: percent <= 76.0,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, Rules};
    use trilude_core::Game;

    #[test]
    fn the_counts_equal_gnu_backgammons() {
        for (men, counts, advice) in [
            (
                "-BBCA-D------------ebb-bb-",
                [[53.0, 57.0], [70.4, 77.0], [44.0, 55.0]],
                "redouble, pass",
            ),
            (
                "---ABC-BA-------a--bbb-c--",
                [[56.0, 47.0], [69.3, 61.0], [51.0, 47.0]],
                "no double, take",
            ),
        ] {
            let board = Position::parse(men, &Rules::default()).unwrap().board();
            let found =
                [Method::Keith, Method::Thorp, Method::Isight].map(|m| m.count(board).unwrap());
            assert_eq!(found.map(|count| count.counts), counts);
            assert_eq!(found.map(|count| count.advice.to_string()), [advice; 3]);
        }
    }
}
