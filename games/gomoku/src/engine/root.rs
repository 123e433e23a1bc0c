//! Iterative deepening: the moves at the root, their windows, and when to stop.

use std::cmp::Reverse;

use super::score::{INFINITE, WON, is_decided, publish, win_in};
use super::search::{Searcher, Task};
use super::tactics;
use super::tuning::PLY;
use crate::board::{Board, PointSet, Threat};
use crate::library::Symmetry;
use crate::net::Danger;
use crate::{Move, Rule, Rules};
use trilude_core::search::Budget;
use trilude_core::with;
use trilude_core::{Analysis, Line, Request};

const MAX_DEPTH: u32 = 99;
/// Scores at lesser depths swing too much to guess a window from.
const ASPIRATION_DEPTH: u32 = 4;
/// The root tries this many times the moves that another node would.
const ROOT_BREADTH: i32 = 3;
/// Depths spent looking for a quicker win, or a longer defence, once the result is known.
const DEPTHS_AFTER_DECISION: u32 = 3;

#[derive(Clone)]
struct RootMove {
    /// Starts with the move itself.
    line: Vec<Move>,
    /// The last score that was more than an upper bound, or a proof of loss.
    score: i32,
    /// How far its priority lies below the highest.
    gap: i32,
    /// The symmetries that turn it into other moves of the same worth, which are not searched.
    mirrors: Vec<Symmetry>,
}

/// One thread's ranking of the moves at the root.
#[derive(Clone)]
pub struct Root {
    moves: Vec<RootMove>,
    /// How many of them get a score of their own, and how many lines were asked for.
    lines: usize,
    wanted: usize,
    rules: Rules,
    depth: u32,
    /// How often the best move has changed lately.
    changes: f64,
    /// Whether the first move is a win that the prover found.
    is_proved: bool,
}

/// The legal moves that the request allows and that are worth a search; at least one.
fn choices(board: &Board, legal: &[Move], request: &Request<Move>) -> PointSet {
    let mover = board.turn();
    let mut allowed: PointSet = legal.iter().copied().filter(|mv| request.allows(mv)).collect();
    if request.only.contains(&Move::PASS) && board.rules().rule == Rule::Renju {
        allowed.insert(Move::PASS);
    }
    if allowed.is_empty() {
        allowed = legal.iter().copied().collect();
    }
    let sensible = if board.has_at_least(mover, Threat::Five) {
        board.points(mover, Threat::Five)
    } else if board.has_at_least(!mover, Threat::Five) {
        board.blocks(!mover).into_iter().collect()
    } else if board.stone_count() == 0 {
        [board.rules().centre()].into_iter().collect()
    } else {
        tactics::candidates(board).1
    };
    // When all is lost, a stone in the opponent's way at least looks like a defence.
    let in_the_way = |threat| board.points_at_least(!mover, threat);
    [PointSet::EMPTY, in_the_way(Threat::Five), in_the_way(Threat::OpenFour), board.neighbourhood()]
        .into_iter()
        .map(|more| (sensible | more) & allowed)
        .find(|points| points.into_iter().nth(request.lines.max(1) - 1).is_some())
        .unwrap_or(allowed)
}

/// The rotations and reflections, but for the identity, that leave the stones as they are.
fn symmetries(board: &Board) -> Vec<Symmetry> {
    let keeps = |symmetry: &Symmetry| {
        let image = |stone| symmetry.apply(stone, board.rules());
        board.stones().into_iter().all(|stone| board.stone(image(stone)) == board.stone(stone))
    };
    Symmetry::all(board.rules()).skip(1).filter(keeps).collect()
}

