//! Which analysis database Yixin-Board has chosen, and the files that it exchanges with it.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use trilude_core::text::{Charset, UTF_8};
use trilude_gomoku::Rule;
use trilude_protocols::gomocup::database::FileVerb;

use super::brain::Brain;
use crate::Engine as _;

#[derive(Default)]
pub struct Files {
    /// The last one that was named.
    path: Option<PathBuf>,
    pub is_read_only: bool,
}

impl Files {
    /// The keys of `INFO` that [`Files::inform`] takes.
    pub const KEYS: [&str; 3] = ["database", "usedatabase", "database_readonly"];

    pub fn inform(&mut self, brain: &mut Brain, key: &str, value: &str) -> Result<()> {
        let is_on = value.trim() != "0";
        match key {
            "database" => self.open(brain, Path::new(value))?,
            "usedatabase" if is_on => {
                let folder = trilude_core::folders::data_folder();
                if self.path.is_none() {
                    std::fs::create_dir_all(&folder)?;
                }
                self.open(brain, &self.path.clone().unwrap_or(folder.join("gomoku.tdb")))?;
            }
            "usedatabase" => brain.set_option("Database", "")?,
            _ => {
                brain.set_option("DatabaseReadOnly", &is_on.to_string())?;
                self.is_read_only = is_on;
            }
        }
        Ok(())
    }

    fn open(&mut self, brain: &mut Brain, path: &Path) -> Result<()> {
        brain.set_option("Database", &path.to_string_lossy())?;
        self.path = Some(path.into());
        Ok(())
    }

    /// Returns what the user is to be told.
    pub fn obey(
        &mut self,
        brain: &mut Brain,
        verb: FileVerb,
        path: &str,
        rule: Rule,
    ) -> Result<Vec<String>> {
        if verb == FileVerb::Set {
            self.open(brain, Path::new(path))?;
            return Ok(vec![format!("The database is {path}")]);
        }
        let database = brain.database().context("no database is in use")?;
        let (done, exchanged) = if verb == FileVerb::ToLibrary {
            ("Wrote", database.export(Path::new(path), rule, UTF_8)?)
        } else {
            ensure!(!self.is_read_only, "the database is read-only");
            ("Read", database.import(Path::new(path), rule, &Charset::new(None))?)
        };
        let summary = format!("{done} {} positions", exchanged.positions);
        Ok(exchanged.warnings.into_iter().chain([summary]).collect())
    }
}
