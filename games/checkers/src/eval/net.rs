//! The weights of a net of the built-in shape, by name, for a trainer to read and write.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::features::{INPUTS, PHASES};
pub use super::network::{CENTI_PER_LOGIT, HIDDEN_MAX, HIDDEN_ONE, INPUT_ONE, OUTPUT_ONE};
use super::network::{EMBEDDED, FORMAT, Network};

pub const WIDTH: usize = 256;
pub const PRODUCTS: usize = WIDTH / 2;
pub const HIDDEN: usize = 16;
const SHAPE: [usize; 4] = [INPUTS, WIDTH, HIDDEN, PHASES];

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
    /// The net that is part of the program.
    pub fn embedded() -> Arc<Self> {
        Self::from_bytes(EMBEDDED).expect("a test loads the embedded net").into()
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

impl From<Arc<Net>> for Network {
    fn from(net: Arc<Net>) -> Self {
        Self::from_bytes(&net.to_bytes()).expect("the built-in shape can be run")
    }
}
