//! Principal-variation search below the root.

mod moves;
mod proofs;

use arrayvec::ArrayVec;

use super::chains::Chains;
use super::ordering::{History, MoveList};
use super::rankings::Rankings;
use super::score::{MAX_ESTIMATE, MAX_PLY, WON, is_decided, recount, win_in};
use super::tactics::{self, FourSearch};
use super::tuning::{PLY, Params};
use crate::Move;
use crate::board::{Board, PointSet, Threat};
use crate::net::{Accumulator, Danger};
use crate::threats::{Donors, Prover};
use trilude_core::search::NodeCounter;
use trilude_core::search::table::{Bound, Entry, Table};

/// The table counts depth in steps of this size.
const TABLE_STEP: i32 = PLY / 2;

/// What a node is asked.
#[derive(Clone, Copy)]
pub struct Task {
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    /// Whether the node is expected to fail high.
    expects_cut: bool,
    /// A move to leave out, to see how good the others are.
    excluded: Option<Move>,
}

impl Task {
    pub fn new(alpha: i32, beta: i32, depth: i32) -> Self {
        Self { alpha, beta, depth, expects_cut: false, excluded: None }
    }

    /// Asks only whether the score reaches `beta`.
    pub fn probe(beta: i32, depth: i32, expects_cut: bool) -> Self {
        Self { expects_cut, ..Self::new(beta - 1, beta, depth) }
    }
}

/// One thread's search.
pub struct Searcher<'a> {
    pub board: Board,
    pub counter: NodeCounter<'a>,
    pub deepest: usize,
    /// Without it, the net and the history alone order the moves.
    pub donors: Option<Donors>,
    /// Only the leading thread has it.
    pub prover: Option<&'a mut Prover>,
    pub params: Params,
    net: Accumulator,
    table: &'a Table,
    history: &'a mut History,
    rankings: &'a mut Rankings,
    /// The static estimate at each ply of the present line.
    estimates: [i32; MAX_PLY + 1],
    /// The best line found from each ply, last move first.
    variations: Vec<ArrayVec<Move, MAX_PLY>>,
}

impl<'a> Searcher<'a> {
    pub fn new(
        board: Board,
        mut net: Accumulator,
        table: &'a Table,
        (history, rankings): &'a mut (History, Rankings),
        counter: NodeCounter<'a>,
        params: Params,
    ) -> Self {
        let estimates = [net.evaluate(&board); _];
        let variations = vec![ArrayVec::new(); MAX_PLY + 1];
        Self {
            board,
            counter,
            deepest: 0,
            donors: None,
            prover: None,
            params,
            net,
            table,
            history,
            rankings,
            estimates,
            variations,
        }
    }

    /// The best line that the last search on the principal variation found from `ply`.
    pub fn variation(&self, ply: usize) -> impl Iterator<Item = Move> {
        self.variations[ply].iter().rev().copied()
    }

    pub fn forget_variation(&mut self, ply: usize) {
        self.variations[ply].clear();
    }

    /// Gives each of any points a priority.
    pub fn ranked(&mut self, points: PointSet, danger: Danger, depth: i32) -> MoveList {
        let mut moves: MoveList = points.into_iter().map(|point| (point, 0)).collect();
        self.net.rank(&self.board, danger, &mut moves);
        self.prioritise(danger, depth, &mut moves);
        moves
    }

    /// Lists all of a node's candidates, each with the policy's logit.
    #[inline]
    fn rank(&mut self, candidates: PointSet, danger: Danger, moves: &mut MoveList) {
        candidates.into_iter().for_each(|point| moves.push((point, 0)));
        let Self { board, net, rankings, .. } = self;
        rankings.recall_or(board, moves, |moves| net.rank(board, danger, moves));
    }

    /// Turns logits into priorities.
    #[inline]
    fn prioritise(&mut self, danger: Danger, depth: i32, moves: &mut MoveList) -> Chains {
        self.history.adjust(&self.board, &self.params, moves);
        match &mut self.donors {
            Some(donors) if depth >= self.params.donor_depth && danger == Danger::None => {
                Chains::find(donors, &self.board, &self.params, moves)
            }
            _ => Chains::NONE,
        }
    }

