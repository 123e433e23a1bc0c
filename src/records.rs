//! Recorded games of all three kinds: reading, reviewing and writing them.

pub use crate::api::records::{ReadError, ReadOptions, Reader, Record, Recorded, write};
pub use crate::api::review::{Mistake, Report, Reviewer};
pub use crate::review::findings::Severity;
