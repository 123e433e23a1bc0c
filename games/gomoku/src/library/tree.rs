//! The tree itself: nodes in one array, at 16 bytes each, with what few of them have kept aside.

use std::collections::HashMap;
use std::iter::successors;
use std::ops::AddAssign;

use trilude_core::record::{MAX_NESTING, RecordError};
use trilude_core::{Outcome, Side};

use crate::{Move, Rules};

/// The most moves in a library.
pub const MAX_NODES: usize = 100_000_000;
/// The most moves in one line of a library.
pub const MAX_DEPTH: usize = MAX_NESTING;

/// A node of one library. Every node comes after its parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy)]
struct Node {
    mv: Move,
    depth: u16,
    parent: NodeId,
    /// In this and the next, the root stands for none.
    first_child: NodeId,
    next_sibling: NodeId,
}

/// What a library says of a move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Note {
    /// RenLib's one-line comment.
    pub title: String,
    pub body: String,
    /// A few letters that are shown on the move's point before it is played.
    pub board_text: String,
    pub is_marked: bool,
    /// Whether the library opens here.
    pub is_start: bool,
    /// Whether the node is no move, and stands only to carry its board text.
    pub is_label: bool,
}

impl Note {
    /// The title and the body as one text.
    pub fn comment(&self) -> String {
        format!("{}\n{}", self.title, self.body).trim().to_owned()
    }
}

/// How some games ended. Those with no result count in `games` alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub games: u32,
    /// By [`Side::index`].
    pub wins: [u32; 2],
    pub draws: u32,
}

impl Results {
    pub fn of_game(result: Option<Outcome>) -> Self {
        let count = |winner| u32::from(result.is_some_and(|result| result.winner == winner));
        Self { games: 1, wins: Side::BOTH.map(|side| count(Some(side))), draws: count(None) }
    }
}

impl AddAssign for Results {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.wins = [0, 1].map(|index| self.wins[index] + other.wins[index]);
        self.draws += other.draws;
    }
}

/// The size of a library. The root is no node here.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Figures {
    pub nodes: usize,
    pub leaves: usize,
    pub depth: usize,
    pub comments: usize,
}

/// A tree of moves. Black moves at the root, which is the empty board. Siblings differ and every
/// point is on the board, but as in RenLib a move need not be legal.
#[derive(Clone)]
pub struct Library {
    rules: Rules,
    nodes: Vec<Node>,
    notes: HashMap<NodeId, Note>,
    /// By node, as far as any game has reached.
    results: Vec<Results>,
}

impl Library {
    pub const ROOT: NodeId = NodeId(0);

    pub fn new(rules: Rules) -> Self {
        let none = Self::ROOT;
        let root =
            Node { mv: Move::PASS, depth: 0, parent: none, first_child: none, next_sibling: none };
        Self { rules, nodes: vec![root], notes: HashMap::new(), results: Vec::new() }
    }

    pub fn rules(&self) -> Rules {
        self.rules
    }

    fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }

    /// The move that leads to a node other than the root.
    pub fn mv(&self, id: NodeId) -> Move {
        self.node(id).mv
    }

    /// How many moves lead to a node.
    pub fn depth(&self, id: NodeId) -> usize {
        self.node(id).depth.into()
    }

    pub fn parent(&self, id: NodeId) -> Option<NodeId> {
        (id != Self::ROOT).then(|| self.node(id).parent)
    }

    pub fn first_child(&self, id: NodeId) -> Option<NodeId> {
        Some(self.node(id).first_child).filter(|&child| child != Self::ROOT)
    }

    pub fn next_sibling(&self, id: NodeId) -> Option<NodeId> {
        Some(self.node(id).next_sibling).filter(|&sibling| sibling != Self::ROOT)
    }

    /// In the order in which they were added.
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(self.first_child(id), |&child| self.next_sibling(child))
    }

    /// Every node, the root first, each before its children and those before its next sibling.
    pub fn preorder(&self) -> impl Iterator<Item = NodeId> {
        successors(Some(Self::ROOT), |&id| {
            self.first_child(id).or_else(|| self.ancestry(id).find_map(|id| self.next_sibling(id)))
        })
    }

    /// A node and its ancestors, without the root.
    fn ancestry(&self, id: NodeId) -> impl Iterator<Item = NodeId> {
        successors(Some(id), |&id| self.parent(id)).take(self.depth(id))
    }

    /// The moves that lead to a node.
    pub fn path(&self, id: NodeId) -> Vec<Move> {
        let mut moves: Vec<_> = self.ancestry(id).map(|id| self.mv(id)).collect();
        moves.reverse();
        moves
    }

    /// The moves that follow a node by always taking the first child.
    pub fn first_line(&self, id: NodeId) -> impl Iterator<Item = Move> {
        successors(self.first_child(id), |&id| self.first_child(id)).map(|id| self.mv(id))
    }

    /// The child that `mv` leads to, which is added if it is new.
    pub fn add(&mut self, parent: NodeId, mv: Move) -> Result<NodeId, RecordError> {
        let mut last = None;
        for child in self.children(parent) {
            if self.mv(child) == mv {
                return Ok(child);
            }
            last = Some(child);
        }
        if !mv.is_pass() && !self.rules.contains(mv) {
            return Err(RecordError::new(0, format!("{mv} is off the board")));
        } else if self.nodes.len() > MAX_NODES {
            return Err(RecordError::limit(0, MAX_NODES, "moves in a library"));
        } else if self.depth(parent) >= MAX_DEPTH {
            return Err(RecordError::limit(0, MAX_DEPTH, "moves in a line of a library"));
        }
        let (id, depth) = (NodeId(self.nodes.len() as u32), self.node(parent).depth + 1);
        self.nodes.push(Node {
            mv,
            depth,
            parent,
            first_child: Self::ROOT,
            next_sibling: Self::ROOT,
        });
        match last {
            Some(last) => self.nodes[last.0 as usize].next_sibling = id,
            None => self.nodes[parent.0 as usize].first_child = id,
        }
        Ok(id)
    }

    pub fn note(&self, id: NodeId) -> Option<&Note> {
        self.notes.get(&id)
    }

    /// Whether a node is no move. See [`Note::is_label`].
    pub fn is_label(&self, id: NodeId) -> bool {
        self.note(id).is_some_and(|note| note.is_label)
    }

    /// Makes a move of a node that was a label.
    pub fn confirm(&mut self, id: NodeId) {
        if let Some(note) = self.notes.get_mut(&id) {
            note.is_label = false;
        }
    }

    /// Adds to a node's note whatever of `note` it lacks.
    pub fn annotate(&mut self, id: NodeId, note: Note) {
        if note == Note::default() {
            return;
        }
        let Some(old) = self.notes.get_mut(&id) else {
            self.notes.insert(id, note);
            return;
        };
        let mut title = note.title;
        if old.title.is_empty() {
            std::mem::swap(&mut old.title, &mut title);
        }
        for text in [title, note.body] {
            if !text.is_empty() && old.title != text && !old.body.ends_with(&text) {
                old.body.extend((!old.body.is_empty()).then_some('\n'));
                old.body += &text;
            }
        }
        if old.board_text.is_empty() {
            old.board_text = note.board_text;
        }
        old.is_marked |= note.is_marked;
        old.is_start |= note.is_start;
        old.is_label &= note.is_label;
    }

    /// The games that went through a node.
    pub fn results(&self, id: NodeId) -> Results {
        self.results.get(id.0 as usize).copied().unwrap_or_default()
    }

    /// Counts games that reached a node, there and in all its ancestors.
    pub fn count(&mut self, id: NodeId, results: Results) {
        self.results.resize(self.nodes.len(), Results::default());
        let mut next = Some(id);
        while let Some(id) = next {
            self.results[id.0 as usize] += results;
            next = self.parent(id);
        }
    }

    pub fn figures(&self) -> Figures {
        let nodes = &self.nodes[1..];
        Figures {
            nodes: nodes.len(),
            leaves: nodes.iter().filter(|node| node.first_child == Self::ROOT).count(),
            depth: nodes.iter().map(|node| node.depth.into()).max().unwrap_or(0),
            comments: self.notes.values().filter(|note| !note.comment().is_empty()).count(),
        }
    }
}
