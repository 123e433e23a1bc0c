//! Backgammon on the board: dice, the cube and the score of a match.

mod insight;
mod stages;

use anyhow::{Context as _, Error, Result};
use serde_json::{Value, json};
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::nactation::{Names, Spelling};
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::{Engine, Move, Position, Rules, tutor};
use trilude_core::job::derive_seed;

use super::call::{Call, Engines};
use super::files;
use super::hosted::{Hosted, side};
use super::position::Place;
use crate::page::backgammon_cells::{MEN, PLACES};
use crate::page::{Candidate, Ending};
use crate::{Game, Limits, Line, Score, Side};

/// GNU Backgammon's 2-ply.
const USUAL_DEPTH: u32 = 3;

/// Who has the opening throw.
fn starter(seed: u64) -> Side {
    side((derive_seed(seed, u64::MAX) % 2) as u32)
}

fn equity(score: Score) -> f32 {
    if let Score::Equity(equity) = score { equity } else { score.centi() as f32 / 100.0 }
}

/// Gives candidates their names in Nactation.
fn named(position: &Position, rows: impl Iterator<Item = (Move, Candidate)>) -> Vec<Candidate> {
    let names = Names::of(position);
    let name = |mv| names.as_ref()?.write(mv, Spelling::Customary);
    rows.map(|(mv, candidate)| Candidate { name: name(mv), ..candidate }).collect()
}

impl Hosted for Position {
    const THRESHOLDS: [f64; 3] = [tutor::THRESHOLD as f64, 0.08, 0.16];

    /// Each level has a depth of its own.
    fn play_limits() -> Limits {
        Limits::default()
    }

    fn analysis_limits(deep: bool) -> Limits {
        Limits::depth(USUAL_DEPTH + u32::from(deep))
    }

    fn begin(rules: &Rules, seed: u64) -> Self {
        Self::opening(Self::start(rules).stakes(), starter(seed))
    }

    fn from_cells(cells: &[u32], rules: &Rules) -> Result<Self> {
        let [_, roller, _, high, low, cube, owner, first, second, match_length, crawford] =
            cells[..MEN].try_into()?;
        let small = |number: u32| u8::try_from(number).unwrap_or(u8::MAX);
        let roller = side(roller);
        // Those that are off follow from the rest.
        let men = |side: Side| {
            let places = &cells[MEN + side.index() * PLACES..];
            std::array::from_fn(|place| if place == 0 { 0 } else { small(places[place]) })
        };
        let stakes = Stakes {
            cube,
            cube_owner: owner.checked_sub(1).map(side),
            score: [first, second],
            match_length,
            crawford: crawford > 0,
            ..Self::start(rules).stakes()
        };
        let phase = Dice::new(small(high), small(low)).map_or(Phase::Turn, Phase::Play);
        Self::new(Board::new(&men(roller), &men(!roller))?, roller, phase, stakes)
            .map_err(Error::msg)
    }

    fn label(&self, mv: Move) -> String {
        match mv.0 {
            Action::Drop => "Pass".into(),
            action => format!("{action:?}"),
        }
    }

    fn embellish_view(&self, view: &mut Value) {
        if let Some(dice) = self.dice() {
            view["stages"] = json!(stages::of(self, dice));
        }
    }

    fn candidates(&self, engine: Option<&Engine>, lines: &[Line<Move>]) -> Vec<Candidate> {
        let row = |line: &Line<Move>| {
            let mv = line.moves[0];
            let chances = engine.and_then(|engine| engine.chances(mv)).map(|it| it.to_array());
            (mv, Candidate::new(self, mv, equity(line.score), chances))
        };
        named(self, lines.iter().map(row))
    }

    fn loss(best: Score, played: Score) -> f64 {
        (equity(best) - equity(played)).into()
    }

    /// The engine takes what wins it the match, or is as much as it expects from playing on.
    fn resignation(&self, engine: &Engine, side: Side, level: u32) -> Option<u32> {
        let (stakes, level) = (self.stakes(), level.min(3));
        let points = stakes.points(level);
        let rollers = engine.assess(self, &Limits::depth(2)).chances.equity();
        let expected = if self.roller() == side { -rollers } else { rollers };
        let is_enough = stakes.away(!side).is_some_and(|away| points >= away)
            || points >= stakes.points(self.worst_loss(side).into())
            || level as f32 + 0.01 >= expected;
        is_enough.then_some(points)
    }

    fn answer(engines: &Engines<Self>, call: &mut Call) -> Result<Value> {
        match call.ask() {
            "next" => next(call),
            "played" => files::played::<Self>(call, |one, other| {
                one.board() == other.board() && one.dice() == other.dice()
            }),
            "assess" => engines.with(|engine| insight::assess(engine, call)),
            "rollout" => engines.with(|engine| insight::rollout(engine, call)),
            _ => Err(call.unknown()),
        }
    }
}

/// The score after a game, and the start of the next unless the match is won.
fn next(call: &Call) -> Result<Value> {
    let (stakes, ending) = (Place::<Position>::of(call)?.position.stakes(), call.field("ending")?);
    let winner = Ending::side(&ending).context("backgammon has no draws")?;
    let starter = starter(call.field("seed")?);
    let next = stakes.next_game(winner, ending.points);
    let start = next.map(|stakes| Position::opening(stakes, starter).to_string());
    Ok(json!({ "score": stakes.score_after(winner, ending.points), "start": start }))
}
