//! A position of any game.

use std::any::Any;

use pyo3::prelude::*;
use trilude::records::Recorded;
use trilude::{Game, backgammon, checkers, gomoku};
use trilude_core::{Plugin, rules};

use crate::call::refusal;

/// Evaluates an expression in which `$position` is the position type of the named game.
macro_rules! with_game {
    ($name:expr, $position:ident => $body:expr) => {
        match $name {
            <trilude::checkers::Position as trilude::Game>::NAME => {
                type $position = trilude::checkers::Position;
                $body
            }
            <trilude::gomoku::Position as trilude::Game>::NAME => {
                type $position = trilude::gomoku::Position;
                $body
            }
            _ => {
                type $position = trilude::backgammon::Position;
                $body
            }
        }
    };
}
pub(crate) use with_game;

/// A value of one game's type, such as its position or its engine.
pub struct OfGame {
    pub game: &'static str,
    value: Box<dyn Any + Send + Sync>,
}

impl OfGame {
    pub fn new<G: Game>(value: impl Any + Send + Sync) -> Self {
        Self { game: G::NAME, value: Box::new(value) }
    }

    pub fn get<G: Game, T: Any>(&self) -> PyResult<&T> {
        let wrong = || refusal(format!("expected {}, not {}", G::NAME, self.game));
        self.value.downcast_ref().ok_or_else(wrong)
    }
}

pub fn game_named(name: &str) -> PyResult<&'static str> {
    let names = [checkers::Position::NAME, gomoku::Position::NAME, backgammon::Position::NAME];
    let known = names.into_iter().find(|&known| known == name);
    known.ok_or_else(|| refusal(format!("the games are {}", names.join(", "))))
}

/// The winner's index, the points and the reason.
pub type Outcome = (Option<usize>, u32, &'static str);

pub fn outcome(outcome: trilude::Outcome) -> Outcome {
    (outcome.winner.map(trilude::Side::index), outcome.points, outcome.reason)
}

#[pyclass(frozen, module = "trilude._native")]
pub struct Position(pub OfGame);

impl Position {
    pub fn of<G: Recorded>(position: G) -> Self {
        Self(OfGame::new::<G>(position))
    }

    pub fn get<G: Recorded>(&self) -> PyResult<&G> {
        self.0.get::<G, G>()
    }
}

#[pymethods]
impl Position {
    #[new]
    fn new(game: &str, text: &str, rules: Vec<(String, String)>) -> PyResult<Self> {
        with_game!(game_named(game)?, G => {
            let position = rules::read::<G>(&rules).and_then(|rules| G::parse(text.trim(), &rules));
            position.map(Self::of).map_err(refusal)
        })
    }

    fn game(&self) -> &'static str {
        self.0.game
    }

    fn text(&self) -> PyResult<String> {
        with_game!(self.0.game, G => Ok(self.get::<G>()?.to_string()))
    }

    fn rules(&self) -> PyResult<Vec<(&'static str, String)>> {
        with_game!(self.0.game, G => Ok(rules::write::<G>(&self.get::<G>()?.rules_in_force())))
    }

    fn turn(&self) -> PyResult<usize> {
        with_game!(self.0.game, G => Ok(self.get::<G>()?.turn().index()))
    }

    fn outcome(&self) -> PyResult<Option<Outcome>> {
        with_game!(self.0.game, G => Ok(self.get::<G>()?.outcome().map(outcome)))
    }

    fn legal_moves(&self) -> PyResult<Vec<String>> {
        with_game!(self.0.game, G => {
            let position = self.get::<G>()?;
            Ok(position.moves().into_iter().map(|mv| position.format_move(mv)).collect())
        })
    }

    /// The position after a move, and the move as it is written.
    fn after(&self, text: &str) -> PyResult<(Self, String)> {
        with_game!(self.0.game, G => {
            let before = self.get::<G>()?;
            let mut after = before.clone();
            let mv = after.play_text(text).map_err(refusal)?;
            Ok((Self::of(after), before.format_move(mv)))
        })
    }

    fn throw(&self, random: u64) -> PyResult<Option<String>> {
        with_game!(self.0.game, G => {
            let position = self.get::<G>()?;
            Ok(position.throw(random).map(|mv| position.format_move(mv)))
        })
    }

    fn diagram(&self) -> PyResult<String> {
        with_game!(self.0.game, G => Ok(self.get::<G>()?.diagram()))
    }

    fn svg(&self, best: Option<&str>) -> PyResult<String> {
        with_game!(self.0.game, G => {
            let position = self.get::<G>()?;
            let best = best.map(|text| position.parse_move(text)).transpose().map_err(refusal)?;
            Ok(position.draw(best).to_svg())
        })
    }
}
