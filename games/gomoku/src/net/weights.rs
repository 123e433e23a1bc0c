//! The weights of a net of the built-in shape, for a trainer to read and write.

use bytemuck::{Pod, Zeroable};
use trilude_core::Side;

use super::file::{self, EMBEDDED, FORMAT, STEPS_PER_UNIT};
use super::geometry::{Danger, OFFSETS};
use super::vocabulary::OUTLINES;
use crate::Rule;
use crate::board::Pattern;

/// The length of a point's vector.
pub const WIDTH: usize = 64;
/// The size of the layer between the summed vectors and the outputs.
pub const HIDDEN: usize = 32;
const SHAPE: [usize; 5] = [Model::PLAYERS, OUTLINES, Pattern::ALL.len(), WIDTH, HIDDEN];

/// A [`file::Player`] in one piece.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Weights {
    pub outlines: [[f32; WIDTH]; OUTLINES],
    pub patterns: [[f32; WIDTH]; Pattern::ALL.len()],
    pub bias: [f32; WIDTH / 2],
    pub hidden: [[f32; HIDDEN]; WIDTH],
    pub hidden_bias: [f32; HIDDEN],
    pub value: [f32; HIDDEN],
    pub direct: [f32; WIDTH],
    pub policy: [[f32; WIDTH]; Danger::COUNT],
    pub steering: [[f32; WIDTH]; HIDDEN],
    pub nearness: [[[f32; OFFSETS]; 2]; Danger::COUNT],
}

impl Weights {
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
    pub const PLAYERS: usize = file::PLAYERS;

    /// Which of the weights a player uses.
    pub fn player(rule: Rule, side: Side) -> usize {
        file::player(rule, side)
    }

    pub fn zeroed() -> Self {
        Self(bytemuck::zeroed_slice_box(Self::PLAYERS))
    }

    /// The net that is part of the program.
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
