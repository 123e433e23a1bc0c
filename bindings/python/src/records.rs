//! Recorded games.

use pyo3::prelude::*;
use trilude::records::{self, ReadOptions, Reader, Recorded, Reviewer};
use trilude::{Engine as _, Game, Side};
use trilude_core::{Plugin, with};

use crate::call::{Given, interruptible, limits, refusal, warn};
use crate::engine::number;
use crate::position::{OfGame, Outcome, Position, outcome, with_game};

#[pyclass(frozen, module = "trilude._native")]
pub struct Record(OfGame);

impl Record {
    fn of<G: Recorded>(record: records::Record<G>) -> Self {
        Self(OfGame::new::<G>(record))
    }

    fn get<G: Recorded>(&self) -> PyResult<&records::Record<G>> {
        self.0.get::<G, _>()
    }
}

/// The position before each move, and the move as it is written.
fn steps<G: Recorded>(record: &records::Record<G>) -> impl Iterator<Item = (G, String)> {
    let steps = record.positions().zip(record.moves());
    steps.map(|(position, mv)| {
        let text = position.format_move(mv);
        (position, text)
    })
}

#[derive(IntoPyObject)]
pub struct Contents {
    start: Position,
    end: Position,
    moves: Vec<String>,
    comments: Vec<Option<String>>,
    players: (String, String),
    result: Option<Outcome>,
    tags: Vec<(String, String)>,
}

#[pymethods]
impl Record {
    #[new]
    fn new(start: &Position, moves: Vec<String>, players: (String, String)) -> PyResult<Self> {
        with_game!(start.0.game, G => {
            let mut record = records::Record::new(start.get::<G>()?.clone());
            record.set_player(Side::First, &players.0);
            record.set_player(Side::Second, &players.1);
            for text in moves {
                record.end().parse_move(&text).and_then(|mv| record.push(mv)).map_err(refusal)?;
            }
            Ok(Self::of(record))
        })
    }

    fn contents(&self) -> PyResult<Contents> {
        with_game!(self.0.game, G => {
            let record = self.get::<G>()?;
            let moves: Vec<_> = steps(record).map(|(_, text)| text).collect();
            Ok(Contents {
                start: Position::of(record.start().clone()),
                end: Position::of(record.end().clone()),
                comments: (0..moves.len()).map(|it| record.comment(it).map(Into::into)).collect(),
                moves,
                players: Side::BOTH.map(|side| record.player(side).into()).into(),
                result: record.result().map(outcome),
                tags: record.tags().map(|(name, value)| (name.into(), value.into())).collect(),
            })
        })
    }
}

/// The good games of a file, and an error for each bad one.
#[pyfunction]
pub fn read(
    py: Python,
    data: &[u8],
    name: Option<String>,
    format: Option<String>,
    encoding: Option<String>,
    rule: Option<&str>,
) -> PyResult<(Vec<Record>, Vec<String>)> {
    let rule = rule.map(str::parse).transpose().map_err(refusal)?;
    let options = with!(ReadOptions::default(), name, format, encoding, rule);
    let (mut good, mut errors, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    interruptible(py, |signals| {
        let reader = Reader::new(data, &options).map_err(refusal)?;
        with_game!(reader.game(), G => {
            let games = reader.records::<G>().map_err(refusal)?;
            for game in games.take_while(|_| !signals.is_stopped()) {
                match game {
                    Ok(record) => {
                        warnings.extend_from_slice(record.warnings());
                        good.push(Record::of(record));
                    }
                    Err(error) => errors.push(error.to_string()),
                }
            }
        });
        Ok(())
    })?;
    warn(py, warnings).map(|()| (good, errors))
}

#[pyfunction]
pub fn write(games: Vec<Py<Record>>) -> PyResult<String> {
    let Some(first) = games.first() else { return Ok(String::new()) };
    with_game!(first.get().0.game, G => {
        let games = games.iter().map(|game| game.get().get::<G>());
        Ok(records::write(games.collect::<PyResult<Vec<_>>>()?))
    })
}

#[derive(IntoPyObject)]
pub struct Mistake {
    index: usize,
    side: usize,
    severity: &'static str,
    loss: f64,
    better: Vec<String>,
    description: String,
}

#[derive(IntoPyObject)]
pub struct Report {
    mistakes: Vec<Mistake>,
    scores: Vec<Option<f64>>,
    pr: Option<(f64, f64)>,
    summary: Vec<String>,
    annotated: Record,
}

#[pyfunction]
pub fn review(
    py: Python,
    game: &Record,
    given: Given,
    options: Vec<(String, String)>,
) -> PyResult<Report> {
    let limits = Some(limits(given)?).filter(|limits| !limits.is_unlimited());
    with_game!(game.0.game, G => {
        let (record, mut engine) = (game.get::<G>()?, <G as Plugin>::Engine::default());
        for (name, value) in &options {
            engine.set_option(name, value).map_err(refusal)?;
        }
        let report = interruptible(py, |signals| {
            let report = Reviewer::new(engine, limits).review(record, signals, &mut |_, _| {});
            report.ok_or_else(|| refusal("the review was stopped"))
        })?;
        warn(py, report.warnings)?;
        let positions: Vec<G> = record.positions().collect();
        let mistakes = report.mistakes.into_iter().map(|mistake| Mistake {
            index: mistake.index,
            side: mistake.side.index(),
            severity: mistake.severity.name(),
            loss: mistake.loss,
            better: positions[mistake.index].format_line(&mistake.better),
            description: mistake.description,
        });
        Ok(Report {
            mistakes: mistakes.collect(),
            scores: report.scores.into_iter().map(|score| score.map(number)).collect(),
            pr: report.performance_ratings.map(Into::into),
            summary: report.summary,
            annotated: Record::of(report.annotated),
        })
    })
}
