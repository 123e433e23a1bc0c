//! An engine of any game.

use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;
use trilude::records::Recorded;
use trilude::{Engine as _, Game, Progress, Request, Score, Signals};
use trilude_core::{Plugin, with};

use crate::call::{Given, interruptible, limits, positive, refusal, warn};
use crate::position::{OfGame, Position, game_named, with_game};

#[pyclass(frozen, module = "trilude._native")]
pub struct Engine(OfGame);

#[derive(IntoPyObject)]
pub struct Line {
    pv: Vec<String>,
    score: f64,
    result: Option<&'static str>,
    plies: Option<u32>,
    mtc: Option<u32>,
}

/// The lines, the depth, the nodes and the source.
type Analysis = (Vec<Line>, u32, u64, &'static str);

/// A score as the command line's JSON has it.
pub fn number(score: Score) -> f64 {
    match score {
        Score::Equity(equity) => equity.into(),
        score => score.centi().into(),
    }
}

impl Line {
    fn new<G: Game>(position: &G, line: &trilude::Line<G::Move>) -> Self {
        let (result, plies, mtc) = match line.score {
            Score::Win(plies) => (Some("win"), Some(plies), None),
            Score::Loss(plies) => (Some("loss"), Some(plies), None),
            Score::TableWin(mtc) => (Some("win"), None, mtc),
            Score::TableLoss(mtc) => (Some("loss"), None, mtc),
            Score::TableDraw => (Some("draw"), None, Some(0)),
            _ => (None, None, None),
        };
        Self {
            pv: position.format_line(&line.moves),
            score: number(line.score),
            result,
            plies,
            mtc,
        }
    }
}

impl Engine {
    /// Waits for any other thread that uses the engine, so the GIL must not be held.
    pub fn lock<G: Recorded>(&self) -> PyResult<MutexGuard<'_, G::Engine>> {
        Ok(self.0.get::<G, Mutex<G::Engine>>()?.lock())
    }

    fn think<G: Recorded>(
        &self,
        position: &Position,
        request: &Request<G::Move>,
        signals: &Signals,
        warnings: &mut Vec<String>,
    ) -> PyResult<Analysis> {
        let position = position.get::<G>()?;
        let found = self.lock::<G>()?.search(position, request, signals, &mut |progress| {
            if let Progress::Warning(text) = progress {
                warnings.push(text.to_owned());
            }
        });
        let lines = found.lines.iter().map(|line| Line::new(position, line)).collect();
        Ok((lines, found.depth, found.nodes, found.source.unwrap_or("search")))
    }
}

#[pymethods]
impl Engine {
    #[new]
    fn new(game: &str) -> PyResult<Self> {
        with_game!(game_named(game)?, G => {
            let mut engine = <G as Plugin>::Engine::default();
            let tables = trilude_core::folders::default_tables();
            // Only the games that have tables have the option.
            engine.set_option("Tables", &tables.to_string_lossy()).ok();
            Ok(Self(OfGame::new::<G>(Mutex::new(engine))))
        })
    }

    fn options(&self) -> Vec<&'static str> {
        let options = with_game!(self.0.game, G => <G as Plugin>::Engine::options());
        options.iter().map(|option| option.name).collect()
    }

    fn set_option(&self, py: Python, name: &str, value: &str) -> PyResult<()> {
        py.detach(|| {
            with_game!(self.0.game, G => self.lock::<G>()?.set_option(name, value).map_err(refusal))
        })
    }

    fn new_game(&self, py: Python) -> PyResult<()> {
        py.detach(|| with_game!(self.0.game, G => self.lock::<G>().map(|mut it| it.new_game())))
    }

    /// Searches each position in turn.
    fn search(
        &self,
        py: Python,
        positions: Vec<Py<Position>>,
        given: Given,
        top: i64,
    ) -> PyResult<Vec<Analysis>> {
        let (limits, lines, mut warnings) = (limits(given)?, positive("top", top)?, Vec::new());
        let found = interruptible(py, |signals| {
            let due = positions.iter().take_while(|_| !signals.is_stopped());
            with_game!(self.0.game, G => {
                let request = with!(Request::new(limits), lines);
                due.map(|it| self.think::<G>(it.get(), &request, signals, &mut warnings)).collect()
            })
        })?;
        warn(py, warnings).map(|()| found)
    }
}
