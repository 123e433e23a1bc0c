//! The weights of a net of any shape, and their file.

use trilude_core::Side;
use trilude_nn::file::{NetFormat, Size};

use super::geometry::{Danger, OFFSETS};
use super::vocabulary::OUTLINES;
use crate::Rule;
use crate::board::Pattern;

/// There are weights for every rule, and for each colour in renju.
pub const PLAYERS: usize = Rule::ALL.len() + 1;
/// A stored weight is a multiple of one over this.
pub const STEPS_PER_UNIT: f32 = 2048.0;
const PATTERNS: usize = Pattern::ALL.len();

/// The shape is `[players, outlines, patterns, width, hidden]`. The weights are those of each
/// [`Player`], field by field.
pub const FORMAT: NetFormat<5> = NetFormat {
    name: "gomoku net",
    magic: *b"TRGN",
    sizes: [
        Size::fixed("players", 6, PLAYERS),
        Size::fixed("outlines", 496, OUTLINES),
        Size::fixed("patterns", 11, PATTERNS),
        Size::free("numbers in a point's vector", 64, 64, 1024),
        Size::free("hidden units", 32, 32, 256),
    ],
    count: |[players, .., width, hidden]| players * lengths(width, hidden).iter().sum::<usize>(),
};
pub(super) static EMBEDDED: &[u8] = include_bytes!("../../assets/gomoku.net");

/// Which of the weights a player uses.
pub fn player(rule: Rule, side: Side) -> usize {
    if (rule, side) == (Rule::Renju, Side::Second) { PLAYERS - 1 } else { rule as usize }
}

/// What one player uses under one rule. In a vector the player's own half comes first.
pub struct Player {
    /// A vector for each.
    pub outlines: Vec<f32>,
    pub patterns: Vec<f32>,
    /// Added to the player's half of each point's vector. It is never positive, so that points
    /// far from all stones add nothing and one net serves every size of board.
    pub bias: Vec<f32>,
    /// A row for each number of the summed vectors.
    pub hidden: Vec<f32>,
    pub hidden_bias: Vec<f32>,
    pub value: Vec<f32>,
    /// From the summed vectors straight to the value.
    pub direct: Vec<f32>,
    /// A vector for each [`Danger`].
    pub policy: Vec<f32>,
    /// How each hidden unit changes the policy's weights.
    pub steering: Vec<f32>,
    /// For each [`Danger`], the policy's liking for points by their offset from the last move and
    /// the one before.
    pub nearness: Vec<f32>,
}

/// The length of each field of a [`Player`].
#[inline]
pub const fn lengths(width: usize, hidden: usize) -> [usize; 10] {
    let (outlines, patterns, layer) = (OUTLINES * width, PATTERNS * width, width * hidden);
    let (policy, nearness) = (Danger::COUNT * width, Danger::COUNT * 2 * OFFSETS);
    [outlines, patterns, width / 2, layer, hidden, hidden, width, policy, layer, nearness]
}

/// The weights of every player, in a shape that can be run.
pub struct Net {
    /// The length of a point's vector: half from the view of each player.
    pub(super) width: usize,
    /// The size of the layer between the summed vectors and the outputs.
    hidden: usize,
    weights: Vec<i16>,
}

impl Net {
    /// The net that is part of the program.
    pub fn embedded() -> Self {
        Self::from_bytes(EMBEDDED).expect("the embedded net is sound")
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let ([.., width, hidden], weights) = FORMAT.read(file)?;
        Ok(Self { width, hidden, weights })
    }

    pub fn player(&self, index: usize) -> Player {
        let stored = &self.weights[index * self.weights.len() / PLAYERS..];
        let mut numbers = stored.iter().map(|&weight| f32::from(weight) / STEPS_PER_UNIT);
        let [
            outlines,
            patterns,
            bias,
            hidden,
            hidden_bias,
            value,
            direct,
            policy,
            steering,
            nearness,
        ] = lengths(self.width, self.hidden).map(|length| numbers.by_ref().take(length).collect());
        Player {
            outlines,
            patterns,
            bias,
            hidden,
            hidden_bias,
            value,
            direct,
            policy,
            steering,
            nearness,
        }
    }
}
