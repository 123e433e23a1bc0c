//! A node's loop over its moves: which are tried, and how deep.

use arrayvec::ArrayVec;

use super::{Searcher, TABLE_STEP, Task};
use crate::Move;
use crate::board::{PointSet, Threat};
use crate::engine::ordering::{MoveList, take_best};
use crate::engine::score::{INFINITE, WON, is_decided, win_in};
use crate::engine::tactics;
use crate::engine::tuning::PLY;
use crate::net::Danger;
use trilude_core::search::table::{Bound, Entry};

/// A node that lies further from alpha than this is treated no differently for it.
const MOST_DEFICIT: i32 = 256;

/// The state of a node's loop over its moves.
struct Node {
    task: Task,
    danger: Danger,
    best: i32,
    best_move: Option<Move>,
    /// The moves searched, counted from the first that does not lose.
    count: i32,
    failed: ArrayVec<Move, 16>,
    /// The depth that every move gains, and that every move but the first loses.
    extension: i32,
    reduction: i32,
    /// The first of the fours that would win for the opponent after a pass.
    threat: Option<Move>,
    chain_starts: PointSet,
}

impl Searcher<'_> {
    pub(super) fn try_moves<const PRINCIPAL: bool>(
        &mut self,
        task: Task,
        entry: Option<Entry>,
    ) -> i32 {
        let (ply, mover) = (self.board.ply(), self.board.turn());
        let (danger, candidates) = tactics::candidates(&self.board);
        let seeks_threat = danger == Danger::None && task.depth >= self.params.threat_depth;
        let threat = seeks_threat.then(|| self.threatened_fours()).flatten();
        let mut node = Node {
            task,
            danger,
            best: -INFINITE,
            best_move: None,
            count: 0,
            failed: ArrayVec::new(),
            extension: i32::from(danger != Danger::None) * self.params.answer_extension
                + i32::from(threat.is_some()) * self.params.threat_extension,
            reduction: self.params.base_reduction
                + i32::from(entry.is_some_and(|entry| entry.mv != 0)) * self.params.known_reduction,
            threat,
            chain_starts: PointSet::EMPTY,
        };
        let mut tried = task.excluded;
        if let Some(entry) = entry
            && let known = Move::from_index(entry.mv.into())
            && candidates.contains(known)
            && !self.board.is_forbidden(known, mover)
        {
            tried = Some(known);
            match self.singular_extension(task, known, &entry) {
                Ok(extension) => self.try_move::<PRINCIPAL>(&mut node, known, extension, 0),
                Err(score) => return score,
            }
        }
        if node.best < task.beta && !self.counter.has_ended() {
            self.try_ranked_moves::<PRINCIPAL>(&mut node, candidates, tried);
        }
        if self.counter.has_ended() {
            return 0;
        }
        if task.excluded.is_some() {
            return node.best.max(-win_in(ply));
        }

        let Node { mut best, best_move, failed, .. } = node;
        match tactics::plies_to_lose(danger) {
            Some(plies) => best = best.max(-win_in(ply + plies)),
            None if best == -INFINITE => return 0,
            None => {}
        }
        let bound = match best_move {
            _ if best >= task.beta => Bound::Lower,
            Some(_) => Bound::Exact,
            None => Bound::Upper,
        };
        if let Some(best_move) = best_move {
            self.history.reward(&self.board, &self.params, best_move, &failed, task.depth);
        }
        let error = best - self.estimates[ply];
        if !is_decided(best) && (bound == Bound::Exact || (bound == Bound::Lower) == (error > 0)) {
            self.history.corrections.learn(&self.board, &self.params, error, task.depth);
        }
        self.store(task.depth, best, bound, best_move);
        best
    }

    /// Tries moves by falling priority, until one cuts off or the rest are not worth trying.
    fn try_ranked_moves<const PRINCIPAL: bool>(
        &mut self,
        node: &mut Node,
        candidates: PointSet,
        tried: Option<Move>,
    ) {
        let Task { depth, beta, .. } = node.task;
        let mut moves = MoveList::new();
        self.rank(candidates, node.danger, &mut moves);
        if let Some(at) = tried.and_then(|tried| moves.iter().position(|mv| mv.0 == tried)) {
            moves.remove(at);
        }
        let chains = self.prioritise(node.danger, depth, &mut moves);
        node.chain_starts = chains.starts;
        node.extension +=
            i32::from(chains.is_threatened && node.threat.is_none()) * self.params.dilay_extension;
        if let Some(threat) = moves.iter_mut().find(|(mv, _)| Some(*mv) == node.threat) {
            threat.1 += self.params.threat_bonus;
        }
        let deficit =
            (node.task.alpha - self.corrected_estimate()).clamp(-MOST_DEFICIT, MOST_DEFICIT);
        node.reduction += self.params.deficit_reduction * deficit / MOST_DEFICIT;
        let most_moves = self.params.move_limit(depth.max(0)) << i32::from(PRINCIPAL);
        let widest_gap = (self.params.gap_base + self.params.gap_per_ply * depth / PLY
            - self.params.deficit_gap * deficit / MOST_DEFICIT)
            .max(0);
        let mut top = None;
        while let Some((mv, priority)) = take_best(&mut moves) {
            // While every move loses, no candidate is skipped.
            let is_safe = node.best > -WON;
            let gap = *top.get_or_insert(priority) - priority;
            if is_safe && (node.count >= most_moves || gap > widest_gap) {
                break;
            }
            if self.board.is_forbidden(mv, self.board.turn()) {
                continue;
            }
            self.try_move::<PRINCIPAL>(node, mv, 0, gap);
            if node.best >= beta || self.counter.has_ended() {
                break;
            }
        }
    }

    /// `gap` is how far the move's priority lies below the highest.
    #[inline]
    fn try_move<const PRINCIPAL: bool>(
        &mut self,
        node: &mut Node,
        mv: Move,
        extension: i32,
        gap: i32,
    ) {
        let Task { alpha, beta, expects_cut, .. } = node.task;
        // Two reasons to extend do not add up, or forcing lines would never end.
        let extension =
            if extension > 0 { extension.max(node.extension) } else { extension + node.extension };
        let depth = node.task.depth - PLY + extension;
        let is_first = node.best == -INFINITE;
        let reduction = if is_first { 0 } else { self.reduction::<PRINCIPAL>(node, mv, gap) };
        let reduced = (depth - reduction).max(depth.min(0));
        let mut score = alpha + 1;
        if reduced < depth {
            score = self.after::<false>(mv, Task::probe(-alpha, reduced, true));
        }
        if score > alpha && !(PRINCIPAL && is_first) {
            score = self.after::<false>(mv, Task::probe(-alpha, depth, !expects_cut));
        }
        if PRINCIPAL && score > alpha && (is_first || score < beta) {
            score = self.after::<true>(mv, Task::new(-beta, -alpha, depth));
        } else if PRINCIPAL {
            self.forget_variation(self.board.ply() + 1);
        }

        node.best = node.best.max(score);
        node.count += i32::from(node.best > -WON);
        if score > alpha {
            (node.task.alpha, node.best_move) = (score, Some(mv));
            if PRINCIPAL {
                self.extend_variation(mv);
            }
        } else if !node.failed.is_full() {
            node.failed.push(mv);
        }
    }

    #[inline]
    fn reduction<const PRINCIPAL: bool>(&self, node: &Node, mv: Move, gap: i32) -> i32 {
        let for_threat = match (self.board.threat(mv, self.board.turn()), node.danger) {
            (Threat::Three, Danger::None) => -self.params.three_relief,
            (Threat::Four, Danger::None) => self.params.four_reduction,
            (threat, Danger::FourThree | Danger::OpenFour) if threat >= Threat::Four => {
                self.params.delaying_reduction
            }
            _ => 0,
        };
        self.params.late_reduction(node.task.depth, node.count, gap) + node.reduction + for_threat
            - i32::from(node.chain_starts.contains(mv)) * self.params.chain_relief
            + i32::from(node.task.expects_cut) * self.params.cut_node_reduction
            - i32::from(PRINCIPAL) * self.params.principal_relief
    }

    /// Extra depth for the table's move if no other comes near it, and less if one does. The error
    /// is a score for the node, if another move cuts off as well.
    fn singular_extension(&mut self, task: Task, known: Move, entry: &Entry) -> Result<i32, i32> {
        let score = i32::from(entry.score);
        let is_trusted = entry.bound != Bound::Upper
            && i32::from(entry.depth) * TABLE_STEP >= task.depth - 3 * PLY;
        if task.depth < self.params.singular_depth || !is_trusted || is_decided(score) {
            return Ok(0);
        }
        let bar = score - self.params.singular_margin_per_ply * task.depth / PLY;
        let others =
            Task { excluded: Some(known), ..Task::probe(bar, task.depth / 2, task.expects_cut) };
        match self.try_moves::<false>(others, None) {
            second if second < bar => Ok(self.params.singular_extension),
            _ if bar >= task.beta && task.beta > -WON => Err(bar),
            _ if score >= task.beta => Ok(-self.params.plural_reduction),
            _ => Ok(0),
        }
    }

    /// The first move of a run of fours that would win for the opponent after a pass.
    fn threatened_fours(&mut self) -> Option<Move> {
        if !self.board.has_at_least(!self.board.turn(), Threat::Four) {
            return None;
        }
        self.board.make(Move::PASS);
        let is_open = tactics::immediate_win(&self.board).is_none();
        let win = is_open.then(|| self.win_by_fours()).flatten();
        self.board.undo();
        Some(win?.0)
    }
}
