//! The rotations and reflections of the board.

use crate::{Move, Rules};

/// Mirrors x, then y, then exchanges them, each if its bit is set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

const MIRROR_X: u8 = 1;
const MIRROR_Y: u8 = 2;
const TRANSPOSE: u8 = 4;

impl Symmetry {
    pub const IDENTITY: Self = Self(0);

    /// The eight of a square board or the four of an oblong one, the identity first.
    pub fn all(rules: Rules) -> impl Iterator<Item = Self> + Clone {
        (0..if rules.width == rules.height { 2 * TRANSPOSE } else { TRANSPOSE }).map(Self)
    }

    /// The image of a point of the board. A pass is its own image.
    pub fn apply(self, mv: Move, rules: Rules) -> Move {
        if mv.is_pass() {
            return mv;
        }
        let x = if self.0 & MIRROR_X == 0 { mv.x() } else { rules.width - 1 - mv.x() };
        let y = if self.0 & MIRROR_Y == 0 { mv.y() } else { rules.height - 1 - mv.y() };
        if self.0 & TRANSPOSE == 0 { Move::at(x, y) } else { Move::at(y, x) }
    }

    pub fn inverse(self) -> Self {
        // Only the two quarter turns are not their own inverses.
        let is_quarter_turn = [TRANSPOSE | MIRROR_X, TRANSPOSE | MIRROR_Y].contains(&self.0);
        Self(if is_quarter_turn { self.0 ^ (MIRROR_X | MIRROR_Y) } else { self.0 })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_images_differ_and_each_is_undone_by_its_inverse() {
        let (rules, point) = (Rules::default(), Move::at(1, 3));
        let images: HashSet<_> =
            Symmetry::all(rules).map(|each| each.apply(point, rules)).collect();
        assert_eq!(images.len(), 8);
        for symmetry in Symmetry::all(rules) {
            assert_eq!(symmetry.inverse().apply(symmetry.apply(point, rules), rules), point);
        }
    }
}
