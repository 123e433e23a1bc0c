//! The weights of a net of any shape, and their file.

use trilude_core::Side;
use trilude_nn::file::{NetFormat, Size};

use super::geometry::{Danger, OFFSETS};
use super::stations::GAPS;
use super::vocabulary::OUTLINES;
use crate::Rule;
use crate::board::Pattern;

/// There are weights for every rule, and for each colour in renju.
pub const PLAYERS: usize = Rule::ALL.len() + 1;
/// A stored weight is a multiple of one over this.
pub(super) const STEPS_PER_UNIT: f32 = 2048.0;
pub(super) const MOST_WIDTH: usize = 1024;
pub(super) const MOST_MIXED: usize = 128;
const PATTERNS: usize = Pattern::ALL.len();

/// The sizes are `[players, outlines, patterns, width, hidden, mixed, regional, second]`. The
/// weights are the [`Parts`] of each player, field by field.
pub const FORMAT: NetFormat<8> = NetFormat {
    name: "gomoku net",
    magic: *b"TRGN",
    sizes: [
        Size::fixed("players", 6, PLAYERS),
        Size::fixed("outlines", 496, OUTLINES),
        Size::fixed("patterns", 11, PATTERNS),
        Size::free("numbers in a point's vector", 64, 64, MOST_WIDTH),
        Size::free("hidden units", 32, 32, 256),
        Size::optional("mixed numbers", 3, 32, MOST_MIXED),
        Size::optional("numbers pooled by region", 4, 64, MOST_WIDTH),
        Size::optional("units in a second layer", 4, 32, 128),
    ],
    count: |[players, .., width, hidden, mixed, regional, second]| {
        players * Shape { width, hidden, mixed, regional, second }.size()
    },
};
static EMBEDDED: &[u8] = include_bytes!("../../assets/gomoku.net");

/// Which of the weights a player uses.
pub fn player(rule: Rule, side: Side) -> usize {
    if (rule, side) == (Rule::Renju, Side::Second) { PLAYERS - 1 } else { rule as usize }
}

/// The sizes that differ from net to net.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The length of a point's vector: half from the view of each player.
    pub width: usize,
    /// The size of the layer between the pooled vectors and the outputs.
    pub hidden: usize,
    /// How many numbers of a vector are sent along its lines, and how many receive them. From the
    /// start of each half, 16 that send alternate with 16 that receive.
    pub mixed: usize,
    /// How many numbers of a vector are also pooled by region: all or none.
    pub regional: usize,
    /// The size of a second layer, after the hidden one, which only the value uses.
    pub second: usize,
}

/// What one player uses under one rule. In a vector the player's own half comes first.
pub struct Parts<T> {
    /// A vector for each.
    pub outlines: T,
    pub patterns: T,
    /// Added to the player's half of each point's vector. It is never positive, so that points
    /// far from all stones add nothing and one net serves every size of board.
    pub bias: T,
    /// A row for each number of the summed vectors.
    pub hidden: T,
    pub hidden_bias: T,
    pub value: T,
    /// From the summed vectors straight to the value.
    pub direct: T,
    /// A vector for each [`Danger`].
    pub policy: T,
    /// How each hidden unit changes the policy's weights.
    pub steering: T,
    /// For each [`Danger`], the policy's liking for points by their offset from the last move and
    /// the one before.
    pub nearness: T,
    /// The hidden layer's row for the highest value of each number that receives.
    pub peaks: T,
    /// And its row for each number's highest sum over a region.
    pub regions: T,
    /// A row for each hidden unit.
    pub second: T,
    pub second_bias: T,
    pub second_value: T,
    /// For each kind of gap, what sets the [`fading`](super::fading) of the numbers that cross it.
    pub fadings: T,
    /// For each of the mover's, and then each of the waiter's: a shift of the numbers that are
    /// sent along a line with that shape, and a gate on those that are received from it.
    pub line_outlines: T,
    pub line_patterns: T,
}

impl Shape {
    #[inline(always)]
    fn split<T>(self, mut take: impl FnMut(usize) -> T) -> Parts<T> {
        let Self { width, hidden, mixed, regional, second } = self;
        Parts {
            outlines: take(OUTLINES * width),
            patterns: take(PATTERNS * width),
            bias: take(width / 2),
            hidden: take(width * hidden),
            hidden_bias: take(hidden),
            value: take(hidden),
            direct: take(width),
            policy: take(Danger::COUNT * width),
            steering: take(hidden * width),
            nearness: take(Danger::COUNT * 2 * OFFSETS),
            peaks: take(mixed * hidden),
            regions: take(regional * hidden),
            second: take(hidden * second),
            second_bias: take(second),
            second_value: take(second),
            fadings: take(GAPS * mixed),
            line_outlines: take(2 * OUTLINES * 2 * mixed),
            line_patterns: take(2 * PATTERNS * 2 * mixed),
        }
    }

    /// Where each part lies among a player's numbers.
    #[inline(always)]
    pub fn places(self) -> Parts<std::ops::Range<usize>> {
        let mut end = 0;
        self.split(|length| {
            end += length;
            end - length..end
        })
    }

    /// How many numbers a player has.
    #[inline(always)]
    pub fn size(self) -> usize {
        self.places().line_patterns.end
    }

    #[inline(always)]
    pub fn parts<T>(self, mut numbers: &[T]) -> Parts<&[T]> {
        self.split(|length| numbers.split_off(..length).expect("these are a player's numbers"))
    }

    #[inline(always)]
    pub fn parts_mut<T>(self, mut numbers: &mut [T]) -> Parts<&mut [T]> {
        self.split(|length| numbers.split_off_mut(..length).expect("these are a player's numbers"))
    }

    fn sizes(self) -> [usize; 8] {
        [
            PLAYERS,
            OUTLINES,
            PATTERNS,
            self.width,
            self.hidden,
            self.mixed,
            self.regional,
            self.second,
        ]
    }

    /// Refuses a shape that cannot be run.
    pub fn check(self) -> Result<(), String> {
        let Self { width, mixed, regional, .. } = self;
        FORMAT.check(self.sizes())?;
        if 2 * mixed > width {
            return Err(format!("the gomoku net mixes {mixed} numbers, over half of its {width}"));
        }
        if regional != 0 && regional != width {
            return Err(format!(
                "the gomoku net pools {regional} of its {width} numbers by region, not all or none"
            ));
        }
        Ok(())
    }

    /// The file of all the players' weights.
    pub fn encode(self, weights: &[f32]) -> Vec<u8> {
        let wholes = weights.iter().map(|real| (real * STEPS_PER_UNIT).round() as i16);
        FORMAT.write(self.sizes(), wholes)
    }
}

/// The weights of every player, in a shape that can be run.
#[derive(Clone)]
pub struct Net {
    pub shape: Shape,
    weights: Vec<i16>,
}

impl Net {
    /// The net that is part of the program.
    pub fn embedded() -> Self {
        Self::from_bytes(EMBEDDED).expect("the embedded net is sound")
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let ([.., width, hidden, mixed, regional, second], weights) = FORMAT.read(file)?;
        let shape = Shape { width, hidden, mixed, regional, second };
        shape.check()?;
        Ok(Self { shape, weights })
    }

    /// One player's numbers.
    pub fn player(&self, index: usize) -> Vec<f32> {
        let stored = &self.weights[index * self.shape.size()..][..self.shape.size()];
        stored.iter().map(|&weight| f32::from(weight) / STEPS_PER_UNIT).collect()
    }
}
