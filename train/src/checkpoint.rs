//! Checkpoints, from which a killed job goes on as if it had not been.
//!
//! After the header come fields in the order in which their owner lists them, each as its length
//! in eight bytes and then its contents. Numbers are little-endian. The version changes with any
//! owner's list.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use trilude_core::sealed::Format;
use trilude_tables::AtomicFile;

use crate::files;

const FORMAT: Format = Format { name: "training checkpoint", magic: *b"TRCK", version: 1 };
const MISFIT: &str = "it was made for another game or shape of net";

/// Saves or loads fields, so that one list of them serves for both.
pub enum Archive<'a> {
    Saving(Vec<u8>),
    Loading(&'a [u8]),
}

impl Archive<'_> {
    pub fn bytes(&mut self, bytes: &mut Vec<u8>) -> Result<()> {
        match self {
            Self::Saving(body) => {
                body.extend((bytes.len() as u64).to_le_bytes());
                body.extend_from_slice(bytes);
            }
            Self::Loading(body) => {
                let (length, mut rest) = body.split_first_chunk().context(MISFIT)?;
                let field = rest.split_off(..usize::try_from(u64::from_le_bytes(*length))?);
                (*bytes, *body) = (field.context(MISFIT)?.to_vec(), rest);
            }
        }
        Ok(())
    }

    pub fn count(&mut self, count: &mut u64) -> Result<()> {
        let mut bytes = count.to_le_bytes().to_vec();
        self.bytes(&mut bytes)?;
        *count = u64::from_le_bytes(bytes.try_into().ok().context(MISFIT)?);
        Ok(())
    }

    pub fn floats(&mut self, floats: &mut [f32]) -> Result<()> {
        let mut bytes: Vec<_> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
        self.bytes(&mut bytes)?;
        ensure!(bytes.len() == size_of_val(floats), MISFIT);
        for (float, &bytes) in floats.iter_mut().zip(bytes.as_chunks().0) {
            *float = f32::from_le_bytes(bytes);
        }
        Ok(())
    }
}

/// Lists the fields of a job's state.
pub type Fields<'a> = &'a mut dyn FnMut(&mut Archive) -> Result<()>;

#[derive(Clone, Copy, clap::Args)]
pub struct Interval {
    /// Seconds between the checkpoints from which a killed run resumes
    #[arg(long, default_value_t = 120, value_name = "SECONDS")]
    save_every: u64,
}

pub struct Checkpoint {
    path: PathBuf,
    interval: Duration,
    saved: Instant,
}

impl Checkpoint {
    pub fn new(path: PathBuf, interval: Interval) -> Self {
        Self { path, interval: Duration::from_secs(interval.save_every), saved: Instant::now() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn is_due(&self) -> bool {
        self.saved.elapsed() >= self.interval
    }

    pub fn save(&mut self, fields: Fields) -> Result<()> {
        let mut archive = Archive::Saving(Vec::new());
        fields(&mut archive)?;
        let Archive::Saving(body) = archive else { unreachable!("an archive keeps its direction") };
        files::write(&self.path, &FORMAT.seal(&body))?;
        self.saved = Instant::now();
        Ok(())
    }

    /// Returns whether there was a checkpoint to load.
    pub fn load(&self, fields: Fields) -> Result<bool> {
        if !self.path.exists() {
            return Ok(false);
        }
        files::read(&self.path, |file| {
            let mut archive = Archive::Loading(FORMAT.open(file).map_err(anyhow::Error::msg)?);
            fields(&mut archive)?;
            ensure!(matches!(archive, Archive::Loading([])), MISFIT);
            Ok(true)
        })
    }

    pub fn remove(self) -> Result<()> {
        // A kill may have left half of the next one.
        for path in [AtomicFile::partial_path(&self.path), self.path] {
            if path.exists() {
                std::fs::remove_file(&path).with_context(|| path.display().to_string())?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_come_back_only_to_the_list_that_saved_them() {
        let folder = tempfile::tempdir().unwrap();
        let mut checkpoint = Checkpoint::new(folder.path().join("c"), Interval { save_every: 0 });
        assert!(!checkpoint.load(&mut |_| unreachable!()).unwrap());
        checkpoint.save(&mut |archive| archive.floats(&mut [0.5, -3.0, 1e-30])).unwrap();
        let mut floats = [0.0; 3];
        assert!(checkpoint.load(&mut |archive| archive.floats(&mut floats)).unwrap());
        assert_eq!(floats, [0.5, -3.0, 1e-30]);
        let misfits: [Fields; 4] = [
            &mut |_| Ok(()),
            &mut |archive| archive.floats(&mut [0.0; 4]),
            &mut |archive| archive.count(&mut 0),
            &mut |archive| archive.floats(&mut [0.0; 3]).and_then(|()| archive.count(&mut 0)),
        ];
        for fields in misfits {
            assert_eq!(checkpoint.load(fields).unwrap_err().root_cause().to_string(), MISFIT);
        }
    }
}
