//! What Trilude's three games share: the traits that they implement, limits and the clock, threads,
//! the transposition table, options, game trees and the statistics of matches.
//!
//! This crate is internal and may change in any release. The `trilude` crate re-exports the stable
//! part; members that are hidden from its documentation are not in that part.

pub mod drawing;
mod error;
pub mod folders;
pub mod game;
pub mod job;
mod options;
mod plugin;
pub mod record;
mod rule_spec;
pub mod rules;
pub mod sealed;
pub mod search;
pub mod stats;
pub mod text;

pub use error::Error;
pub use game::{Engine, Game, Outcome, Side};
pub use options::{OptionKind, OptionSpec, OptionValue};
pub use plugin::Plugin;
pub use search::{Analysis, Clock, Limits, Line, Progress, Request, Score, Signals};

/// Struct update syntax for the public types, which are non-exhaustive so that they can grow.
///
/// ```
/// use trilude_core::{Limits, with};
///
/// let limits = with!(Limits::depth(5), nodes = Some(1000));
/// assert_eq!((limits.depth, limits.nodes), (Some(5), Some(1000)));
/// ```
#[macro_export]
macro_rules! with {
    ($base:expr, $($field:ident $(= $value:expr)?),+ $(,)?) => {{
        let mut updated = $base;
        $(updated.$field = $crate::with!(@value $field $($value)?);)+
        updated
    }};
    (@value $field:ident) => { $field };
    (@value $field:ident $value:expr) => { $value };
}
