//! Reviews backgammon: the equity that each play and cube decision gives up, and the luck of each
//! throw.
//!
//! The [`Analyst`] writes a note on each move, as the readers of analysed files do. All else comes
//! from the notes: a game's findings, and a [`MatchReport`].

mod analyst;
mod figures;
mod kinds;
pub(crate) mod report;
mod text;
mod verdicts;

pub(crate) use analyst::Analyst;
pub(crate) use figures::{Costs, Thresholds};
pub(crate) use kinds::{DecisionKind, PositionKind};
pub(crate) use report::{MatchReport, Matches, Mistake};
