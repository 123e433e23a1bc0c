//! Iterative deepening over the root moves, and the decision when to stop.

use std::cmp::Reverse;

use super::score::{INFINITE, MAX_PLY, WIN, is_proved};
use super::search::{Node, Search};
use super::voting::Ballot;
use crate::Move;
use crate::eval::network::USUAL_DOUBT;
use trilude_core::search::Budget;

/// The last depth tried, which leaves room for forced moves beyond it.
const MAX_DEPTH: u32 = MAX_PLY as u32 - 28;
/// Shallower scores swing too much for a narrow window.
const WINDOW_FROM_DEPTH: u32 = 5;
/// A fall in the score of this much doubles the time for a move.
const WORRYING_FALL: f64 = 20.0;

/// A move at the root, and what the search knows of it.
#[derive(Clone, Debug)]
pub struct RootMove {
    /// The move and the play that is expected to follow.
    pub line: Vec<Move>,
    pub score: i32,
    nodes: u64,
}

/// One thread's deepening search of the root.
pub struct Root<'a> {
    pub search: Search<'a>,
    node: Node,
    /// The first `wanted` have scores and lines, and are best first.
    moves: Vec<RootMove>,
    wanted: usize,
    /// The last depth completed.
    pub depth: u32,
}

impl<'a> Root<'a> {
    pub fn new(search: Search<'a>, node: Node, moves: &[Move], wanted: usize) -> Self {
        let wanted = wanted.clamp(1, moves.len());
        let moves = moves.iter().map(|&mv| RootMove { line: vec![mv], score: 0, nodes: 0 });
        Self { search, node, moves: moves.collect(), wanted, depth: 0 }
    }

    pub fn best(&self) -> &[RootMove] {
        &self.moves[..self.wanted]
    }

    /// Deepens until the budget says to stop, and reports each depth.
    pub fn iterative_deepening(
        &mut self,
        budget: &Budget,
        last_depth: Option<u32>,
        mut report: impl FnMut(&Self),
    ) {
        let mut effort = 1.0;
        let mut steady_depths = 0;
        for depth in 1..=last_depth.unwrap_or(MAX_DEPTH) {
            if depth > 1 && !budget.may_begin(depth, effort) {
                break;
            }
            let (last_move, last_score) = (self.moves[0].line[0], self.moves[0].score);
            if !self.deepen(depth) {
                break;
            }
            self.search.counter.flush();
            report(self);
            if self.is_solved() {
                break;
            }
            steady_depths = if self.moves[0].line[0] == last_move { steady_depths + 1 } else { 0 };
            effort = self.effort(steady_depths, last_score - self.moves[0].score);
        }
    }

    /// Fills the shared table for the main thread, and gives the choice of the last depth that it
    /// finished. Every other helper keeps a depth ahead.
    pub fn helper_deepening(&mut self, index: usize) -> Option<Ballot> {
        self.search.may_end = true;
        let depths = (1 + index as u32 % 2..=MAX_DEPTH).step_by(1 + index % 2);
        depths.map_while(|depth| self.deepen(depth).then(|| self.ballot())).last()
    }

    pub fn ballot(&self) -> Ballot {
        Ballot { line: self.moves[0].line.clone(), score: self.moves[0].score, depth: self.depth }
    }

    /// Whether every wanted line ends the game well within the depth searched.
    fn is_solved(&self) -> bool {
        self.best().iter().all(|root| 2 * (WIN - root.score.abs()) <= self.depth as i32)
    }

    /// How much of its share of the clock this move deserves.
    fn effort(&self, steady_depths: u32, fall: i32) -> f64 {
        let best_part = self.moves[0].nodes as f64 / self.search.nodes as f64;
        let doubt = 1.6 - best_part;
        let unrest = 1.3 - 0.07 * f64::from(steady_depths.min(6));
        let worry = 1.0 + (f64::from(fall) / WORRYING_FALL).clamp(0.0, 1.0);
        doubt * unrest * worry
    }

    /// Searches every wanted line to `depth`. Returns whether that was finished.
    fn deepen(&mut self, depth: u32) -> bool {
        self.search.horizon = 2 * depth as i32;
        for first in 0..self.wanted {
            self.find_line(first, depth);
            if self.search.has_ended() {
                break;
            }
        }
        self.moves[..self.wanted].sort_by_key(|root| Reverse(root.score));
        let finished = !self.search.has_ended();
        if finished {
            self.depth = depth;
        }
        self.search.may_end = true;
        finished
    }

    /// Brings the best of the moves from `first` on to that place, widening the window as needed.
    fn find_line(&mut self, first: usize, depth: u32) {
        let guess = self.moves[first].score;
        let mut width = self.search.shared.params.window;
        let (mut alpha, mut beta) = match depth < WINDOW_FROM_DEPTH || is_proved(guess) {
            true => (-INFINITE, INFINITE),
            false => (guess - width, guess + width),
        };
        loop {
            let score = self.try_moves(first, depth as i32, alpha, beta);
            if self.search.has_ended() || (alpha < score && score < beta) {
                return;
            }
            width *= 2;
            if score <= alpha {
                alpha = (score - width).max(-INFINITE);
            } else {
                beta = (score + width).min(INFINITE);
            }
        }
    }

    fn try_moves(&mut self, first: usize, depth: i32, mut alpha: i32, beta: i32) -> i32 {
        let mut best = -INFINITE;
        for place in first..self.moves.len() {
            let root = &mut self.moves[place];
            let (child, nodes_before) = (self.node.child(root.line[0]), self.search.nodes);
            let reduction = (place > first).then(|| {
                self.search.reduction::<true>(
                    &child,
                    depth,
                    place - first,
                    0,
                    0,
                    USUAL_DOUBT.into(),
                )
            });
            let score = self.search.try_move::<true>(&child, depth - 1, reduction, alpha, beta);
            root.nodes += self.search.nodes - nodes_before;
            if self.search.has_ended() {
                break;
            }
            best = best.max(score);
            if score > alpha {
                (root.score, alpha) = (score, score);
                root.line.truncate(1);
                root.line.extend(self.search.line());
                self.moves[first..=place].rotate_right(1);
            }
            if score >= beta {
                break;
            }
        }
        best
    }
}
