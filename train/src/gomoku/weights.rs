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
            return read_net(path);
        }
        let Self { width, hidden, mixed } = self;
        let shape = Shape { width, hidden, mixed, regional: width, second: SECOND };
        shape.check().map_err(Error::msg)?;
        parse(&shape.encode(&random_weights(shape).repeat(PLAYERS)))
    }
}

/// One player's.
fn random_weights(shape: Shape) -> Vec<f32> {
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
    let (wide, deep) = ((64.0 / shape.width as f32).sqrt(), (32.0 / shape.hidden as f32).sqrt());
    let sizes = [0.03, 0.2, 0.1 * wide, 0.05 * deep, 0.05 * wide, 0.1, 0.1 * wide, SECOND_SIZE];
    let drawn = [outlines, patterns, hidden, value, policy, peaks, regions, second];
    for (numbers, size) in drawn.into_iter().zip(sizes) {
        numbers.fill_with(|| random.random_range(-size..size));
    }
    bias.fill(-0.1);
    // At first, a player's numbers cross only gaps that have none of the other's stones.
    for (at, weight) in fadings.iter_mut().enumerate() {
        let (gap, is_own) = (at / shape.mixed, at % shape.mixed < shape.mixed / 2);
        let is_open = if is_own { [0, 3, 6] } else { [0, 1, 2] }.contains(&gap);
        *weight = if is_open { random.random_range(0.0..0.5) } else { -0.5 };
    }
    weights
}

fn parse(file: &[u8]) -> Result<Net> {
    Net::from_bytes(file).map_err(Error::msg)
}

pub fn read_net(path: &Path) -> Result<Net> {
    files::read(path, parse)
}

/// The sizes that a net is to have.
#[derive(clap::Args)]
pub struct Growth {
    /// The length of a point's vector [default: as it is]
    #[arg(long)]
    width: Option<usize>,
    /// The hidden units [default: as many as it has]
    #[arg(long)]
    hidden: Option<usize>,
    /// How many numbers of a vector are sent along the lines [default: as many as now]
    #[arg(long)]
    mixed: Option<usize>,
    /// The units of the second layer [default: as many as it has, and at least 32]
    #[arg(long)]
    second: Option<usize>,
}

impl Growth {
    /// Writes a net that answers as the one at `path` does. What it gains has random inputs, and no
    /// weight in anything that it had.
    pub fn grow(&self, path: &Path, out: &Path) -> Result<()> {
        let net = read_net(path)?;
        let (old, new) = (net.shape, self.shape(net.shape)?);
        let kept = parse(&old.encode(&vec![1.0; PLAYERS * old.size()]))?.padded(new);
        let mut fresh = random_weights(new);
        let Parts { hidden, peaks, regions, second, value, policy, .. } = new.parts_mut(&mut fresh);
        for rows in [hidden, peaks, regions] {
            rows.chunks_mut(new.hidden).for_each(|row| row[..old.hidden].fill(0.0));
        }
        second.chunks_mut(new.second).for_each(|row| row[..old.second].fill(0.0));
        value.fill(0.0);
        policy.fill(0.0);
        let mut numbers = net.padded(new);
        for ((number, kept), fresh) in numbers.iter_mut().zip(kept).zip(fresh.iter().cycle()) {
            *number += (1.0 - kept) * fresh;
        }
        files::write(out, &new.encode(&numbers))
    }

    fn shape(&self, old: Shape) -> Result<Shape> {
        let size = |asked: Option<usize>, old: usize, name: &str| {
            ensure!(asked.is_none_or(|asked| asked >= old), "the net has {old} {name} already");
            Ok(asked.unwrap_or(old))
        };
        let width = size(self.width, old.width, "numbers in a point's vector")?;
        let shape = Shape {
            width,
            hidden: size(self.hidden, old.hidden, "hidden units")?,
            mixed: size(self.mixed, old.mixed, "mixed numbers")?,
            regional: width,
            second: size(self.second, old.second, "units in a second layer")?.max(SECOND),
        };
        shape.check().map_err(Error::msg)?;
        Ok(shape)
    }
}
