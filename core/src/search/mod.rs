//! What the three searches share: limits and the clock, the stop signal, threads, the
//! transposition table, tunable numbers, and the shape of their answers.

mod analysis;
mod budget;
mod params;
mod request;
mod signals;
pub mod table;
mod threads;

pub use analysis::{Analysis, Line, Progress, Score};
pub use budget::{Budget, NodeCounter};
pub use params::{Param, Tunable};
pub use request::{Clock, Limits, Request};
pub use signals::Signals;
pub use threads::{STACK_BYTES, run_threads};
/// The clock: that of `std`, except in a web page, where that one panics.
pub use web_time::Instant;
