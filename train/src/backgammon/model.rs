//! The nets in training.

use anyhow::Result;
use trilude_backgammon::engine::eval::{FORMAT, Nets, Parts, Role, Sizes, shapes};
use trilude_nn::{WEIGHT_SCALES, vectorised};

use super::gradient::{Backpropagation, GAINS};
use super::memory::Batch;
use crate::checkpoint::Archive;
use crate::learn::gradient::{Gradient, Total};
use crate::learn::soap::{self, Layer};
use crate::learn::{self, Losses};

/// Below this size a quantised weight is multiplied by an input of 1 without loss.
const WEIGHT_LIMIT: f32 = 7.9;
/// Steps between changes of the nets that teach the screen.
const TEACH_STEPS: u64 = 32;

pub struct Model {
    /// By [`Role`].
    nets: Vec<[Layer; 4]>,
    /// The shape, as the file states it.
    sizes: Sizes,
    size: usize,
    pub steps: u64,
    /// The nets as they were a few steps ago, and their file.
    teacher: (Nets, Vec<u8>),
}

impl Model {
    pub fn new(file: &[u8]) -> Result<Self> {
        let (sizes, weights) = FORMAT.read(file).map_err(anyhow::Error::msg)?;
        let (mut weights, mut size) = (weights.into_iter(), 0);
        let nets = shapes(sizes).map(|shape| {
            std::array::from_fn(|nth| {
                let (rows, columns) = shape.layers()[nth];
                let weights = weights.by_ref().take(rows * columns);
                let weights: Vec<_> =
                    weights.map(|whole| f32::from(whole) / WEIGHT_SCALES[nth]).collect();
                Layer::new(&weights, columns, nth == 0, &mut size)
            })
        });
        let (nets, teacher) = (nets.collect(), (decode_nets(file)?, file.to_vec()));
        Ok(Self { nets, sizes, size, steps: 0, teacher })
    }

    pub fn parts(&self) -> Parts {
        Parts::of(self.sizes)
    }

    /// The averaged weights, as the engine runs them.
    pub fn quantised(&self) -> Nets {
        decode_nets(&learn::Model::encode(self)).expect("the model has the nets' shapes")
    }
}

impl learn::Model for Model {
    type Batch<'a> = Batch<'a>;
    type Scratch = Vec<Backpropagation>;

    fn size(&self) -> usize {
        self.size
    }

    fn scratch(&self) -> Self::Scratch {
        let nets = shapes(self.sizes).zip(Role::ALL);
        nets.map(|(shape, role)| Backpropagation::new(role, self.parts(), shape.layers())).collect()
    }

    fn chunks(batch: &Batch) -> usize {
        batch.chunks()
    }

    fn gradient(
        &self,
        batch: &Batch,
        chunks: &mut dyn Iterator<Item = usize>,
        scratch: &mut Self::Scratch,
        gradient: &mut Gradient,
    ) -> Losses {
        let layers = batch.roles.iter().flat_map(|&role| &self.nets[role as usize]);
        for block in layers.flat_map(|layer| &layer.blocks) {
            gradient[block.start..][..block.weights.numbers.len()].fill(0);
        }
        let mut losses = Losses::default();
        for (role, samples) in chunks.filter_map(|chunk| batch.draw(chunk, &self.teacher.0)) {
            let (pass, layers) = (&mut scratch[role as usize], &self.nets[role as usize]);
            vectorised(
                #[inline(always)]
                || pass.add(layers, &samples, gradient, &mut losses),
            );
        }
        losses
    }

    fn update(&mut self, batch: &Batch, gradient: &Total, rate: f32) {
        // The contact nets are the large ones, and go first.
        let mut nets: Vec<_> = self.nets.iter_mut().zip(Role::ALL).collect();
        nets.rotate_left(Role::Behind as usize);
        let nets = nets.into_iter().filter(|net| batch.roles.contains(&net.1));
        let scales = GAINS.map(|gain| 1.0 / (gain * batch.size as f32));
        let mut layers: Vec<_> =
            nets.flat_map(|(layers, _)| layers.iter_mut().zip(scales)).collect();
        soap::step(&mut layers, gradient, rate, WEIGHT_LIMIT);
        self.steps += 1;
        if self.steps.is_multiple_of(TEACH_STEPS) {
            let file = self.encode();
            self.teacher = (decode_nets(&file).expect("the model has the nets' shapes"), file);
        }
    }

    fn describe(losses: Losses) -> String {
        let [contact, race] = losses.means().map(f64::sqrt);
        format!("contact {contact:.5}, race {race:.5}")
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        archive.bytes(&mut self.teacher.1)?;
        if let Archive::Loading(_) = archive {
            *self = Self::new(&self.teacher.1)?;
        }
        archive.count(&mut self.steps)?;
        self.nets.iter_mut().flatten().try_for_each(|layer| layer.archive(archive))
    }

    fn encode(&self) -> Vec<u8> {
        let mut weights = Vec::with_capacity(self.size);
        for (layer, scale) in self.nets.iter().flat_map(|layers| layers.iter().zip(WEIGHT_SCALES)) {
            for row in layer.average() {
                vectorised(
                    #[inline(always)]
                    || {
                        weights
                            .extend(row.iter().map(|real| (real * scale).round_ties_even() as i16))
                    },
                );
            }
        }
        FORMAT.write(self.sizes, weights)
    }
}

pub fn decode_nets(file: &[u8]) -> Result<Nets> {
    Nets::from_bytes(file).map_err(anyhow::Error::msg)
}
