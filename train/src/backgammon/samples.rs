//! Labelled positions, and their file.
//!
//! The file's body is a count of 8 bytes that is the writer's to use, then 84 bytes a sample: both
//! sides' men by place, five chances as floats, and three equities with the cube, which are NaN if
//! unknown. Version 1 lacks those. Numbers are little-endian.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilude_backgammon::board::Board;
use trilude_backgammon::engine::eval::{Chances, Nets};
use trilude_core::sealed::Format;

use super::cube::Cubeful;
use crate::learn::Losses;
use crate::{files, pool};

const FORMAT: Format = Format { name: "file of backgammon samples", magic: *b"TBGS", version: 2 };
const PLACES: usize = 26;

/// A board whose mover is on roll, and what the nets should say of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub board: Board,
    /// Noise can put these out of range, and clipping them would bias their mean.
    pub target: Chances,
    /// For money, if the mover does not double.
    pub cubeful: Option<Cubeful>,
}

impl Sample {
    /// Its record in a file.
    pub fn bytes(&self) -> impl Iterator<Item = u8> {
        let men = [self.board.mover(), self.board.opponent()].map(|men| men.counts());
        let cubeful = self.cubeful.map_or([f32::NAN; 3], |cubeful| cubeful.0);
        let floats = self.target.to_array().into_iter().chain(cubeful);
        men.into_iter().flatten().chain(floats.flat_map(f32::to_le_bytes))
    }

    /// 0 with contact and 1 in a race.
    pub fn class(&self) -> usize {
        usize::from(!self.board.has_contact())
    }

    /// Counts the squared error in equity of an estimate, by class.
    pub fn add_loss(&self, estimate: Chances, losses: &mut Losses) {
        losses.add(self.class(), (estimate.equity() - self.target.equity()).powi(2));
    }
}

pub fn encode<'a>(count: u64, samples: impl Iterator<Item = &'a Sample>) -> Vec<u8> {
    let mut bytes = count.to_le_bytes().to_vec();
    samples.flat_map(Sample::bytes).for_each(|byte| bytes.push(byte));
    FORMAT.seal(&bytes)
}

/// The count and the samples.
pub fn decode(file: &[u8]) -> Result<(u64, Vec<Sample>)> {
    let (version, body) = FORMAT.open_any_version(file).map_err(anyhow::Error::msg)?;
    let (count, body) = body.split_first_chunk().context("it is empty")?;
    let records = body.chunks_exact(2 * PLACES + 4 * if version == 1 { 5 } else { 8 });
    ensure!(records.remainder().is_empty(), "it is cut short");
    Ok((u64::from_le_bytes(*count), records.map(sample).collect::<Result<_>>()?))
}

/// The samples of all the files.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in paths {
        samples.extend(files::read(path.as_ref(), decode)?.1);
    }
    Ok(samples)
}

fn sample(record: &[u8]) -> Result<Sample> {
    let (sides, floats) = record.split_at(2 * PLACES);
    let (sides, floats) = (sides.as_chunks().0, floats.as_chunks().0);
    let float =
        |index: usize| floats.get(index).map_or(f32::NAN, |&bytes| f32::from_le_bytes(bytes));
    let cubeful = Cubeful(std::array::from_fn(|index| float(5 + index)));
    Ok(Sample {
        board: Board::new(&sides[0], &sides[1])?,
        target: std::array::from_fn(float).into(),
        cubeful: (!cubeful.0[0].is_nan()).then_some(cubeful),
    })
}

/// The squared errors in equity of the nets as the engine runs them.
pub fn losses(nets: &Nets, samples: &[Sample]) -> Losses {
    let shares = samples.chunks(samples.len().div_ceil(pool::threads()).max(1));
    let mut shares: Vec<_> = shares.map(|samples| (samples, Losses::default())).collect();
    pool::each(&mut shares, &|(samples, total)| {
        let mut losses = Losses::default();
        samples.iter().for_each(|sample| sample.add_loss(nets.evaluate(sample.board), &mut losses));
        *total = losses;
    });
    let mut total = Losses::default();
    shares.into_iter().for_each(|(_, losses)| total += losses);
    total
}
