//! What the threats on the board settle with little or no search.

use arrayvec::ArrayVec;

use crate::Move;
use crate::board::{Board, Direction, Pattern, PointSet, Threat};
use crate::net::Danger;
use trilude_core::Side;

/// Plies from making an open four to five.
const OPEN_FOUR_PLIES: usize = 3;
/// Plies from making a four and a three, or two threes, to five.
const FORK_PLIES: usize = 5;

/// The mover's legal ways to stop the five that the opponent threatens.
#[inline]
pub fn legal_blocks(board: &Board) -> ArrayVec<Move, 2> {
    let mut blocks = board.blocks(!board.turn());
    blocks.retain(|block| !board.is_forbidden(*block, board.turn()));
    blocks
}

/// The plies to five, if the mover has a fork that cannot be met. No five is threatened.
#[inline]
pub fn immediate_win(board: &Board) -> Option<usize> {
    let mover = board.turn();
    if !board.has_at_least(mover, Threat::DoubleThree) {
        return None;
    }
    let has = |threat| board.count(mover, threat) > 0;
    if board.has_fouls(mover) {
        // Whether Black's other forks are sound shows only once they are played.
        let is_legal = |point| !board.is_forbidden(point, mover);
        let wins = has(Threat::OpenFour)
            && board.points(mover, Threat::OpenFour).into_iter().any(is_legal);
        return wins.then_some(OPEN_FOUR_PLIES);
    }
    if has(Threat::OpenFour) {
        return Some(OPEN_FOUR_PLIES);
    }
    if board.count(!mover, Threat::Foul) > 0 {
        // White's own fork could turn one of Black's double fours into a legal four.
        return None;
    }
    let wins = if board.has_at_least(!mover, Threat::Four) {
        has(Threat::FourThree) && sound_four_threes(board, mover).next().is_some()
    } else {
        has(Threat::FourThree) || has(Threat::DoubleThree)
    };
    wins.then_some(FORK_PLIES)
}

/// The points where `side` makes a four and a three, and the block makes no four in return.
fn sound_four_threes(board: &Board, side: Side) -> impl Iterator<Item = Move> {
    board.points(side, Threat::FourThree).into_iter().filter(move |&point| {
        blocks_of_four(board, point, side).all(|block| board.threat(block, !side) < Threat::Four)
    })
}

/// Where the four that `side` would make on `point` can be stopped.
fn blocks_of_four(board: &Board, point: Move, side: Side) -> impl Iterator<Item = Move> {
    (Direction::ALL.into_iter())
        .filter(move |&line| board.pattern(point, line, side) == Pattern::Four)
        .flat_map(move |line| board.spoilers(point, line, side))
}

/// The moves that spoil a four-three, or prepare to meet its four with a four.
fn answers_to_four_three(board: &Board, point: Move) -> PointSet {
    let (mover, attacker) = (board.turn(), !board.turn());
    let lines = Direction::ALL.into_iter();
    let mut answers: PointSet =
        lines.flat_map(|line| board.spoilers(point, line, attacker)).collect();
    answers.insert(point);
    for block in blocks_of_four(board, point, attacker) {
        for line in Direction::ALL {
            if board.pattern(block, line, mover) >= Pattern::ClosedThree {
                (-4..=4).for_each(|steps| answers.insert(block.step(line, steps)));
            }
        }
    }
    answers & board.empties()
}

/// What the opponent threatens, short of five, and the points that are worth trying against it.
/// Some may be forbidden.
#[inline]
pub fn candidates(board: &Board) -> (Danger, PointSet) {
    let (mover, attacker) = (board.turn(), !board.turn());
    let or_fours = |answers| answers | board.points_at_least(mover, Threat::Four);
    if let Some(defences) = board.defences(attacker) {
        return (Danger::OpenFour, or_fours(defences));
    }

    if board.count(attacker, Threat::FourThree) > 0 {
        if board.has_fouls(attacker) {
            // Black's fork may be unsound, or be made so by a stone elsewhere.
            return (Danger::FourThree, board.neighbourhood());
        }
        let answers = sound_four_threes(board, attacker).map(|at| answers_to_four_three(board, at));
        if let Some(answers) = answers.reduce(|a, b| a & b) {
            return (Danger::FourThree, or_fours(answers));
        }
    }
    let near = board.neighbourhood();
    (Danger::None, if near.is_empty() { board.empties() } else { near })
}

/// The plies to five if the mover has no move among the [`candidates`].
pub fn plies_to_lose(danger: Danger) -> Option<usize> {
    match danger {
        Danger::None => None,
        Danger::FourThree => Some(1 + FORK_PLIES),
        Danger::OpenFour => Some(1 + OPEN_FOUR_PLIES),
    }
}

/// A quick search for a win by continuous fours. A win that it finds is sound, but it tries only
/// fours that build on another line, each in line with the one before, and only so many.
pub struct FourSearch {
    /// How many more fours may be tried.
    pub fuel: u32,
}

impl FourSearch {
    /// The first move and the plies to five. No five is threatened, and there is no
    /// [`immediate_win`].
    #[inline]
    pub fn run(&mut self, board: &mut Board) -> Option<(Move, usize)> {
        let has_fours = board.has_at_least(board.turn(), Threat::Four);
        has_fours.then(|| self.attack(board, None)).flatten()
    }

    fn attack(&mut self, board: &mut Board, last: Option<Move>) -> Option<(Move, usize)> {
        let mover = board.turn();
        let fours = board.points_at_least(mover, Threat::Four);
        for four in last.map_or(fours, |last| fours & PointSet::star(last)) {
            if is_promising(board, four)
                && let Some(plies) = self.try_four(board, four)
            {
                return Some((four, plies));
            }
        }
        None
    }

    fn try_four(&mut self, board: &mut Board, four: Move) -> Option<usize> {
        if self.fuel == 0 || board.is_forbidden(four, board.turn()) {
            return None;
        }
        self.fuel -= 1;
        board.make(four);
        let plies = legal_blocks(board).into_iter().try_fold(1, |longest, block| {
            board.make(block);
            let plies = self.resume(board, four);
            board.undo();
            Some(longest.max(plies?))
        });
        board.undo();
        Some(plies? + 2)
    }

    /// Goes on after the four on `last` has been blocked.
    fn resume(&mut self, board: &mut Board, last: Move) -> Option<usize> {
        let mover = board.turn();
        if board.has_at_least(!mover, Threat::Five) {
            let mut blocks = board.blocks(!mover);
            blocks.retain(|block| board.threat(*block, mover) >= Threat::Four);
            return blocks.into_iter().find_map(|four| self.try_four(board, four));
        }
        if !board.has_at_least(mover, Threat::Four) {
            return immediate_win(board);
        }
        immediate_win(board).or_else(|| Some(self.attack(board, Some(last))?.1))
    }
}

/// Whether a four also builds on another line, or drives Black to a point that may be forbidden.
#[inline]
fn is_promising(board: &Board, four: Move) -> bool {
    let mover = board.turn();
    let useful = board.patterns(four, mover).into_iter().filter(|&line| line >= Pattern::Two);
    let may_be_forbidden =
        |block| !matches!(board.threat(block, !mover), Threat::None | Threat::Three | Threat::Four);
    useful.count() > 1
        || board.has_fouls(!mover) && blocks_of_four(board, four, mover).any(may_be_forbidden)
}
