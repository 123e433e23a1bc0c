//! Labelled positions, and their file.
//!
//! The file's body is a count of 8 bytes that is the writer's to use, then 72 bytes a sample: both
//! sides' men by place, and five chances as floats. Numbers are little-endian.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilude_backgammon::board::Board;
use trilude_backgammon::engine::eval::{Chances, Nets};
use trilude_core::sealed::Format;

use crate::learn::Losses;
use crate::{files, pool};

const FORMAT: Format = Format { name: "file of backgammon samples", magic: *b"TBGS", version: 1 };
const PLACES: usize = 26;
const SAMPLE_BYTES: usize = 2 * PLACES + 5 * 4;

/// A board whose mover is on roll, and what the nets should say of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub board: Board,
    pub target: Chances,
}

impl Sample {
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
    for Sample { board, target } in samples {
        bytes.extend(board.mover().counts());
        bytes.extend(board.opponent().counts());
        bytes.extend(target.to_array().map(f32::to_le_bytes).as_flattened());
    }
    FORMAT.seal(&bytes)
}

/// The count and the samples.
pub fn decode(file: &[u8]) -> Result<(u64, Vec<Sample>)> {
    let body = FORMAT.open(file).map_err(anyhow::Error::msg)?;
    let (count, body) = body.split_first_chunk().context("it is empty")?;
    let (records, rest) = body.as_chunks();
    ensure!(rest.is_empty(), "it is cut short");
    Ok((u64::from_le_bytes(*count), records.iter().map(sample).collect::<Result<_>>()?))
}

/// The samples of all the files.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in paths {
        samples.extend(files::read(path.as_ref(), decode)?.1);
    }
    Ok(samples)
}

fn sample(record: &[u8; SAMPLE_BYTES]) -> Result<Sample> {
    let (sides, chances) = record.split_at(2 * PLACES);
    let (sides, chances) = (sides.as_chunks().0, chances.as_chunks().0);
    let target = std::array::from_fn(|index| f32::from_le_bytes(chances[index]));
    Ok(Sample { board: Board::new(&sides[0], &sides[1])?, target: target.into() })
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
