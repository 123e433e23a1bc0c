//! A net of any shape, laid out for play.
//!
//! The inputs sum into `width` values, which are clipped to 0..1; the first half is multiplied by
//! the second. The products feed `hidden` rectified units, and those the output. All arithmetic is
//! on integers, so every processor gives the same score.

use std::sync::Arc;

use once_cell::sync::Lazy;
use trilude_nn::file::{NetFormat, Size};
use trilude_nn::layers::{Dense, Sparse};
use trilude_nn::simd::{LANES, MAX_WIDTH};
use trilude_nn::{Block, Blocks, Isa, Simd};

use super::features::{INPUTS, PHASES};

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
/// A file has room for this many output biases, and only the first is used.
const BIAS_SLOTS: usize = 16;

/// The shape is `[inputs, width, hidden, phases]`. The weights are a row of `width` for each input
/// and one for the bias; then for each phase the hidden weights as `[width / 4][hidden][2]`, by
/// pair of neighbouring products, `hidden` biases, `hidden` output weights, and the output bias.
pub const FORMAT: NetFormat<4> = NetFormat {
    name: "checkers net",
    magic: *b"TRCN",
    sizes: [
        Size::fixed("inputs", 128, INPUTS),
        Size::free("first-layer sums", 256, Sparse::STEP, MAX_WIDTH),
        Size::free("hidden units", 16, 1, 256),
        Size::fixed("phases", 4, PHASES),
    ],
    count: |[inputs, width, hidden, phases]| {
        (inputs + 1) * width + phases * head_size(width, hidden)
    },
};
pub(super) static EMBEDDED: &[u8] = include_bytes!("../../assets/checkers.net");

const fn head_size(width: usize, hidden: usize) -> usize {
    (width / 2 + 2) * hidden + BIAS_SLOTS
}

/// A net that is ready to play. Clones share its weights.
#[derive(Clone)]
pub struct Network {
    pub(super) layers: Arc<Layers>,
    pub isa: Isa,
}

pub(super) struct Layers {
    pub first: Sparse,
    pub heads: [Head; PHASES],
}

/// The later layers for one phase of the game.
pub(super) struct Head {
    hidden: Dense,
    output: Vec<Block>,
    output_bias: i32,
}

impl Network {
    /// The net that is part of the program.
    pub fn embedded() -> Self {
        static NET: Lazy<Network> =
            Lazy::new(|| Network::from_bytes(EMBEDDED).expect("a test loads the embedded net"));
        NET.clone()
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let ([_, width, hidden, _], weights) = FORMAT.read(file)?;
        let (first, heads) = weights.split_at((INPUTS + 1) * width);
        let head = |phase| Head::new(width, hidden, &heads[phase * head_size(width, hidden)..]);
        let layers = Layers { first: Sparse::new(width, first), heads: std::array::from_fn(head) };
        Ok(Self { layers: Arc::new(layers), isa: Isa::best() })
    }
}

impl Head {
    fn new(width: usize, units: usize, weights: &[i16]) -> Self {
        let (hidden, rest) = weights.split_at(width / 2 * units);
        let weight = |product: usize, unit| hidden[(product / 2 * units + unit) * 2 + product % 2];
        let mut output = rest[units..2 * units].to_vec();
        output.resize(units.next_multiple_of(LANES), 0);
        Self {
            hidden: Dense::new(width / 2, weight, &rest[..units], HIDDEN_SHIFT),
            output: Block::collect(&output),
            output_bias: i32::from(rest[2 * units]) * i32::from(HIDDEN_ONE),
        }
    }

    /// The score that the first layer's sums lead to.
    #[inline(always)]
    pub fn score<S: Simd>(&self, simd: S, sums: &[Block]) -> i32 {
        let (mut products, mut units) = (Blocks::new(), Blocks::new());
        let (left, right) = sums.split_at(sums.len() / 2);
        for (a, b) in left.iter().zip(right) {
            // The multiplication keeps its high 16 bits, so the factors are first shifted up.
            let up = simd.splat(1 << ((16 - PRODUCT_SHIFT) / 2));
            let a = simd.mul(simd.clamp(simd.load(a), 0, INPUT_ONE), up);
            let b = simd.mul(simd.clamp(simd.load(b), 0, INPUT_ONE), up);
            products.push(simd.store(simd.mul_high(a, b)));
        }
        self.hidden.rectified(simd, &products, HIDDEN_SHIFT, HIDDEN_MAX, &mut units);
        let mut output = simd.zero();
        for (units, weights) in units.iter().zip(&self.output) {
            output = simd.dot(output, simd.load(units), simd.load(weights));
        }
        simd.total(output).wrapping_add(self.output_bias) / OUTPUT_PER_CENTI
    }
}