impl Root {
    pub fn new(searcher: &mut Searcher, legal: &[Move], request: &Request<Move>) -> Self {
        let mut points = choices(&searcher.board, legal, request);
        let may_pass = points.contains(Move::PASS);
        points.remove(Move::PASS);
        let board = &searcher.board;
        let danger = if board.has_at_least(!board.turn(), Threat::Five) {
            Danger::OpenFour
        } else {
            tactics::candidates(board).0
        };
        let mut ranked = searcher.ranked(points, danger, i32::MAX);
        // A search that is stopped at once plays the first, which must win or block if it can.
        let board = &searcher.board;
        let fives =
            |mv| [board.turn(), !board.turn()].map(|side| board.threat(mv, side) == Threat::Five);
        let forks = |mv| board.threat(mv, board.turn()) == Threat::OpenFour;
        ranked.sort_by_key(|&(mv, priority)| Reverse((fives(mv), forks(mv), priority)));
        let top = ranked.first().map_or(0, |&(_, priority)| priority);
        let (rules, symmetries, mut moves) = (board.rules(), symmetries(board), Vec::new());
        let mut left = points;
        left.insert(Move::PASS);
        for (mv, priority) in ranked.into_iter().chain(may_pass.then_some((Move::PASS, top))) {
            let mut claim = |mv| {
                let is_left = left.contains(mv);
                left.remove(mv);
                is_left
            };
            if claim(mv) {
                let mirrors = symmetries.iter().copied();
                let mirrors = mirrors.filter(|image| claim(image.apply(mv, rules))).collect();
                moves.push(RootMove {
                    line: vec![mv],
                    score: 0,
                    gap: (top - priority).max(0),
                    mirrors,
                });
            }
        }
        Self {
            lines: request.lines.clamp(1, moves.len()),
            wanted: request.lines.max(1),
            rules,
            moves,
            depth: 0,
            changes: 0.0,
            is_proved: false,
        }
    }

    /// Searches ever deeper, `step` plies at a time, and calls `finish_depth` after each. With
    /// `is_hurried` a move that is the only one, or the only one not to lose, ends the search.
    pub fn deepen(
        &mut self,
        searcher: &mut Searcher,
        budget: &Budget,
        step: u32,
        is_hurried: bool,
        finish_depth: &mut dyn FnMut(&mut Self, &mut Searcher),
    ) {
        let (mut effort, mut average, mut decided_for) = (1.0, None, 0);
        while self.depth == 0 || self.depth < MAX_DEPTH && budget.may_begin(self.depth + 1, effort)
        {
            let depth = self.depth + step;
            for line in 0..self.lines {
                self.aspiration_search(searcher, line, depth);
                if searcher.counter.has_ended() {
                    return;
                }
                self.moves[..=line].sort_by_key(|mv| Reverse(mv.score));
            }
            self.depth = depth;
            finish_depth(self, searcher);

            let score = self.moves[0].score;
            let all_decided = self.moves[..self.lines].iter().all(|mv| is_decided(mv.score));
            decided_for = if all_decided { decided_for + 1 } else { 0 };
            let is_forced = score > -WON && self.moves[1..].iter().all(|mv| mv.score <= -WON)
                || self.moves.len() == 1
                || score >= win_in(3);
            if self.is_proved
                || decided_for > DEPTHS_AFTER_DECISION
                || is_hurried && is_forced && self.lines == 1
            {
                return;
            }
            let average = average.get_or_insert(score);
            effort = self.effort(*average - score);
            *average = (*average + score) / 2;
            self.changes /= 2.0;
        }
    }

    /// The best move's score so far.
    pub fn score(&self) -> i32 {
        self.moves[0].score
    }

    /// Puts first a win that ends with five, unless its move is not among the root's.
    pub fn adopt(&mut self, line: Vec<Move>) {
        let rules = self.rules;
        let find = |(at, mv): (usize, &RootMove)| {
            Some((at, mv.images().find(|image| image.apply(mv.line[0], rules) == line[0])?))
        };
        if let Some((at, image)) = self.moves.iter().enumerate().find_map(find) {
            self.moves[at].score = win_in(line.len());
            self.moves[at].line = line.iter().map(|&mv| image.inverse().apply(mv, rules)).collect();
            self.moves[..=at].rotate_right(1);
            self.is_proved = true;
        }
    }

    /// The share of the usual time that a move deserves whose score has fallen by `fall`.
    fn effort(&self, fall: i32) -> f64 {
        const CALM: f64 = 0.8;
        const PER_CHANGE: f64 = 0.5;
        const DOUBLING_FALL: f64 = 100.0;
        (CALM + PER_CHANGE * self.changes.min(2.0))
            * (1.0 + f64::from(fall) / DOUBLING_FALL).clamp(CALM, 2.0)
    }

