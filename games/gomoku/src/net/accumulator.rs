//! The net's view of a board, brought up to date only when it is asked for something.

use std::sync::Arc;

use arrayvec::ArrayVec;
use trilude_core::Side;
use trilude_nn::{Block, Blocks, Simd, with_simd};

use super::geometry::{Danger, offset};
use super::head::{Activations, POLICY_UNIT, peak_as_input, sum_as_input};
use super::mixing::{Mixed, Tiles};
use super::network::{Network, VECTOR_UNIT};
use super::plane::{Change, Plane};
use super::regions::Patches;
use super::stations::{Reach, Stations, place};
use crate::Move;
use crate::board::{Board, CELLS, Direction, PointSet};

/// Policy logits are in units of one over this.
pub const LOGIT_UNIT: i32 = 128;
/// The most vectors that one move rewrites.
const VECTORS_PER_MOVE: usize = 40;

/// A move that the vectors have followed.
struct Step {
    mv: Move,
    /// The vectors in use before it.
    used: usize,
}

/// Every empty point's vector, for one board as it makes and undoes moves.
pub struct Accumulator {
    network: Arc<Network>,
    planes: Vec<Plane>,
    patches: Patches,
    /// For each vector, its point and the vector that it replaced.
    replaced: Vec<(Move, u32)>,
    used: usize,
    /// Each point's present vector.
    current: Box<[u32; CELLS]>,
    steps: Vec<Step>,
    /// At the start and after each step.
    reaches: Vec<Reach>,
    stations: Stations,
    /// The first planes after mixing, for the points in `reached`.
    mixed: Vec<Mixed>,
    reached: PointSet,
    /// The key of the position that the activations belong to.
    evaluated: Option<u64>,
    activations: Activations,
}

impl Accumulator {
    /// `board` has made no move yet.
    pub fn new(network: Arc<Network>, board: &Board) -> Self {
        debug_assert_eq!(board.ply(), 0);
        let (mut current, mut words) = (Box::new([0; CELLS]), Vec::new());
        let patches = Patches::new(board.rules(), network.has_regions);
        for point in board.empties() {
            current[point.index()] = words.len() as u32;
            let shapes = |direction| board.tables().shapes(board.lines().window(point, direction));
            words.push((point, Direction::ALL.map(|direction| network.words(shapes(direction)))));
        }
        Self {
            planes: network
                .embeddings
                .iter()
                .map(|weights| Plane::new(weights, &words, &patches))
                .collect(),
            patches,
            replaced: vec![(Move::PASS, 0); words.len()],
            used: words.len(),
            current,
            steps: Vec::new(),
            reaches: vec![Reach::of(board)],
            stations: Stations::default(),
            mixed: network.mixers[0].iter().map(|_| Mixed::default()).collect(),
            reached: PointSet::EMPTY,
            evaluated: None,
            activations: Activations::default(),
            network,
        }
    }

    /// The score for the side to move.
    pub fn evaluate(&mut self, board: &Board) -> i32 {
        with_simd!(self.network.isa, |simd| {
            self.follow(simd, board);
            self.pool(simd, board);
            self.evaluated = Some(board.key());
            self.network.heads[board.turn().index()].value(simd, &mut self.activations)
        })
    }

    /// Writes each move's policy logit beside it.
    pub fn rank(&mut self, board: &Board, danger: Danger, moves: &mut [(Move, i32)]) {
        if self.evaluated != Some(board.key()) {
            self.evaluate(board);
        }
        with_simd!(self.network.isa, |simd| self.rank_with(simd, board, danger, moves));
    }

