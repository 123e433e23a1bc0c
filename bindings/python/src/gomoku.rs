//! What is gomoku's own.

use parking_lot::Mutex;
use pyo3::prelude::*;
use trilude::gomoku::{self, Attack, Move, Verdict};

use crate::call::{Given, interruptible, limits};
use crate::position::Position;

fn names(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

/// Each stone's point and side, oldest first.
#[pyfunction]
pub fn stones(position: &Position) -> PyResult<Vec<(String, usize)>> {
    let stones = position.get::<gomoku::Position>()?.stones();
    Ok(stones.map(|(point, side)| (point.to_string(), side.index())).collect())
}

#[pyfunction]
pub fn forbidden(position: &Position) -> PyResult<Vec<String>> {
    Ok(names(&position.get::<gomoku::Position>()?.forbidden()))
}

/// Whether each chain is a delay, and its moves.
#[pyfunction]
pub fn chains(position: &Position) -> PyResult<Vec<(bool, Vec<String>)>> {
    let chains = gomoku::chains(position.get()?);
    Ok(chains.iter().map(|chain| (chain.attack == Attack::Vcf, names(&chain.moves))).collect())
}

/// The result and the line.
type Solution = (&'static str, Vec<String>);

fn solution(verdict: &Verdict) -> Solution {
    match verdict {
        Verdict::Win(line) => ("win", names(line)),
        Verdict::NoWin => ("none", Vec::new()),
        Verdict::Unknown => ("unknown", Vec::new()),
    }
}

fn attack(fours_only: bool) -> Attack {
    if fours_only { Attack::Vcf } else { Attack::Vct }
}

#[pyclass(frozen, module = "trilude._native")]
#[derive(Default)]
pub struct Prover(Mutex<gomoku::Prover>);

#[pymethods]
impl Prover {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn solve(
        &self,
        py: Python,
        position: &Position,
        vcf: bool,
        given: Given,
    ) -> PyResult<Solution> {
        let (position, limits) = (position.get()?, limits(given)?);
        interruptible(py, |signals| {
            Ok(solution(&self.0.lock().solve(position, attack(vcf), &limits, signals).verdict))
        })
    }

    /// The threat, the moves that are safe, and those that are unsettled.
    fn defences(
        &self,
        py: Python,
        position: &Position,
        vcf: bool,
        given: Given,
    ) -> PyResult<(Solution, Vec<String>, Vec<String>)> {
        let (position, limits) = (position.get()?, limits(given)?);
        interruptible(py, |signals| {
            let found = self.0.lock().defences(position, attack(vcf), &limits, signals);
            Ok((solution(&found.threat), names(&found.safe), names(&found.unsettled)))
        })
    }
}
