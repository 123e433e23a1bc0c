//! One tile of every point's vector, and its sums by patch, move by move.

use trilude_nn::{Block, Simd};

use super::network::{Embedding, Tile};
use super::regions::Patches;
use crate::Move;

/// What a move does to one point's vector: each side loses a word and gains one.
pub struct Change {
    pub vector: u32,
    pub patch: u32,
    pub gone: [u16; 2],
    pub come: [u16; 2],
}

/// One tile of every vector.
pub struct Plane {
    /// A stack. A move pushes new vectors for the points it changes, so undoing it copies nothing.
    pub vectors: Vec<Tile>,
    /// The sum of each patch's rectified vectors, at the start and after each step: the first
    /// blocks of all patches, and then the second ones.
    pub sums: Vec<Block>,
}

impl Plane {
    /// Each point comes with its words, by direction and side.
    pub fn new(weights: &Embedding, points: &[(Move, [[u16; 2]; 4])], patches: &Patches) -> Self {
        let add = |to: &mut Block, block: &Block, least: i16| {
            let lanes = to.0.iter_mut().zip(block.0);
            lanes.for_each(|(to, lane)| *to = to.wrapping_add(lane.max(least)));
        };
        let mut vectors = vec![weights.bias; points.len()];
        let mut sums = vec![Block::ZERO; 2 * patches.count];
        for (vector, (point, words)) in vectors.iter_mut().zip(points) {
            for (at, block) in vector.iter_mut().enumerate() {
                let words = words.iter().flat_map(|words| weights.rows.iter().zip(words));
                for (rows, &word) in words.filter(|row| *row.1 != 0) {
                    add(block, &rows[usize::from(word)][at], i16::MIN);
                }
                add(&mut sums[at * patches.count + patches.of(*point)], block, 0);
            }
        }
        Self { vectors, sums }
    }

    /// Writes the changed vectors from `first` on, and pushes the sums that follow those at `ply`.
    /// They also lose the `covered` vector, which comes with its patch.
    #[inline(always)]
    pub fn apply<S: Simd>(
        &mut self,
        simd: S,
        weights: &Embedding,
        covered: Option<(usize, usize)>,
        changes: &[Change],
        [ply, first, patches]: [usize; 3],
    ) {
        let (old, new) = self.vectors.split_at_mut(first);
        let (black, white) = (&weights.rows[0][..], &weights.rows[1][..]);
        let start = (ply + 1) * 2 * patches;
        self.sums.truncate(start);
        self.sums.extend_from_within(start - 2 * patches..);
        let (low, high) = self.sums[start..].split_at_mut(patches);
        let mut sums = [low, &mut high[..patches]];
        if let Some((covered, patch)) = covered {
            for (sums, block) in sums.iter_mut().zip(&old[covered]) {
                let sum = simd.sub(simd.load(&sums[patch]), simd.rectify(simd.load(block)));
                sums[patch] = simd.store(sum);
            }
        }
        for (Change { vector, patch, gone, come }, new) in changes.iter().zip(new) {
            let old = &old[*vector as usize];
            let gone = [&black[usize::from(gone[0])], &white[usize::from(gone[1])]];
            let come = [&black[usize::from(come[0])], &white[usize::from(come[1])]];
            for at in 0..2 {
                let was = simd.load(&old[at]);
                let kept =
                    simd.sub(simd.sub(was, simd.load(&gone[0][at])), simd.load(&gone[1][at]));
                let is = simd.add(simd.add(kept, simd.load(&come[0][at])), simd.load(&come[1][at]));
                let (sum, rise) =
                    (&mut sums[at][*patch as usize], simd.sub(simd.rectify(is), simd.rectify(was)));
                (*sum, new[at]) = (simd.store(simd.add(simd.load(sum), rise)), simd.store(is));
            }
        }
    }
}
