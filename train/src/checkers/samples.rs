//! Boards with the results to be learned, and their files.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use bytemuck::{Pod, Zeroable};
use trilude_checkers::board::Board;
use trilude_core::Side;
use trilude_core::sealed::Format;

use crate::files;

const FORMAT: Format = Format { name: "checkers sample file", magic: *b"TRCS", version: 1 };

/// Black's pieces, White's pieces, the kings, and a word with the target above the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Sample([u32; 4]);

impl Sample {
    /// `target` is the expected result for the side to move, from 0 to 1.
    pub fn new(board: &Board, target: f32) -> Self {
        let [black, white, kings] = board.masks();
        let target = (target * f32::from(u16::MAX)).round() as u32;
        Self([black, white, kings, target << 16 | board.turn().index() as u32])
    }

    pub fn board(&self) -> Result<Board, String> {
        let [black, white, kings, rest] = self.0;
        let turn = if rest & 1 == 0 { Side::First } else { Side::Second };
        Board::from_masks(black, white, kings, turn)
    }

    pub fn target(self) -> f32 {
        (self.0[3] >> 16) as f32 / f32::from(u16::MAX)
    }
}

pub fn checksum(samples: &[Sample]) -> u32 {
    crc32fast::hash(bytemuck::cast_slice(samples))
}

pub fn encode(samples: &[Sample]) -> Vec<u8> {
    let words = samples.iter().flat_map(|sample| sample.0);
    FORMAT.seal(&words.flat_map(u32::to_le_bytes).collect::<Vec<_>>())
}

/// The samples of all the files. Each has a board.
pub fn read(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in paths {
        files::read(path, |file| {
            let (records, rest) = FORMAT.open(file).map_err(anyhow::Error::msg)?.as_chunks::<16>();
            ensure!(rest.is_empty(), "it is cut short");
            samples.reserve(records.len());
            for (number, record) in (1..).zip(records) {
                let sample = Sample(bytemuck::cast::<_, [u32; 4]>(*record).map(u32::from_le));
                sample.board().map_err(|why| anyhow!("in sample {number}, {why}"))?;
                samples.push(sample);
            }
            Ok(())
        })?;
    }
    Ok(samples)
}
