//! Passes numbers along the lines, so that a point hears what the others on its lines threaten
//! across them. It is donor analysis with learned signs.
//!
//! Each station sends half of a tile, shifted by its words and rectified. That fades over every
//! gap in both directions. What reaches another station is gated by that one's words, and added
//! to the other half of its tile. One stone changes nearly every line's sums, so nothing is kept
//! from one position to the next.

use trilude_nn::{Block, Simd};

use super::network::Tile;
use super::regions::{MOST_PATCHES, Patches};
use super::stations::{GAPS, MOST, PLACES, Stations, place};
use crate::Move;
use crate::board::{CELLS, PointSet};

/// Neither side's part of a gate is further from 0.
pub const GATE_LIMIT: f32 = 1.99;
/// Gates are stored as fractions of this, which both sides' parts together stay below.
pub const GATE_RANGE: i16 = 4;

/// The share of a number that crosses a gap, given its weight, and the slope of that.
#[inline(always)]
pub fn fading(weight: f32) -> (f32, f32) {
    const STEEPNESS: f32 = 4.0;
    let size = 1.0 + (STEEPNESS * weight).abs();
    (0.5 + 0.5 * STEEPNESS * weight / size, 0.5 * STEEPNESS / (size * size))
}

/// The weights that mix one tile when one side is to move.
pub struct Mixer {
    /// Each side's shift and gate, by word.
    pub rows: [Vec<Tile>; 2],
    /// By gap, and then zeros for the edge.
    pub fadings: [Block; GAPS + 1],
}

/// The numbers that receive in one tile of every vector, by place.
pub struct Mixed {
    /// What each station has heard from before it, and what it sends.
    passed: Box<[[Block; 2]; MOST]>,
    /// What each point has heard so far. It is zero between positions.
    heard: Box<[Block; PLACES]>,
    /// That and its own numbers, rectified.
    pub received: Box<[Block; PLACES]>,
    /// The sum of those in each patch.
    sums: Box<[Block; MOST_PATCHES]>,
}

/// One tile of every empty point's vector.
#[derive(Clone, Copy)]
pub struct Tiles<'a> {
    pub stack: &'a [Tile],
    pub current: &'a [u32; CELLS],
}

impl<'a> Tiles<'a> {
    #[inline(always)]
    pub fn of(self, point: Move) -> &'a Tile {
        &self.stack[self.current[point.index()] as usize]
    }
}

impl Default for Mixed {
    fn default() -> Self {
        Self {
            passed: bytemuck::zeroed_box(),
            heard: bytemuck::zeroed_box(),
            received: bytemuck::zeroed_box(),
            sums: bytemuck::zeroed_box(),
        }
    }
}

impl Mixed {
    /// Mixes the tiles of `points`, among which are all the stations. Returns the sum of what they
    /// received, its highest sum over a region, and its peak.
    #[inline(always)]
    pub fn mix<S: Simd>(
        &mut self,
        simd: S,
        weights: &Mixer,
        tiles: Tiles,
        stations: &Stations,
        (points, patches): (PointSet, &Patches),
    ) -> [Block; 3] {
        let (black, white) = (&weights.rows[0][..], &weights.rows[1][..]);
        let (heard, received) = (&mut *self.heard, &mut *self.received);
        let mut carried = simd.zero();
        for (station, passed) in stations.all().iter().zip(&mut *self.passed) {
            let [a, b] = station.words.map(usize::from);
            let shift = simd.add(simd.load(&black[a][0]), simd.load(&white[b][0]));
            let sent = simd.rectify(simd.add(simd.load(&tiles.of(station.point)[0]), shift));
            let fading = simd.load(&weights.fadings[usize::from(station.gap)]);
            let before = simd.mul_rounded(carried, fading);
            *passed = [simd.store(before), simd.store(sent)];
            carried = simd.add(before, sent);
        }
        let mut after = simd.zero();
        for (station, passed) in stations.all().iter().zip(&*self.passed).rev() {
            let ([a, b], [before, sent]) = (station.words.map(usize::from), simd.load_tile(passed));
            let gate = simd.add(simd.load(&black[a][1]), simd.load(&white[b][1]));
            let all = simd.rectify(simd.mul(simd.add(before, after), simd.splat(GATE_RANGE)));
            let heard = &mut heard[usize::from(station.place) % PLACES];
            *heard = simd.store(simd.add(simd.load(heard), simd.mul_rounded(gate, all)));
            let fading = simd.load(&weights.fadings[usize::from(station.gap)]);
            after = simd.mul_rounded(simd.add(after, sent), fading);
        }
        let (sums, mut peak) = (&mut self.sums[..patches.count], simd.zero());
        sums.fill(Block::ZERO);
        for point in points {
            let place = place(point);
            let own = simd.load(&tiles.of(point)[1]);
            let numbers = simd.rectify(simd.add(own, simd.load(&heard[place])));
            (heard[place], received[place]) = (simd.store(simd.zero()), simd.store(numbers));
            let sum = &mut sums[patches.of(point)];
            (*sum, peak) = (simd.store(simd.add(simd.load(sum), numbers)), simd.max(peak, numbers));
        }
        let [sum, highest] = patches.pool(simd, sums);
        [sum, highest, simd.store(peak)]
    }
}
