//! The alpha-beta search below the root.

mod quiescence;
mod selectivity;

use arrayvec::ArrayVec;

use super::knowledge::Prober;
use super::ordering::{self, History};
use super::params::Params;
use super::score::{self, INFINITE, MAX_PLY, WIN};
use crate::board::Board;
use crate::eval::network::USUAL_DOUBT;
use crate::eval::{Estimate, Evaluator, Network};
use crate::movegen::{MAX_MOVES, MoveList};
use crate::position::QUIET_PLY_LIMIT;
use crate::{Move, Position};
use trilude_core::search::table::{Bound, Entry, Table};
use trilude_core::search::{Budget, NodeCounter};

/// About a tenth of a millisecond of search.
const NODE_BATCH: u32 = 512;
/// Stands in the table for the estimate of a board that has none.
const NO_ESTIMATE: Estimate = Estimate { score: i16::MIN as i32, doubt: USUAL_DOUBT as i32 };
/// A greater doubt than this changes reductions and contempt no more.
const MOST_DOUBT: i32 = 20;
/// Evaluations fade to nothing over this many quiet plies, which urges the stronger side on.
const FADE_PLIES: i32 = 2 * QUIET_PLY_LIMIT as i32;
/// No history bonus is larger than that of this depth.
const BONUS_DEPTH: i32 = 8;

/// What one thread keeps from search to search.
pub struct Worker {
    history: Box<History>,
    pub evaluator: Evaluator,
    /// The best line from each ply of the principal variation.
    lines: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl Worker {
    pub fn new(net: Network) -> Self {
        let lines = vec![ArrayVec::new(); MAX_PLY + 1];
        Self { history: bytemuck::zeroed_box(), evaluator: Evaluator::new(net), lines }
    }

    pub fn forget(&mut self) {
        bytemuck::write_zeroes(&mut *self.history);
        self.evaluator.last = None;
    }
}

/// A board in the search, and how it was reached.
#[derive(Clone, Copy)]
pub struct Node {
    board: Board,
    key: u64,
    ply: usize,
    quiet_plies: usize,
    /// The [name](ordering::name) of the move that led here.
    last: u8,
}

impl Node {
    pub fn root(position: &Position) -> Self {
        let (board, quiet_plies) = (*position.board(), position.quiet_plies());
        Self { board, key: board.key(), ply: 0, quiet_plies, last: 0 }
    }

    #[inline]
    pub fn child(&self, mv: Move) -> Self {
        let board = self.board.after(mv);
        Self {
            board,
            key: board.key(),
            ply: self.ply + 1,
            quiet_plies: if self.board.converts(mv) { 0 } else { self.quiet_plies + 1 },
            last: ordering::name(&self.board, mv),
        }
    }
}

/// How a node's moves are to be searched.
#[derive(Clone, Copy)]
struct Plan {
    /// The index of the table's move.
    hint: Option<usize>,
    /// Whether that move is extended.
    singular: bool,
    depth: i32,
    /// The score that the node is expected to have, if it has no capture.
    guess: i32,
    /// The net's doubt of it.
    doubt: i32,
}

/// What the threads of a search have in common.
#[derive(Clone, Copy)]
pub struct Shared<'a> {
    pub table: &'a Table,
    pub prober: Prober<'a>,
    pub params: Params,
    /// The hundredths of a board's doubt that count in favour of the side to move at the root.
    pub contempt: i32,
    pub budget: &'a Budget<'a>,
}

/// One thread's search.
pub struct Search<'a> {
    worker: &'a mut Worker,
    pub shared: Shared<'a>,
    pub counter: NodeCounter<'a>,
    /// Whether the search may be cut short; the first depth never is.
    pub may_end: bool,
    /// No extension reaches beyond this ply.
    pub horizon: i32,
    pub nodes: u64,
    pub deepest_ply: usize,
    /// Sets apart in the table the scores of searches whose contempt leans another way.
    salt: u64,
    /// The keys of the boards on the way here; the root's is at `QUIET_PLY_LIMIT`.
    keys: [u64; QUIET_PLY_LIMIT + MAX_PLY + 1],
}

