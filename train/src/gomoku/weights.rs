//! The net that training starts from.

use std::path::Path;

use anyhow::{Error, Result, ensure};
use rand::{Rng as _, SeedableRng as _};
use trilude_gomoku::net::Net;
use trilude_gomoku::net::file::{PLAYERS, Parts, Shape};

use crate::{Random, files};

/// The units of a new second layer, and the most that its weights start at.
const SECOND: usize = 32;
const SECOND_SIZE: f32 = 0.25;

/// The sizes of a net. One that is read from a file has its own.
#[derive(Clone, Copy, clap::Args)]
#[group(id = "shape", conflicts_with = "net")]
pub struct Sizes {
    /// The length of a point's vector in a new net
    #[arg(long, default_value_t = 64)]
    width: usize,
    /// The hidden units of a new net
    #[arg(long, default_value_t = 32)]
    hidden: usize,
    /// How many numbers of a vector a new net sends along the lines
    #[arg(long, default_value_t = 32)]
    mixed: usize,
}

impl Sizes {
    /// The net at `path`, or else one of these sizes that knows nothing.
    pub fn starting_net(self, path: Option<&Path>) -> Result<Net> {
        if let Some(path) = path {
            return files::read(path, parse);
        }
        let Self { width, hidden, mixed } = self;
        let shape = Shape { width, hidden, mixed, regional: width, second: SECOND };
        shape.check().map_err(Error::msg)?;
        let (mut random, mut weights) = (Random::seed_from_u64(0), vec![0.0; shape.size()]);
        let Parts {
            outlines,
            patterns,
            bias,
            hidden,
            value,
            policy,
            peaks,
            regions,
            second,
            fadings,
            ..
        } = shape.parts_mut(&mut weights);
        // A sum of more terms starts from smaller ones.
        let (wide, deep) = ((64.0 / self.width as f32).sqrt(), (32.0 / self.hidden as f32).sqrt());
        let sizes = [0.03, 0.2, 0.1 * wide, 0.05 * deep, 0.05 * wide, 0.1, 0.1 * wide, SECOND_SIZE];
        let drawn = [outlines, patterns, hidden, value, policy, peaks, regions, second];
        for (numbers, size) in drawn.into_iter().zip(sizes) {
            numbers.fill_with(|| random.random_range(-size..size));
        }
        bias.fill(-0.1);
        // At first, a player's numbers cross only gaps that have none of the other's stones.
        for (at, weight) in fadings.iter_mut().enumerate() {
            let (gap, is_own) = (at / self.mixed, at % self.mixed < self.mixed / 2);
            let is_open = if is_own { [0, 3, 6] } else { [0, 1, 2] }.contains(&gap);
            *weight = if is_open { random.random_range(0.0..0.5) } else { -0.5 };
        }
        parse(&shape.encode(&weights.repeat(PLAYERS)))
    }
}

fn parse(file: &[u8]) -> Result<Net> {
    Net::from_bytes(file).map_err(Error::msg)
}

/// Writes a net that answers as the one at `path` does, since nothing that it gains has any weight
/// in the outputs yet.
pub fn grow(path: &Path, out: &Path, hidden: Option<usize>) -> Result<()> {
    let net = files::read(path, parse)?;
    let old = net.shape;
    let new = Shape {
        hidden: hidden.unwrap_or(old.hidden),
        regional: old.width,
        second: old.second.max(SECOND),
        ..old
    };
    new.check().map_err(Error::msg)?;
    ensure!(new.hidden >= old.hidden, "the net has {} hidden units already", old.hidden);
    let mut numbers = net.padded(new);
    for player in numbers.chunks_mut(new.size()).filter(|_| old.second == 0) {
        let mut random = Random::seed_from_u64(0);
        new.parts_mut(player).second[..old.hidden * new.second]
            .fill_with(|| random.random_range(-SECOND_SIZE..SECOND_SIZE));
    }
    files::write(out, &new.encode(&numbers))
}
