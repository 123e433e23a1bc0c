//! Where the parts of a player's weights lie, and the net that training starts from.

use std::path::Path;

use anyhow::Result;
use rand::{Rng as _, SeedableRng as _};
use trilude_gomoku::net::file::{FORMAT, PLAYERS, STEPS_PER_UNIT, lengths};

use crate::{Random, files};

/// The sizes of a net. One that is read from a file has its own.
#[derive(Clone, Copy, clap::Args)]
#[group(id = "shape", conflicts_with = "net")]
pub struct Shape {
    /// The length of a point's vector in a new net
    #[arg(long, default_value_t = 64)]
    pub width: usize,
    /// The hidden units of a new net
    #[arg(long, default_value_t = 32)]
    pub hidden: usize,
}

/// The fields of [`trilude_gomoku::net::file::Player`].
pub struct Parts<T> {
    pub outlines: T,
    pub patterns: T,
    pub bias: T,
    pub hidden: T,
    pub hidden_bias: T,
    pub value: T,
    pub direct: T,
    pub policy: T,
    pub steering: T,
    pub nearness: T,
}

impl Shape {
    /// How many numbers a player's weights have.
    #[inline(always)]
    pub fn size(self) -> usize {
        lengths(self.width, self.hidden).iter().sum()
    }

    /// Where the bias starts. The rows come before it.
    #[inline(always)]
    pub fn bias(self) -> usize {
        lengths(self.width, self.hidden)[..2].iter().sum()
    }

    #[inline(always)]
    pub fn parts<T>(self, mut numbers: &[T]) -> Parts<&[T]> {
        self.split(|length| numbers.split_off(..length))
    }

    #[inline(always)]
    pub fn parts_mut<T>(self, mut numbers: &mut [T]) -> Parts<&mut [T]> {
        self.split(|length| numbers.split_off_mut(..length))
    }

    #[inline(always)]
    fn split<T>(self, mut take: impl FnMut(usize) -> Option<T>) -> Parts<T> {
        let lengths = lengths(self.width, self.hidden);
        let mut part = |nth: usize| take(lengths[nth]).expect("these are a player's numbers");
        Parts {
            outlines: part(0),
            patterns: part(1),
            bias: part(2),
            hidden: part(3),
            hidden_bias: part(4),
            value: part(5),
            direct: part(6),
            policy: part(7),
            steering: part(8),
            nearness: part(9),
        }
    }

    fn sizes(self) -> [usize; 5] {
        let [players, outlines, patterns, ..] = FORMAT.sizes.map(|size| size.most);
        [players, outlines, patterns, self.width, self.hidden]
    }

    /// The file of all the players' weights.
    pub fn encode(self, weights: &[f32]) -> Vec<u8> {
        FORMAT
            .write(self.sizes(), weights.iter().map(|real| (real * STEPS_PER_UNIT).round() as i16))
    }

    /// The net file at `path`, or else that of a net of this shape that knows nothing.
    pub fn starting_net(self, path: Option<&Path>) -> Result<Vec<u8>> {
        if let Some(path) = path {
            return files::read_net(path, &FORMAT);
        }
        FORMAT.check(self.sizes()).map_err(anyhow::Error::msg)?;
        let (mut random, mut weights) = (Random::seed_from_u64(0), vec![0.0; self.size()]);
        let Parts { outlines, patterns, bias, hidden, value, policy, .. } =
            self.parts_mut(&mut weights);
        // A sum of more terms starts from smaller ones.
        let (wide, deep) = ((64.0 / self.width as f32).sqrt(), (32.0 / self.hidden as f32).sqrt());
        let sizes = [0.03, 0.2, 0.1 * wide, 0.05 * deep, 0.05 * wide];
        for (numbers, size) in [outlines, patterns, hidden, value, policy].into_iter().zip(sizes) {
            numbers.fill_with(|| random.random_range(-size..size));
        }
        bias.fill(-0.1);
        Ok(self.encode(&weights.repeat(PLAYERS)))
    }
}

/// The shape of a net file, and all the players' weights.
pub fn decode(file: &[u8]) -> Result<(Shape, Vec<f32>)> {
    let ([.., width, hidden], weights) = FORMAT.read(file).map_err(anyhow::Error::msg)?;
    let reals = weights.into_iter().map(|whole| f32::from(whole) / STEPS_PER_UNIT);
    Ok((Shape { width, hidden }, reals.collect()))
}
