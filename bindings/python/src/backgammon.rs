//! What is backgammon's own.

use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use trilude::backgammon::{self, CubeEquities, Position as Board, RolloutRequest, SideCount};
use trilude::{Game, Side};
use trilude_core::with;

use crate::call::{Given, interruptible, limits, positive, refusal};
use crate::engine::Engine;
use crate::position::Position;

const PLACES: usize = 26;

/// Each side's men by place, and its pips.
#[pyfunction]
pub fn men(position: &Position) -> PyResult<[(Vec<u32>, u32); 2]> {
    let position = position.get()?;
    let counts = |side| backgammon::men(position, side).map(u32::from).into();
    Ok(Side::BOTH.map(|side| (counts(side), backgammon::pips(position, side))))
}

#[pyfunction]
pub fn dice(position: &Position) -> PyResult<Option<(u8, u8)>> {
    Ok(backgammon::dice(position.get()?).map(Into::into))
}

#[pyfunction]
pub fn nactate(position: &Position, play: &str) -> PyResult<Option<String>> {
    let position: &Board = position.get()?;
    Ok(backgammon::nactate(position, position.parse_move(play).map_err(refusal)?))
}

#[pyfunction]
pub fn read_nactation(position: &Position, name: &str) -> PyResult<String> {
    let position: &Board = position.get()?;
    Ok(position.format_move(backgammon::read_nactation(position, name).map_err(refusal)?))
}

#[derive(IntoPyObject)]
pub struct Cube {
    action: &'static str,
    no_double: f32,
    double_take: f32,
    double_pass: f32,
    double_beaver: Option<f32>,
}

impl Cube {
    fn new(cube: CubeEquities) -> Self {
        let CubeEquities { no_double, double_take, double_pass, double_beaver, .. } = cube;
        Self { action: cube.action(), no_double, double_take, double_pass, double_beaver }
    }
}

/// The chances, the equity, and the cube decision if there is one.
#[pyfunction]
pub fn assess(
    py: Python,
    engine: &Engine,
    position: &Position,
    given: Given,
) -> PyResult<([f32; 5], f32, Option<Cube>)> {
    let (position, limits): (&Board, _) = (position.get()?, limits(given)?);
    if position.outcome().is_some() {
        return Err(refusal("the game is over"));
    }
    interruptible(py, |signals| {
        let found = engine.lock::<Board>()?.assess_until(position, &limits, signals);
        let cube = found.may_double.then(|| Cube::new(found.cube));
        Ok((found.chances.to_array(), found.equity, cube))
    })
}

/// Takes two sides' men for each board, and gives five 32-bit floats for each.
#[pyfunction]
pub fn evaluate<'py>(
    py: Python<'py>,
    engine: &Engine,
    boards: &[u8],
) -> PyResult<Bound<'py, PyByteArray>> {
    let boards: &[[[u8; PLACES]; 2]] = bytemuck::try_cast_slice(boards).map_err(refusal)?;
    let chances = interruptible(py, |signals| {
        let (engine, mut chances) = (engine.lock::<Board>()?, Vec::with_capacity(boards.len()));
        for [mover, opponent] in boards.iter().take_while(|_| !signals.is_stopped()) {
            let found = backgammon::evaluate(&engine, mover, opponent);
            let row = chances.len();
            chances.push(found.map_err(|why| refusal(format!("row {row}: {why}")))?.to_array());
        }
        Ok(chances)
    })?;
    Ok(PyByteArray::new(py, bytemuck::cast_slice(&chances)))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Rolling {
    trials: i64,
    seed: u64,
    depth: i64,
    truncate: Option<i64>,
    plays: Vec<String>,
    top: i64,
    target_error: Option<f32>,
}

/// The move, its chances, its equity, the standard error of that, and the trials.
type Rolled = (String, [f32; 5], f32, f32, u64);

#[pyfunction]
pub fn rollout(
    py: Python,
    engine: &Engine,
    position: &Position,
    rolling: Rolling,
) -> PyResult<(Vec<Rolled>, Option<Cube>)> {
    let position: &Board = position.get()?;
    let plays = rolling.plays.iter().map(|play| position.parse_move(play).map_err(refusal));
    let request = with!(
        RolloutRequest::default(),
        trials = positive("trials", rolling.trials)?,
        seed = rolling.seed,
        depth = positive("depth", rolling.depth)?,
        truncation = rolling.truncate.map(|turns| positive("truncate", turns)).transpose()?,
        plays = plays.collect::<PyResult<_>>()?,
        top = positive("top", rolling.top)?,
        target_error = rolling.target_error,
    );
    let found = interruptible(py, |signals| {
        let engine = &mut *engine.lock::<Board>()?;
        backgammon::rollout(engine, position, &request, signals, &mut |_| {}).map_err(refusal)
    })?;
    let lines = found.lines.iter().map(|(mv, it)| {
        (position.format_move(*mv), it.chances.to_array(), it.equity, it.equity_error, it.trials)
    });
    Ok((lines.collect(), found.cube.map(Cube::new)))
}

#[derive(IntoPyObject)]
pub struct Count {
    pipples: f64,
    effective_pips: f64,
    wastage: f64,
    is_exact: bool,
}

impl Count {
    fn new(side: &SideCount) -> Self {
        let (pipples, effective_pips) = (side.pipples(), side.effective_pips());
        Self { pipples, effective_pips, wastage: side.wastage(), is_exact: side.is_exact() }
    }
}

#[pyfunction]
pub fn count_side(py: Python, engine: &Engine, men: &str) -> PyResult<Count> {
    interruptible(py, |_| {
        Ok(Count::new(&backgammon::count_side(&*engine.lock::<Board>()?, men).map_err(refusal)?))
    })
}

/// The counts of the side on roll and of the other, and the first's chance.
#[pyfunction]
pub fn count_race(
    py: Python,
    engine: &Engine,
    position: &Position,
) -> PyResult<(Count, Count, f64)> {
    interruptible(py, |_| {
        let counts = backgammon::count_race(&*engine.lock::<Board>()?, position.get()?);
        let [roller, other] = counts.map_err(refusal)?;
        Ok((Count::new(&roller), Count::new(&other), roller.beats(&other)))
    })
}
