//! `trilude._native`: the library's calls with Python's types. The package in `../trilude` gives
//! them their classes and documentation, and `_native.pyi` there lists them.

mod backgammon;
mod call;
mod checkers;
mod engine;
mod gomoku;
mod position;
mod records;

#[pyo3::pymodule]
mod _native {
    use std::ffi::OsString;
    use std::path::PathBuf;
    use std::process::ExitCode;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::backgammon::{
        assess, count_race, count_side, dice, evaluate, men, nactate, read_nactation, rollout,
    };
    #[pymodule_export]
    use crate::checkers::{Tables, pieces};
    #[pymodule_export]
    use crate::engine::Engine;
    #[pymodule_export]
    use crate::gomoku::{Prover, chains, forbidden, stones};
    #[pymodule_export]
    use crate::position::Position;
    #[pymodule_export]
    use crate::records::{Record, read, review, write};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the command line. `program` starts another copy of it.
    #[pyfunction]
    fn main(py: Python, program: PathBuf, arguments: Vec<OsString>) -> u8 {
        let status = py.detach(|| trilude::run_as(program, arguments));
        (0..=u8::MAX).find(|&code| ExitCode::from(code) == status).unwrap_or(1)
    }
}
