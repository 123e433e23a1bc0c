//! The file: a redb store, in which every change is whole and on disk once it returns.

use std::io;
use std::path::Path;

use redb::{ReadableDatabase, ReadableTable, TableDefinition, TableError};

const POSITIONS: TableDefinition<&[u8], &[u8]> = TableDefinition::new("positions");
const ABOUT: TableDefinition<&str, u32> = TableDefinition::new("trilude-gomoku-database");
const VERSION: u32 = 1;
const CACHE_BYTES: usize = 16 << 20;

pub struct Store(redb::Database);

fn failed(error: impl Into<redb::Error>) -> io::Error {
    match error.into() {
        redb::Error::DatabaseAlreadyOpen => io::Error::other("another program has it open"),
        redb::Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
            io::Error::other("it is none; Rapfi's .db and RenLib's .lib are imported into one")
        }
        other => io::Error::other(other.to_string()),
    }
}

impl Store {
    pub fn open(path: &Path) -> io::Result<Self> {
        let mut builder = redb::Builder::new();
        builder.set_cache_size(CACHE_BYTES).set_check_integrity_on_open(true);
        let store = Self(builder.create(path).map_err(failed)?);
        let reading = store.0.begin_read().map_err(failed)?;
        let version = match reading.open_table(ABOUT) {
            Ok(about) => about.get("version").map_err(failed)?.map(|version| version.value()),
            Err(TableError::TableDoesNotExist(_)) => None,
            Err(error) => return Err(failed(error)),
        };
        let is_new = reading.list_tables().map_err(failed)?.next().is_none();
        drop(reading);
        match version {
            Some(VERSION) => {}
            Some(other) => {
                let why = format!("its version is {other}, and this program reads {VERSION}");
                return Err(io::Error::other(why));
            }
            None if is_new => {
                let writing = store.0.begin_write().map_err(failed)?;
                writing
                    .open_table(ABOUT)
                    .map_err(failed)?
                    .insert("version", VERSION)
                    .map_err(failed)?;
                writing.open_table(POSITIONS).map_err(failed)?;
                writing.commit().map_err(failed)?;
            }
            None => return Err(io::Error::other("it is some other program's store")),
        }
        Ok(store)
    }

    pub fn read(&self, keys: &[&[u8]]) -> io::Result<Vec<Option<Vec<u8>>>> {
        let reading = self.0.begin_read().map_err(failed)?;
        let table = reading.open_table(POSITIONS).map_err(failed)?;
        let read =
            |&key: &&[u8]| Ok(table.get(key).map_err(failed)?.map(|value| value.value().to_vec()));
        keys.iter().map(read).collect()
    }

    /// Stores each value, or with none removes the key.
    pub fn write(&self, changes: &[(&[u8], Option<Vec<u8>>)]) -> io::Result<()> {
        let writing = self.0.begin_write().map_err(failed)?;
        let mut table = writing.open_table(POSITIONS).map_err(failed)?;
        for (key, value) in changes {
            match value {
                Some(value) => table.insert(*key, value.as_slice()).map_err(failed)?,
                None => table.remove(*key).map_err(failed)?,
            };
        }
        drop(table);
        writing.commit().map_err(failed)
    }

    pub fn scan(&self, mut visit: impl FnMut(&[u8], &[u8]) -> io::Result<()>) -> io::Result<()> {
        let reading = self.0.begin_read().map_err(failed)?;
        let table = reading.open_table(POSITIONS).map_err(failed)?;
        for row in table.range(..).map_err(failed)? {
            let (key, value) = row.map_err(failed)?;
            visit(key.value(), value.value())?;
        }
        Ok(())
    }
}
