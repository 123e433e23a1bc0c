//! Lays a net's weights into a larger shape.

use super::file::{Net, PLAYERS, Shape};

/// Copies an array into the corner of another. `sizes` has each dimension but the first, in both.
fn copy(to: &mut [f32], from: &[f32], sizes: &[[usize; 2]]) {
    let Some((_, inner)) = sizes.split_first().filter(|_| !from.is_empty()) else {
        return to[..from.len()].copy_from_slice(from);
    };
    let [old, new] = [0, 1].map(|which| sizes.iter().map(|size| size[which]).product());
    to.chunks_mut(new).zip(from.chunks(old)).for_each(|(to, from)| copy(to, from, inner));
}

impl Net {
    /// All players' numbers in a shape that is nowhere smaller. What is new is zero, so they give
    /// the same answers.
    pub fn padded(&self, shape: Shape) -> Vec<f32> {
        let size = |of: fn(Shape) -> usize| [self.shape, shape].map(of);
        let (half, mixed) = (size(|shape| shape.width / 2), size(|shape| shape.mixed / 2));
        let (hidden, second) = (size(|shape| shape.hidden), size(|shape| shape.second));
        let mut numbers = vec![0.0; PLAYERS * shape.size()];
        for (player, new) in numbers.chunks_mut(shape.size()).enumerate() {
            let old = self.player(player);
            let (new, old) = (shape.parts_mut(new), self.shape.parts(&old));
            copy(new.outlines, old.outlines, &[half]);
            copy(new.patterns, old.patterns, &[half]);
            copy(new.bias, old.bias, &[]);
            copy(new.hidden, old.hidden, &[half, hidden]);
            copy(new.hidden_bias, old.hidden_bias, &[]);
            copy(new.value, old.value, &[]);
            copy(new.direct, old.direct, &[half]);
            copy(new.policy, old.policy, &[half]);
            copy(new.steering, old.steering, &[half]);
            copy(new.nearness, old.nearness, &[]);
            copy(new.peaks, old.peaks, &[mixed, hidden]);
            copy(new.regions, old.regions, &[half, hidden]);
            copy(new.second, old.second, &[second]);
            copy(new.second_bias, old.second_bias, &[]);
            copy(new.second_value, old.second_value, &[]);
            copy(new.fadings, old.fadings, &[mixed]);
            copy(new.line_outlines, old.line_outlines, &[mixed]);
            copy(new.line_patterns, old.line_patterns, &[mixed]);
        }
        numbers
    }
}