    #[inline(always)]
    fn rank_with<S: Simd>(
        &mut self,
        simd: S,
        board: &Board,
        danger: Danger,
        moves: &mut [(Move, i32)],
    ) {
        const PER_LOGIT_UNIT: i32 = (VECTOR_UNIT * POLICY_UNIT) as i32 / LOGIT_UNIT;
        let head = &self.network.heads[board.turn().index()];
        head.steer(simd, danger, &mut self.activations);
        let [near_last, near_own] = &head.nearness[danger as usize];
        let (last, own) = (board.move_ago(1), board.move_ago(2));
        for (point, logit) in moves.iter_mut() {
            *logit = near_last[offset(*point, last)] + near_own[offset(*point, own)];
        }
        let weights = self.activations.policy.as_chunks().0;
        for (nth, (plane, weights)) in self.planes.iter().zip(weights).enumerate() {
            let (vectors, [low, high]) = (&plane.vectors[..], simd.load_tile(weights));
            let shift = if nth + 1 == self.planes.len() { PER_LOGIT_UNIT.ilog2() } else { 0 };
            for (point, logit) in moves.iter_mut() {
                let [a, b] = &vectors[self.current[point.index()] as usize];
                let b = match self.mixed.get(nth) {
                    Some(mixed) if self.reached.contains(*point) => &mixed.received[place(*point)],
                    _ => b,
                };
                let (a, b) = (simd.load(a), simd.load(b));
                let sums =
                    simd.dot(simd.dot(simd.zero(), simd.rectify(a), low), simd.rectify(b), high);
                *logit = logit.wrapping_add(simd.total(sums)) >> shift;
            }
        }
    }

    /// Catches up with the board.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, board: &Board) {
        let limit = self.steps.len().min(board.ply());
        let shared =
            (0..limit).find(|&ply| self.steps[ply].mv != board.made_at(ply).0).unwrap_or(limit);
        if let Some(step) = self.steps.get(shared) {
            for &(point, vector) in self.replaced[step.used..self.used].iter().rev() {
                self.current[point.index()] = vector;
            }
            self.used = step.used;
            self.steps.truncate(shared);
            self.reaches.truncate(shared + 1);
        }
        for ply in shared..board.ply() {
            self.apply(simd, board, ply);
        }
    }

    /// Mixes the vectors, and pools them into the activations.
    #[inline(always)]
    fn pool<S: Simd>(&mut self, simd: S, board: &Board) {
        let (network, patches, ply) = (&*self.network, &self.patches, board.ply());
        if !self.mixed.is_empty() {
            self.reached = self.reaches[ply].points & board.empties();
            self.stations.follow(board, &self.reaches[ply], &network.vocabularies);
        }
        let (pooled, mixers) =
            (&mut self.activations.pooled, &network.mixers[board.turn().index()]);
        let (mut peaks, mut regions) = (Blocks::new(), Blocks::new());
        pooled.clear();
        for (nth, plane) in self.planes.iter().enumerate() {
            let (first, second) = plane.sums[2 * ply * patches.count..].split_at(patches.count);
            let second = match self.mixed.get_mut(nth) {
                Some(mixed) => {
                    let tiles = Tiles { stack: &plane.vectors, current: &self.current };
                    let points = (self.reached, patches);
                    let [sum, highest, peak] =
                        mixed.mix(simd, &mixers[nth], tiles, &self.stations, points);
                    peaks.push(peak_as_input(simd, peak));
                    [sum, highest]
                }
                None => patches.pool(simd, second),
            };
            for [sum, highest] in [patches.pool(simd, first), second] {
                pooled.push(sum_as_input(sum));
                regions.push(highest);
            }
        }
        pooled.extend(peaks.iter().copied());
        if network.has_regions {
            pooled.extend(regions.iter().copied());
        }
    }

    #[inline(always)]
    fn apply<S: Simd>(&mut self, simd: S, board: &Board, ply: usize) {
        let ((mv, lines), first) = (board.made_at(ply), self.used);
        self.steps.push(Step { mv, used: first });
        self.reaches.push(self.reaches[ply].with(mv));
        if self.replaced.len() < first + VECTORS_PER_MOVE {
            self.grow(first + VECTORS_PER_MOVE);
        }
        let mut changes = ArrayVec::<Change, VECTORS_PER_MOVE>::new();
        let (network, tables) = (&*self.network, board.tables());
        let covered =
            (!mv.is_pass()).then(|| (self.current[mv.index()] as usize, self.patches.of(mv)));
        if covered.is_some() {
            let mover = Side::BOTH[(board.turn().index() + board.ply() - ply) % 2];
            let replaced = &mut self.replaced[first..][..VECTORS_PER_MOVE];
            for (direction, before) in Direction::ALL.into_iter().zip(lines) {
                let after = before.with(mover);
                for steps in before.window(0).empties(tables.reach) {
                    let (point, nth) = (mv.step(direction, steps), changes.len());
                    let gone = network.words(tables.shapes(before.window(steps)));
                    let come = network.words(tables.shapes(after.window(steps)));
                    let vector =
                        std::mem::replace(&mut self.current[point.index()], (first + nth) as u32);
                    replaced[nth] = (point, vector);
                    changes.push(Change {
                        vector,
                        patch: self.patches.of(point) as u32,
                        gone,
                        come,
                    });
                }
            }
        }
        for (plane, weights) in self.planes.iter_mut().zip(&network.embeddings) {
            plane.apply(simd, weights, covered, &changes, [ply, first, self.patches.count]);
        }
        self.used += changes.len();
    }

    #[cold]
    fn grow(&mut self, vectors: usize) {
        self.replaced.resize(vectors, (Move::PASS, 0));
        self.planes.iter_mut().for_each(|plane| plane.vectors.resize(vectors, [Block::ZERO; 2]));
    }
}

