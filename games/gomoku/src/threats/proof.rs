//! Writes a win out as a tree of variations.

use super::stone_board::StoneBoard;
use super::vcf::Step;
use super::vct::{Purpose, Vct};
use super::zone::branches;
use crate::{Move, Rule};
use trilude_core::Side;
use trilude_core::record::Variation;

/// The comment on the defence that stands for all those that are not listed.
const ANY_OTHER_MOVE: &str = "Any move that is not listed loses in the same way.";
/// The most moves that a whole proof may have.
pub const MAX_PROOF_MOVES: usize = 200_000;

type Line = Variation<Move>;

/// Walks a proof. Each method returns `None` if the budget or the limit of size ends it.
pub struct Writer {
    /// Whether to write every defence, or only the one that holds out longest.
    is_whole: bool,
    moves_left: usize,
}

impl Writer {
    pub fn new(is_whole: bool) -> Self {
        Self { is_whole, moves_left: MAX_PROOF_MOVES }
    }

    /// The win by `side` that these steps describe; with none, the five that it can make at once.
    pub fn fours(&mut self, board: &mut StoneBoard, side: Side, steps: &[Step]) -> Option<Line> {
        let Some(&Step { four, .. }) = steps.first() else {
            return self.prefix(board.forcing(side).five?, Line::default());
        };
        board.toggle(four, side);
        let replies = branches(steps).map(|(step, rest)| {
            match step.reply.filter(|&reply| board.allows(reply, !side)) {
                Some(reply) => self.reply(board, side, reply, rest),
                None => self.reply(board, side, vain_block(board, side), &[]),
            }
        });
        let replies = replies.collect::<Option<Vec<_>>>();
        board.toggle(four, side);
        let mut replies = replies?;
        replies.sort_by_key(|line| std::cmp::Reverse(line.steps.len()));
        self.prefix(four, merge(replies))
    }

    fn reply(
        &mut self,
        board: &mut StoneBoard,
        side: Side,
        reply: Move,
        rest: &[Step],
    ) -> Option<Line> {
        let toggle = |board: &mut StoneBoard| {
            if !reply.is_pass() {
                board.toggle(reply, !side);
            }
        };
        toggle(board);
        let line = self.fours(board, side, rest);
        toggle(board);
        self.prefix(reply, line?)
    }

    /// The win from a proved position with the attacker to move.
    pub fn attack(&mut self, vct: &mut Vct) -> Option<Line> {
        let side = vct.attacker;
        let node = vct.solve(side)?;
        match vct.winning_move(node) {
            Some(mv) => self.attack_with(vct, mv),
            None => {
                let steps = vct.vcf_steps(Purpose::Win)?.to_vec();
                self.fours(vct.board, side, &steps)
            }
        }
    }

    pub fn attack_with(&mut self, vct: &mut Vct, mv: Move) -> Option<Line> {
        let line = vct.after(mv, vct.attacker, |vct| self.defend(vct))?;
        self.prefix(mv, line)
    }

    fn defend(&mut self, vct: &mut Vct) -> Option<Line> {
        let side = vct.attacker;
        let node = vct.solve(!side)?;
        let mut edges = vct.tree.edges[node.edges()].to_vec();
        // A counter-four only puts off the real defence, so it is not the main line.
        let fours = vct.board.forcing(!side).fours;
        edges.sort_by_key(|edge| (fours.contains(edge.mv), std::cmp::Reverse(edge.numbers.plies)));
        let mut replies = Vec::new();
        for edge in edges.iter().take(if self.is_whole { usize::MAX } else { 1 }) {
            let line = vct.after(edge.mv, !side, |vct| self.attack(vct))?;
            replies.push(self.prefix(edge.mv, line)?);
        }
        if vct.board.forcing(side).five.is_some() {
            if replies.is_empty() {
                let block = vain_block(vct.board, side);
                replies.push(self.reply(vct.board, side, block, &[])?);
            }
        } else if self.is_whole || replies.is_empty() {
            let steps = vct.vcf_steps(Purpose::Threat)?.to_vec();
            let board = &mut *vct.board;
            let is_listed = |point| edges.iter().any(|edge| edge.mv == point);
            let other = board.rules.points().find(|&point| {
                board.lines.is_empty(point) && !is_listed(point) && board.allows(point, !side)
            });
            let may_pass = board.rules.rule == Rule::Renju;
            if let Some(other) = other.or(may_pass.then_some(Move::PASS)) {
                let line = replies.push_mut(self.reply(board, side, other, &steps)?);
                line.steps[0].comment = ANY_OTHER_MOVE.into();
            }
        }
        Some(merge(replies))
    }

    fn prefix(&mut self, mv: Move, mut line: Line) -> Option<Line> {
        self.moves_left = self.moves_left.checked_sub(1)?;
        line.push(mv);
        line.steps.rotate_right(1);
        Some(line)
    }
}

/// A reply to a five that cannot be stopped: one of its points, or a pass if that is forbidden.
fn vain_block(board: &StoneBoard, attacker: Side) -> Move {
    board
        .forcing(attacker)
        .five
        .filter(|&point| board.allows(point, !attacker))
        .unwrap_or(Move::PASS)
}

/// The first line, with the others as alternatives to its first move.
fn merge(lines: Vec<Line>) -> Line {
    let mut lines = lines.into_iter();
    let mut main = lines.next().unwrap_or_default();
    if let Some(first) = main.steps.first_mut() {
        first.alternatives.extend(lines);
    }
    main
}
