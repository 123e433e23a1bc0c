//! Boards with the results to be learned, and their files.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, anyhow, ensure};
use trilude_checkers::board::Board;
use trilude_core::Side;
use trilude_core::job::write_atomically;
use trilude_core::sealed::Format;

const FORMAT: Format = Format { name: "checkers sample file", magic: *b"TRCS", version: 1 };

/// Black's pieces, White's pieces, the kings, and a word with the target above the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

pub fn write(path: &Path, samples: &[Sample]) -> Result<()> {
    let words = samples.iter().flat_map(|sample| sample.0);
    let body: Vec<_> = words.flat_map(u32::to_le_bytes).collect();
    write_atomically(path, &FORMAT.seal(&body)).with_context(|| path.display().to_string())
}

pub fn read(paths: &[PathBuf]) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    for path in paths {
        let file = fs::read(path).with_context(|| path.display().to_string())?;
        let body = FORMAT.open(&file).map_err(|why| anyhow!("{}: {why}", path.display()))?;
        let records = body.as_chunks().0.as_chunks().0;
        samples.extend(records.iter().map(|words: &[_; 4]| Sample(words.map(u32::from_le_bytes))));
    }
    ensure!(!samples.is_empty(), "there are no samples");
    Ok(samples)
}
