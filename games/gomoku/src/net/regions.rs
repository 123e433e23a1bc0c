//! Pools the vectors by region, so that the net can tell threats that lie close enough to work
//! together from the same threats far apart.
//!
//! The board is cut into *patches* of about three points by three, in the same way from either
//! edge. A *region* is any square of four patches, so regions overlap.

use trilude_nn::{Block, Simd};

use crate::board::CELLS;
use crate::{Move, Rules};

const PATCH_SIDE: usize = 3;
const MOST_ALONG: usize = patches_along(Rules::MAX_SIZE);
pub const MOST_PATCHES: usize = MOST_ALONG * MOST_ALONG;

/// An odd number, so that no point lies on a cut.
const fn patches_along(length: u8) -> usize {
    let count = (length as usize / PATCH_SIDE) | 1;
    if count < 3 { 3 } else { count }
}

/// How one board is cut. Its patches are numbered row by row.
pub struct Patches {
    by_point: Box<[u8; CELLS]>,
    pub columns: usize,
    pub count: usize,
}

impl Patches {
    /// For a net without regions, the whole board is one patch.
    pub fn new(rules: Rules, has_regions: bool) -> Self {
        let [columns, rows] = [rules.width, rules.height]
            .map(|length| if has_regions { patches_along(length) } else { 1 });
        let along = |at: u8, length: u8, count| {
            (2 * usize::from(at) + 1) * count / (2 * usize::from(length))
        };
        let mut by_point = Box::new([0; CELLS]);
        for point in rules.points() {
            let (x, y) =
                (along(point.x(), rules.width, columns), along(point.y(), rules.height, rows));
            by_point[point.index()] = (y * columns + x) as u8;
        }
        Self { by_point, columns, count: columns * rows }
    }

    #[inline(always)]
    pub fn of(&self, point: Move) -> usize {
        self.by_point[point.index()].into()
    }

    /// From each patch's sum of rectified numbers, the board's sum and the highest of a region's.
    #[inline(always)]
    pub(super) fn pool<S: Simd>(&self, simd: S, sums: &[Block]) -> [Block; 2] {
        let (mut total, mut highest) = (simd.zero(), simd.zero());
        // The sums of neighbouring patches in the row above.
        let mut pairs = [simd.zero(); MOST_ALONG - 1];
        for row in sums[..self.count].chunks_exact(self.columns) {
            let mut left = simd.load(&row[0]);
            total = simd.add(total, left);
            for (above, right) in pairs.iter_mut().zip(&row[1..]) {
                let right = simd.load(right);
                let pair = simd.add(left, right);
                highest = simd.max(highest, simd.add(*above, pair));
                (total, *above, left) = (simd.add(total, right), pair, right);
            }
        }
        [simd.store(total), simd.store(highest)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rule;

    #[test]
    fn opposite_points_lie_in_opposite_patches_and_no_patch_is_empty() {
        for width in Rules::MIN_SIZE..=Rules::MAX_SIZE {
            let height = Rules::MIN_SIZE + Rules::MAX_SIZE - width;
            let rules = Rules::new(Rule::Freestyle, width.into(), height.into()).unwrap();
            let (patches, mut seen) = (Patches::new(rules, true), [false; MOST_PATCHES]);
            for point in rules.points() {
                let opposite = Move::at(width - 1 - point.x(), height - 1 - point.y());
                assert_eq!(patches.of(point) + patches.of(opposite), patches.count - 1);
                seen[patches.of(point)] = true;
            }
            assert!(!seen[..patches.count].contains(&false), "{rules:?}");
        }
    }
}
