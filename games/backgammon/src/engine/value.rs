//! What a search carries up from its leaves.

use super::cube::Equities;
use super::eval::Chances;
use crate::board::Dice;

/// What a position is worth to one side.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Value {
    pub chances: Chances,
    pub equities: Equities,
}

impl Value {
    #[inline]
    pub fn flip(self) -> Self {
        Self { chances: self.chances.flip(), equities: self.equities.flip() }
    }

    /// The mean of one value for each of [`Dice::ALL`].
    pub fn mean(values: &[Self; 21]) -> Self {
        let mut sum = Self::default();
        for (value, dice) in values.iter().zip(Dice::ALL) {
            let ways = f32::from(dice.ways());
            sum.chances = sum.chances + value.chances * ways;
            sum.equities = sum.equities.combine(value.equities, |sum, term| sum + term * ways);
        }
        // A division, unlike a product with 1/36, keeps certainties exact.
        let chances = sum.chances.to_array().map(|sum| sum / 36.0).into();
        Self { chances, equities: sum.equities.combine(sum.equities, |sum, _| sum / 36.0) }
    }
}
