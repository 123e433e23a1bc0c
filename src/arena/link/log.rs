//! The wire log: every line to and from every engine.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use trilude_core::record::one_line;

/// How much of one process's standard error is logged. Nothing else limits it.
const COMPLAINT_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct WireLog(Arc<Shared>);

struct Shared {
    file: File,
    opened: Instant,
    processes: AtomicU64,
}

impl WireLog {
    /// Adds to the file, so that a resumed event keeps what came before.
    pub fn open(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        Ok(Self(Arc::new(Shared { file, opened: Instant::now(), processes: AtomicU64::new(0) })))
    }
}

/// One process's way into the log, if there is one.
#[derive(Clone)]
pub struct Tap {
    log: Option<WireLog>,
    label: String,
    complaint_bytes: Arc<AtomicUsize>,
}

impl Tap {
    pub fn new(log: Option<&WireLog>, name: &str) -> Self {
        let number = log.map_or(0, |log| log.0.processes.fetch_add(1, Relaxed) + 1);
        Self {
            log: log.cloned(),
            label: format!("{name}#{number}"),
            complaint_bytes: Arc::default(),
        }
    }

    pub fn sent(&self, text: &str) {
        text.lines().for_each(|line| self.write("<-", line));
    }

    pub fn received(&self, line: &str) {
        self.write("->", line);
    }

    pub fn complaint(&self, line: &str) {
        if self.complaint_bytes.fetch_add(line.len(), Relaxed) < COMPLAINT_BYTES {
            self.write("!!", line);
        }
    }

    fn write(&self, arrow: &str, line: &str) {
        let Some(WireLog(log)) = &self.log else { return };
        let seconds = log.opened.elapsed().as_secs_f64();
        let entry = format!("{seconds:10.4} {} {arrow} {}\n", self.label, one_line(line));
        // The log is an aid: trouble with it must not cost a game.
        (&log.file).write_all(entry.as_bytes()).ok();
    }
}
