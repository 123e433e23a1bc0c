//! Labelled positions, and their file.
//!
//! The file's body is a count of 8 bytes that is the writer's to use, then 72 bytes a sample: both
//! sides' men by place, and five chances as floats. Numbers are little-endian.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use trilude_backgammon::board::Board;
use trilude_backgammon::engine::eval::{Chances, Nets};
use trilude_core::job::write_atomically;
use trilude_core::sealed::Format;

const FORMAT: Format = Format { name: "file of backgammon samples", magic: *b"TBGS", version: 1 };
const PLACES: usize = 26;
const SAMPLE_BYTES: usize = 2 * PLACES + 5 * 4;

/// A board whose mover is on roll, and what the nets should say of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sample {
    pub board: Board,
    pub target: Chances,
}

pub fn write<'a>(path: &Path, count: u64, samples: impl Iterator<Item = &'a Sample>) -> Result<()> {
    let mut bytes = count.to_le_bytes().to_vec();
    for Sample { board, target } in samples {
        bytes.extend(board.mover().counts());
        bytes.extend(board.opponent().counts());
        bytes.extend(target.to_array().map(f32::to_le_bytes).as_flattened());
    }
    write_atomically(path, &FORMAT.seal(&bytes))
        .with_context(|| format!("cannot write {}", path.display()))
}

/// The count and the samples.
pub fn read(path: &Path) -> Result<(u64, Vec<Sample>)> {
    let parse = || {
        let bytes = std::fs::read(path)?;
        let body = FORMAT.open(&bytes).map_err(anyhow::Error::msg)?;
        let (count, body) = body.split_first_chunk().context("it is empty")?;
        let (records, rest) = body.as_chunks();
        ensure!(rest.is_empty(), "it is cut short");
        Ok((u64::from_le_bytes(*count), records.iter().map(decode).collect::<Result<_>>()?))
    };
    parse().with_context(|| format!("cannot read {}", path.display()))
}

fn decode(record: &[u8; SAMPLE_BYTES]) -> Result<Sample> {
    let (sides, chances) = record.split_at(2 * PLACES);
    let (sides, chances) = (sides.as_chunks().0, chances.as_chunks().0);
    let target = std::array::from_fn(|index| f32::from_le_bytes(chances[index]));
    Ok(Sample { board: Board::new(&sides[0], &sides[1])?, target: target.into() })
}

/// The root mean square error in equity, with contact and in races.
pub fn errors(nets: &Nets, samples: &[Sample]) -> [f64; 2] {
    [true, false].map(|contact| {
        let (mut count, mut squares) = (0u32, 0.0);
        for sample in samples.iter().filter(|sample| sample.board.has_contact() == contact) {
            count += 1;
            squares +=
                f64::from(nets.evaluate(sample.board).equity() - sample.target.equity()).powi(2);
        }
        (squares / f64::from(count.max(1))).sqrt()
    })
}
