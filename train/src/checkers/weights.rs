//! Where the weights lie in training, and the net that training starts from.
//!
//! They are the first layer's strip by strip, then a head for each phase of the game, and then a
//! row for each pattern: what it adds to the left factors, and to the right ones.

use std::ops::Range;
use std::path::Path;

use anyhow::{Error, Result, ensure};
use rand::{Rng as _, SeedableRng as _};
use trilude_checkers::eval::features::{INPUTS, PHASES};
use trilude_checkers::eval::network::{
    CENTI_PER_LOGIT, FORMAT, HIDDEN_ONE, INPUT_ONE, OUTPUT_ONE, USUAL_DOUBT, check_width, head_size,
};
use trilude_checkers::eval::patterns::{self, PATTERN_UNIT, PATTERNS};

use crate::learn::optimiser::{GRAIN, Grid};
use crate::learn::sparse::STRIP;
use crate::{Random, files};

/// The numbers in one strip of the first layer: a row for each input, and the bias.
pub const STRIP_SIZE: usize = (INPUTS + 1) * STRIP;
/// What stands for 1 in a pattern's weights.
pub const PATTERN_ONE: f32 = (INPUT_ONE / PATTERN_UNIT) as f32;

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
    /// How many of the commonest patterns a new net has weights for
    #[arg(long, default_value_t = 0)]
    pub patterns: usize,
}

/// Where the parts of a head start. The hidden units' biases come first.
pub struct Head {
    pub score: usize,
    pub doubt: usize,
    /// Those of the score and the doubt.
    pub output_biases: usize,
    /// Each hidden unit's weights, one unit after another.
    pub first_unit: usize,
}

