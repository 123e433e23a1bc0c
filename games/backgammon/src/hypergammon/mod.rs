//! Hypergammon, solved: a table of every position, and the solver that builds it.

mod sides;
mod solver;
mod table;

pub use solver::{Sweep, build};
pub use table::{MOST_MEN, Table, Values, path};
