//! The nets that training starts from.

use std::path::Path;

use anyhow::Result;
use rand::Rng as _;
use trilude_backgammon::engine::eval::{FORMAT, shapes};
use trilude_nn::WEIGHT_SCALES;

use crate::files;

/// Stands in for the fan-in of the first layer when its weights are drawn.
const FIRST_FAN_IN: usize = 200;

/// The hidden sizes of the nets. Those that are read from a file have their own.
#[derive(clap::Args)]
#[group(id = "shape", conflicts_with = "from")]
pub struct Shape {
    /// The gated sums and the two hidden layers of a new contact net
    #[arg(long, value_name = "N,N,N", default_value = "256,64,32", value_parser = sizes)]
    contact: [usize; 3],
    /// The same for the race net
    #[arg(long, value_name = "N,N,N", default_value = "64,32,16", value_parser = sizes)]
    race: [usize; 3],
    /// The same for the screen
    #[arg(long, value_name = "N,N,N", default_value = "32,16,16", value_parser = sizes)]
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
        let mut sizes = FORMAT.sizes.map(|size| size.most);
        for (sizes, hidden) in sizes.chunks_mut(4).zip([self.contact, self.race, self.screen]) {
            sizes[1..].copy_from_slice(&hidden);
        }
        FORMAT.check(sizes).map_err(anyhow::Error::msg)?;
        let (mut random, mut weights) = (crate::random(!seed, u64::MAX), Vec::new());
        for shape in shapes(sizes) {
            for (nth, (rows, columns)) in shape.layers().into_iter().enumerate() {
                let fan_in = if nth == 0 { FIRST_FAN_IN } else { rows - 1 };
                let most = (2.0 * WEIGHT_SCALES[nth] / (fan_in as f32).sqrt()) as i16;
                weights.extend((0..rows * columns).map(|_| random.random_range(-most..=most)));
            }
        }
        Ok(FORMAT.write(sizes, weights))
    }
}
