//! Other files, into a database and out of it.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use trilude_core::job::write_atomically;
use trilude_core::text::{Charset, Encoding};

use super::positions::Database;
use super::{rapfi, tree};
use crate::library::renlib;
use crate::{Rule, Rules};

const REDB_MAGIC: &[u8] = b"redb";

/// What came of an import or an export.
pub struct Exchanged {
    pub positions: usize,
    pub warnings: Vec<String>,
}

fn is_lib(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("lib"))
}

fn named(path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("{}: {error}", path.display()))
}

impl Database {
    /// Adds another database, a RenLib library or Rapfi's .db. A library names no rule, and is
    /// read under `rule`. Nothing of a damaged file is added.
    pub fn import(&self, path: &Path, rule: Rule, charset: &Charset) -> io::Result<Exchanged> {
        let mut warnings = Vec::new();
        let mut input = BufReader::new(File::open(path).map_err(|error| named(path, &error))?);
        let head = input.fill_buf().map_err(|error| named(path, &error))?;
        let entries =
            if head.starts_with(REDB_MAGIC) {
                Self::open(path)?.entries()
            } else if head.starts_with(renlib::MAGIC) || is_lib(path) {
                renlib::read(input, charset).map_err(io::Error::other).map(|file| {
                    let (entries, cut) =
                        tree::from_library(&file.library, Rules { rule, ..renlib::rules() });
                    warnings = file.warnings;
                    warnings.extend((cut > 0).then(|| {
                        format!("{cut} lines are cut at a move that {rule} does not allow")
                    }));
                    entries
                })
            } else {
                rapfi::read(input, charset)
            };
        let entries = entries.map_err(|error| named(path, &error))?;
        if let Some(damage) = charset.damage() {
            return Err(named(
                path,
                &io::Error::other(format!("{damage}; name its encoding with --encoding")),
            ));
        }
        let positions = entries.len();
        self.add(entries).map(|()| Exchanged { positions, warnings })
    }

    /// Writes a RenLib library of one rule if the file's name ends in .lib, and else Rapfi's .db.
    pub fn export(
        &self,
        path: &Path,
        rule: Rule,
        encoding: &'static Encoding,
    ) -> io::Result<Exchanged> {
        if self.is_at(path) {
            return Err(named(path, &io::Error::other("it is the database itself")));
        }
        let entries = self.entries()?;
        let ((bytes, positions), why) = if is_lib(path) {
            let written = tree::to_library(&entries, Rules { rule, ..renlib::rules() })
                .and_then(|(library, count)| Ok((renlib::write(&library, encoding)?, count)));
            let why = format!("a library holds what {rule} on 15x15 reaches from the empty board");
            (written.map_err(io::Error::other)?, why)
        } else {
            (rapfi::write(&entries)?, "Rapfi has no caro".into())
        };
        write_atomically(path, &bytes).map_err(|error| named(path, &error))?;
        let left_out = entries.len() - positions;
        let warning = (left_out > 0).then(|| format!("{left_out} positions are left out: {why}"));
        Ok(Exchanged { positions, warnings: warning.into_iter().collect() })
    }
}
