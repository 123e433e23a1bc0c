//! Shows how far a build or a check has come.

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use trilude_checkers::endgame::Slice;
use trilude_checkers::endgame::build::Job;

/// Progress on stderr: a bar on a terminal, and elsewhere a line for each twentieth of the work.
pub struct Progress {
    pub bar: ProgressBar,
    total: u64,
}

impl Progress {
    const LINES: u64 = 20;

    pub fn new(jobs: &[Job]) -> Result<Self> {
        let total = jobs.iter().map(|job| job.positions).sum::<u64>().max(1);
        let style = ProgressStyle::with_template("{bar:30} {percent}%, {eta} left  {msg}")?;
        Ok(Self { bar: ProgressBar::new(total).with_style(style), total })
    }

    pub fn advance(&self, slice: Slice, positions: u64) {
        let before = self.bar.position();
        self.bar.inc(positions);
        self.bar.set_message(slice.to_string());
        let after = before + positions;
        let line = |done: u64| done * Self::LINES / self.total;
        if self.bar.is_hidden() && line(after) > line(before) {
            notice!("{:3}%  {slice}", after * 100 / self.total);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
