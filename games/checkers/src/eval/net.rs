//! The net's weights and their file.
//!
//! The inputs sum into [`WIDTH`] values, which are clipped to 0..1 and multiplied in pairs. The
//! products feed [`HIDDEN`] rectified units, and those the output. All arithmetic is on integers,
//! so every processor gives the same score.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use once_cell::sync::Lazy;

use super::features::{INPUTS, PHASES};
use trilude_nn::file::{NetFormat, Size};

pub const WIDTH: usize = 256;
pub const PRODUCTS: usize = WIDTH / 2;
pub const HIDDEN: usize = 16;

/// What stands for 1 in the first layer's weights and sums.
pub const INPUT_ONE: i16 = 512;
/// What stands for 1 in the products, the hidden weights and biases, and the hidden units.
pub const HIDDEN_ONE: i16 = 1 << HIDDEN_SHIFT;
pub(super) const HIDDEN_SHIFT: i32 = 10;
/// A product of two sums is shifted down by this much.
pub(super) const PRODUCT_SHIFT: i32 = 8;
/// Hidden units are clipped here.
pub const HIDDEN_MAX: i16 = 8 * HIDDEN_ONE;
/// What stands for 1 in the output weights and bias.
pub const OUTPUT_ONE: i16 = 256;
/// The net's output is the logit of the expected result; one unit of it is this much score.
pub const CENTI_PER_LOGIT: i32 = 32;
pub(super) const OUTPUT_PER_CENTI: i32 = HIDDEN_ONE as i32 * OUTPUT_ONE as i32 / CENTI_PER_LOGIT;

const SHAPE: [usize; 4] = [INPUTS, WIDTH, HIDDEN, PHASES];
const FORMAT: NetFormat<4> = NetFormat {
    name: "checkers net",
    magic: *b"TRCN",
    sizes: [
        Size::fixed("inputs", 128, INPUTS),
        Size::fixed("first-layer sums", 256, WIDTH),
        Size::fixed("hidden units", 16, HIDDEN),
        Size::fixed("phases", 4, PHASES),
    ],
    count: |_| size_of::<Net>() / 2,
};

/// One input's weights, or the sums of several.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Row(pub [i16; WIDTH]);

/// The later layers for one phase of the game.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Head {
    /// By pair of neighbouring products, then by hidden unit.
    pub hidden: [[[i16; 2]; HIDDEN]; PRODUCTS / 2],
    pub hidden_bias: [i16; HIDDEN],
    pub output: [i16; HIDDEN],
    pub output_bias: i16,
    padding: [i16; 15],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Net {
    pub input: [Row; INPUTS],
    pub input_bias: Row,
    pub heads: [Head; PHASES],
}

impl Net {
    /// The net that the engine plays with.
    pub fn embedded() -> Arc<Self> {
        static NET: Lazy<Arc<Net>> = Lazy::new(|| {
            let bytes = include_bytes!("../../assets/checkers.net");
            Net::from_bytes(bytes).expect("a test loads the embedded net").into()
        });
        NET.clone()
    }

    pub fn from_bytes(file: &[u8]) -> Result<Box<Self>, String> {
        let weights = FORMAT.read_shaped(SHAPE, file)?;
        let mut net = bytemuck::zeroed_box::<Self>();
        bytemuck::cast_slice_mut(std::slice::from_mut(&mut *net)).copy_from_slice(&weights);
        Ok(net)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.write(SHAPE, bytemuck::cast_slice(std::slice::from_ref(self)).iter().copied())
    }
}