/// A net in floating point.
pub struct Weights {
    pub shape: Shape,
    /// The first layer's and the heads'.
    pub layers: Vec<f32>,
    /// The patterns that have rows,
    pub patterns: Vec<u16>,
    /// and those rows.
    pub rows: Vec<f32>,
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
        Head {
            score: slots,
            doubt: 2 * slots,
            output_biases: 3 * slots,
            first_unit: 3 * slots + 16,
        }
    }

    #[inline(always)]
    pub fn head(self, phase: usize) -> Range<usize> {
        let size = self.head_layout().first_unit + self.hidden * self.width / 2;
        let (first, size) = ((INPUTS + 1) * self.width, size.next_multiple_of(GRAIN));
        first + phase * size..first + (phase + 1) * size
    }

    /// The weights of the first layer and the heads.
    #[inline(always)]
    pub fn layers(self) -> usize {
        self.head(PHASES - 1).end
    }

    /// The weights of one pattern.
    #[inline(always)]
    pub fn row(self) -> usize {
        self.width / 2
    }

    /// The matrices: each strip, and the hidden weights of each head.
    pub fn grids(self) -> Vec<Grid> {
        let strip = |nth| Grid::new(nth * STRIP_SIZE, INPUTS + 1, STRIP);
        let first_unit = self.head_layout().first_unit;
        let head =
            |phase| Grid::new(self.head(phase).start + first_unit, self.hidden, self.width / 2);
        (0..self.width / STRIP).map(strip).chain((0..PHASES).map(head)).collect()
    }

    fn sizes(self) -> [usize; 6] {
        [INPUTS, self.width, self.hidden, PHASES, self.patterns, 1]
    }

    /// Visits each index of the layers here and in a file that has so many outputs for the doubt,
    /// with the integer that stands for 1.
    fn pair(self, doubts: usize, visit: &mut dyn FnMut(usize, usize, i16)) {
        let (Self { width, hidden, .. }, first) = (self, self.head(0).start);
        for row in 0..=INPUTS {
            for column in 0..width {
                visit(first_layer(row, column), row * width + column, INPUT_ONE);
            }
        }
        let Head { score, doubt, output_biases, first_unit } = self.head_layout();
        let (products, stored_size) = (width / 2, head_size(width, hidden, doubts));
        for phase in 0..PHASES {
            let (head, stored) = (self.head(phase).start, first + phase * stored_size);
            let biases = stored + products * hidden;
            for unit in 0..hidden {
                for nth in 0..products {
                    let at = head + first_unit + unit * products + nth;
                    visit(at, stored + (nth / 2 * hidden + unit) * 2 + nth % 2, HIDDEN_ONE);
                }
                visit(head + unit, biases + unit, HIDDEN_ONE);
                visit(head + score + unit, biases + hidden + unit, OUTPUT_ONE);
                if doubts > 0 {
                    visit(head + doubt + unit, stored + stored_size - hidden + unit, OUTPUT_ONE);
                }
            }
            for nth in 0..=doubts {
                visit(head + output_biases + nth, biases + 2 * hidden + nth, OUTPUT_ONE);
            }
        }
    }

    pub fn encode(self, layers: &[f32], patterns: &[u16], rows: &[f32]) -> Vec<u8> {
        let mut wholes = vec![0; (FORMAT.count)(Self { patterns: 0, ..self }.sizes())];
        self.pair(1, &mut |at, stored, one| {
            wholes[stored] = (layers[at] * f32::from(one)).round() as i16
        });
        wholes.extend(patterns.iter().map(|pattern| pattern.cast_signed()));
        let whole = |weight: &f32| (weight * PATTERN_ONE).round() as i8;
        for (left, right) in rows.chunks(self.row()).map(|row| row.split_at(row.len() / 2)) {
            wholes.extend(left.iter().zip(right).map(|(a, b)| patterns::join(whole(a), whole(b))));
        }
        FORMAT.write(self.sizes(), wholes)
    }

    /// The net file at `path`, or else that of a net of this shape with random weights. Its output
    /// is zero, so that the engine counts material alone.
    pub fn starting_net(self, path: Option<&Path>) -> Result<Vec<u8>> {
        match path {
            Some(path) => files::read_net(path, &FORMAT),
            None => Ok(self.random()?.encode()),
        }
    }

    /// A net of this shape that scores as the smaller one in `file` does. What is added is random,
    /// and has no say until it has learned.
    pub fn grow(self, file: &[u8]) -> Result<Vec<u8>> {
        let known = Weights::decode(file)?;
        let old @ Self { width, hidden, patterns } = known.shape;
        ensure!(
            self.width >= width && self.hidden >= hidden && self.patterns >= patterns,
            "the net has a width of {width}, {hidden} hidden units and {patterns} patterns, and \
             cannot shrink"
        );
        let mut new = self.random()?;
        // A sum keeps its quarter, which says whose patterns add to it and what it is multiplied by.
        let place = |column: usize| column / (width / 4) * (self.width / 4) + column % (width / 4);
        for (row, column) in (0..(INPUTS + 1) * width).map(|at| (at / width, at % width)) {
            new.layers[first_layer(row, place(column))] = known.layers[first_layer(row, column)];
        }
        let spread = |new: &mut [f32], known: &[f32]| {
            new.fill(0.0);
            known.iter().enumerate().for_each(|(at, &weight)| new[place(at)] = weight);
        };
        let (was, is) = (old.head_layout(), self.head_layout());
        for phase in 0..PHASES {
            let (known, head) = (&known.layers[old.head(phase)], &mut new.layers[self.head(phase)]);
            for (is, was) in [(0, 0), (is.score, was.score), (is.doubt, was.doubt)] {
                head[is..][..hidden].copy_from_slice(&known[was..][..hidden]);
            }
            head[is.output_biases..][..2].copy_from_slice(&known[was.output_biases..][..2]);
            let units = head[is.first_unit..].chunks_mut(self.width / 2);
            for (unit, known) in units.zip(known[was.first_unit..].chunks(width / 2)).take(hidden) {
                spread(unit, known);
            }
        }
        let mut ranks = vec![0; PATTERNS];
        known.patterns.iter().for_each(|&pattern| ranks[usize::from(pattern)] = 1);
        new.learn_patterns(&ranks);
        for (row, pattern) in known.rows.chunks(old.row()).zip(&known.patterns) {
            let at = new.patterns.binary_search(pattern).expect("known patterns rank first");
            spread(&mut new.rows[at * self.row()..][..self.row()], row);
        }
        Ok(new.encode())
    }

    /// Weights that are all zero, but for the usual doubt.
    fn blank(self) -> Result<Weights> {
        FORMAT.check(self.sizes()).map_err(Error::msg)?;
        check_width(self.width, self.patterns).map_err(Error::msg)?;
        let mut layers = vec![0.0; self.layers()];
        for phase in 0..PHASES {
            layers[self.head(phase).start + self.head_layout().output_biases + 1] =
                f32::from(USUAL_DOUBT) / CENTI_PER_LOGIT as f32;
        }
        let patterns = (0..self.patterns as u16).collect();
        Ok(Weights { shape: self, layers, patterns, rows: vec![0.0; self.patterns * self.row()] })
    }

    fn random(self) -> Result<Weights> {
        let (mut weights, mut random) = (self.blank()?, Random::seed_from_u64(1));
        let (first, heads) = weights.layers.split_at_mut(self.head(0).start);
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

impl Weights {
    pub fn decode(file: &[u8]) -> Result<Self> {
        let ([_, width, hidden, _, count, doubts], wholes) =
            FORMAT.read(file).map_err(Error::msg)?;
        let shape = Shape { width, hidden, patterns: count };
        let mut layers = shape.blank()?.layers;
        shape.pair(doubts, &mut |at, stored, one| {
            layers[at] = f32::from(wholes[stored]) / f32::from(one)
        });
        let (patterns, joined) = wholes[wholes.len() - count * (1 + width / 4)..].split_at(count);
        let patterns: Vec<_> = patterns.iter().map(|pattern| pattern.cast_unsigned()).collect();
        patterns::Vocabulary::new(&patterns).map_err(Error::msg)?;
        let factors = joined.chunks(width / 4).flat_map(|row| [(row, 0), (row, 1)]);
        let rows = factors.flat_map(|(row, nth)| {
            row.iter().map(move |&both| f32::from(patterns::split(both)[nth]) / PATTERN_ONE)
        });
        Ok(Self { shape, layers, patterns, rows: rows.collect() })
    }

    pub fn encode(&self) -> Vec<u8> {
        self.shape.encode(&self.layers, &self.patterns, &self.rows)
    }

    /// Gives the rows to the patterns with the highest counts. One that had a row keeps it.
    pub fn learn_patterns(&mut self, counts: &[u64]) {
        let mut patterns: Vec<_> = (0..PATTERNS as u16).collect();
        patterns.sort_by_key(|&pattern| std::cmp::Reverse(counts[usize::from(pattern)]));
        patterns.truncate(self.shape.patterns);
        patterns.sort_unstable();
        let (mut rows, length) = (vec![0.0; self.rows.len()], self.shape.row());
        for (row, pattern) in self.rows.chunks(length).zip(&self.patterns) {
            if let Ok(at) = patterns.binary_search(pattern) {
                rows[at * length..][..length].copy_from_slice(row);
            }
        }
        (self.patterns, self.rows) = (patterns, rows);
    }
}

#[cfg(test)]
mod tests {
    use trilude_checkers::eval::{Evaluator, Network};

    use super::*;
    use crate::checkers::openings;

    impl Shape {
        /// A net whose weights are all random.
        pub fn noise(self) -> Vec<u8> {
            let (mut weights, mut random) = (self.blank().unwrap(), crate::random(2, 0));
            weights.layers.fill_with(|| random.random_range(-0.3..0.3));
            weights.rows.fill_with(|| random.random_range(-0.2..0.2));
            weights.encode()
        }
    }

    #[test]
    fn a_grown_net_scores_as_before() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/v1/checkers.net");
        let released = std::fs::read(path).unwrap();
        let with_patterns = Shape { width: 128, hidden: 9, patterns: 20_000 }.noise();
        for (small, width, patterns) in [(&released, 448, 0), (&with_patterns, 384, 25_000)] {
            let large = Shape { width, hidden: 21, patterns }.grow(small).unwrap();
            assert_eq!(FORMAT.read(&large).unwrap().0, [INPUTS, width, 21, PHASES, patterns, 1]);
            let [mut before, mut after] =
                [small, &large].map(|file| Evaluator::new(Network::from_bytes(file).unwrap()));
            let mut random = crate::random(3, 0);
            for board in (0..200).map(|_| openings::random(&mut random, 1, 0..=60)) {
                assert_eq!(after.evaluate(&board), before.evaluate(&board), "{board}");
            }
        }
        let refusal = Shape { width: 512, hidden: 8, patterns: 0 }.grow(&released).unwrap_err();
        assert!(refusal.to_string().contains("cannot shrink"), "{refusal}");
    }
}
