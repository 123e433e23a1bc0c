//! Which learned rows stand for which shapes.

use crate::Rule;
use crate::board::shape::{Arm, Shape};
use crate::board::{Pattern, SHAPE_SLOTS, Tables};
use trilude_core::Side;

/// The net sees this many cells of an arm; what lies past them shows only in the pattern.
const SEEN: usize = 4;
/// Arms of at most [`SEEN`] cells.
const SHORT_ARMS: usize = (2 << SEEN) - 1;
/// Unordered pairs of those.
pub const OUTLINES: usize = SHORT_ARMS * (SHORT_ARMS + 1) / 2;

/// One player's shapes under one rule, grouped into the words that the net tells apart.
///
/// A word is an outline, which is alike under every rule, and the pattern that the rule makes of
/// it. Its row is the sum of a row for each. Word 0 is every shape with no stone, and has no row.
pub struct Vocabulary {
    words: Box<[u16; SHAPE_SLOTS]>,
    /// The outline and the pattern of each word from 1 on.
    pub parts: Vec<(usize, usize)>,
}

impl Vocabulary {
    pub fn new(rule: Rule, side: Side) -> Self {
        let tables = Tables::of(rule);
        let mut vocabulary = Self { words: Box::new([0; _]), parts: Vec::new() };
        let mut known = vec![[0; Pattern::ALL.len()]; OUTLINES];
        for shape in Shape::all(rule) {
            let [before, after] = shape.0.map(shorten);
            if before.stones | after.stones == 0 {
                continue;
            }
            let [a, b] = [before.number() - 1, after.number() - 1];
            let outline = a.max(b) * (a.max(b) + 1) / 2 + a.min(b);
            let pattern = tables.pattern_of_shape(shape.number(), side) as usize;
            let word = &mut known[outline][pattern];
            if *word == 0 {
                vocabulary.parts.push((outline, pattern));
                *word = vocabulary.parts.len() as u16;
            }
            vocabulary.words[shape.number()] = *word;
        }
        vocabulary
    }

    #[inline]
    pub fn word(&self, shape: usize) -> usize {
        self.words[shape].into()
    }
}

fn shorten(arm: Arm) -> Arm {
    Arm { length: arm.length.min(SEEN), stones: arm.stones % (1 << SEEN), ends_at_enemy: false }
}
