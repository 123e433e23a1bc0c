//! Matches and tournaments between engines.
//!
//! An [`Event`] fixes a numbered schedule of games. Workers play them, each under a referee that
//! talks to the engines through a `Link` and one `Player` for each protocol. Results are committed
//! in the schedule's order to the journal, from which standings, records and the report all follow.

mod adjudication;
mod check;
mod clock;
mod entrant;
mod event;
mod fault;
mod folder;
mod games;
mod generate;
mod history;
mod journal;
mod ledger;
mod link;
mod openings;
mod players;
mod playing;
mod referee;
mod report;
mod result;
mod runner;
mod schedule;
mod seat;
mod standings;
mod suite;
mod summary;
mod swiss;
mod terms;

pub use adjudication::Adjudication;
pub use check::check;
pub use clock::TimeControl;
pub use entrant::{Entrant, Protocol};
pub use event::{Event, Format};
pub use folder::{Folder, State};
pub use generate::{Screen, generate};
pub use journal::recorded_seed;
pub use ledger::merge;
pub use link::{Venue, WireLog, watchdog};
pub use players::checkerboard::host;
pub use report::Watch;
pub use runner::{News, Plan, run};
pub use standings::Standings;
pub use terms::Terms;
pub use trilude_core::stats::Sprt;
