//! What is checkers' own.

use std::path::PathBuf;

use pyo3::prelude::*;
use trilude::Game;
use trilude::checkers::{self, TableValue};

use crate::call::{refusal, warn};
use crate::position::Position;

/// Each piece's square and side, and whether it is a king.
#[pyfunction]
pub fn pieces(position: &Position) -> PyResult<Vec<(u8, usize, bool)>> {
    let pieces = checkers::pieces(position.get()?);
    Ok(pieces.iter().map(|piece| (piece.square, piece.side.index(), piece.is_king)).collect())
}

#[pyclass(frozen, module = "trilude._native")]
pub struct Tables(checkers::Tables);

/// The result and the MTC.
type Value = (String, Option<u32>);
/// The position's value, each move's, and the best line.
type Probe = (Value, Vec<(String, Value)>, Vec<String>);

#[pymethods]
impl Tables {
    #[new]
    fn new(folder: Option<PathBuf>) -> Self {
        Self(checkers::Tables::open(folder.unwrap_or_else(trilude_core::folders::default_tables)))
    }

    fn probe(&self, py: Python, position: &Position) -> PyResult<Option<Probe>> {
        let position: &checkers::Position = position.get()?;
        let probe = py.detach(|| self.0.probe(position));
        warn(py, self.0.take_warnings())?;
        let probe = match probe {
            Err(miss) if miss.is_absence() => return Ok(None),
            probe => probe.map_err(refusal)?,
        };
        let value = |value: TableValue| (value.wdl.to_string(), value.mtc);
        let moves = probe.moves.iter().map(|&(mv, its)| (position.format_move(mv), value(its)));
        Ok(Some((value(probe.value), moves.collect(), position.format_line(&probe.line))))
    }
}
