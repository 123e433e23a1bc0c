//! Balancing a position, and the swap2 opening that is built on it.

use arrayvec::ArrayVec;

use super::Engine;
use super::score::{INFINITE, publish};
use super::search::{Searcher, Task};
use super::tuning::PLY;
use crate::board::{Board, PointSet, Threat};
use crate::{Move, Position};
use trilude_core::job::derive_seed;
use trilude_core::search::Budget;
use trilude_core::{Engine as _, Game, Limits, Line, Request, Signals};

/// Each depth keeps the better half of the ways to balance, but at least this many.
const FINALISTS: usize = 6;
/// Scores further than this from the target are not told apart, after the first depth.
const WINDOW: i32 = 300;
const MAX_DEPTH: u32 = 40;
/// Swap2 takes a colour rather than place two more stones if it leads by this much.
const CLEAR_LEAD: i32 = 40;
/// An opening's first two stones lie within this many points of each other.
const OPENING_SPREAD: u8 = 3;
/// The opening gets the time of this many ordinary moves' worth left on the clock.
const OPENING_MOVES_LEFT: u32 = 12;

/// A decision in the swap2 opening.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2 {
    /// Take the colour that is not to move.
    Swap,
    /// Place these stones, in turn. One stone takes the colour that is to move.
    Place(Vec<Move>),
}

/// One or two moves, and the score after them for the side that makes the first.
struct Attempt {
    moves: ArrayVec<Move, 2>,
    score: i32,
}

impl Engine {
    /// The one or two moves, played in turn, after which the score for the side now to move is
    /// nearest to `target`. `None` if the game leaves no room for them.
    #[doc(hidden)]
    pub fn balance(
        &mut self,
        position: &Position,
        moves: usize,
        target: i32,
        limits: &Limits,
        signals: &Signals,
    ) -> Option<Line<Move>> {
        position.outcome().is_none().then_some(())?;
        let target = target.clamp(-INFINITE / 2, INFINITE / 2);
        let budget = Budget::new(limits, signals, OPENING_MOVES_LEFT);
        let mut searchers = self.team.searchers(position, &budget);
        let searcher = &mut searchers[0];
        let mut attempts = attempts(&mut searcher.board, moves > 1);
        for depth in (0..=MAX_DEPTH).take_while(|&depth| depth == 0 || budget.may_begin(depth, 1.0))
        {
            let window = if depth == 0 { INFINITE / 2 } else { WINDOW };
            let task = Task::new(target - window, target + window, depth as i32 * PLY);
            let scored =
                attempts.iter_mut().map_while(|attempt| attempt.rescore(searcher, task)).count();
            attempts.truncate(scored.max(1));
            attempts.sort_by_key(|attempt| (attempt.score - target).abs());
            attempts.truncate((attempts.len() / 2).max(FINALISTS));
        }
        let best = attempts.first()?;
        Some(Line::new(publish(best.score), best.moves.to_vec()))
    }

    /// Decides in a swap2 opening that has 0, 3 or 5 stones so far.
    #[doc(hidden)]
    pub fn swap2(&mut self, position: &Position, limits: &Limits, signals: &Signals) -> Swap2 {
        // One watch runs through both searches.
        let limits = super::started(limits);
        let stones = position.stones().count();
        if stones == 0 {
            let (opened, mut moves) = self.open(position);
            moves.extend(
                self.balance(&opened, 1, 0, &limits, signals)
                    .into_iter()
                    .flat_map(|line| line.moves),
            );
            return Swap2::Place(moves);
        }
        let may_place_two = stones == 3;
        let mut first = limits;
        if may_place_two {
            first.move_time = limits.move_time.map(|time| time / 2);
        }
        let Some(best) = self.analyse_until(position, first, signals) else {
            return Swap2::Swap;
        };
        if may_place_two
            && best.score.centi().abs() < CLEAR_LEAD
            && let Some(pair) = self.balance(position, 2, 0, &limits, signals)
        {
            return Swap2::Place(pair.moves);
        }
        if best.score.centi() < 0 { Swap2::Swap } else { Swap2::Place(vec![best.moves[0]]) }
    }

    fn analyse_until(
        &mut self,
        position: &Position,
        limits: Limits,
        signals: &Signals,
    ) -> Option<Line<Move>> {
        self.search(position, &Request::new(limits), signals, &mut |_| {}).lines.into_iter().next()
    }

    /// Plays two stones near each other, chosen by the seed. They lie off centre, where Black's
    /// lead is small enough for one more stone to balance.
    fn open(&self, start: &Position) -> (Position, Vec<Move>) {
        let rules = start.rules();
        let (mut position, mut moves) = (start.clone(), Vec::<Move>::new());
        for stone in 0..2 {
            let mut points = position.moves();
            points.retain(|point| match moves.first() {
                Some(first) => point.distance(*first) <= OPENING_SPREAD,
                None => point.distance(rules.centre()) == rules.width.min(rules.height) / 3,
            });
            let point = points[derive_seed(self.seed, stone) as usize % points.len()];
            position.play(point).expect("the point is among the legal moves");
            moves.push(point);
        }
        (position, moves)
    }
}

/// The legal moves near the stones that do not end the game.
fn playable(board: &Board) -> impl Iterator<Item = Move> {
    let near = board.neighbourhood();
    let points: PointSet = if near.is_empty() { board.empties() } else { near };
    points.into_iter().filter(|&point| {
        board.threat(point, board.turn()) != Threat::Five
            && !board.is_forbidden(point, board.turn())
    })
}

fn attempts(board: &mut Board, in_pairs: bool) -> Vec<Attempt> {
    let mut attempts = Vec::new();
    let mut add = |moves: &[Move]| {
        attempts.push(Attempt { moves: moves.iter().copied().collect(), score: 0 })
    };
    for first in playable(board).collect::<Vec<_>>() {
        if in_pairs {
            board.make(first);
            playable(board).for_each(|second| add(&[first, second]));
            board.undo();
        } else {
            add(&[first]);
        }
    }
    attempts
}

impl Attempt {
    /// `None`, with the old score kept, if the search ran out.
    fn rescore(&mut self, searcher: &mut Searcher, task: Task) -> Option<()> {
        let score = match self.moves[..] {
            [first, second] => {
                searcher.board.make(first);
                let score = -searcher.after::<true>(second, task);
                searcher.board.undo();
                score
            }
            _ => searcher
                .after::<true>(self.moves[0], Task::new(-task.beta, -task.alpha, task.depth)),
        };
        (!searcher.counter.has_ended()).then(|| self.score = score)
    }
}
