//! The policy's logits in the nodes that were ranked last.
//!
//! Every depth and every re-search comes back to nodes whose estimate is in the table, but whose
//! moves the net would have to rank again. That is over a third of all rankings.

use crate::Move;
use crate::board::Board;

/// One slot for this many logits; a node has about 80.
const LOGITS_PER_SLOT: usize = 32;
const LEAST_LOGITS: usize = 1 << 17;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Slot {
    key: u64,
    /// What `written` was after the node's last logit.
    end: u64,
}

/// One thread's. It changes no result, only the time that one takes.
pub struct Rankings {
    slots: Box<[Slot]>,
    /// A ring, which no node's logits wrap around. Its length is a power of two.
    logits: Box<[i16]>,
    written: u64,
}

/// The policy also depends on the last two moves.
#[inline]
fn key(board: &Board) -> u64 {
    let [last, own] = [1, 2].map(|ago| board.move_ago(ago).index() as u64);
    board.key() ^ (last << 10 | own).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Rankings {
    /// It takes at most this many bytes, or else 320 KiB.
    pub fn new(bytes: usize) -> Self {
        let per_slot = size_of::<Slot>() + LOGITS_PER_SLOT * size_of::<i16>();
        let length = 1 << (bytes / per_slot * LOGITS_PER_SLOT).max(LEAST_LOGITS).ilog2();
        Self {
            slots: bytemuck::zeroed_slice_box(length / LOGITS_PER_SLOT),
            logits: bytemuck::zeroed_slice_box(length),
            written: 0,
        }
    }

    /// Forgets every node, by letting the ring come full circle.
    pub fn clear(&mut self) {
        self.written += self.logits.len() as u64;
    }

    /// Writes each move's logit beside it, or else has `rank` do so. A position must always come
    /// with the same moves.
    #[inline]
    pub fn recall_or(
        &mut self,
        board: &Board,
        moves: &mut [(Move, i32)],
        rank: impl FnOnce(&mut [(Move, i32)]),
    ) {
        let (key, length, count) = (key(board), self.logits.len(), moves.len());
        let slot = &mut self.slots[key as usize & (length / LOGITS_PER_SLOT - 1)];
        let place = |written: u64| written as usize & (length - 1);
        let start = slot.end.wrapping_sub(count as u64);
        if slot.key == key
            && self.written.wrapping_sub(start) <= length as u64
            && let Some(logits) = self.logits[place(start)..].get(..count)
        {
            return moves.iter_mut().zip(logits).for_each(|(mv, &logit)| mv.1 = logit.into());
        }
        rank(moves);
        if place(self.written) + count > length {
            self.written = self.written.next_multiple_of(length as u64);
        }
        let logits = &mut self.logits[place(self.written)..];
        for (logit, mv) in logits.iter_mut().zip(moves) {
            *logit = mv.1.clamp(i16::MIN.into(), i16::MAX.into()) as i16;
            mv.1 = (*logit).into();
        }
        self.written += count as u64;
        *slot = Slot { key, end: self.written };
    }
}

#[cfg(test)]
mod tests {
    use trilude_core::Game as _;
    use trilude_core::job::derive_seed;

    use super::*;
    use crate::{Position, Rule, Rules};

    /// Whether the position after these moves had to be ranked, to logits that the moves settle.
    fn is_ranked(rankings: &mut Rankings, board: &mut Board, line: &[Move]) -> bool {
        line.iter().for_each(|&mv| board.make(mv));
        let seed = line.iter().fold(0, |seed, mv| derive_seed(seed, mv.index() as u64));
        let logit = |mv: Move| i32::from(derive_seed(seed, mv.index() as u64) as i16);
        let mut moves: Vec<_> = board.neighbourhood().into_iter().map(|mv| (mv, 0)).collect();
        let mut is_ranked = false;
        rankings.recall_or(board, &mut moves, |moves| {
            moves.iter_mut().for_each(|mv| mv.1 = logit(mv.0));
            is_ranked = true;
        });
        assert!(moves.iter().all(|&(mv, found)| found == logit(mv)), "{line:?}");
        line.iter().for_each(|_| board.undo());
        is_ranked
    }

    #[test]
    fn a_node_is_recalled_until_the_ring_comes_round_and_never_wrongly() {
        let mut board = Board::new(&Position::start(&Rules::new(Rule::Standard, 15, 15).unwrap()));
        let (points, mut rankings) = (Vec::from_iter(board.empties()), Rankings::new(0));
        let mut is_ranked = |rankings: &mut _, nth: usize| {
            is_ranked(rankings, &mut board, &[points[nth % 100], points[100 + nth / 100]])
        };
        for nth in 0..10_000 {
            assert!(is_ranked(&mut rankings, nth) && !is_ranked(&mut rankings, nth));
            is_ranked(&mut rankings, derive_seed(0, nth as u64) as usize % (nth + 1));
        }
        assert!(rankings.written > 4 * LEAST_LOGITS as u64);
        is_ranked(&mut rankings, 0);
        rankings.clear();
        assert!(is_ranked(&mut rankings, 0));
    }
}