impl<'a> Search<'a> {
    pub fn new(worker: &'a mut Worker, shared: Shared<'a>, position: &Position) -> Self {
        let counter = NodeCounter::new(shared.budget, NODE_BATCH);
        let mut keys = [0; _];
        let boards = position.earlier_boards().chain([*position.board()]);
        for (key, board) in keys[QUIET_PLY_LIMIT - position.quiet_plies()..].iter_mut().zip(boards)
        {
            *key = board.key();
        }
        let leaning = shared.contempt * [1, -1][position.board().turn.index()];
        let salt = (leaning as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Self {
            worker,
            shared,
            counter,
            may_end: false,
            horizon: 0,
            nodes: 0,
            deepest_ply: 0,
            salt,
            keys,
        }
    }

    /// Once this is true, the scores that come back mean nothing.
    #[inline]
    pub fn has_ended(&self) -> bool {
        self.counter.has_ended() && self.may_end
    }

    /// The line that follows the root move that was last searched with an open window.
    pub fn line(&self) -> &[Move] {
        &self.worker.lines[1]
    }

    /// The score of a move that leads to `child`. Only the first move of a node gets the whole
    /// window at once; the others must first beat alpha, and that at less depth if reduced.
    #[inline]
    pub fn try_move<const PV: bool>(
        &mut self,
        child: &Node,
        depth: i32,
        reduction: Option<i32>,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        if let Some(reduction) = reduction {
            let mut score = -self.node::<false>(child, depth - reduction, -alpha - 1, -alpha);
            if score > alpha && reduction > 0 {
                score = -self.node::<false>(child, depth, -alpha - 1, -alpha);
            }
            if !PV || score <= alpha {
                return score;
            }
        }
        -self.node::<PV>(child, depth, -beta, -alpha)
    }

    fn node<const PV: bool>(&mut self, node: &Node, depth: i32, alpha: i32, beta: i32) -> i32 {
        let Node { board, key, ply, .. } = *node;
        if PV {
            self.worker.lines[ply].clear();
            self.deepest_ply = self.deepest_ply.max(ply);
        }
        if self.is_drawn(node) {
            self.count_node();
            return 0;
        }
        // A threat of capture is answered one ply beyond the horizon.
        let horizon = -i32::from(depth == 0 && threatens(&board));
        if depth <= horizon || ply >= MAX_PLY - 1 {
            return self.quiescence(&board, ply, node.quiet_plies, alpha, beta);
        }
        self.shared.table.prefetch(key ^ self.salt);
        self.count_node();
        if self.has_ended() {
            return 0;
        }
        // No win from here can be quicker than one that is already known.
        if alpha >= WIN - ply as i32 {
            return alpha;
        }
        self.keys[QUIET_PLY_LIMIT + ply] = key;
        let mut moves = MoveList::new();
        board.add_moves(&mut moves);
        match moves[..] {
            [] => return ply as i32 - WIN,
            [only] => return self.forced::<PV>(node, only, depth, alpha, beta),
            _ => {}
        }

        let entry = self.shared.table.probe(key ^ self.salt);
        if !PV && let Some(score) = entry.and_then(|entry| cut_off(entry, ply, depth, beta)) {
            return score;
        }
        let (hint, mut eval) = unpack(entry);
        let mut guess = alpha;
        if !moves[0].is_capture() {
            if let Some(score) = self.shared.prober.score(&board, ply, depth) {
                return score;
            }
            if eval == NO_ESTIMATE {
                eval = self.worker.evaluator.evaluate(&board);
            }
            let faded = self.worth(eval, ply, node.quiet_plies);
            let unproved = entry.filter(|entry| !score::is_proved(entry.score.into()));
            guess = unproved.map_or(faded, |entry| entry.refine(faded));
            if !PV && let Some(score) = self.prune(node, guess, eval.doubt, depth, beta) {
                return score;
            }
        }

        let hint = hint.filter(|&index| index < moves.len());
        let depth = depth - i32::from(hint.is_none() && depth >= self.shared.params.unknown_depth);
        let singular = hint.zip(entry).is_some_and(|(index, entry)| {
            self.is_singular(node, &moves, moves[index], entry, depth)
        });
        let plan = Plan { hint, singular, depth, guess, doubt: eval.doubt };
        let (score, best) = self.try_moves::<PV>(node, &moves, plan, alpha, beta);
        if !self.has_ended() {
            let bound = match best {
                None => Bound::Upper,
                Some(_) if score >= beta => Bound::Lower,
                Some(_) => Bound::Exact,
            };
            let mv =
                u16::from_le_bytes([best.map_or(0, |index| index as u8 + 1), eval.doubt as u8]);
            let (score, eval, depth) =
                (score::to_table(score, ply), eval.score as i16, depth as u8);
            self.shared.table.store(key ^ self.salt, Entry { score, eval, mv, depth, bound });
        }
        score
    }

    /// What an estimate is worth to the side to move at this ply.
    #[inline]
    fn worth(&self, eval: Estimate, ply: usize, quiet_plies: usize) -> i32 {
        let bonus = eval.doubt.min(MOST_DOUBT) * self.shared.contempt / 100;
        let score = eval.score + if ply.is_multiple_of(2) { bonus } else { -bonus };
        score * (FADE_PLIES - quiet_plies as i32) / FADE_PLIES
    }

    /// A move with no alternative costs no depth.
    fn forced<const PV: bool>(
        &mut self,
        node: &Node,
        mv: Move,
        depth: i32,
        alpha: i32,
        beta: i32,
    ) -> i32 {
        if !mv.is_capture()
            && let Some(score) = self.shared.prober.score(&node.board, node.ply, depth)
        {
            return score;
        }
        let score = -self.node::<PV>(&node.child(mv), depth, -beta, -alpha);
        if PV {
            self.extend_line(node.ply, mv);
        }
        score
    }

    /// The best score, and the index of the move that has it if that beats alpha.
    #[inline]
    fn try_moves<const PV: bool>(
        &mut self,
        node: &Node,
        moves: &[Move],
        Plan { hint, singular, depth, guess, doubt }: Plan,
        mut alpha: i32,
        beta: i32,
    ) -> (i32, Option<usize>) {
        let quiet = !moves[0].is_capture();
        let mut order = ArrayVec::<(i32, u32), MAX_MOVES>::new();
        let (mut best_score, mut best) = (-INFINITE, None);
        for place in 0..moves.len() {
            // The table's move often cuts off alone, so the rest are ranked only when needed.
            let (merit, index) = match hint {
                Some(index) if place == 0 => (0, index),
                _ => self.next_move(node, moves, hint, place, &mut order),
            };
            let deficit = (alpha - guess) * 100 / self.caution(doubt);
            let may_skip = !PV && quiet && place > 0 && !score::is_proved(best_score);
            // A move that offers a piece may begin a shot.
            let offers = || {
                deficit <= self.shared.params.late_offer
                    && node.board.after(moves[index]).has_capture()
            };
            if may_skip && self.is_too_late(depth, place, deficit) && !offers() {
                continue;
            }
            let child = node.child(moves[index]);
            let reduction = match place {
                0 => None,
                _ if quiet => {
                    Some(self.reduction::<PV>(&child, depth, place, merit, deficit, doubt))
                }
                _ => Some(0),
            };
            let child_depth = depth - 1 + i32::from(!quiet || singular && place == 0);
            let score = self.try_move::<PV>(&child, child_depth, reduction, alpha, beta);
            if self.has_ended() {
                break;
            }
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(index));
                if PV {
                    self.extend_line(node.ply, moves[index]);
                }
            } else if quiet && !score::is_proved(score) {
                self.learn_shortfall(node, moves[index], guess - score);
            }
            if score >= beta {
                if quiet {
                    let tried = order.iter().take(place).map(|&(_, index)| moves[index as usize]);
                    self.learn(node, moves[index], tried, depth);
                }
                break;
            }
        }
        (best_score, best)
    }

    /// Brings the most promising untried move to `place` in the order: its merit and index.
    #[inline]
    fn next_move(
        &self,
        node: &Node,
        moves: &[Move],
        hint: Option<usize>,
        place: usize,
        order: &mut ArrayVec<(i32, u32), MAX_MOVES>,
    ) -> (i32, usize) {
        if order.is_empty() {
            for (&mv, index) in moves.iter().zip(0..) {
                let merit = match mv.is_capture() {
                    true => capture_value(&node.board, mv),
                    false => self.worker.history.merit(&node.board, node.last, mv),
                };
                order.push((merit, index));
            }
            order.swap(0, hint.unwrap_or(0));
        }
        let ranks = (place..).zip(&order[place..]).map(|(at, &(merit, _))| merit << 8 | at as i32);
        let best = ranks.max().unwrap_or(0) & 0xff;
        order.swap(place, best as usize);
        (order[place].0, order[place].1 as usize)
    }

    fn learn(&mut self, node: &Node, best: Move, tried: impl Iterator<Item = Move>, depth: i32) {
        let bonus = self.shared.params.history_bonus * depth.min(BONUS_DEPTH);
        self.worker.history.reward(&node.board, node.last, best, bonus);
        for mv in tried {
            self.worker.history.reward(&node.board, node.last, mv, -bonus);
        }
    }

    /// A move that fails low is the worse, the further it falls short of the evaluation.
    #[inline]
    fn learn_shortfall(&mut self, node: &Node, mv: Move, shortfall: i32) {
        let params = &self.shared.params;
        let loss = (shortfall - params.history_slack).clamp(-10, 40) * params.history_shortfall;
        self.worker.history.reward(&node.board, node.last, mv, -loss);
    }

    /// One repetition is enough: what was best once will be best again.
    #[inline]
    fn is_drawn(&self, node: &Node) -> bool {
        if node.quiet_plies < 4 {
            return false;
        }
        let here = QUIET_PLY_LIMIT + node.ply;
        let earlier = &self.keys[here - node.quiet_plies..here - 3];
        earlier.iter().rev().step_by(2).any(|&key| key == node.key)
            || node.quiet_plies >= QUIET_PLY_LIMIT && node.board.can_move()
    }

    #[inline]
    fn count_node(&mut self) {
        self.nodes += 1;
        self.counter.tick();
    }

    fn extend_line(&mut self, ply: usize, mv: Move) {
        let (line, deeper) = self.worker.lines[ply..].split_at_mut(1);
        line[0].clear();
        line[0].push(mv);
        line[0].extend(deeper[0].iter().copied());
    }
}

/// The entry's score, if it decides a search with a null window.
#[inline]
fn cut_off(entry: Entry, ply: usize, depth: i32, beta: i32) -> Option<i32> {
    let score = score::from_table(entry.score, ply);
    let useless = if score >= beta { Bound::Upper } else { Bound::Lower };
    (i32::from(entry.depth) >= depth && entry.bound != useless).then_some(score)
}

/// What an entry keeps beside its score: the index of the best move, and the net's estimate.
/// The doubt shares the move's field.
#[inline]
fn unpack(entry: Option<Entry>) -> (Option<usize>, Estimate) {
    let Some(entry) = entry else { return (None, NO_ESTIMATE) };
    let [mv, doubt] = entry.mv.to_le_bytes();
    (usize::from(mv).checked_sub(1), Estimate { score: entry.eval.into(), doubt: doubt.into() })
}

/// Whether the side that has just moved threatens a capture, and offers none.
#[inline]
fn threatens(board: &Board) -> bool {
    !board.has_capture() && board.passed().has_capture()
}

/// Ranks a capture by what it takes.
fn capture_value(board: &Board, mv: Move) -> i32 {
    (2 * mv.taken().count_ones() + (mv.taken() & board.kings).count_ones()) as i32
}
