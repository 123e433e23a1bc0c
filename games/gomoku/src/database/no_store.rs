//! WebAssembly has no files, and so no store.

use std::io;
use std::path::Path;

pub enum Store {}

impl Store {
    pub fn open(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn read(&self, _: &[&[u8]]) -> io::Result<Vec<Option<Vec<u8>>>> {
        match *self {}
    }

    pub fn write(&self, _: &[(&[u8], Option<Vec<u8>>)]) -> io::Result<()> {
        match *self {}
    }

    pub fn scan(&self, _: impl FnMut(&[u8], &[u8]) -> io::Result<()>) -> io::Result<()> {
        match *self {}
    }
}
