//! The learned numbers, and their file.
//!
//! After its shape the file has each [`Weights`] of the [`Model`], field by field, as
//! little-endian 16-bit multiples of 1/2048.

use bytemuck::{Pod, Zeroable};

use super::vocabulary::OUTLINES;
use super::{Danger, HIDDEN, OFFSETS, WIDTH};
use crate::Rule;
use crate::board::Pattern;
use trilude_core::Side;
use trilude_nn::file::{NetFormat, Size};

const SHAPE: [usize; 5] = [Model::PLAYERS, OUTLINES, Pattern::ALL.len(), WIDTH, HIDDEN];
const FORMAT: NetFormat<5> = NetFormat {
    name: "gomoku net",
    magic: *b"TRGN",
    sizes: [
        Size::fixed("players", 6, Model::PLAYERS),
        Size::fixed("outlines", 496, OUTLINES),
        Size::fixed("patterns", 11, Pattern::ALL.len()),
        Size::fixed("numbers in a point's vector", 64, WIDTH),
        Size::fixed("hidden units", 32, HIDDEN),
    ],
    count: |_| Model::PLAYERS * Weights::NUMBERS,
};
const STEPS_PER_UNIT: f32 = 2048.0;
static EMBEDDED: &[u8] = include_bytes!("../../assets/gomoku.net");

/// What one player uses under one rule. In a vector the player's own half comes first.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub outlines: [[f32; WIDTH]; OUTLINES],
    pub patterns: [[f32; WIDTH]; Pattern::ALL.len()],
    /// Added to the player's half of each point's vector. It is never positive, so that points
    /// far from all stones add nothing and one net serves every size of board.
    pub bias: [f32; WIDTH / 2],
    pub hidden: [[f32; HIDDEN]; WIDTH],
    pub hidden_bias: [f32; HIDDEN],
    pub value: [f32; HIDDEN],
    /// From the summed vectors straight to the value.
    pub direct: [f32; WIDTH],
    pub policy: [[f32; WIDTH]; Danger::COUNT],
    /// How the hidden layer changes the policy's weights.
    pub steering: [[f32; WIDTH]; HIDDEN],
    /// The policy's liking for points by their offset from the last move and the one before.
    pub nearness: [[[f32; OFFSETS]; 2]; Danger::COUNT],
}

impl Weights {
    const NUMBERS: usize = size_of::<Self>() / size_of::<f32>();

    pub fn numbers(&self) -> &[f32] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn numbers_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// Weights for every rule, and for each colour in renju.
#[derive(Clone)]
pub struct Model(pub Box<[Weights]>);

impl Model {
    pub const PLAYERS: usize = Rule::ALL.len() + 1;

    /// Which of the weights a player uses.
    pub fn player(rule: Rule, side: Side) -> usize {
        if (rule, side) == (Rule::Renju, Side::Second) { Self::PLAYERS - 1 } else { rule as usize }
    }

    pub fn zeroed() -> Self {
        Self(bytemuck::zeroed_slice_box(Self::PLAYERS))
    }

    /// The net that the engine ships with.
    pub fn embedded() -> Self {
        Self::from_bytes(EMBEDDED).expect("the embedded net is sound")
    }

    pub fn from_bytes(file: &[u8]) -> Result<Self, String> {
        let mut model = Self::zeroed();
        let numbers: &mut [f32] = bytemuck::cast_slice_mut(&mut model.0);
        for (number, stored) in numbers.iter_mut().zip(FORMAT.read_shaped(SHAPE, file)?) {
            *number = f32::from(stored) / STEPS_PER_UNIT;
        }
        Ok(model)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let numbers = self.0.iter().flat_map(Weights::numbers);
        FORMAT.write(SHAPE, numbers.map(|number| (number * STEPS_PER_UNIT).round() as i16))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_net_is_written_as_it_was_read() {
        assert!(FORMAT.read(&Model::embedded().to_bytes()) == FORMAT.read(EMBEDDED));
    }
}
