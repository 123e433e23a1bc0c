//! The progress bar of every long job.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar that stands at `done` of `all`, and is cleared when it is dropped.
pub fn bar(units: &'static str, done: u64, all: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {prefix}, {eta} left {msg}");
    let bar = ProgressBar::new(all)
        .with_style(style.expect("the template is well formed"))
        .with_prefix(units)
        .with_position(done)
        .with_finish(ProgressFinish::AndClear);
    bar.reset_eta();
    bar
}
