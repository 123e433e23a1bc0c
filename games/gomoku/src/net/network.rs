//! One rule's net, laid out for play.

use trilude_core::Side;
use trilude_nn::simd::LANES;
use trilude_nn::{Block, Isa};

use super::file::{Net, Parts, player};
use super::head::Head;
use super::mixing::{GATE_LIMIT, GATE_RANGE, Mixer, fading};
use super::stations::{EDGE, gap_for};
use super::vocabulary::Vocabulary;
use crate::Rule;

/// Vectors hold multiples of one over this.
pub const VECTOR_UNIT: f32 = 128.0;
/// Fractions hold multiples of one over this.
const FRACTION_UNIT: f32 = 32_768.0;

/// As much of a point's vector, or of a sum of them, as is worked on at once. Each block has 16 of
/// Black's numbers and then 16 of White's.
pub type Tile = [Block; 2];

/// The weights of one tile of every vector.
pub(super) struct Embedding {
    /// Each side's rows, by word.
    pub rows: [Vec<Tile>; 2],
    pub bias: Tile,
}

/// One rule's net.
pub struct Network {
    pub(super) vocabularies: [Vocabulary; 2],
    pub(super) embeddings: Vec<Embedding>,
    /// For each side to move, those of the first tiles.
    pub(super) mixers: [Vec<Mixer>; 2],
    pub(super) heads: [Head; 2],
    pub(super) has_regions: bool,
    pub isa: Isa,
}

/// Where a lane's number is in one of `side`'s vectors of this length.
pub(super) fn place_of_lane(lane: usize, length: usize, side: Side) -> usize {
    const RUN: usize = LANES / 2;
    ((lane / RUN + side.index()) % 2) * length / 2 + lane / LANES * RUN + lane % RUN
}

/// The `nth` block of the vector whose numbers `number` gives, with `side`'s half first.
pub(super) fn quantise(
    nth: usize,
    length: usize,
    side: Side,
    number: impl Fn(usize) -> f32,
) -> Block {
    let lane = |at| number(place_of_lane(LANES * nth + at, length, side)).round() as i16;
    Block(std::array::from_fn(lane))
}

/// A row for each word, given the one for an outline and a pattern.
fn rows(vocabulary: &Vocabulary, row: impl Fn(&(usize, usize)) -> Tile) -> Vec<Tile> {
    [[Block::ZERO; 2]].into_iter().chain(vocabulary.parts.iter().map(row)).collect()
}

impl Network {
    pub fn new(net: &Net, rule: Rule) -> Self {
        let (width, half) = (net.shape.width, net.shape.width / 2);
        let numbers = Side::BOTH.map(|side| net.player(player(rule, side)));
        let weights = numbers.each_ref().map(|numbers| net.shape.parts(numbers));
        let vocabularies = Side::BOTH.map(|side| Vocabulary::new(rule, side));
        let embedding = |nth: usize| {
            let tile = |side, number: &dyn Fn(usize) -> f32| {
                [2 * nth, 2 * nth + 1]
                    .map(|block| quantise(block, width, side, |at| number(at) * VECTOR_UNIT))
            };
            let rows = Side::BOTH.map(|side| {
                let Parts { outlines, patterns, .. } = weights[side.index()];
                rows(&vocabularies[side.index()], |(outline, pattern)| {
                    tile(side, &|at| {
                        outlines[outline * width + at] + patterns[pattern * width + at]
                    })
                })
            });
            Embedding { rows, bias: tile(Side::First, &|at| weights[at / half].bias[at % half]) }
        };
        let embeddings = (0..width / (2 * LANES)).map(embedding).collect();
        let mixers = Side::BOTH.map(|side| {
            let weights = &weights[side.index()];
            let mixer = |nth| mixer(weights, net.shape.mixed, nth, side, &vocabularies);
            (0..net.shape.mixed / LANES).map(mixer).collect()
        });
        let heads = Side::BOTH.map(|side| Head::new(net.shape, &weights[side.index()], side));
        Self {
            vocabularies,
            embeddings,
            mixers,
            heads,
            has_regions: net.shape.regional > 0,
            isa: Isa::best(),
        }
    }

    /// Each side's word for its shape.
    #[inline(always)]
    pub(super) fn words(&self, [black, white]: [usize; 2]) -> [u16; 2] {
        [self.vocabularies[0].word(black) as u16, self.vocabularies[1].word(white) as u16]
    }
}

/// The weights with which `mover` mixes the `nth` tile.
fn mixer(
    weights: &Parts<&[f32]>,
    mixed: usize,
    nth: usize,
    mover: Side,
    vocabularies: &[Vocabulary; 2],
) -> Mixer {
    let rows = Side::BOTH.map(|side| {
        let [outlines, patterns] = [weights.line_outlines, weights.line_patterns]
            .map(|both| &both[usize::from(side != mover) * both.len() / 2..]);
        rows(&vocabularies[side.index()], |(outline, pattern)| {
            let number =
                |at: usize| outlines[outline * 2 * mixed + at] + patterns[pattern * 2 * mixed + at];
            let gate =
                |at| number(mixed + at).clamp(-GATE_LIMIT, GATE_LIMIT) / f32::from(GATE_RANGE);
            [
                quantise(nth, mixed, mover, |at| number(at) * VECTOR_UNIT),
                quantise(nth, mixed, mover, |at| gate(at) * FRACTION_UNIT),
            ]
        })
    });
    let fadings = std::array::from_fn(|gap| {
        if gap == EDGE {
            return Block::ZERO;
        }
        let weights: &[f32] = &weights.fadings[gap_for(mover, gap) * mixed..];
        quantise(nth, mixed, mover, |at| fading(weights[at]).0 * FRACTION_UNIT)
    });
    Mixer { rows, fadings }
}
