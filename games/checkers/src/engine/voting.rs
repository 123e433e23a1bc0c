//! The threads' vote on the move.

use super::score::is_proved;
use crate::Move;

/// What the lowest score still weighs, in hundredths of a man.
const LEAST_WEIGHT: i32 = 4;

/// One thread's choice.
pub struct Ballot {
    pub line: Vec<Move>,
    pub score: i32,
    pub depth: u32,
}

/// The helper's ballot that overrules the main thread's, if one does. A proved win does so at once.
/// Otherwise each thread backs its move by its depth, times its score above the lowest.
pub fn overrule<'a>(main: &Ballot, helpers: &'a [Ballot]) -> Option<&'a Ballot> {
    let all = || helpers.iter().chain([main]);
    if all().any(|ballot| is_proved(ballot.score)) {
        let best = helpers.iter().max_by_key(|ballot| ballot.score)?;
        return (best.score > main.score.max(0) && is_proved(best.score)).then_some(best);
    }
    let lowest = all().map(|ballot| ballot.score).min()?;
    let weight = |ballot: &Ballot| (ballot.score - lowest + LEAST_WEIGHT) * ballot.depth as i32;
    let votes = |ballot: &Ballot| -> i32 {
        all().filter(|other| other.line[0] == ballot.line[0]).map(weight).sum()
    };
    let best = helpers.iter().max_by_key(|ballot| (votes(ballot), weight(ballot)))?;
    (votes(best) > votes(main)).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Position;
    use crate::engine::score::TABLE_WIN;
    use trilude_core::Game as _;

    /// The place of the ballot that wins, of some (move, score, depth) with the main thread's first.
    fn winner(ballots: &[(usize, i32, u32)]) -> usize {
        let moves = Position::start(&()).moves();
        let ballot =
            |&(mv, score, depth): &(usize, _, _)| Ballot { line: vec![moves[mv]], score, depth };
        let ballots: Vec<_> = ballots.iter().map(ballot).collect();
        let winner = overrule(&ballots[0], &ballots[1..]).unwrap_or(&ballots[0]);
        ballots.iter().position(|ballot| std::ptr::eq(ballot, winner)).unwrap()
    }

    #[test]
    fn depth_score_and_numbers_each_carry_a_vote() {
        assert_eq!(winner(&[(0, 5, 20), (1, 5, 20)]), 0);
        assert_eq!(winner(&[(0, 5, 20), (1, 5, 21)]), 1);
        assert_eq!(winner(&[(0, 5, 20), (1, 9, 19)]), 1);
        assert_eq!(winner(&[(0, 6, 20), (1, 5, 19), (1, 5, 20)]), 2);
        assert_eq!(winner(&[(0, 5, 20), (0, 9, 22)]), 0);
    }

    #[test]
    fn an_estimate_never_overrules_a_proof() {
        assert_eq!(winner(&[(0, 90, 30), (0, 90, 30), (1, TABLE_WIN - 9, 8)]), 2);
        assert_eq!(winner(&[(0, TABLE_WIN - 7, 8), (1, TABLE_WIN - 9, 30), (1, 90, 30)]), 0);
        assert_eq!(winner(&[(0, 9 - TABLE_WIN, 20), (1, -40, 19)]), 0);
    }
}
