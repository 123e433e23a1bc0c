//! What the proof-number search remembers, within a fixed amount of memory.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::ops::Range;

use crate::Move;

pub const INFINITE: u32 = u32::MAX;
/// What a node takes up in the map, with its share of the spare room that a map keeps.
const NODE_BYTES: usize = 2 * size_of::<(u64, Node)>();

/// How far a position is from being settled, for the side to move in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    /// The effort to show that the side to move gets its way; 0 once shown.
    pub succeed: u32,
    /// The effort to show that it does not.
    pub fail: u32,
    /// Once the attack is proved: the most plies that it takes.
    pub plies: u16,
}

impl Numbers {
    pub const fn open(succeed: u32, fail: u32) -> Self {
        Self { succeed, fail, plies: 0 }
    }

    pub const fn success(plies: u16) -> Self {
        Self { succeed: 0, fail: INFINITE, plies }
    }

    pub const fn failure(plies: u16) -> Self {
        Self { succeed: INFINITE, fail: 0, plies }
    }

    pub const fn is_settled(self) -> bool {
        self.succeed == 0 || self.fail == 0
    }
}

/// A move, and the numbers of the position after it when that was last visited.
#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub mv: Move,
    pub numbers: Numbers,
}

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub numbers: Numbers,
    /// How many positions were expanded below it: what it would cost to forget.
    pub work: u32,
    first_edge: u32,
    edge_count: u16,
}

impl Node {
    pub fn new(numbers: Numbers, edges: Range<usize>) -> Self {
        Self { numbers, work: 1, first_edge: edges.start as u32, edge_count: edges.len() as u16 }
    }

    pub fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edge_count)
    }

    fn bytes(&self) -> usize {
        NODE_BYTES + usize::from(self.edge_count) * size_of::<Edge>()
    }
}

/// Position keys are random already.
#[derive(Default)]
pub struct Unchanged(u64);

impl Hasher for Unchanged {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytemuck::pod_read_unaligned(bytes);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

pub struct Tree {
    pub nodes: HashMap<u64, Node, BuildHasherDefault<Unchanged>>,
    pub edges: Vec<Edge>,
    max_bytes: usize,
}

impl Tree {
    pub fn new(mib: usize) -> Self {
        // Growing and thinning both hold two copies for a moment.
        Self { nodes: HashMap::default(), edges: Vec::new(), max_bytes: (mib.max(1) << 20) / 2 }
    }

    pub fn clear(&mut self) {
        self.nodes = HashMap::default();
        self.edges.clear();
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() * NODE_BYTES + self.edges.len() * size_of::<Edge>() > self.max_bytes
    }

    /// Frees at least half of the memory, by forgetting the nodes that are cheapest to redo.
    pub fn collect_garbage(&mut self) {
        let class = |node: &Node| node.work.ilog2() as usize;
        let mut bytes = [0; u32::BITS as usize];
        self.nodes.values().for_each(|node| bytes[class(node)] += node.bytes());
        let fits = |&least: &usize| bytes[least..].iter().sum::<usize>() <= self.max_bytes / 2;
        let least = (0..bytes.len()).find(fits).unwrap_or(bytes.len());
        let old = std::mem::take(&mut self.edges);
        self.nodes.retain(|_, node| {
            let is_kept = class(node) >= least;
            if is_kept {
                let edges = &old[node.edges()];
                node.first_edge = self.edges.len() as u32;
                self.edges.extend(edges);
            }
            is_kept
        });
    }
}
