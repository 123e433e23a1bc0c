//! Where the weights lie in training, and the net that training starts from.
//!
//! They are the first layer's strip by strip, and then a head for each phase of the game.

use std::ops::Range;
use std::path::Path;

use anyhow::Result;
use rand::{Rng as _, SeedableRng as _};
use trilude_checkers::eval::features::{INPUTS, PHASES};
use trilude_checkers::eval::network::{FORMAT, HIDDEN_ONE, INPUT_ONE, OUTPUT_ONE};

use crate::learn::adamw::Share;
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
        let (first, size) = ((INPUTS + 1) * self.width, size.next_multiple_of(Share::GRAIN));
        first + phase * size..first + (phase + 1) * size
    }

    pub fn size(self) -> usize {
        self.head(PHASES - 1).end
    }

    fn sizes(self) -> [usize; 4] {
        [INPUTS, self.width, self.hidden, PHASES]
    }

    /// Visits each weight's index here and in the file, with the integer that stands for 1.
    fn pair(self, visit: &mut dyn FnMut(usize, usize, i16)) {
        let (Self { width, hidden }, first) = (self, self.head(0).start);
        for row in 0..=INPUTS {
            for column in 0..width {
                let at = column / STRIP * STRIP_SIZE + row * STRIP + column % STRIP;
                visit(at, row * width + column, INPUT_ONE);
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
        if let Some(path) = path {
            return files::read_net(path, &FORMAT);
        }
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
        Ok(self.encode(&weights))
    }
}

pub fn decode(file: &[u8]) -> Result<(Shape, Vec<f32>)> {
    let ([_, width, hidden, _], wholes) = FORMAT.read(file).map_err(anyhow::Error::msg)?;
    let shape = Shape { width, hidden };
    let mut weights = vec![0.0; shape.size()];
    shape.pair(&mut |at, stored, one| weights[at] = f32::from(wholes[stored]) / f32::from(one));
    Ok((shape, weights))
}
