//! How other threads steer a running search.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use once_cell::sync::OnceCell;
use web_time::Instant;

/// Steers one search from other threads. Use a new one for each search.
#[derive(Debug, Default)]
pub struct Signals {
    stop: AtomicBool,
    starts_pondering: bool,
    ponder_hit: OnceCell<Instant>,
}

impl Signals {
    /// For a search on the opponent's time: its clock starts at [`Signals::ponder_hit`].
    pub fn pondering() -> Self {
        Self { starts_pondering: true, ..Self::default() }
    }

    /// Makes the search answer now.
    pub fn stop(&self) {
        self.stop.store(true, Relaxed);
    }

    /// The opponent played the expected move, so the clock is running.
    pub fn ponder_hit(&self) {
        self.ponder_hit.get_or_init(Instant::now);
    }

    #[inline]
    #[doc(hidden)]
    pub fn is_stopped(&self) -> bool {
        self.stop.load(Relaxed)
    }

    #[doc(hidden)]
    pub fn is_pondering(&self) -> bool {
        self.starts_pondering && self.ponder_hit.get().is_none()
    }

    /// When the clock of a search that began at `started` began to run; `None` while pondering.
    #[doc(hidden)]
    pub fn clock_start(&self, started: Instant) -> Option<Instant> {
        if self.starts_pondering { self.ponder_hit.get().copied() } else { Some(started) }
    }
}
