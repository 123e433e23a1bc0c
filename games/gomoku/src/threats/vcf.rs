//! Victory by continuous fours: a depth-first search in which every reply is forced.

use std::ops::Range;

use super::stone_board::{Blocks, Forcing, StoneBoard, shared_line};
use crate::board::{Direction, Pattern};
use crate::{Move, Rule};
use trilude_core::Side;
use trilude_core::search::NodeCounter;

/// As many fours as any board has room for.
pub const ANY_LENGTH: u8 = u8::MAX;
/// Small enough to stay in the processor's cache.
const FAILURE_SLOTS: usize = 1 << 15;

/// One four of a win, with one reply. In caro a four may have a second step for its other reply.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// How many fours come before this one.
    pub depth: u8,
    pub four: Move,
    /// `None` where nothing legal stops the five.
    pub reply: Option<Move>,
}

/// Which wins to look for.
#[derive(Clone, Copy)]
pub struct Reach {
    pub fours: u8,
    /// Whether each four after the first must share a line with an earlier one, as a donor's or
    /// an acceptor's does. That skips the orders of unrelated fours, and misses a few wins.
    pub chained: bool,
    /// The search gives up after this many nodes.
    pub nodes: u64,
    /// The four that the win must begin with, if any.
    pub start: Option<Move>,
}

impl Reach {
    pub fn new(fours: u8, chained: bool) -> Self {
        Self { fours, chained, nodes: u64::MAX, start: None }
    }
}

/// A point that makes a four.
#[derive(Clone, Copy)]
struct Four {
    point: Move,
    patterns: [Pattern; 4],
}

/// The searcher's memory, which serves one search after another.
pub struct Vcf {
    /// Keys of positions without a win; the lowest byte says in how many fours.
    failures: Box<[u64]>,
    /// The candidates of each node on the current path.
    fours: Vec<Four>,
    /// The last win, each four before those that follow it.
    steps: Vec<Step>,
}

/// One search.
struct Search<'a, 'b> {
    memory: &'a mut Vcf,
    board: &'a mut StoneBoard,
    counter: &'a mut NodeCounter<'b>,
    side: Side,
    reach: Reach,
    /// Makes a chained search's failures its own, as they depend on where the chain began.
    salt: u64,
    /// Whether a longer search might do better.
    was_cut: bool,
}

impl Vcf {
    pub fn new() -> Self {
        Self { failures: vec![0; FAILURE_SLOTS].into(), fours: Vec::new(), steps: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.failures.fill(0);
    }

    /// The win that was last found.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The most fours that the last win needs.
    pub fn length(&self) -> u8 {
        self.steps.iter().map(|step| step.depth + 1).max().unwrap_or(0)
    }

    /// Looks for a win by `side`, which is to move and cannot make five at once. The lengths in
    /// `first` are tried before the whole reach, so that short wins are preferred.
    pub fn find(
        &mut self,
        board: &mut StoneBoard,
        side: Side,
        [own, enemy]: [&Forcing; 2],
        (first, reach): (&[u8], Reach),
        counter: &mut NodeCounter,
    ) -> bool {
        self.steps.clear();
        self.fours.clear();
        let fours = own.fours.into_iter();
        self.fours.extend(fours.map(|point| Four { point, patterns: board.patterns(point, side) }));
        let all = 0..self.fours.len();
        let blocks = enemy.five.map(|_| &enemy.blocks);
        let salt = if reach.chained { board.key(side).rotate_left(17) } else { 0 };
        let mut search = Search { memory: self, board, counter, side, reach, salt, was_cut: true };
        let lengths = first.iter().copied().filter(|&fours| fours < reach.fours);
        for fours in lengths.chain([reach.fours]) {
            if !search.was_cut || all.is_empty() {
                break;
            }
            (search.reach.fours, search.was_cut) = (fours, false);
            if search.choose(all.clone(), blocks, 0) {
                return true;
            }
        }
        false
    }
}

impl Search<'_, '_> {
    /// Tries these candidates, of which only `blocks` are playable if the enemy has a four.
    fn choose(&mut self, candidates: Range<usize>, blocks: Option<&Blocks>, depth: u8) -> bool {
        let start = self.reach.start.filter(|_| depth == 0);
        let is_playable = |four: &Four| {
            blocks.is_none_or(|blocks| blocks.contains(&four.point))
                && start.is_none_or(|start| start == four.point)
        };
        for index in candidates.clone() {
            let four = self.memory.fours[index];
            if is_playable(&four) && self.is_unstoppable(four) {
                self.memory.steps.push(Step { depth, four: four.point, reply: None });
                return true;
            }
        }
        if depth + 1 >= self.reach.fours {
            self.was_cut |= !candidates.is_empty();
            return false;
        }
        candidates.clone().any(|index| {
            let four = self.memory.fours[index];
            is_playable(&four)
                && (!self.reach.chained || depth == 0 || blocks.is_some() || self.is_linked(four))
                && self.board.allows(four.point, self.side)
                && self.play(four, candidates.clone(), depth)
        })
    }

