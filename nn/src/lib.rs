//! Quantised layers for Trilude's nets, the SIMD under them, and the net file.
//!
//! A layer is written once, over [`Simd`], and takes its sizes at run time. [`with_simd!`] compiles
//! a game's forward pass for each instruction set, and all of them give the same bits.
//!
//! This crate is internal and may change in any release.

pub mod file;
mod gated;
pub mod layers;
pub mod simd;

pub use gated::{GATE_LIMIT, GatedNet, OUTPUTS, Shape, WEIGHT_SCALES};
pub use layers::Input;
pub use simd::{Block, Blocks, Isa, Simd, vectorised};
