//! Proves wins by fours and by threats, or that there is none.

use super::attacks::Breadth;
use super::donors::Donors;
use super::proof::Writer;
use super::stone_board::StoneBoard;
use super::tree::Tree;
use super::vcf::{ANY_LENGTH, Reach, Step, Vcf};
use super::vct::{Purpose, Vct};
use crate::board::Board;
use crate::{Move, Position};
use trilude_core::record::Variation;
use trilude_core::search::{Budget, NodeCounter};
use trilude_core::{Game, Side};

/// The nodes that go into each try at a shorter VCF: under a millisecond.
const SHORTENING_NODES: u64 = 2000;

/// About a fifth of a millisecond.
const NODES_PER_CLOCK_CHECK: u32 = 256;

/// Which threats the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Fours.
    Vcf,
    /// Fours, and any move that threatens a VCF.
    Vct,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Proved against every defence. The line has both sides' moves, and ends with the five.
    Win(Vec<Move>),
    /// There is no win by that kind of threat.
    None,
    /// The budget ended first.
    Unknown,
}

/// What it takes to write a win out.
enum Win {
    Fours(Vec<Step>),
    Threats(Breadth),
}

pub struct Prover {
    tree: Tree,
    vcf: Vcf,
    donors: Option<Donors>,
}

/// One question put to the prover.
struct Attempt<'a, 'b> {
    prover: &'a mut Prover,
    board: StoneBoard,
    side: Side,
    /// The move that the win must begin with, if any.
    first: Option<Move>,
    counter: &'a mut NodeCounter<'b>,
}

impl Prover {
    /// A prover that grows to about `mib` MiB. What it learns serves later questions too.
    pub fn new(mib: usize) -> Self {
        Self { tree: Tree::new(mib), vcf: Vcf::new(), donors: Some(Donors::new()) }
    }

    /// The same without donor analysis or chaining, to measure what they are worth.
    pub fn without_donors(mib: usize) -> Self {
        Self { donors: None, ..Self::new(mib) }
    }

    /// A counter that reads the budget's clock often enough for the prover.
    pub fn counter<'a>(budget: &'a Budget<'a>) -> NodeCounter<'a> {
        NodeCounter::new(budget, NODES_PER_CLOCK_CHECK)
    }

    /// Forgets earlier questions, so that the next answer repeats exactly.
    pub fn clear(&mut self) {
        self.vcf.clear();
        self.tree.clear();
    }

    /// Whether the side to move wins. A finished game has no win left in it.
    pub fn solve(&mut self, position: &Position, kind: Kind, counter: &mut NodeCounter) -> Verdict {
        self.solve_from(position, None, kind, counter)
    }

    /// As [`Prover::solve`], for wins that begin with `first`, if that is given.
    pub fn solve_from(
        &mut self,
        position: &Position,
        first: Option<Move>,
        kind: Kind,
        counter: &mut NodeCounter,
    ) -> Verdict {
        if position.outcome().is_some() || first.is_some_and(|mv| position.check(mv).is_err()) {
            return Verdict::None;
        }
        let mut attempt = Attempt::new(self, position, first, counter);
        match attempt.find(kind).and_then(|win| attempt.write(&win, false)) {
            Some(line) => Verdict::Win(line.moves().collect()),
            None if counter.has_ended() => Verdict::Unknown,
            None => Verdict::None,
        }
    }

    /// A quick look for the mover's win by threats: its first move, and the most plies that it
    /// takes. `None` shows nothing. The mover cannot make five at once.
    pub fn glance(&mut self, board: &Board, counter: &mut NodeCounter) -> Option<(Move, usize)> {
        let (board, side) = (StoneBoard::of(board), board.turn());
        let mut attempt = Attempt { prover: self, board, side, first: None, counter };
        let mut vct = attempt.vct(Breadth::Likely);
        let node = vct.solve(side).filter(|node| node.numbers.succeed == 0)?;
        let first = match vct.winning_move(node) {
            Some(mv) => mv,
            None => vct.vcf_steps(Purpose::Win)?.first()?.four,
        };
        Some((first, node.numbers.plies.into()))
    }

    /// The whole tree of a win: every defence, and one move that stands for all the rest.
    /// `None` if there is no win, the budget ends, or the tree passes [`super::MAX_PROOF_MOVES`].
    pub fn proof(
        &mut self,
        position: &Position,
        kind: Kind,
        counter: &mut NodeCounter,
    ) -> Option<Variation<Move>> {
        let mut attempt = Attempt::new(self, position, None, counter);
        let win = position.outcome().is_none().then(|| attempt.find(kind))??;
        attempt.write(&win, true)
    }
}

impl<'a, 'b> Attempt<'a, 'b> {
    fn new(
        prover: &'a mut Prover,
        position: &Position,
        first: Option<Move>,
        counter: &'a mut NodeCounter<'b>,
    ) -> Self {
        Self { prover, board: StoneBoard::new(position), side: position.turn(), first, counter }
    }

    fn find(&mut self, kind: Kind) -> Option<Win> {
        // The narrow search finds nearly every win; the full one is there to say "none".
        for breadth in [Breadth::Likely, Breadth::All] {
            if let Some(steps) = self.find_fours(breadth) {
                return Some(Win::Fours(steps));
            }
            if kind == Kind::Vct && self.wins_by_threats(breadth)? {
                return Some(Win::Threats(breadth));
            }
        }
        None
    }

    fn find_fours(&mut self, breadth: Breadth) -> Option<Vec<Step>> {
        let (own, enemy) = (self.board.forcing(self.side), self.board.forcing(!self.side));
        if let Some(five) = own.five {
            return self.first.is_none_or(|first| first == five).then(Vec::new);
        }
        let vcf = &mut self.prover.vcf;
        let chained = breadth == Breadth::Likely && self.prover.donors.is_some();
        let mut reach = Reach { start: self.first, ..Reach::new(ANY_LENGTH, chained) };
        let mut shortest = None;
        while reach.fours > 0
            && vcf.find(&mut self.board, self.side, [&own, &enemy], (&[3], reach), self.counter)
        {
            shortest = Some(vcf.steps().to_vec());
            reach =
                Reach { fours: vcf.length() - 1, chained: false, nodes: SHORTENING_NODES, ..reach };
        }
        shortest
    }

    fn wins_by_threats(&mut self, breadth: Breadth) -> Option<bool> {
        let (side, first) = (self.side, self.first);
        let mut vct = self.vct(breadth);
        Some(match first {
            Some(mv) => vct.after(mv, side, |vct| vct.solve(!side))?.numbers.fail == 0,
            None => vct.solve(side)?.numbers.succeed == 0,
        })
    }

    fn write(&mut self, win: &Win, is_whole: bool) -> Option<Variation<Move>> {
        let mut writer = Writer::new(is_whole);
        match (win, self.first) {
            (Win::Fours(steps), _) => writer.fours(&mut self.board, self.side, steps),
            (&Win::Threats(breadth), Some(mv)) => writer.attack_with(&mut self.vct(breadth), mv),
            (&Win::Threats(breadth), None) => writer.attack(&mut self.vct(breadth)),
        }
    }

    fn vct(&mut self, breadth: Breadth) -> Vct<'_, 'b> {
        Vct {
            board: &mut self.board,
            tree: &mut self.prover.tree,
            vcf: &mut self.prover.vcf,
            donors: self.prover.donors.as_mut(),
            counter: self.counter,
            attacker: self.side,
            breadth,
            recent: [Move::PASS; 2],
            expanded: 0,
        }
    }
}