    /// Whether this is a legal move after which the enemy has no legal way to stop a five.
    fn is_unstoppable(&mut self, four: Four) -> bool {
        let Some(direction) = four.single_direction() else {
            return self.board.allows(four.point, self.side);
        };
        if self.side == Side::First || self.board.rules.rule != Rule::Renju {
            return false;
        }
        self.board.lines.toggle(four.point, self.side);
        let blocks = self.board.blocks(four.point, direction, self.side);
        let is_forbidden = blocks.iter().all(|&block| !self.board.allows(block, !self.side));
        self.board.lines.toggle(four.point, self.side);
        is_forbidden
    }

    /// Whether the four builds on a stone of the chain so far.
    fn is_linked(&self, four: Four) -> bool {
        self.memory.steps.iter().rev().any(|step| {
            shared_line(step.four, four.point)
                .is_some_and(|line| four.patterns[line as usize] >= Pattern::ClosedThree)
        })
    }

    /// Plays a four that can be blocked, and wins against each block.
    fn play(&mut self, four: Four, siblings: Range<usize>, depth: u8) -> bool {
        let Some(direction) = four.single_direction() else { return false };
        let steps_before = self.memory.steps.len();
        self.board.toggle(four.point, self.side);
        let wins = self.board.blocks(four.point, direction, self.side).into_iter().all(|reply| {
            self.memory.steps.push(Step { depth, four: four.point, reply: Some(reply) });
            self.board.toggle(reply, !self.side);
            let wins = self.after_reply(four, reply, siblings.clone(), depth + 1);
            self.board.toggle(reply, !self.side);
            wins
        });
        self.board.toggle(four.point, self.side);
        if !wins {
            self.memory.steps.truncate(steps_before);
        }
        wins
    }

    fn after_reply(&mut self, last: Four, reply: Move, older: Range<usize>, depth: u8) -> bool {
        let key = self.board.key(self.side) ^ self.salt;
        let slot = (key >> 8) as usize % FAILURE_SLOTS;
        let (known, left) = (self.memory.failures[slot], self.reach.fours - depth);
        if known >> 8 == key >> 8 && known as u8 >= left {
            self.was_cut |= known as u8 != ANY_LENGTH;
            return false;
        }
        self.reach.nodes = self.reach.nodes.saturating_sub(1);
        if self.counter.tick() || self.reach.nodes == 0 {
            return false;
        }
        let counter = Four { point: reply, patterns: self.board.patterns(reply, !self.side) };
        let blocks = match counter.single_direction() {
            Some(direction) => Some(self.board.blocks(reply, direction, !self.side)),
            None if counter.is_four() => return false,
            None => None,
        };
        let candidates = self.gather(last, older);
        let cut_before = std::mem::take(&mut self.was_cut);
        let wins = self.choose(candidates.clone(), blocks.as_ref(), depth);
        self.memory.fours.truncate(candidates.start);
        if !wins && !self.counter.has_ended() && self.reach.nodes > 0 {
            let length = if self.was_cut { left } else { ANY_LENGTH };
            self.memory.failures[slot] = key & !0xff | u64::from(length);
        }
        self.was_cut |= cut_before;
        wins
    }

    /// Lists the fours that the last one donated, and then the older ones that are left.
    fn gather(&mut self, last: Four, older: Range<usize>) -> Range<usize> {
        let (board, side, fours) = (&*self.board, self.side, &mut self.memory.fours);
        let four = |point| Four { point, patterns: board.patterns(point, side) };
        let start = fours.len();
        for direction in Direction::ALL {
            if last.patterns[direction as usize] >= Pattern::ClosedThree {
                fours.extend(board.extensions(last.point, direction, side, is_candidate).map(four));
            }
        }
        let donated = start..fours.len();
        for index in older {
            let point = fours[index].point;
            if board.lines.is_empty(point)
                && fours[donated.clone()].iter().all(|new| new.point != point)
            {
                fours.extend(
                    Some(four(point)).filter(|four| four.patterns.into_iter().any(is_candidate)),
                );
            }
        }
        start..fours.len()
    }
}

/// Two fours in one line are a foul, but a forced reply may yet block one of them.
fn is_candidate(pattern: Pattern) -> bool {
    pattern >= Pattern::Four || pattern == Pattern::Foul
}

impl Four {
    fn is_four(&self) -> bool {
        self.patterns.iter().any(|&pattern| pattern >= Pattern::Four)
    }

    /// The line of the four, if there is just one and it can be blocked.
    #[inline]
    fn single_direction(&self) -> Option<Direction> {
        let mut fours = Direction::ALL
            .into_iter()
            .filter(|&line| self.patterns[line as usize] >= Pattern::Four);
        let line = fours.next()?;
        (self.patterns[line as usize] == Pattern::Four && fours.next().is_none()).then_some(line)
    }
}
