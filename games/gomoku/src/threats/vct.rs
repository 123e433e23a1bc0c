//! Victory by continuous threats: a depth-first proof-number search.
//!
//! A threat is any move after which a VCF would follow if the defender passed. The defences to
//! it are the zone of that VCF, so a proof covers every legal reply.

use super::attacks::{Attacks, Breadth};
use super::donors::Donors;
use super::stone_board::{Blocks, Forcing, StoneBoard};
use super::tree::{Edge, INFINITE, Node, Numbers, Tree};
use super::vcf::{ANY_LENGTH, Reach, Step, Vcf};
use super::zone::zone;
use crate::Move;
use crate::board::Pattern;
use trilude_core::Side;
use trilude_core::search::NodeCounter;

/// First guesses at the attacker's effort to win, and the defender's to hold. A counter-four
/// mostly just puts the question off, while a counter-three often answers it.
const AFTER_A_COUNTER_FOUR: Numbers = Numbers::open(16, 32);
const AFTER_A_COUNTER_THREE: Numbers = Numbers::open(24, 8);
const AFTER_A_PLAIN_DEFENCE: Numbers = Numbers::open(16, 16);

/// Why a VCF is looked for.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// The attacker is to move.
    Win,
    /// The attacker has just moved.
    Threat,
    /// The defender has just moved.
    CounterThreat,
    /// The defender is to move.
    CounterWin,
}

/// One search, on memory that outlives it.
pub struct Vct<'a, 'b> {
    pub board: &'a mut StoneBoard,
    pub tree: &'a mut Tree,
    pub vcf: &'a mut Vcf,
    /// `None` to search without donor analysis.
    pub donors: Option<&'a mut Donors>,
    pub counter: &'a mut NodeCounter<'b>,
    pub attacker: Side,
    pub breadth: Breadth,
    /// The attacker's last two moves, the latest first.
    pub recent: [Move; 2],
    pub expanded: u32,
}

impl Vct<'_, '_> {
    /// Searches until it is known whether `turn` gets its way. `None` if the budget ends first.
    pub fn solve(&mut self, turn: Side) -> Option<Node> {
        loop {
            let node = self.visit(turn, Numbers::open(INFINITE, INFINITE));
            if self.counter.has_ended() {
                return None;
            } else if node.numbers.is_settled() {
                return Some(node);
            }
            self.tree.collect_garbage();
        }
    }

    /// Works on a position until one of its numbers reaches its limit.
    fn visit(&mut self, turn: Side, limit: Numbers) -> Node {
        let key = self.key(turn);
        let mut node = match self.tree.nodes.get(&key) {
            Some(&node) => node,
            None => self.expand(turn),
        };
        // An expansion that was cut short may have missed a VCF.
        if self.counter.tick() {
            return Node::new(Numbers::open(1, 1), 0..0);
        }
        let expanded_before = self.expanded;
        while !node.numbers.is_settled() {
            let (numbers, best, second) = self.select(node);
            node.numbers = numbers;
            if numbers.succeed >= limit.succeed
                || numbers.fail >= limit.fail
                || self.counter.has_ended()
                || self.tree.is_full()
            {
                break;
            }
            let Edge { mv, numbers: child } = self.tree.edges[best];
            let room = (limit.fail - numbers.fail).saturating_add(child.succeed);
            let child_limit = Numbers::open(room, limit.succeed.min(second.saturating_add(1)));
            let child = self.after(mv, turn, |this| this.visit(!turn, child_limit));
            if !self.counter.has_ended() {
                self.tree.edges[best].numbers = child.numbers;
            }
        }
        node.work = node.work.saturating_add(self.expanded.wrapping_sub(expanded_before));
        self.tree.nodes.insert(key, node);
        node
    }

    fn key(&self, turn: Side) -> u64 {
        self.board.key(turn) ^ (self.breadth as u64 * 2 + self.attacker.index() as u64)
    }

    /// Runs `work` with a move on the board.
    pub fn after<T>(&mut self, mv: Move, side: Side, work: impl FnOnce(&mut Self) -> T) -> T {
        let recent = self.recent;
        if side == self.attacker {
            self.recent = [mv, recent[0]];
        }
        self.board.toggle(mv, side);
        let result = work(self);
        self.board.toggle(mv, side);
        self.recent = recent;
        result
    }

    /// A node's numbers, its most promising edge, and the effort that the next best would take.
    fn select(&self, node: Node) -> (Numbers, usize, u32) {
        let (mut best, mut least, mut second) = (0, INFINITE, INFINITE);
        let (mut sum, mut plies) = (0_u32, 0);
        for index in node.edges() {
            let child = self.tree.edges[index].numbers;
            if child.fail < least {
                (best, least, second) = (index, child.fail, least);
            } else {
                second = second.min(child.fail);
            }
            sum = sum.saturating_add(child.succeed);
            plies = plies.max(child.plies);
        }
        let numbers = match (least, sum) {
            (0, _) => Numbers::success(self.tree.edges[best].numbers.plies + 1),
            (_, 0) => Numbers::failure(plies + 1),
            _ => Numbers::open(least.min(INFINITE - 1), sum.min(INFINITE - 1)),
        };
        (numbers, best, second)
    }

