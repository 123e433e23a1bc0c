//! The files of a game: the one that holds it in progress, and its record.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use trilude_core::job::write_atomically;

use crate::review::saved::{MAX_BYTES, Saved};
use crate::review::{Format, Recorded};

pub fn read(path: &Path) -> Result<Saved> {
    Saved::parse(&trilude_core::text::read(path, MAX_BYTES)?)
}

pub fn write(saved: &Saved, path: &Path) -> Result<()> {
    write_atomically(path, &serde_json::to_vec_pretty(saved)?)
        .with_context(|| format!("cannot save the game in {}", path.display()))
}

fn first_free(name: impl Fn(u64) -> PathBuf) -> PathBuf {
    (1..).map(name).find(|name| !name.exists()).expect("the numbers do not end")
}

/// Keeps a copy of the file that is about to be replaced, under a name that is free.
pub fn set_aside(path: &Path) -> Result<()> {
    if path.is_file() {
        let free = first_free(|number| path.with_added_extension(number.to_string()));
        fs::copy(path, &free).with_context(|| format!("cannot copy {}", path.display()))?;
        notice!("What was there before is kept in {}.", free.display());
    }
    Ok(())
}

/// A free name for a record, beside the saved game.
pub fn record_path<G: Recorded>(saved: &Path) -> PathBuf {
    let (stem, extension) = (saved.file_stem().unwrap_or_default(), G::FORMAT.extension());
    first_free(|number| saved.with_file_name(format!("{}-{number}.{extension}", stem.display())))
}

/// Refuses a name that promises another format than the game's usual one.
pub fn check_record_name<G: Recorded>(name: &str) -> Result<()> {
    let usual = G::FORMAT.extension();
    ensure!(
        Format::of_name(name).is_none_or(|format| format.extension() == usual),
        "the record is a .{usual} file; `trilude convert` turns that into other formats"
    );
    Ok(())
}

/// Writes the game, or each game of the match, in the game's usual format.
pub fn export<G: Recorded>(saved: &Saved, path: &Path) -> Result<()> {
    let text: String = G::saved_records(saved)?.iter().map(G::writer()).collect();
    write_atomically(path, text.as_bytes())
        .with_context(|| format!("cannot write {}", path.display()))
}