    /// Finds the best of the moves from `first` on, with a window that widens until it holds.
    fn aspiration_search(&mut self, searcher: &mut Searcher, first: usize, depth: u32) {
        let guess = self.moves[first].score;
        let is_steady = depth >= ASPIRATION_DEPTH && !is_decided(guess);
        let mut margin = if is_steady { searcher.params.aspiration } else { 2 * INFINITE };
        let (mut alpha, mut beta) = (guess - margin, guess + margin);
        loop {
            let task = Task::new(alpha.max(-INFINITE), beta.min(INFINITE), depth as i32 * PLY);
            let score = self.try_moves(searcher, first, task);
            margin = if is_decided(score) { 2 * INFINITE } else { 2 * margin.min(INFINITE) };
            match score {
                _ if searcher.counter.has_ended() => return,
                _ if score <= task.alpha => alpha = score - margin,
                _ if score >= task.beta => beta = score + margin,
                _ => return,
            }
        }
    }

    /// Each move that beats those before it goes to the front, so a search that is cut short
    /// still leaves the best known move first.
    fn try_moves(&mut self, searcher: &mut Searcher, first: usize, mut task: Task) -> i32 {
        let (mut best, mut count) = (-INFINITE, 0);
        for at in first..self.moves.len() {
            if count >= ROOT_BREADTH * searcher.params.move_limit(task.depth) || best >= task.beta {
                break;
            }
            let is_first = at == first;
            if !is_first && self.moves[at].score <= -WON && best > -WON {
                continue;
            }
            let score = self.moves[at].search(searcher, task, (!is_first).then_some(count));
            if searcher.counter.has_ended() {
                break;
            }
            let mv = &mut self.moves[at];
            // A move that is known to lose must give way even to one that fails low.
            let leads = score > task.alpha || best <= -WON && score > -WON;
            if leads || score <= -WON {
                mv.score = score;
            }
            if score > task.alpha {
                mv.line.truncate(1);
                mv.line.extend(searcher.variation(1));
            }
            if leads {
                self.moves[first..=at].rotate_right(1);
                self.changes += f64::from(!is_first && first == 0);
            }
            best = best.max(score);
            task.alpha = task.alpha.max(score);
            count += i32::from(best > -WON);
        }
        best
    }

    pub fn analysis(&self, searcher: &mut Searcher, budget: &Budget) -> Analysis<Move> {
        searcher.counter.flush();
        let mut lines = Vec::new();
        for mv in &self.moves[..self.lines] {
            let mirror =
                |image: Symmetry| mv.line.iter().map(move |&mv| image.apply(mv, self.rules));
            lines.extend(
                mv.images().map(|image| Line::new(publish(mv.score), mirror(image).collect())),
            );
        }
        lines.sort_by_key(|line| Reverse(line.score.centi()));
        lines.truncate(self.wanted);
        with!(
            Analysis::default(),
            lines,
            depth = self.depth,
            selective_depth = searcher.deepest as u32,
            nodes = budget.nodes(),
            elapsed = budget.elapsed(),
            source = None
        )
    }
}

impl RootMove {
    /// What turns it into each move that it stands for, itself first.
    fn images(&self) -> impl Iterator<Item = Symmetry> {
        [Symmetry::IDENTITY].into_iter().chain(self.mirrors.iter().copied())
    }

    /// `count` is how many moves came before it, unless it is the first.
    fn search(&self, searcher: &mut Searcher, task: Task, count: Option<i32>) -> i32 {
        let (mv, depth) = (self.line[0], task.depth - PLY);
        if searcher.board.threat(mv, searcher.board.turn()) == Threat::Five {
            searcher.forget_variation(1);
            return win_in(1);
        }
        if let Some(count) = count {
            let params = &searcher.params;
            let reduction = params.late_reduction(task.depth, count, self.gap) - params.root_relief;
            let reduced = (depth - reduction).clamp(depth.min(PLY), depth);
            for depth in [reduced, depth].into_iter().skip(usize::from(reduced == depth)) {
                let score = searcher.after::<false>(mv, Task::probe(-task.alpha, depth, true));
                if score <= task.alpha {
                    return score;
                }
            }
        }
        searcher.after::<true>(mv, Task::new(-task.beta, -task.alpha, depth))
    }
}
