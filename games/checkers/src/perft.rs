//! Counts the move sequences of a given length.

use super::board::Board;
use super::movegen::Movers;
use super::squares::Bits;
use trilude_core::Side;

const BATCH: usize = 256;

/// The leaves `depth` plies below `board`. A king's two ways round a loop count separately, and
/// the draw rules are ignored, as in the published figures.
pub fn perft(board: &Board, depth: u32) -> u64 {
    let Some(plies) = depth.checked_sub(1) else { return 1 };
    let turn = if plies % 2 == 0 { board.turn } else { !board.turn };
    let mut batch = Batch { turn, pieces: [[0; BATCH]; 3], len: 0, leaves: 0 };
    gather(board, plies, &mut batch);
    batch.count();
    batch.leaves
}

/// Hands every board `plies` below this one to the batch.
fn gather(board: &Board, plies: u32, batch: &mut Batch) {
    match plies {
        0 => batch.add(board),
        1 => each_child(
            board,
            #[inline(always)]
            |child| batch.add(child),
        ),
        _ => each_child(board, |child| gather(child, plies - 1, batch)),
    }
}

#[inline(always)]
fn each_child(board: &Board, mut visit: impl FnMut(&Board)) {
    if board.has_capture() {
        board.each_capture(&mut |mv| visit(&board.after(mv)));
    } else {
        board.each_step(
            #[inline(always)]
            |mv| visit(&board.after(mv)),
        );
    }
}

/// Boards one ply above the leaves. Their moves are counted many at a time and without branches,
/// since whether a capture is due is more than a processor can predict.
struct Batch {
    turn: Side,
    /// The mover's pieces, the other side's and the kings.
    pieces: [[Bits; BATCH]; 3],
    len: usize,
    leaves: u64,
}

impl Batch {
    #[inline(always)]
    fn add(&mut self, board: &Board) {
        let (nth, [own, enemy, kings]) = (self.len % BATCH, &mut self.pieces);
        (own[nth], enemy[nth], kings[nth]) = (board.own, board.enemy, board.kings);
        self.len += 1;
        if self.len == BATCH {
            self.count();
        }
    }

    #[inline(never)]
    fn count(&mut self) {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            fn vectorised(batch: &mut Batch) {
                batch.count_portably();
            }
            // SAFETY: AVX2 was just detected.
            return unsafe { vectorised(self) };
        }
        self.count_portably();
    }

    #[inline(always)]
    fn count_portably(&mut self) {
        let (turn, [own, enemy, kings]) = (self.turn, &self.pieces);
        let board =
            |nth: usize| Board { own: own[nth], enemy: enemy[nth], kings: kings[nth], turn };
        let mut forks = [0; BATCH];
        let forks = &mut forks[..std::mem::take(&mut self.len)];
        let mut leaves = 0;
        for (nth, fork) in forks.iter_mut().enumerate() {
            let count;
            (count, *fork) = first_legs(&board(nth));
            leaves += if *fork == 0 { count } else { 0 };
        }
        for (nth, _) in forks.iter().enumerate().filter(|&(_, &fork)| fork != 0) {
            board(nth).each_capture(&mut |_| leaves += 1);
        }
        self.leaves += leaves;
    }
}

/// How many steps or first jumps there are, and a set that is empty if no capture can fork.
#[inline(always)]
fn first_legs(board: &Board) -> (u64, Bits) {
    let (movers, empty) = (board.movers(), board.empty());
    let ([a, b, c, d], steps) = (movers.victims(board.enemy, empty), movers.steps(empty));
    let free = if a | b | c | d == 0 { Bits::MAX } else { 0 };
    let count = |victims: Bits, steps: Bits| u64::from((victims | steps & free).count_ones());
    let legs = count(a, steps[0]) + count(b, steps[1]) + count(c, steps[2]) + count(d, steps[3]);

    // Men only fork where they land before two victims, or go on to a third jump.
    let jumps = |movers: Movers| {
        let [a, b, c, d] = movers.victims(board.enemy, empty);
        (Movers { up: a << 4 | b << 5, down: c >> 4 | d >> 5 }, a >> 4 & b >> 5 | c << 4 & d << 5)
    };
    let (second, split) = jumps(jumps(movers).0);
    let king_jumps = movers.jumpers(board.enemy, empty) & board.kings;
    (legs, split | second.jumpers(board.enemy, empty) | king_jumps)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::random_boards;

    #[test]
    fn counting_in_batches_equals_making_every_move() {
        for board in random_boards(5000) {
            let mut leaves = 0;
            each_child(&board, |child| each_child(child, |_| leaves += 1));
            assert_eq!(perft(&board, 2), leaves, "{board}");
        }
    }
}