    /// The score of a move, with the rest of the search as `reply` asks of the opponent.
    #[inline]
    pub fn after<const PRINCIPAL: bool>(&mut self, mv: Move, reply: Task) -> i32 {
        self.table.prefetch(self.board.key_after(mv));
        self.board.make(mv);
        let score = -self.search::<PRINCIPAL>(reply);
        self.board.undo();
        score
    }

    /// The mover's score. It means nothing once the counter has ended.
    pub fn search<const PRINCIPAL: bool>(&mut self, mut task: Task) -> i32 {
        let (ply, mover) = (self.board.ply(), self.board.turn());
        if PRINCIPAL {
            self.variations[ply].clear();
            self.deepest = self.deepest.max(ply);
        }
        if self.counter.tick() || self.board.is_full() || ply >= MAX_PLY {
            return 0;
        }
        if self.board.has_at_least(mover, Threat::Five) {
            return win_in(ply + 1);
        }
        if self.board.has_at_least(!mover, Threat::Five) {
            return self.block::<PRINCIPAL>(task);
        }
        if let Some(plies) = tactics::immediate_win(&self.board) {
            return win_in(ply + plies);
        }
        if task.alpha >= win_in(ply + 3) {
            return task.alpha;
        }
        if task.beta <= -win_in(ply + 4) {
            return task.beta;
        }

        let entry = self.probe();
        if let Some(entry) = entry.filter(|entry| !PRINCIPAL && cuts_off(entry, task)) {
            return entry.score.into();
        }
        let estimate = match entry {
            Some(entry) => entry.eval.into(),
            None => self.net.evaluate(&self.board).clamp(-MAX_ESTIMATE, MAX_ESTIMATE),
        };
        self.estimates[ply] = estimate;
        if let Some(score) = self.without_moves::<PRINCIPAL>(task, entry) {
            return score;
        }
        if entry.is_none_or(|entry| entry.mv == 0) && task.depth >= self.params.unknown_node_depth {
            task.depth -= self.params.unknown_node_reduction;
        }
        let before = self.counter.count();
        let score = self.try_moves::<PRINCIPAL>(task, entry);
        if PRINCIPAL && score < task.beta && !is_decided(score) && !self.counter.has_ended() {
            return self.missed_win(task, entry, self.counter.count() - before).unwrap_or(score);
        }
        score
    }

    /// Answers a four, which costs no depth.
    fn block<const PRINCIPAL: bool>(&mut self, task: Task) -> i32 {
        let ply = self.board.ply();
        self.estimates[ply] = -self.estimates[ply.saturating_sub(1)];
        let depth = task.depth + if task.depth > 0 { self.params.block_extension } else { 0 };
        let mut best = -win_in(ply + 2);
        for block in tactics::legal_blocks(&self.board) {
            let reply = Task::new(-task.beta, -task.alpha.max(best), depth);
            let reply = Task { expects_cut: !PRINCIPAL && !task.expects_cut, ..reply };
            if best < task.beta {
                let score = self.after::<PRINCIPAL>(block, reply);
                if PRINCIPAL && score > best {
                    self.extend_variation(block);
                }
                best = best.max(score);
            }
        }
        best
    }

