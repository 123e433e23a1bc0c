//! The net's view of a board, brought up to date only when it is asked for something.

use std::sync::Arc;

use super::network::{POLICY_UNIT, VECTOR_UNIT, Vector};
use super::{Danger, HIDDEN, Network, WIDTH, kernel, offset};
use crate::Move;
use crate::board::{Board, CELLS, Direction};
use trilude_core::Side;

/// Policy logits are in units of one over this.
pub const LOGIT_UNIT: i32 = 128;
/// The most vectors that one move rewrites.
const VECTORS_PER_MOVE: usize = 40;

/// A move that the vectors have followed.
struct Step {
    mv: Move,
    /// The vectors in use, and their rectified sum, before it.
    used: usize,
    sum: Vector,
}

/// Every empty point's vector, for one board as it makes and undoes moves.
pub struct Accumulator {
    network: Arc<Network>,
    /// A stack. A move pushes new vectors for the points it changes, so undoing it copies nothing.
    vectors: Vec<Vector>,
    /// For each vector, its point and the vector that it replaced.
    replaced: Vec<(Move, u32)>,
    used: usize,
    /// Each point's present vector.
    current: Box<[u32; CELLS]>,
    sum: Vector,
    steps: Vec<Step>,
    /// The key of the position that was last evaluated, and its hidden layer.
    hidden: (Option<u64>, [f32; HIDDEN]),
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Accumulator {
    /// `board` has made no move yet.
    pub fn new(network: Arc<Network>, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let (mut vectors, mut sum) = (Vec::new(), Vector::ZERO);
        let mut current = Box::new([0; CELLS]);
        for point in board.empties() {
            let mut vector = network.bias;
            for direction in Direction::ALL {
                let shapes = board.tables().shapes(board.lines().window(point, direction));
                for side in Side::BOTH {
                    let row = network.row(side, shapes[side.index()]);
                    vector.0.iter_mut().zip(row.0).for_each(|(to, add)| *to = to.wrapping_add(add));
                }
            }
            sum.0.iter_mut().zip(vector.0).for_each(|(to, add)| *to = to.wrapping_add(add.max(0)));
            current[point.index()] = vectors.len() as u32;
            vectors.push(vector);
        }
        Self {
            network,
            replaced: vec![(Move::PASS, 0); vectors.len()],
            used: vectors.len(),
            vectors,
            current,
            sum,
            steps: Vec::new(),
            hidden: (None, [0.0; HIDDEN]),
            #[cfg(target_arch = "x86_64")]
            has_avx2: is_x86_feature_detected!("avx2"),
        }
    }

    /// The score for the side to move.
    #[inline]
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `has_avx2` is set only if the processor has AVX2.
            return unsafe { self.evaluate_avx2(board) };
        }
        self.evaluate_inline(board)
    }

    /// Writes each move's policy logit beside it.
    #[inline]
    pub fn rank(&mut self, board: &Board, danger: Danger, moves: &mut [(Move, i32)]) {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `has_avx2` is set only if the processor has AVX2.
            return unsafe { self.rank_avx2(board, danger, moves) };
        }
        self.rank_inline(board, danger, moves, kernel::rectified_product);
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn evaluate_avx2(&mut self, board: &Board) -> i32 {
        self.evaluate_inline(board)
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2")]
    fn rank_avx2(&mut self, board: &Board, danger: Danger, moves: &mut [(Move, i32)]) {
        self.rank_inline(board, danger, moves, |a, b| kernel::rectified_product_avx2(a, b));
    }

    #[inline(always)]
    fn evaluate_inline(&mut self, board: &Board) -> i32 {
        let sum = self.follow(board);
        let head = &self.network.heads[board.turn().index()];
        self.hidden = (Some(board.key()), head.hidden(&sum));
        head.value(&sum, &self.hidden.1)
    }

    #[inline(always)]
    fn rank_inline(
        &mut self,
        board: &Board,
        danger: Danger,
        moves: &mut [(Move, i32)],
        product: impl Fn(&Vector, &Vector) -> i32,
    ) {
        const PER_LOGIT_UNIT: i32 = (VECTOR_UNIT * POLICY_UNIT) as i32 / LOGIT_UNIT;
        if self.hidden.0 != Some(board.key()) {
            self.evaluate(board);
        }
        let head = &self.network.heads[board.turn().index()];
        let weights = head.policy_weights(&self.hidden.1, danger);
        let [near_last, near_own] = &head.nearness[danger as usize];
        let (last, own) = (board.move_ago(1), board.move_ago(2));
        for (point, logit) in moves {
            let vector = &self.vectors[self.current[point.index()] as usize];
            let nearness = near_last[offset(*point, last)] + near_own[offset(*point, own)];
            let total = product(vector, &weights).wrapping_add(nearness);
            *logit = total >> PER_LOGIT_UNIT.ilog2();
        }
    }

    /// Catches up with the board, and returns the sum of the rectified vectors.
    #[inline(always)]
    fn follow(&mut self, board: &Board) -> [f32; WIDTH] {
        let limit = self.steps.len().min(board.ply());
        let shared =
            (0..limit).find(|&ply| self.steps[ply].mv != board.made_at(ply).0).unwrap_or(limit);
        if let Some(step) = self.steps.get(shared) {
            for &(point, vector) in self.replaced[step.used..self.used].iter().rev() {
                self.current[point.index()] = vector;
            }
            (self.used, self.sum) = (step.used, step.sum);
            self.steps.truncate(shared);
        }
        for ply in shared..board.ply() {
            self.apply(board, ply);
        }
        let mut sum = [0.0; WIDTH];
        for (wide, narrow) in sum.iter_mut().zip(self.sum.0) {
            *wide = f32::from(narrow as u16);
        }
        sum
    }

    #[inline(always)]
    fn apply(&mut self, board: &Board, ply: usize) {
        let (mv, lines) = board.made_at(ply);
        self.steps.push(Step { mv, used: self.used, sum: self.sum });
        if mv.is_pass() {
            return;
        }
        if self.vectors.len() < self.used + VECTORS_PER_MOVE {
            self.vectors.resize(self.used + VECTORS_PER_MOVE, Vector::ZERO);
            self.replaced.resize(self.vectors.len(), (Move::PASS, 0));
        }
        let mover = Side::BOTH[(board.turn().index() + board.ply() - ply) % 2];
        let (network, tables) = (&*self.network, board.tables());
        let (vectors, replaced) = (&mut self.vectors[..], &mut self.replaced[..]);
        let (mut sum, mut used) = (self.sum, self.used);
        let covered = &vectors[self.current[mv.index()] as usize];
        for at in 0..WIDTH {
            sum.0[at] = sum.0[at].wrapping_sub(covered.0[at].max(0));
        }
        for (direction, before) in Direction::ALL.into_iter().zip(lines) {
            let after = before.with(mover);
            for steps in before.window(0).empties(tables.reach) {
                let point = mv.step(direction, steps);
                let [old, new] =
                    [before.window(steps), after.window(steps)].map(|window| tables.shapes(window));
                let gone = Side::BOTH.map(|side| &network.row(side, old[side.index()]).0);
                let come = Side::BOTH.map(|side| &network.row(side, new[side.index()]).0);
                let slot = std::mem::replace(&mut self.current[point.index()], used as u32);
                let mut vector = vectors[slot as usize];
                for at in 0..WIDTH {
                    let was = vector.0[at];
                    let is = (was.wrapping_sub(gone[0][at]).wrapping_sub(gone[1][at]))
                        .wrapping_add(come[0][at].wrapping_add(come[1][at]));
                    sum.0[at] = sum.0[at].wrapping_add(is.max(0) - was.max(0));
                    vector.0[at] = is;
                }
                (vectors[used], replaced[used]) = (vector, (point, slot));
                used += 1;
            }
        }
        (self.sum, self.used) = (sum, used);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::net::Model;
    use crate::{Position, Rule, Rules};
    use trilude_core::Game;
    use trilude_core::job::derive_seed;

    #[test]
    fn following_moves_equals_starting_afresh_on_the_portable_path() {
        let model = Model::embedded();
        for rule in Rule::ALL {
            let network = Arc::new(Network::new(&model, rule));
            let rules = Rules::new(rule, 11, 13).unwrap();
            let mut board = Board::new(&Position::start(&rules));
            let mut accumulator = Accumulator::new(network.clone(), &board);
            for step in 0..150 {
                let random = derive_seed(rule as u64, step) as usize;
                let empties: Vec<_> = board.empties().into_iter().collect();
                match random % 16 {
                    0..5 if board.ply() > 0 => board.undo(),
                    5 => board.make(Move::PASS),
                    _ => board.make(empties[random / 16 % empties.len()]),
                }
                if step % 3 > 0 {
                    continue;
                }
                let stones = rules.points().filter_map(|at| Some((at, board.stone(at)?)));
                let Ok(position) = Position::from_stones(&rules, board.turn(), stones) else {
                    continue;
                };
                let fresh = Board::new(&position);
                let expected = Accumulator::new(network.clone(), &fresh).evaluate_inline(&fresh);
                assert_eq!(accumulator.evaluate(&board), expected, "{position:?}");

                let mut ranked: Vec<_> = board.empties().into_iter().map(|at| (at, 0)).collect();
                let mut portably = ranked.clone();
                accumulator.rank(&board, Danger::None, &mut ranked);
                accumulator.rank_inline(
                    &board,
                    Danger::None,
                    &mut portably,
                    kernel::rectified_product,
                );
                assert_eq!(ranked, portably);
            }
        }
    }
}
