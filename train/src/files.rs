//! Reading and writing files, with errors that name them.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use trilude_core::job::write_atomically;
use trilude_nn::file::NetFormat;

pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    let parsed = std::fs::read(path).map_err(Into::into).and_then(|bytes| parse(&bytes));
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

/// The contents of a net file that is sound.
pub fn read_net<const N: usize>(path: &Path, format: &NetFormat<N>) -> Result<Vec<u8>> {
    read(path, |file| format.read(file).map(|_| file.to_vec()).map_err(anyhow::Error::msg))
}

pub fn write(path: &Path, contents: &[u8]) -> Result<()> {
    write_atomically(path, contents).with_context(|| format!("cannot write {}", path.display()))
}

/// Where a job keeps its unfinished work: `OUT.CHECKSUM.EXTENSION`. The checksum is of all that
/// the result depends on, so a job with other inputs neither resumes from it nor overwrites it.
pub fn unfinished(out: &Path, inputs: &[&[u8]], extension: &str) -> PathBuf {
    let mut checksum = crc32fast::Hasher::new();
    inputs.iter().for_each(|input| checksum.update(input));
    out.with_added_extension(format!("{:08x}.{extension}", checksum.finalize()))
}
