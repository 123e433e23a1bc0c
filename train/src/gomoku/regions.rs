//! The pooling by board and by region in floating point, forwards and backwards.

use std::collections::HashMap;

use trilude_gomoku::Rules;
use trilude_gomoku::net::file::Shape;
use trilude_gomoku::net::inputs::PointInput;
use trilude_gomoku::net::{MOST_PATCHES, Patches, REGION_SCALE, SUM_SCALE};

use crate::learn::add_scaled;
use crate::learn::buffer::Buffer;

pub struct Regions {
    shape: Shape,
    boards: HashMap<Rules, Patches>,
    columns: usize,
    count: usize,
    /// Each input's patch.
    pub patches: Vec<usize>,
    /// Each patch's sum of rectified vectors, and then the slope of that.
    pub sums: Buffer<f32>,
    /// For each number, the first patch of the region in which it is highest.
    corners: Buffer<u32>,
}

impl Regions {
    pub fn new(shape: Shape) -> Self {
        Self {
            shape,
            boards: HashMap::new(),
            columns: 0,
            count: 0,
            patches: Vec::new(),
            sums: Buffer::zeroed(MOST_PATCHES * shape.width),
            corners: Buffer::zeroed(shape.regional),
        }
    }

    /// Takes up a position, with every sum at zero.
    #[inline(always)]
    pub fn list(&mut self, rules: Rules, inputs: &[PointInput]) {
        let has_regions = self.shape.regional > 0;
        let patches = self.boards.entry(rules).or_insert_with(|| Patches::new(rules, has_regions));
        (self.columns, self.count) = (patches.columns, patches.count);
        self.patches.clear();
        self.patches.extend(inputs.iter().map(|input| patches.of(input.point)));
        self.sums[..self.count * self.shape.width].fill(0.0);
    }

    /// A region's patches.
    #[inline(always)]
    fn square(&self, corner: usize) -> [usize; 4] {
        [corner, corner + 1, corner + self.columns, corner + self.columns + 1]
    }

    /// Finds the board's sum and each number's highest sum over a region, both scaled.
    #[inline(always)]
    pub fn forward(&mut self, total: &mut [f32], highest: &mut [f32]) {
        let width = self.shape.width;
        total.fill(0.0);
        for sum in self.sums.chunks_exact(width).take(self.count) {
            add_scaled(total, SUM_SCALE, sum);
        }
        highest.fill(-1.0);
        for corner in (0..self.count - self.columns).filter(|at| (at + 1) % self.columns > 0) {
            let [a, b, c, d] = self.square(corner).map(|at| &self.sums[at * width..][..width]);
            let (highest, corners) = (&mut highest[..width], &mut self.corners[..width]);
            for at in 0..width {
                let sum = REGION_SCALE * (a[at] + b[at] + c[at] + d[at]);
                corners[at] = if sum > highest[at] { corner as u32 } else { corners[at] };
                highest[at] = if sum > highest[at] { sum } else { highest[at] };
            }
        }
    }

    /// Given the slopes of those, puts each patch's slopes in place of its sums.
    #[inline(always)]
    pub fn backward(&mut self, total: &[f32], highest: &[f32]) {
        let width = self.shape.width;
        for sum in self.sums.chunks_exact_mut(width).take(self.count) {
            sum.iter_mut().zip(total).for_each(|(sum, slope)| *sum = SUM_SCALE * slope);
        }
        for (at, slope) in highest.iter().enumerate() {
            for patch in self.square(self.corners[at] as usize) {
                self.sums[patch * width + at] += REGION_SCALE * slope;
            }
        }
    }
}
