//! The net's view of a board, brought up to date only when it is asked for something.

use std::sync::Arc;

use arrayvec::ArrayVec;
use trilude_core::Side;
use trilude_nn::{Block, Simd, with_simd};

use super::geometry::{Danger, offset};
use super::head::{Activations, POLICY_UNIT, peak_as_input, sum_as_input};
use super::mixing::{Mixed, Tiles};
use super::network::{Embedding, Network, Tile, VECTOR_UNIT};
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

/// What a move does to one point's vector: each side loses a word and gains one.
struct Change {
    vector: u32,
    gone: [u16; 2],
    come: [u16; 2],
}

/// One tile of every vector.
struct Plane {
    /// A stack. A move pushes new vectors for the points it changes, so undoing it copies nothing.
    vectors: Vec<Tile>,
    /// The sum of the rectified vectors, at the start and after each step.
    sums: Vec<Tile>,
}

/// Every empty point's vector, for one board as it makes and undoes moves.
pub struct Accumulator {
    network: Arc<Network>,
    planes: Vec<Plane>,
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
        for point in board.empties() {
            current[point.index()] = words.len() as u32;
            let shapes = |direction| board.tables().shapes(board.lines().window(point, direction));
            words.push(Direction::ALL.map(|direction| network.words(shapes(direction))));
        }
        Self {
            planes: network.embeddings.iter().map(|weights| Plane::new(weights, &words)).collect(),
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

    /// Mixes the vectors, and puts their sum and their peaks in the activations.
    #[inline(always)]
    fn pool<S: Simd>(&mut self, simd: S, board: &Board) {
        let (network, ply) = (&*self.network, board.ply());
        let pooled = &mut self.activations.pooled;
        pooled.clear();
        for plane in &self.planes {
            pooled.push(sum_as_input(plane.sums[ply][0]));
            pooled.push(sum_as_input(plane.sums[ply][1]));
        }
        if self.mixed.is_empty() {
            return;
        }
        self.reached = self.reaches[ply].points & board.empties();
        self.stations.follow(board, &self.reaches[ply], &network.vocabularies);
        let mixers = &network.mixers[board.turn().index()];
        for (nth, (mixed, weights)) in self.mixed.iter_mut().zip(mixers).enumerate() {
            let tiles = Tiles { stack: &self.planes[nth].vectors, current: &self.current };
            let [sum, peak] = mixed.mix(simd, weights, tiles, &self.stations, self.reached);
            pooled[2 * nth + 1] = sum_as_input(sum);
            pooled.push(peak_as_input(simd, peak));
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
        let covered = (!mv.is_pass()).then(|| self.current[mv.index()] as usize);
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
                    changes.push(Change { vector, gone, come });
                }
            }
        }
        for (plane, weights) in self.planes.iter_mut().zip(&network.embeddings) {
            plane.sums.truncate(ply + 1);
            plane.apply(simd, weights, covered, &changes, first);
        }
        self.used += changes.len();
    }

    #[cold]
    fn grow(&mut self, vectors: usize) {
        self.replaced.resize(vectors, (Move::PASS, 0));
        self.planes.iter_mut().for_each(|plane| plane.vectors.resize(vectors, [Block::ZERO; 2]));
    }
}

impl Plane {
    /// `words` are each point's, by direction and side.
    fn new(weights: &Embedding, words: &[[[u16; 2]; 4]]) -> Self {
        let add = |to: &mut Tile, tile: &Tile, least: i16| {
            for (to, block) in to.iter_mut().zip(tile) {
                to.0.iter_mut()
                    .zip(block.0)
                    .for_each(|(to, lane)| *to = to.wrapping_add(lane.max(least)));
            }
        };
        let (mut vectors, mut sum) = (vec![weights.bias; words.len()], [Block::ZERO; 2]);
        for (vector, words) in vectors.iter_mut().zip(words) {
            for (rows, &word) in words.iter().flat_map(|words| weights.rows.iter().zip(words)) {
                if word != 0 {
                    add(vector, &rows[usize::from(word)], i16::MIN);
                }
            }
            add(&mut sum, vector, 0);
        }
        Self { vectors, sums: vec![sum] }
    }