    fn expand(&mut self, turn: Side) -> Node {
        self.expanded = self.expanded.wrapping_add(1);
        let first = self.tree.edges.len();
        let (own, enemy) = (self.board.forcing(turn), self.board.forcing(!turn));
        let settled = if own.five.is_some() {
            Some(Numbers::success(1))
        } else if turn == self.attacker {
            self.add_attacks(&own, &enemy)
        } else {
            self.add_defences(&own, &enemy)
        };
        let edges = first..self.tree.edges.len();
        Node::new(settled.unwrap_or(Numbers::open(1, 1)), edges)
    }

    /// The move that wins at a proved node of the attacker's, unless a VCF does.
    pub fn winning_move(&self, node: Node) -> Option<Move> {
        self.tree.edges[node.edges()].iter().find(|edge| edge.numbers.fail == 0).map(|edge| edge.mv)
    }

    /// Finds the attacker's VCF again. It has no steps if a five can be made at once.
    pub fn vcf_steps(&mut self, purpose: Purpose) -> Option<&[Step]> {
        let [own, enemy] = [self.attacker, !self.attacker].map(|side| self.board.forcing(side));
        if own.five.is_some() {
            return Some(&[]);
        }
        self.find_vcf([&own, &enemy], purpose).then(|| self.vcf.steps())
    }

    /// Looks for a VCF, as if its side were to move. The first of `forcing` is that side's.
    fn find_vcf(&mut self, forcing: [&Forcing; 2], purpose: Purpose) -> bool {
        let (side, first, fours): (_, &[u8], _) = match purpose {
            Purpose::Win => (self.attacker, &[3], 8),
            // The shorter a threat, the fewer its defences.
            Purpose::Threat => (self.attacker, &[2, 3], 5),
            Purpose::CounterThreat => (!self.attacker, &[], 2),
            Purpose::CounterWin => (!self.attacker, &[2], 4),
        };
        // Missing one of the defender's only costs time.
        let reach = match self.breadth {
            Breadth::All if side == self.attacker => Reach::new(ANY_LENGTH, false),
            _ => Reach::new(fours, self.donors.is_some()),
        };
        self.vcf.find(self.board, side, forcing, (first, reach), self.counter)
    }

    fn vcf_plies(&self) -> u16 {
        2 * u16::from(self.vcf.length()) + 1
    }

    fn add_attacks(&mut self, own: &Forcing, enemy: &Forcing) -> Option<Numbers> {
        if self.find_vcf([own, enemy], Purpose::Win) {
            return Some(Numbers::success(self.vcf_plies()));
        }
        if enemy.five.is_some() {
            return self.add_blocks(&enemy.blocks, self.attacker);
        }
        // Where the defender threatens too, only a move that parries can attack.
        let within = self
            .find_vcf([enemy, own], Purpose::CounterThreat)
            .then(|| zone(self.board, !self.attacker, self.vcf.steps(), own));
        let attacks =
            Attacks::new(self.board, self.attacker, self.donors.as_deref_mut(), self.recent);
        attacks.add(self.breadth, within, &mut self.tree.edges);
        None
    }

    fn add_defences(&mut self, own: &Forcing, enemy: &Forcing) -> Option<Numbers> {
        let defender = !self.attacker;
        if enemy.five.is_some() {
            return self.add_blocks(&enemy.blocks, defender);
        }
        if !self.find_vcf([enemy, own], Purpose::Threat) {
            return Some(Numbers::success(0));
        }
        let plies = self.vcf_plies() + 1;
        let defences = zone(self.board, self.attacker, self.vcf.steps(), own);
        if self.find_vcf([own, enemy], Purpose::CounterWin) {
            return Some(Numbers::success(0));
        }
        let first = self.tree.edges.len();
        for mv in defences.into_iter().filter(|&mv| self.board.allows(mv, defender)) {
            let patterns = self.board.patterns(mv, defender);
            let numbers = match patterns.into_iter().max() {
                Some(best) if best >= Pattern::Four => AFTER_A_COUNTER_FOUR,
                Some(Pattern::Three) => AFTER_A_COUNTER_THREE,
                _ => AFTER_A_PLAIN_DEFENCE,
            };
            self.tree.edges.push(Edge { mv, numbers });
        }
        (self.tree.edges.len() == first).then_some(Numbers::failure(plies))
    }

    fn add_blocks(&mut self, blocks: &Blocks, side: Side) -> Option<Numbers> {
        let first = self.tree.edges.len();
        let legal = blocks.iter().filter(|&&block| self.board.allows(block, side));
        self.tree.edges.extend(legal.map(|&mv| Edge { mv, numbers: Numbers::open(1, 1) }));
        (self.tree.edges.len() == first).then_some(Numbers::failure(2))
    }
}
