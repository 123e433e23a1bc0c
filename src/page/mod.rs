//! Games as the browser board draws them, and the board as a page that is one file.
//!
//! The board knows no rules. It gets a position as a list of numbers, its *cells*, and a move as
//! the cells that it changes. web/src/wire.ts declares the same shapes.

mod backgammon;
mod checkers;
mod depicted;
mod file;
mod gomoku;
mod ply;
mod sheet;

pub(crate) use backgammon::cells as backgammon_cells;
pub(crate) use depicted::{Cells, Depicted};
pub(crate) use file::{Page, SCRIPT, STYLE, head};
pub(crate) use gomoku::{cells as gomoku_cells, index_of};
pub(crate) use ply::{Candidate, Ending, Lead, Ply, Shown, change};
pub(crate) use sheet::{Heading, Lister, Sheet, match_report};
