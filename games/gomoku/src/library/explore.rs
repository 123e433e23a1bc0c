//! Finds a position in a library, by any order of moves and in any mirror image.
//!
//! Stones are never taken off, so a line can lead to a position only through that position's own
//! stones. The search follows just those lines, and needs no index.

use std::cmp::Reverse;

use trilude_core::{Game, Side};

use super::symmetry::Symmetry;
use super::tree::{Library, NodeId, Note, Results};
use crate::{Move, Position};

/// All that a library has on a position.
#[derive(Clone, Debug, Default)]
pub struct Known {
    /// Where it stands in the tree. Empty if it is not there.
    pub occurrences: Vec<Occurrence>,
    pub comments: Vec<String>,
    /// The games that reached it.
    pub results: Results,
    /// The most played first, and otherwise in the library's order.
    pub moves: Vec<Continuation>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Occurrence {
    pub node: NodeId,
    /// Turns the library's points into those of the position that was asked about.
    pub symmetry: Symmetry,
}

/// A move that leads to a position of the library.
#[derive(Clone, Debug)]
pub struct Continuation {
    pub mv: Move,
    /// The other moves that come to the same, because the position is symmetric.
    pub twins: Vec<Move>,
    /// Whether the library reaches the position after it only by another order of moves.
    pub is_transposition: bool,
    pub notes: Vec<Note>,
    /// The games in which it was played from here.
    pub results: Results,
}

impl Library {
    pub fn explore(&self, position: &Position) -> Known {
        let rules = self.rules();
        let mut known = Known::default();
        if (position.rules().width, position.rules().height) != (rules.width, rules.height) {
            return known;
        }
        let image = |symmetry: Symmetry| {
            let turned =
                |(at, side): (Move, Side)| (symmetry.inverse().apply(at, rules), side.index());
            let mut stones: Vec<_> = position.stones().map(turned).collect();
            stones.sort_unstable();
            stones
        };
        let own = Symmetry::all(rules).filter(|&each| image(each) == image(Symmetry::IDENTITY));
        let own: Vec<_> = own.collect();
        let mut seen = Vec::new();
        for symmetry in Symmetry::all(rules) {
            if !seen.contains(&image(symmetry)) {
                seen.push(image(symmetry));
                let (known, placed) = (&mut known, Vec::new());
                let stones = position.stones().count();
                let mut walk =
                    Walk { library: self, position, stones, symmetry, own: &own, placed, known };
                walk.visit(Self::ROOT, None);
            }
        }
        known.moves.sort_by_key(|next| (Reverse(next.results.games), next.is_transposition));
        known
    }
}

/// A search for one image of a position.
struct Walk<'a> {
    library: &'a Library,
    position: &'a Position,
    stones: usize,
    symmetry: Symmetry,
    /// The symmetries of the position itself.
    own: &'a [Symmetry],
    /// The stones of the position that the line has placed.
    placed: Vec<Move>,
    known: &'a mut Known,
}

impl Walk<'_> {
    /// `extra` is the one stone of the side to move that the line may place elsewhere.
    fn visit(&mut self, node: NodeId, extra: Option<Move>) {
        let Self { library, position, symmetry, .. } = *self;
        let mover = Side::BOTH[library.depth(node) % 2];
        let is_whole = self.placed.len() == self.stones;
        let is_here = is_whole && extra.is_none() && mover == position.turn();
        if is_here {
            self.known.occurrences.push(Occurrence { node, symmetry });
            self.known.results += library.results(node);
            let comment = library.note(node).map(Note::comment).filter(|text| !text.is_empty());
            let comment = comment.filter(|text| !self.known.comments.contains(text));
            self.known.comments.extend(comment);
        } else if let Some(mv) = extra.filter(|_| is_whole && mover != position.turn()) {
            return self.found(node, mv, false);
        }
        for child in library.children(node) {
            let mv = symmetry.apply(library.mv(child), library.rules());
            let owner = if mv.is_pass() { None } else { position.stone(mv) };
            match owner {
                None if is_here => self.found(child, mv, true),
                _ if library.is_label(child) => {}
                None if mv.is_pass() => self.visit(child, extra),
                None if extra.is_none() && mover == position.turn() => self.visit(child, Some(mv)),
                Some(side) if side == mover && !self.placed.contains(&mv) => {
                    self.placed.push(mv);
                    self.visit(child, extra);
                    self.placed.pop();
                }
                _ => {}
            }
        }
    }

    /// `node` is the position after `mv`, which `is_direct` if it is the node's own move.
    fn found(&mut self, node: NodeId, mv: Move, is_direct: bool) {
        let moves = &mut self.known.moves;
        let index = moves.iter().position(|next| next.mv == mv || next.twins.contains(&mv));
        let next = match index {
            Some(index) => &mut moves[index],
            None => {
                let images = self.own.iter().map(|own| own.apply(mv, self.library.rules()));
                let mut twins: Vec<_> = images.filter(|&image| image != mv).collect();
                twins.sort_unstable();
                twins.dedup();
                let (notes, results) = Default::default();
                moves.push_mut(Continuation { mv, twins, is_transposition: true, notes, results })
            }
        };
        if is_direct {
            next.is_transposition = false;
            next.results += self.library.results(node);
            let note = self.library.note(node).filter(|note| !next.notes.contains(note));
            next.notes.extend(note.cloned());
        }
    }
}
