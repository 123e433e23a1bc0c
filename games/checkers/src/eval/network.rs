//! A net of any shape, laid out for play.
//!
//! The inputs sum into `width` values, which are clipped to 0..1; the first half is multiplied by
//! the second. Within each half, the mover's [patterns](super::patterns) add to the first quarter
//! and the other side's to the second. The products feed `hidden` rectified units, and those the
//! outputs. All arithmetic is on integers, so every processor gives the same score.

use std::array::from_fn;
use std::sync::Arc;

use bytemuck::cast_slice;
use once_cell::sync::Lazy;
use trilude_nn::file::{NetFormat, Size};
use trilude_nn::layers::{Dense, Sparse};
use trilude_nn::simd::{LANES, MAX_WIDTH};
use trilude_nn::{Block, Blocks, Isa, Simd};

use super::Estimate;
use super::features::{INPUTS, PHASES};
use super::patterns::{PATTERNS, Patterns};
use crate::board::Board;

/// What stands for 1 in the first layer's weights and sums.
pub const INPUT_ONE: i16 = 512;
/// What stands for 1 in the products, the hidden weights and biases, and the hidden units.
pub const HIDDEN_ONE: i16 = 1 << HIDDEN_SHIFT;
const HIDDEN_SHIFT: i32 = 10;
/// A product of two sums is shifted down by this much.
const PRODUCT_SHIFT: i32 = 8;
/// Hidden units are clipped here.
pub const HIDDEN_MAX: i16 = 8 * HIDDEN_ONE;
/// What stands for 1 in the output weights and bias.
pub const OUTPUT_ONE: i16 = 256;
/// The net's output is the logit of the expected result; one unit of it is this much score.
pub const CENTI_PER_LOGIT: i32 = 32;
const OUTPUT_PER_CENTI: i32 = HIDDEN_ONE as i32 * OUTPUT_ONE as i32 / CENTI_PER_LOGIT;
/// A file has room for this many output biases.
const BIAS_SLOTS: usize = 16;
/// A net with patterns has a width that is a multiple of this.
pub const PATTERN_STEP: usize = 4 * LANES;
/// The [doubt](Estimate::doubt) of a net that has no output for it.
pub const USUAL_DOUBT: i16 = 10;

/// The shape is `[inputs, width, hidden, phases, patterns, doubts]`. The weights are:
///
/// 1. A row of `width` for each input, and one for the bias.
/// 2. For each phase, the hidden weights as `[width / 4][hidden][2]`, by pair of neighbouring
///    products; `hidden` biases; `hidden` weights of the score; the outputs' biases; and `hidden`
///    weights of the doubt, if there is one.
/// 3. The number of each pattern, and then for each a row of `width / 4`
///    [joined](super::patterns::join) weights.
pub const FORMAT: NetFormat<6> = NetFormat {
    name: "checkers net",
    magic: *b"TRCN",
    sizes: [
        Size::fixed("inputs", 128, INPUTS),
        Size::free("first-layer sums", 256, Sparse::STEP, MAX_WIDTH),
        Size::free("hidden units", 16, 1, 256),
        Size::fixed("phases", 4, PHASES),
        Size::optional("patterns", 3, 1, PATTERNS),
        Size::optional("outputs for the doubt", 3, 1, 1),
    ],
    count: |[inputs, width, hidden, phases, patterns, doubts]| {
        (inputs + 1) * width
            + phases * head_size(width, hidden, doubts)
            + patterns * (1 + width / 4)
    },
};
pub(super) static EMBEDDED: &[u8] = include_bytes!("../../assets/checkers.net");

pub const fn head_size(width: usize, hidden: usize, doubts: usize) -> usize {
    (width / 2 + 2 + doubts) * hidden + BIAS_SLOTS
}

/// Refuses a width that patterns cannot add to.
pub fn check_width(width: usize, patterns: usize) -> Result<(), String> {
    if patterns == 0 || width.is_multiple_of(PATTERN_STEP) {
        return Ok(());
    }
    Err(format!(
        "the checkers net has {width} first-layer sums; patterns need a multiple of {PATTERN_STEP}"
    ))
}

/// A net that is ready to play. Clones share its weights.
#[derive(Clone)]
pub struct Network {
    pub(super) layers: Arc<Layers>,
    pub isa: Isa,
}

pub(super) struct Layers {
    pub first: Sparse,
    patterns: Option<Patterns>,
    heads: [Head; PHASES],
}

