//! The nets that training starts from.

use std::path::Path;

use anyhow::{Result, ensure};
use rand::Rng as _;
use trilude_backgammon::engine::eval::{CUBE_OUTPUTS, FORMAT, Parts, Role, Sizes, shapes};
use trilude_nn::{Shape as NetShape, WEIGHT_SCALES};

use crate::files;

/// Stands in for the fan-in of the first layer when its weights are drawn.
const FIRST_FAN_IN: usize = 200;
const COUNTED: &str = "the weights are counted";

/// The hidden sizes of the nets. Those that are read from a file have their own.
#[derive(clap::Args)]
#[group(id = "shape")]
pub struct Shape {
    /// The gated sums and the two hidden layers of a new contact net
    #[arg(long, value_name = "N,N,N", default_value = "320,128,64", value_parser = sizes)]
    contact: [usize; 3],
    /// The same for the race net
    #[arg(long, value_name = "N,N,N", default_value = "96,48,32", value_parser = sizes)]
    race: [usize; 3],
    /// The same for the screen
    #[arg(long, value_name = "N,N,N", default_value = "64,32,16", value_parser = sizes)]
    screen: [usize; 3],
}

fn sizes(text: &str) -> Result<[usize; 3], &'static str> {
    let numbers: Option<Vec<_>> = text.split(',').map(|word| word.trim().parse().ok()).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or("it takes three whole numbers")
}

impl Shape {
    /// The file of nets at `path`, or else that of nets of this shape with random weights.
    pub fn starting_nets(&self, path: Option<&Path>, seed: u64) -> Result<Vec<u8>> {
        if let Some(path) = path {
            return files::read_net(path, &FORMAT);
        }
        self.around(None, seed)
    }

    /// Nets of this shape and with every part, which give the chances that those of `file` do.
    pub fn grow(&self, file: &[u8]) -> Result<Vec<u8>> {
        self.around(Some(file), 1)
    }

    /// Random weights round those of `core`. Nothing new has a weight towards an old unit.
    fn around(&self, core: Option<&[u8]>, seed: u64) -> Result<Vec<u8>> {
        let mut sizes = FORMAT.sizes.map(|size| size.most);
        for (sizes, hidden) in sizes.chunks_mut(4).zip([self.contact, self.race, self.screen]) {
            sizes[1..].copy_from_slice(&hidden);
        }
        if core.is_none() {
            // One contact net learns the basics sooner than three, so only `grow` adds the others.
            let [.., lopsided] = &mut sizes;
            *lopsided = 0;
        }
        FORMAT.check(sizes).map_err(anyhow::Error::msg)?;
        let core = core.map(|file| FORMAT.read(file)).transpose().map_err(anyhow::Error::msg)?;
        let (mut random, mut weights) = (crate::random(!seed, u64::MAX), Vec::new());
        for shape in shapes(sizes) {
            for (nth, (rows, columns)) in shape.layers().into_iter().enumerate() {
                let fan_in = if nth == 0 { FIRST_FAN_IN } else { rows - 1 };
                let most = (2.0 * WEIGHT_SCALES[nth] / (fan_in as f32).sqrt()) as i16;
                // The cube's outputs begin at a half, which is the usual efficiency.
                let drawn = if nth == 3 { columns - CUBE_OUTPUTS } else { columns };
                let weight =
                    |at| if at % columns < drawn { random.random_range(-most..=most) } else { 0 };
                weights.extend((0..rows * columns).map(weight));
            }
        }
        if let Some((old_sizes, old_weights)) = core {
            let is_larger = old_sizes.iter().zip(sizes).all(|(&old, new)| old <= new);
            ensure!(
                is_larger,
                "a net cannot shrink: give --contact, --race and --screen its sizes or more"
            );
            embed(old_sizes, &old_weights, sizes, &mut weights);
        }
        Ok(FORMAT.write(sizes, weights))
    }
}

/// Copies each old net into the new one in its place, and the contact net into those that had none.
fn embed(old_sizes: Sizes, mut old: &[i16], sizes: Sizes, mut new: &mut [i16]) {
    let take = |shape: NetShape| (shape, old.split_off(..shape.weights()).expect(COUNTED));
    let old_nets: Vec<_> = shapes(old_sizes).map(take).collect();
    for (role, shape) in shapes(sizes).enumerate() {
        let old = *old_nets.get(role).unwrap_or(&old_nets[Role::Contact as usize]);
        let new = new.split_off_mut(..shape.weights()).expect(COUNTED);
        embed_net(old, Parts::of(old_sizes), shape, new);
    }
}

/// Copies each old unit's weights over those of the new unit in its place.
fn embed_net(
    (old_shape, mut old): (NetShape, &[i16]),
    old_parts: Parts,
    shape: NetShape,
    mut new: &mut [i16],
) {
    for (nth, ((old_rows, old_columns), (rows, columns))) in
        old_shape.layers().into_iter().zip(shape.layers()).enumerate()
    {
        let old = old.split_off(..old_rows * old_columns).expect(COUNTED);
        let new = new.split_off_mut(..rows * columns).expect(COUNTED);
        // The first layer has its gates, and then their values.
        let halves = if nth == 0 { 2 } else { 1 };
        let untrained = if nth == 3 && !old_parts.cube { CUBE_OUTPUTS } else { 0 };
        let kept = old_columns / halves - untrained;
        for (row, new) in new.chunks_mut(columns).enumerate() {
            let source = if row == rows - 1 {
                Some(old_rows - 1)
            } else {
                (row < old_rows - 1).then_some(row)
            };
            for (half, new) in new.chunks_mut(columns / halves).enumerate() {
                match source.map(|row| row * old_columns + half * old_columns / halves) {
                    Some(first) => new[..kept].copy_from_slice(&old[first..][..kept]),
                    None => new[..kept].fill(0),
                }
            }
        }
    }
}
