//! Where the weights lie in training, and the net that training starts from.
//!
//! They are the first layer's strip by strip, and then a head for each phase of the game.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, ensure};
use rand::{Rng as _, SeedableRng as _};
use trilude_checkers::eval::features::{INPUTS, PHASES};
use trilude_checkers::eval::network::{FORMAT, HIDDEN_ONE, INPUT_ONE, OUTPUT_ONE};

use crate::learn::optimiser::{GRAIN, Grid};
use crate::learn::sparse::STRIP;
use crate::{Random, files};

/// The numbers in one strip of the first layer: a row for each input, and the bias.
pub const STRIP_SIZE: usize = (INPUTS + 1) * STRIP;

/// The sizes of a net. One that is read from a file has its own.
#[derive(Clone, Copy, clap::Args)]
#[group(id = "shape", conflicts_with = "net")]
pub struct Shape {
    /// The first-layer sums of a new net
    #[arg(long, default_value_t = 256)]
    pub width: usize,
    /// The hidden units of a new net
    #[arg(long, default_value_t = 16)]
    pub hidden: usize,
}

/// Where the parts of a head start. The hidden units' biases come first.
pub struct Head {
    pub output: usize,
    pub output_bias: usize,
    /// Each hidden unit's weights, one unit after another.
    pub first_unit: usize,
}

impl Shape {
    /// The hidden units, padded to whole vectors.
    #[inline(always)]
    pub fn unit_slots(self) -> usize {
        self.hidden.next_multiple_of(16)
    }

    #[inline(always)]
    pub fn head_layout(self) -> Head {
        let slots = self.unit_slots();
        Head { output: slots, output_bias: 2 * slots, first_unit: 2 * slots + 16 }
    }

    #[inline(always)]
    pub fn head(self, phase: usize) -> Range<usize> {
        let size = self.head_layout().first_unit + self.hidden * self.width / 2;
        let (first, size) = ((INPUTS + 1) * self.width, size.next_multiple_of(GRAIN));
        first + phase * size..first + (phase + 1) * size
    }

    pub fn size(self) -> usize {
        self.head(PHASES - 1).end
    }

    /// The matrices: each strip, and the hidden weights of each head.
    pub fn grids(self) -> Vec<Grid> {
        let strip = |nth| Grid::new(nth * STRIP_SIZE, INPUTS + 1, STRIP);
        let first_unit = self.head_layout().first_unit;
        let head =
            |phase| Grid::new(self.head(phase).start + first_unit, self.hidden, self.width / 2);
        (0..self.width / STRIP).map(strip).chain((0..PHASES).map(head)).collect()
    }

    fn sizes(self) -> [usize; 4] {
        [INPUTS, self.width, self.hidden, PHASES]
    }

    /// Visits each weight's index here and in the file, with the integer that stands for 1.
    fn pair(self, visit: &mut dyn FnMut(usize, usize, i16)) {
        let (Self { width, hidden }, first) = (self, self.head(0).start);
        for row in 0..=INPUTS {
            for column in 0..width {
                visit(first_layer(row, column), row * width + column, INPUT_ONE);
            }
        }
        let Head { output, output_bias, first_unit } = self.head_layout();
        let (products, stored_size) = (width / 2, ((FORMAT.count)(self.sizes()) - first) / PHASES);
        for phase in 0..PHASES {
            let (head, stored) = (self.head(phase).start, first + phase * stored_size);
            let biases = stored + products * hidden;
            for unit in 0..hidden {
                for nth in 0..products {
                    let at = head + first_unit + unit * products + nth;
                    visit(at, stored + (nth / 2 * hidden + unit) * 2 + nth % 2, HIDDEN_ONE);
                }
                visit(head + unit, biases + unit, HIDDEN_ONE);
                visit(head + output + unit, biases + hidden + unit, OUTPUT_ONE);
            }
            visit(head + output_bias, biases + 2 * hidden, OUTPUT_ONE);
        }
    }

    pub fn encode(self, weights: &[f32]) -> Vec<u8> {
        let mut wholes = vec![0; (FORMAT.count)(self.sizes())];
        self.pair(&mut |at, stored, one| {
            wholes[stored] = (weights[at] * f32::from(one)).round() as i16
        });
        FORMAT.write(self.sizes(), wholes)
    }

