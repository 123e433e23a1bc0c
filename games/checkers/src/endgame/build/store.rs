//! Keeps finished sheets and lists of moves in memory, within a limit.

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use parking_lot::Mutex;
use trilude_tables::Error;

use super::grid::Grid;
use super::moves::{ArmyList, Route, Steps, route_bytes, routes};
use crate::endgame::layout::{Group, Sheet, Slice};
use crate::endgame::storage::TableFolder;

/// Why work on the tables ended early.
#[derive(Clone, Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Table(#[from] Error),
    #[error("an MTC in the slice {0} exceeds 255, the most that its file can hold")]
    TooLong(Slice),
    #[error("the work was cancelled")]
    Cancelled,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Key {
    ArmyList(Group),
    Steps(Group),
    Routes(Group, u8),
    Transposed(Sheet),
}

struct Item {
    value: Arc<dyn Any + Send + Sync>,
    bytes: usize,
    last_use: u64,
}

#[derive(Default)]
struct Memory {
    items: HashMap<Key, Item>,
    bytes: usize,
    limit: usize,
    clock: u64,
}

impl Memory {
    /// Drops what was used longest ago. What is in use stays, and is charged to its user.
    fn trim(&mut self) {
        if self.bytes <= self.limit {
            return;
        }
        let idle = self.items.iter().filter(|(_, item)| Arc::strong_count(&item.value) == 1);
        let mut idle: Vec<_> = idle.map(|(&key, item)| (item.last_use, key)).collect();
        idle.sort_unstable_by_key(|&(last_use, _)| last_use);
        for (_, key) in idle {
            // A little more than is needed goes, so that the next item need not sort again.
            if self.bytes <= self.limit - self.limit / 16 {
                break;
            }
            self.bytes -= self.items.remove(&key).map_or(0, |item| item.bytes);
        }
    }
}

/// What the threads of a build share.
pub struct Store {
    pub files: TableFolder,
    memory: Mutex<Memory>,
    cancelled: AtomicBool,
}

impl Store {
    pub fn new(files: TableFolder, limit: usize) -> Self {
        let memory = Mutex::new(Memory { limit, ..Memory::default() });
        Self { files, memory, cancelled: AtomicBool::new(false) }
    }

    pub fn set_limit(&self, limit: usize) {
        let mut memory = self.memory.lock();
        memory.limit = limit;
        memory.trim();
    }

    /// Makes all work that uses this store end soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn check_cancelled(&self) -> Result<(), BuildError> {
        if self.cancelled.load(Relaxed) { Err(BuildError::Cancelled) } else { Ok(()) }
    }

    pub fn army_list(&self, group: Group) -> Arc<ArmyList> {
        let key = Key::ArmyList(group);
        self.find(key)
            .unwrap_or_else(|| self.keep(key, ArmyList::new(group), ArmyList::bytes(group)))
    }

    pub fn steps(&self, group: Group) -> Arc<Steps> {
        let (key, bytes) = (Key::Steps(group), Steps::bytes(group));
        self.find(key)
            .unwrap_or_else(|| self.keep(key, Steps::new(&self.army_list(group).armies), bytes))
    }

    pub fn routes(&self, group: Group, jumps: u8) -> Arc<Vec<Route>> {
        let (key, bytes) = (Key::Routes(group, jumps), route_bytes(group, jumps));
        self.find(key)
            .unwrap_or_else(|| self.keep(key, routes(&self.army_list(group).armies, jumps), bytes))
    }

    /// A finished sheet that is in memory, with a row for each army that waits: the side that has
    /// just moved.
    pub fn transposed(&self, sheet: Sheet) -> Option<Arc<Grid>> {
        self.find(Key::Transposed(sheet))
    }

    /// Takes a sheet as [`Store::transposed`] gives it. It stays while the caller holds it.
    pub fn publish(&self, sheet: Sheet, transposed: Grid) -> Arc<Grid> {
        let bytes = Grid::bytes(sheet.mover.size(), sheet.waiter.size());
        self.keep(Key::Transposed(sheet), transposed, bytes)
    }

    fn find<T: Any + Send + Sync>(&self, key: Key) -> Option<Arc<T>> {
        let memory = &mut *self.memory.lock();
        let item = memory.items.get_mut(&key)?;
        memory.clock += 1;
        item.last_use = memory.clock;
        Arc::clone(&item.value).downcast().ok()
    }

    fn keep<T: Any + Send + Sync>(&self, key: Key, value: T, bytes: usize) -> Arc<T> {
        if let Some(earlier) = self.find(key) {
            return earlier;
        }
        let value = Arc::new(value);
        let mut memory = self.memory.lock();
        let item = Item { value: value.clone(), bytes, last_use: memory.clock };
        if memory.items.insert(key, item).is_none() {
            memory.bytes += bytes;
        }
        memory.trim();
        value
    }
}
