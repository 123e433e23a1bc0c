//! Works out distances that no file gives, so that a won game makes progress with WDL alone.
//!
//! Until the next conversion a game stays within one sheet and its mirror. Solving those again
//! from the WDL files takes a moment, on a thread of its own so that no move waits too long.

use std::path::Path;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Duration;

use once_cell::sync::OnceCell;
use parking_lot::Mutex;

use super::build::{Solution, Store, round_memory, solve};
use super::layout::{Place, Sheet};
use super::storage::{TableFolder, mtc};

/// Sheets that would need more memory than this are left to the search.
const MOST_BYTES: usize = 512 << 20;
/// The memory for finished sheets that are not in use.
const SPARE_BYTES: usize = 64 << 20;
const POLL: Duration = Duration::from_micros(500);

/// Empty if the work failed.
type Distances = Vec<(Sheet, Vec<Option<Box<mtc::Block>>>)>;

struct Task {
    round: Vec<Sheet>,
    store: Arc<Store>,
    distances: Arc<OnceCell<Distances>>,
    thread: Option<JoinHandle<()>>,
}

impl Task {
    /// `None` where no thread can be started, which leaves the ending to the search.
    fn start(folder: &Path, round: Vec<Sheet>) -> Option<Self> {
        let store = Arc::new(Store::new(TableFolder::with_built_in(folder), SPARE_BYTES));
        let distances = Arc::new(OnceCell::new());
        let (sheets, used, answer) = (round.clone(), Arc::clone(&store), Arc::clone(&distances));
        let thread = std::thread::Builder::new().spawn(move || {
            let keep = |(solution, _): (Solution, _)| (solution.sheet, solution.distances);
            let solved = solve(&used, &sheets).unwrap_or_default();
            answer.get_or_init(|| solved.into_iter().map(keep).collect());
            used.set_limit(0);
        });
        Some(Self { round, store, distances, thread: Some(thread.ok()?) })
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.store.cancel();
        self.thread.take().map(JoinHandle::join);
    }
}

/// The distances of the sheets that were last asked for.
#[derive(Default)]
pub struct Recovery {
    task: Mutex<Option<Task>>,
}

impl Recovery {
    /// Starts on `sheet` unless that has been done, and waits until it is solved or `give_up`.
    pub fn solve(&self, folder: &Path, sheet: Sheet, give_up: &dyn Fn() -> bool) {
        let distances = {
            let mut task = self.task.lock();
            match task.as_ref().filter(|task| task.round.contains(&sheet)) {
                Some(task) => Arc::clone(&task.distances),
                None if round_memory(&sheet.round()) > MOST_BYTES => return,
                None => match Task::start(folder, sheet.round()) {
                    Some(started) => Arc::clone(&task.insert(started).distances),
                    None => return,
                },
            }
        };
        while distances.get().is_none() && !give_up() {
            std::thread::sleep(POLL);
        }
    }

    /// What an MTC file would hold for `place`, if that has been worked out.
    pub fn distance(&self, place: Place) -> Option<u8> {
        let task = self.task.lock();
        let sheets = task.as_ref()?.distances.get()?;
        let (_, blocks) = sheets.iter().find(|(sheet, _)| *sheet == place.sheet)?;
        Some(mtc::at(&blocks[place.block()], place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::endgame::Slice;

    #[test]
    fn every_ending_of_six_pieces_is_within_the_limit() {
        for round in Slice::all(6, 6).into_iter().flat_map(Slice::rounds) {
            assert!(round_memory(&round) <= MOST_BYTES, "{round:?}");
        }
    }
}