    /// The score, if the estimate, a run of fours or a pass shows it well enough.
    #[inline]
    fn without_moves<const PRINCIPAL: bool>(
        &mut self,
        task: Task,
        entry: Option<Entry>,
    ) -> Option<i32> {
        let (ply, Task { alpha, beta, depth, .. }) = (self.board.ply(), task);
        let estimate = self.estimates[ply];
        let corrected = self.corrected_estimate();
        let guess = entry.map_or(corrected, |entry| entry.refine(corrected));
        let in_danger = self.board.has_at_least(!self.board.turn(), Threat::OpenFour);
        let improving = ply >= 2 && estimate > self.estimates[ply - 2];
        // A threat is answered a little way beyond the horizon.
        let depth = depth + i32::from(in_danger) * self.params.danger_horizon;
        let margin = self
            .params
            .futility_margin(depth - i32::from(improving) * self.params.futility_improving)
            + i32::from(in_danger) * self.params.futility_in_danger;
        let is_futile = !PRINCIPAL && beta > -WON && guess - margin >= beta;
        if is_futile || depth <= 0 && guess >= beta {
            if entry.is_none() {
                self.store(0, estimate, Bound::Lower, None);
            }
            return Some(if is_decided(guess) || depth <= 0 { guess } else { (guess + beta) / 2 });
        }

        let fours_are_untried =
            entry.is_none_or(|entry| entry.depth == 0 && entry.bound == Bound::Lower);
        if fours_are_untried && let Some((four, plies)) = self.win_by_fours() {
            self.store(depth, win_in(ply + plies), Bound::Lower, Some(four));
            return Some(win_in(ply + plies));
        }
        let is_hopeless = !PRINCIPAL
            && depth <= self.params.razor_depth
            && guess + self.params.razor_base + self.params.razor_per_ply * depth / PLY < alpha;
        if depth <= 0 || is_hopeless {
            if fours_are_untried && !is_decided(guess) {
                self.store(0, estimate, Bound::Exact, None);
            }
            return Some(guess);
        }

        let may_pass = !PRINCIPAL && !in_danger && !self.board.move_ago(1).is_pass();
        if may_pass && depth >= self.params.null_move_depth && guess >= beta && !is_decided(beta) {
            let reply =
                Task::probe(1 - beta, depth * 3 / 4 - self.params.null_move_reduction, false);
            return (self.after::<false>(Move::PASS, reply) >= beta).then_some(beta);
        }
        None
    }

    #[inline]
    fn corrected_estimate(&self) -> i32 {
        let correction = self.history.corrections.of(&self.board, &self.params);
        (self.estimates[self.board.ply()] + correction).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }

    #[inline]
    fn win_by_fours(&mut self) -> Option<(Move, usize)> {
        let mut fours = FourSearch { fuel: self.params.fours_per_node as u32 };
        let win = fours.run(&mut self.board);
        for _ in fours.fuel..self.params.fours_per_node as u32 {
            self.counter.tick();
        }
        win
    }

    fn extend_variation(&mut self, mv: Move) {
        let ply = self.board.ply();
        self.variations[ply] = self.variations[ply + 1].clone();
        self.variations[ply].push(mv);
    }

    /// The table's entry, with forced results counted from the root.
    #[inline]
    fn probe(&self) -> Option<Entry> {
        let entry = self.table.probe(self.board.key())?;
        Some(Entry {
            score: recount(entry.score.into(), -(self.board.ply() as i32)) as i16,
            ..entry
        })
    }

    #[inline]
    fn store(&self, depth: i32, score: i32, bound: Bound, mv: Option<Move>) {
        let ply = self.board.ply();
        let entry = Entry {
            score: recount(score, ply as i32) as i16,
            eval: self.estimates[ply] as i16,
            mv: mv.map_or(0, |mv| mv.index() as u16),
            depth: table_depth(depth),
            bound,
        };
        self.table.store(self.board.key(), entry);
    }
}

#[inline]
fn table_depth(depth: i32) -> u8 {
    ((depth + TABLE_STEP - 1) / TABLE_STEP).clamp(0, u8::MAX.into()) as u8
}

/// Whether the entry answers the task. A forced result holds at any depth.
#[inline]
fn cuts_off(entry: &Entry, task: Task) -> bool {
    let (score, is_deep) = (i32::from(entry.score), entry.depth >= table_depth(task.depth));
    if score >= task.beta {
        entry.bound != Bound::Upper && (is_deep || score >= WON)
    } else {
        entry.bound != Bound::Lower && (is_deep || score <= -WON)
    }
}