    /// Writes the changed vectors from `first` on, and pushes the sum without the `covered` one.
    #[inline(always)]
    fn apply<S: Simd>(
        &mut self,
        simd: S,
        weights: &Embedding,
        covered: Option<usize>,
        changes: &[Change],
        first: usize,
    ) {
        let (old, new) = self.vectors.split_at_mut(first);
        let (black, white) = (&weights.rows[0][..], &weights.rows[1][..]);
        let mut sum = simd.load_tile(self.sums.last().expect("the first sum stays"));
        if let Some(covered) = covered {
            for (sum, block) in sum.iter_mut().zip(&old[covered]) {
                *sum = simd.sub(*sum, simd.rectify(simd.load(block)));
            }
        }
        for (Change { vector, gone, come }, new) in changes.iter().zip(new) {
            let old = &old[*vector as usize];
            let gone = [&black[usize::from(gone[0])], &white[usize::from(gone[1])]];
            let come = [&black[usize::from(come[0])], &white[usize::from(come[1])]];
            for at in 0..2 {
                let was = simd.load(&old[at]);
                let kept =
                    simd.sub(simd.sub(was, simd.load(&gone[0][at])), simd.load(&gone[1][at]));
                let is = simd.add(simd.add(kept, simd.load(&come[0][at])), simd.load(&come[1][at]));
                sum[at] = simd.add(sum[at], simd.sub(simd.rectify(is), simd.rectify(was)));
                new[at] = simd.store(is);
            }
        }
        self.sums.push([simd.store(sum[0]), simd.store(sum[1])]);
    }
}

#[cfg(test)]
mod tests {
    use trilude_core::Game;
    use trilude_core::job::derive_seed;
    use trilude_nn::Isa;

    use super::*;
    use crate::net::file::{Net, PLAYERS, Shape};
    use crate::{Position, Rule, Rules};

    fn accumulator(net: &Net, isa: Isa, board: &Board) -> Accumulator {
        Accumulator::new(Arc::new(Network { isa, ..Network::new(net, board.rules().rule) }), board)
    }

    fn ranked(accumulator: &mut Accumulator, board: &Board) -> Vec<(Move, i32)> {
        let mut moves: Vec<_> = board.empties().into_iter().map(|at| (at, 0)).collect();
        accumulator.rank(board, Danger::None, &mut moves);
        moves
    }

    /// The built-in net with zeros after each half of every vector and after the hidden units.
    fn widened() -> Net {
        let (net, mut numbers) = (Net::embedded(), Vec::new());
        let Shape { width, hidden, mixed } = net.shape;
        let pad = |numbers: &[f32], run: usize| -> Vec<f32> {
            numbers.chunks(run).flat_map(|run| [run, &vec![0.0; run.len()]].concat()).collect()
        };
        for player in (0..PLAYERS).map(|index| net.player(index)) {
            let player = net.shape.parts(&player);
            for vectors in [player.outlines, player.patterns, player.bias] {
                numbers.extend(pad(vectors, width / 2));
            }
            numbers.extend(pad(&pad(player.hidden, hidden), width * hidden));
            numbers.extend(pad(&[player.hidden_bias, player.value].concat(), hidden));
            numbers.extend(pad(&[player.direct, player.policy].concat(), width / 2));
            numbers.extend(pad(&pad(player.steering, width / 2), 2 * width * hidden));
            numbers.extend(player.nearness);
            numbers.extend(pad(&pad(player.peaks, hidden), mixed * hidden));
            for vectors in [player.fadings, player.line_outlines, player.line_patterns] {
                numbers.extend(pad(vectors, mixed / 2));
            }
        }
        let shape = Shape { width: 2 * width, hidden: 2 * hidden, mixed: 2 * mixed };
        Net::from_bytes(&shape.encode(&numbers)).unwrap()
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