/// The later layers for one phase of the game.
struct Head {
    hidden: Dense,
    score: Output,
    doubt: Output,
}

struct Output {
    weights: Vec<Block>,
    bias: i32,
}

impl Network {
    /// The net that is part of the program.
    pub fn embedded() -> Self {
        static NET: Lazy<Network> =
            Lazy::new(|| Network::from_bytes(EMBEDDED).expect("a test loads the embedded net"));
        NET.clone()
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let ([_, width, hidden, _, patterns, doubts], weights) = FORMAT.read(file)?;
        check_width(width, patterns)?;
        let (first, rest) = weights.split_at((INPUTS + 1) * width);
        let size = head_size(width, hidden, doubts);
        let (heads, rest) = rest.split_at(PHASES * size);
        let (numbers, rows) = rest.split_at(patterns);
        let patterns = (patterns > 0).then(|| Patterns::new(cast_slice(numbers), width / 4, rows));
        let layers = Layers {
            first: Sparse::new(width, first),
            patterns: patterns.transpose()?,
            heads: from_fn(|phase| Head::new(width, hidden, &heads[phase * size..][..size])),
        };
        Ok(Self { layers: Arc::new(layers), isa: Isa::best() })
    }
}

impl Layers {
    /// What the net adds to the material, given the first layer's sums without the patterns.
    #[inline(always)]
    pub fn estimate<S: Simd>(
        &self,
        simd: S,
        board: &Board,
        phase: usize,
        sums: &[Block],
    ) -> Estimate {
        let (mut products, mut units) = (Blocks::new(), Blocks::new());
        let (left, right) = sums.split_at(sums.len() / 2);
        if let Some(patterns) = &self.patterns {
            for view in &patterns.vocabulary.views(board) {
                for block in 0..patterns.blocks {
                    let ([a, b], at) = (patterns.sums(simd, view, block), products.len());
                    let (a, b) =
                        (simd.add(a, simd.load(&left[at])), simd.add(b, simd.load(&right[at])));
                    products.push(product(simd, a, b));
                }
            }
        } else {
            for (a, b) in left.iter().zip(right) {
                products.push(product(simd, simd.load(a), simd.load(b)));
            }
        }
        let head = &self.heads[phase];
        head.hidden.rectified(simd, &products, HIDDEN_SHIFT, HIDDEN_MAX, &mut units);
        Estimate { score: head.score.of(simd, &units), doubt: head.doubt.of(simd, &units) }
    }
}

#[inline(always)]
fn product<S: Simd>(simd: S, a: S::Vector, b: S::Vector) -> Block {
    // The multiplication keeps its high 16 bits, so the factors are first shifted up.
    let up = simd.splat(1 << ((16 - PRODUCT_SHIFT) / 2));
    let a = simd.mul(simd.clamp(a, 0, INPUT_ONE), up);
    let b = simd.mul(simd.clamp(b, 0, INPUT_ONE), up);
    simd.store(simd.mul_high(a, b))
}

impl Head {
    fn new(width: usize, units: usize, weights: &[i16]) -> Self {
        let (hidden, rest) = weights.split_at(width / 2 * units);
        let weight = |product: usize, unit| hidden[(product / 2 * units + unit) * 2 + product % 2];
        let (biases, doubt) = rest[2 * units..].split_at(BIAS_SLOTS);
        let usual = USUAL_DOUBT * (OUTPUT_ONE / CENTI_PER_LOGIT as i16);
        Self {
            hidden: Dense::new(width / 2, weight, &rest[..units], HIDDEN_SHIFT),
            score: Output::new(&rest[units..2 * units], biases[0]),
            doubt: Output::new(doubt, if doubt.is_empty() { usual } else { biases[1] }),
        }
    }
}

impl Output {
    fn new(weights: &[i16], bias: i16) -> Self {
        let mut weights = weights.to_vec();
        weights.resize(weights.len().next_multiple_of(LANES), 0);
        Self { weights: Block::collect(&weights), bias: i32::from(bias) * i32::from(HIDDEN_ONE) }
    }

    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, units: &[Block]) -> i32 {
        let mut sums = simd.zero();
        for (units, weights) in units.iter().zip(&self.weights) {
            sums = simd.dot(sums, simd.load(units), simd.load(weights));
        }
        simd.total(sums).wrapping_add(self.bias) / OUTPUT_PER_CENTI
    }
}