    /// The net file at `path`, or else that of a net of this shape with random weights. Its output
    /// is zero, so that the engine counts material alone.
    pub fn starting_net(self, path: Option<&Path>) -> Result<Vec<u8>> {
        match path {
            Some(path) => files::read_net(path, &FORMAT),
            None => Ok(self.encode(&self.random()?)),
        }
    }

    /// A net of this shape that scores as the smaller one in `file` does. What is added is random,
    /// and has no say until it has learned.
    pub fn grow(self, file: &[u8]) -> Result<Vec<u8>> {
        let ((old, known), mut weights) = (decode(file)?, self.random()?);
        let Self { width, hidden } = old;
        ensure!(
            self.width >= width && self.hidden >= hidden,
            "the net has a width of {width} and {hidden} hidden units, and cannot shrink"
        );
        // The halves are multiplied by each other, so each keeps its place.
        for (half, column) in
            [0, 1].into_iter().flat_map(|half| (0..width / 2).map(move |at| (half, at)))
        {
            for row in 0..=INPUTS {
                let place = |width| first_layer(row, half * width / 2 + column);
                weights[place(self.width)] = known[place(width)];
            }
        }
        let (was, is) = (old.head_layout(), self.head_layout());
        for phase in 0..PHASES {
            let (known, head) = (&known[old.head(phase)], &mut weights[self.head(phase)]);
            head[..hidden].copy_from_slice(&known[..hidden]);
            head[is.output..][..hidden].copy_from_slice(&known[was.output..][..hidden]);
            head[is.output_bias] = known[was.output_bias];
            let units = head[is.first_unit..].chunks_mut(self.width / 2);
            for (unit, known) in units.zip(known[was.first_unit..].chunks(width / 2)).take(hidden) {
                unit.fill(0.0);
                unit[..width / 2].copy_from_slice(known);
            }
        }
        Ok(self.encode(&weights))
    }

    fn random(self) -> Result<Vec<f32>> {
        FORMAT.check(self.sizes()).map_err(anyhow::Error::msg)?;
        let (mut weights, mut random) = (vec![0.0; self.size()], Random::seed_from_u64(1));
        let (first, heads) = weights.split_at_mut(self.head(0).start);
        for strip in first.chunks_mut(STRIP_SIZE) {
            strip.fill_with(|| random.random_range(-0.12..0.12));
            strip[INPUTS * STRIP..].fill(0.3);
        }
        let (size, most) = (self.head(0).len(), 2.4 / (self.width as f32).sqrt());
        heads[..self.hidden].fill(0.2);
        heads[self.head_layout().first_unit..size].fill_with(|| random.random_range(-most..most));
        (1..PHASES).for_each(|phase| heads.copy_within(..size, phase * size));
        Ok(weights)
    }
}

fn first_layer(row: usize, column: usize) -> usize {
    column / STRIP * STRIP_SIZE + row * STRIP + column % STRIP
}

pub fn decode(file: &[u8]) -> Result<(Shape, Vec<f32>)> {
    let ([_, width, hidden, _], wholes) = FORMAT.read(file).map_err(anyhow::Error::msg)?;
    let shape = Shape { width, hidden };
    let mut weights = vec![0.0; shape.size()];
    shape.pair(&mut |at, stored, one| weights[at] = f32::from(wholes[stored]) / f32::from(one));
    Ok((shape, weights))
}

#[cfg(test)]
mod tests {
    use trilude_checkers::eval::{Evaluator, Network};

    use super::*;
    use crate::checkers::openings;

    #[test]
    fn a_grown_net_scores_as_before() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/v1/checkers.net");
        let small = std::fs::read(path).unwrap();
        let large = Shape { width: 448, hidden: 21 }.grow(&small).unwrap();
        assert_eq!(decode(&large).unwrap().0.sizes(), [INPUTS, 448, 21, PHASES]);
        let [mut before, mut after] =
            [&small, &large].map(|file| Evaluator::new(Network::from_bytes(file).unwrap()));
        let mut random = crate::random(3, 0);
        for board in (0..200).map(|_| openings::random(&mut random, 1, 0..=60)) {
            assert_eq!(after.evaluate(&board), before.evaluate(&board), "{board}");
        }
        let refusal = Shape { width: 512, hidden: 8 }.grow(&small).unwrap_err();
        assert!(refusal.to_string().contains("cannot shrink"), "{refusal}");
    }
}