#[cfg(test)]
mod tests {
    use trilude_core::Game;
    use trilude_core::job::derive_seed;
    use trilude_nn::Isa;

    use super::*;
    use crate::net::file::{FORMAT, Net, PLAYERS, Shape};
    use crate::{Position, Rule, Rules};

    fn accumulator(net: &Net, isa: Isa, board: &Board) -> Accumulator {
        Accumulator::new(Arc::new(Network { isa, ..Network::new(net, board.rules().rule) }), board)
    }

    fn ranked(accumulator: &mut Accumulator, board: &Board) -> Vec<(Move, i32)> {
        let mut moves: Vec<_> = board.empties().into_iter().map(|at| (at, 0)).collect();
        accumulator.rank(board, Danger::None, &mut moves);
        moves
    }

    /// The built-in net, padded to twice its size in every way.
    fn widened() -> Net {
        let net = Net::embedded();
        let Shape { width, hidden, mixed, regional, second } = net.shape;
        let [width, hidden, mixed, regional, second] =
            [width, hidden, mixed, regional, second].map(|size| 2 * size);
        let shape = Shape { width, hidden, mixed, regional, second };
        Net::from_bytes(&shape.encode(&net.padded(shape))).unwrap()
    }

    #[test]
    fn the_largest_shape_runs() {
        let [.., width, hidden, mixed, regional, second] = FORMAT.sizes.map(|size| size.most);
        let shape = Shape { width, hidden, mixed, regional, second };
        let net = Net::from_bytes(&shape.encode(&vec![0.0; PLAYERS * shape.size()])).unwrap();
        let board = Board::new(&Position::start(&Rules::default()));
        assert_eq!(accumulator(&net, Isa::best(), &board).evaluate(&board), 0);
    }

    #[test]
    fn every_instruction_set_and_a_widened_net_follow_moves_as_if_starting_afresh() {
        let (net, wide) = (Net::embedded(), widened());
        for rule in Rule::ALL {
            let rules = Rules::new(rule, 11, 13).unwrap();
            let mut board = Board::new(&Position::start(&rules));
            let mut portable = accumulator(&net, Isa::PORTABLE, &board);
            let mut others: Vec<_> =
                Isa::available().skip(1).map(|isa| accumulator(&net, isa, &board)).collect();
            others.push(accumulator(&wide, Isa::best(), &board));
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
                let expected = Accumulator::new(portable.network.clone(), &fresh).evaluate(&fresh);
                assert_eq!(portable.evaluate(&board), expected, "{position:?}");
                let logits = ranked(&mut portable, &board);
                for other in &mut others {
                    assert_eq!(other.evaluate(&board), expected, "{position:?}");
                    assert_eq!(ranked(other, &board), logits, "{position:?}");
                }
            }
        }
    }
}
