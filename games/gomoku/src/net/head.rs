//! The layers that turn the pooled vectors into a score, and into the policy's weights.

use arrayvec::ArrayVec;
use trilude_core::Side;
use trilude_nn::layers::Dense;
use trilude_nn::simd::LANES;
use trilude_nn::{Block, Blocks, Simd};

use super::file::{MOST_MIXED, MOST_WIDTH, Parts, STEPS_PER_UNIT, Shape};
use super::geometry::{Danger, OFFSETS};
use super::network::{VECTOR_UNIT, place_of_lane, quantise};

/// The summed vectors are multiplied by this on their way in to the hidden layer.
pub const SUM_SCALE: f32 = 0.125;
/// A region's sum is multiplied by this, which makes it an input as it stands.
pub const REGION_SCALE: f32 = VECTOR_UNIT / (1 << INPUT_BITS) as f32;
/// A score is the logit of the expected result, times this.
pub const SCORE_SCALE: f32 = 200.0;
/// The policy's weights hold multiples of one over this.
pub const POLICY_UNIT: f32 = 1024.0;
/// The binary places of the layers' inputs, and of their weights.
const INPUT_BITS: i32 = 9;
const WEIGHT_BITS: i32 = (STEPS_PER_UNIT as u32).ilog2() as i32;

/// The blocks that the largest shape pools.
const MOST_POOLED: usize = (2 * MOST_WIDTH + MOST_MIXED) / LANES;

/// The weights that one side uses when it is to move.
pub struct Head {
    hidden: Dense,
    second: Option<Dense>,
    /// For the sums, for the hidden units, and for the second layer's.
    direct: Vec<Block>,
    value: Vec<Block>,
    second_value: Vec<Block>,
    policy: [Vec<Block>; Danger::COUNT],
    steering: Dense,
    /// In the unit of a product of a vector and the policy's weights.
    pub nearness: [[[i32; OFFSETS]; 2]; Danger::COUNT],
}

/// What a [`Head`] works out for a position.
#[derive(Default)]
pub struct Activations {
    /// The sums of the rectified vectors, the peaks of the numbers that receive, and the highest
    /// sums over a region.
    pub pooled: ArrayVec<Block, MOST_POOLED>,
    hidden: Blocks,
    second: Blocks,
    pub policy: Blocks,
}

/// A sum of vectors, which has no sign, as an input.
#[inline(always)]
pub fn sum_as_input(mut sum: Block) -> Block {
    const SHIFT: u32 = ((VECTOR_UNIT / SUM_SCALE) as u32).ilog2() - INPUT_BITS as u32;
    sum.0.iter_mut().for_each(|lane| *lane = (lane.cast_unsigned() >> SHIFT).cast_signed());
    sum
}

/// The peaks of some rectified numbers as an input.
#[inline(always)]
pub fn peak_as_input<S: Simd>(simd: S, peak: Block) -> Block {
    const FACTOR: i16 = (1 << INPUT_BITS) / VECTOR_UNIT as i16;
    let peak = simd.min(simd.load(&peak), simd.splat(i16::MAX / FACTOR));
    simd.store(simd.mul(peak, simd.splat(FACTOR)))
}

impl Head {
    pub fn new(
        Shape { width, hidden, mixed, regional, second }: Shape,
        weights: &Parts<&[f32]>,
        side: Side,
    ) -> Self {
        let whole = |weight: f32| (weight * STEPS_PER_UNIT) as i16;
        let wholes = |weights: &[f32]| weights.iter().copied().map(whole).collect::<Vec<_>>();
        let vector = |weights: &[f32], unit: f32| {
            let block = |nth| quantise(nth, width, side, |at| weights[at] * unit);
            (0..width / LANES).map(block).collect()
        };
        let from_pooled = |input: usize, unit: usize| {
            let (rows, lane, lanes) = match input {
                _ if input < width => (weights.hidden, input, width),
                _ if input < width + mixed => (weights.peaks, input - width, mixed),
                _ => (weights.regions, input - width - mixed, regional),
            };
            whole(rows[place_of_lane(lane, lanes, side) * hidden + unit])
        };
        let to_policy = |unit: usize, lane| {
            whole(weights.steering[unit * width + place_of_lane(lane, width, side)])
        };
        let mut nearness = [[[0; OFFSETS]; 2]; Danger::COUNT];
        for (logit, liking) in
            nearness.as_flattened_mut().as_flattened_mut().iter_mut().zip(weights.nearness)
        {
            *logit = (liking * VECTOR_UNIT * POLICY_UNIT) as i32;
        }
        Self {
            hidden: Dense::new(
                width + mixed + regional,
                from_pooled,
                &wholes(weights.hidden_bias),
                INPUT_BITS,
            ),
            second: (second > 0).then(|| {
                Dense::from_rows(
                    second,
                    &wholes(&[weights.second, weights.second_bias].concat()),
                    INPUT_BITS,
                )
            }),
            second_value: Block::collect(&wholes(weights.second_value)),
            direct: vector(weights.direct, STEPS_PER_UNIT),
            value: Block::collect(&wholes(weights.value)),
            policy: std::array::from_fn(|danger| {
                vector(&weights.policy[danger * width..], POLICY_UNIT)
            }),
            steering: Dense::new(hidden, to_policy, &vec![0; width], INPUT_BITS),
            nearness,
        }
    }

    /// Fills in the layers from the pooled vectors, and gives the score.
    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, activations: &mut Activations) -> i32 {
        let Activations { pooled, hidden, second, .. } = activations;
        hidden.clear();
        self.hidden.rectified(simd, pooled, WEIGHT_BITS, i16::MAX, hidden);
        second.clear();
        if let Some(layer) = &self.second {
            layer.rectified(simd, hidden, WEIGHT_BITS, i16::MAX, second);
        }
        let mut sums = simd.zero();
        for (inputs, weights) in
            [(&pooled[..], &self.direct), (hidden, &self.value), (second, &self.second_value)]
        {
            for (input, weight) in inputs.iter().zip(weights) {
                sums = simd.dot(sums, simd.load(input), simd.load(weight));
            }
        }
        (i64::from(simd.total(sums)) * SCORE_SCALE as i64 / (1 << (INPUT_BITS + WEIGHT_BITS)))
            as i32
    }

    /// Fills in the policy's weights from the hidden layer.
    #[inline(always)]
    pub fn steer<S: Simd>(&self, simd: S, danger: Danger, activations: &mut Activations) {
        const BITS: i32 = INPUT_BITS + WEIGHT_BITS - (POLICY_UNIT as u32).ilog2() as i32;
        const LIMIT: i16 = i16::MAX / 2;
        let Activations { hidden, policy, .. } = activations;
        policy.clear();
        self.steering.clipped(simd, hidden, BITS, [-LIMIT, LIMIT], policy);
        for (weights, bias) in policy.iter_mut().zip(&self.policy[danger as usize]) {
            *weights = simd.store(simd.add(simd.load(weights), simd.load(bias)));
        }
    }
}
