//! The database as positions and their entries.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use trilude_core::Game;

use super::entry::Entry;
use super::key::{Key, Place};
use super::store::Store;
use crate::{Move, Position};

/// An open database. Its clones share the file.
#[derive(Clone)]
pub struct Database {
    store: Arc<Store>,
    path: PathBuf,
}

/// A move that leads to a known position.
pub struct Child {
    pub mv: Move,
    pub key: Key,
    pub entry: Entry,
}

/// What [`Database::prune`] does with a position.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pruning {
    /// Deletes it, and all that follows from it.
    Delete,
    Keep,
    /// Keeps it, and goes on to those that follow.
    Descend,
}

fn decode(bytes: &[u8]) -> io::Result<Entry> {
    Entry::from_bytes(bytes).ok_or_else(|| io::Error::other("an entry is damaged"))
}

/// The empty points of a game that goes on, each with the key that a stone there leads to.
pub(super) fn successors(position: &Position) -> Vec<(Move, Key)> {
    let points = position.free().moves().into_iter().filter(|mv| mv.is_point());
    points.filter_map(|mv| Some((mv, Place::after(position, mv)?.key))).collect()
}

impl Database {
    /// Opens a database, and creates it if there is no such file.
    pub fn open(path: &Path) -> io::Result<Self> {
        let store = Store::open(path).map_err(|error| {
            io::Error::other(format!(
                "cannot open {} as an analysis database: {error}",
                path.display()
            ))
        })?;
        Ok(Self { store: Arc::new(store), path: path.canonicalize()? })
    }

    /// Whether this is its file, by whatever name.
    pub fn is_at(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| path == self.path)
    }

    fn read<'a>(&self, keys: impl Iterator<Item = &'a Key>) -> io::Result<Vec<Option<Entry>>> {
        let values = self.store.read(&keys.map(|key| key.0.as_slice()).collect::<Vec<_>>())?;
        values.into_iter().map(|bytes| bytes.as_deref().map(decode).transpose()).collect()
    }

    pub fn get(&self, key: &Key) -> io::Result<Option<Entry>> {
        Ok(self.read([key].into_iter())?.pop().flatten())
    }

    /// Moves that come to the same are all listed.
    pub fn children(&self, position: &Position) -> io::Result<Vec<Child>> {
        let moves = successors(position);
        let entries = self.read(moves.iter().map(|(_, key)| key))?;
        let child = |((mv, key), entry): (_, Option<_>)| Some(Child { mv, key, entry: entry? });
        Ok(moves.into_iter().zip(entries).filter_map(child).collect())
    }

    /// Replaces an entry, or with none deletes it.
    pub fn set(&self, key: &Key, entry: Option<&Entry>) -> io::Result<()> {
        self.store.write(&[(&key.0, entry.map(Entry::to_bytes))])
    }

    /// Adds to what is known, by [`Entry::merged`]: all of it or, on an error or a crash, none.
    pub fn add(&self, entries: impl IntoIterator<Item = (Key, Entry)>) -> io::Result<()> {
        let mut news = BTreeMap::<Key, Entry>::new();
        for (key, entry) in entries {
            let entry = news.remove(&key).into_iter().fold(entry, Entry::merged);
            news.insert(key, entry);
        }
        let olds = self.read(news.keys())?;
        let changes = news.iter().zip(olds).filter_map(|((key, new), old)| {
            let merged = old.iter().cloned().fold(new.clone(), Entry::merged);
            (old.as_ref() != Some(&merged)).then(|| (key.0.as_slice(), Some(merged.to_bytes())))
        });
        let changes: Vec<_> = changes.collect();
        if changes.is_empty() { Ok(()) } else { self.store.write(&changes) }
    }

    /// In the order of the keys.
    pub fn for_each(&self, mut visit: impl FnMut(Key, Entry)) -> io::Result<()> {
        self.store.scan(|key, value| decode(value).map(|entry| visit(Key(key.to_vec()), entry)))
    }

    pub fn entries(&self) -> io::Result<Vec<(Key, Entry)>> {
        let mut entries = Vec::new();
        self.for_each(|key, entry| entries.push((key, entry)))?;
        Ok(entries)
    }

    /// Deletes those of the positions after this one that `choose` says, and returns how many.
    pub fn prune(
        &self,
        position: &Position,
        choose: impl Fn(&Entry) -> Pruning,
    ) -> io::Result<usize> {
        let (mut pending, mut seen) = (vec![(position.free(), false)], HashSet::new());
        while let Some((position, is_doomed)) = pending.pop() {
            for child in self.children(&position)? {
                let pruning = if is_doomed { Pruning::Delete } else { choose(&child.entry) };
                let (mut next, is_doomed) = (position.clone(), pruning == Pruning::Delete);
                if pruning != Pruning::Keep && seen.insert((child.key, is_doomed)) {
                    pending.extend(next.play(child.mv).ok().map(|()| (next, is_doomed)));
                }
            }
        }
        let doomed = seen.iter().filter(|(_, is_doomed)| *is_doomed);
        let changes: Vec<_> = doomed.map(|(key, _)| (key.0.as_slice(), None)).collect();
        self.store.write(&changes).map(|()| changes.len())
    }
}

/// Empty entries for the positions that led to this one, so that it can be found from the start.
pub fn way_to(position: &Position) -> impl Iterator<Item = (Key, Entry)> {
    let stones: Vec<_> = position.stones().collect();
    let rules = position.rules();
    (0..stones.len()).filter_map(move |count| {
        let place = Place::new(rules, stones[..count].iter().copied(), stones[count].1)?;
        Some((place.key, Entry::default()))
    })
}
