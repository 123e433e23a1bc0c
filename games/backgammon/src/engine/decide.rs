//! Turns the values that a search finds into ranked plays and cube actions.

use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::root::{self, EvalContext, Ranked};
use crate::board::Dice;
use crate::position::{Action, Move, Phase, Position};
use trilude_core::{Line, Request, Score};

/// A move, and what it is worth to the side that makes it.
#[derive(Clone, Copy, Debug)]
pub struct Rated {
    pub mv: Move,
    pub equity: f32,
    pub chances: Chances,
}

impl Rated {
    pub fn line(&self) -> Line<Move> {
        Line::new(Score::Equity(self.equity), vec![self.mv])
    }
}

/// A position before its throw, as the side on roll sees it.
#[derive(Clone, Copy, Debug)]
pub struct Assessment {
    pub chances: Chances,
    /// With the best cube action, and at the score.
    pub equity: f32,
    pub cube: CubeEquities,
    /// Whether the side on roll has a cube that is of any use to it.
    pub may_double: bool,
    pub depth: u32,
    /// The table that the answer came from, if it came from one.
    pub source: Option<&'static str>,
}

/// Values a position as it stood before any dice or double that it shows.
pub fn assess(search: &Lookahead, position: &Position, context: &EvalContext) -> Assessment {
    let (depth, value) = root::value_before_throw(search, position.board(), context, |_, _| {});
    let may_double = search.ladder().mover_may_double() && position.phase() != Phase::Opening;
    let cube = search.ladder().choice(&value.equities);
    let equity = if may_double { cube.no_double.max(cube.doubled()) } else { cube.no_double };
    let source = search.source(position.board());
    Assessment { chances: value.chances, equity, cube, may_double, depth, source }
}

pub fn choose_play(
    search: &Lookahead,
    position: &Position,
    dice: Dice,
    request: &Request<Move>,
    context: &EvalContext,
    report: &mut impl FnMut(u32, Vec<Rated>),
) {
    let plays = allowed(position.board().plays(dice), |&(play, _)| Action::Play(play), request);
    let rated = |&Ranked { choice, equity }: &Ranked| Rated {
        mv: Move(Action::Play(choice.play)),
        equity,
        chances: choice.value.chances,
    };
    root::rank_plays(search, position.board(), &plays, context, |depth, ranked| {
        report(depth, ranked.iter().map(rated).collect());
    });
}

/// Decides whether to double, or how to answer a double.
pub fn choose_cube_action(
    search: &Lookahead,
    position: &Position,
    request: &Request<Move>,
    context: &EvalContext,
    report: &mut impl FnMut(u32, Vec<Rated>),
) {
    root::value_before_throw(search, position.board(), context, |depth, value| {
        let mut cube = search.ladder().choice(&value.equities);
        cube.double_take += context.error(position.board());
        report(depth, rank_cube_actions(position, &cube, value.chances, request));
    });
}

/// `cube` and `chances` are the roller's.
fn rank_cube_actions(
    position: &Position,
    cube: &CubeEquities,
    chances: Chances,
    request: &Request<Move>,
) -> Vec<Rated> {
    // The sort is stable, so ties go to the action that is listed first.
    let (mut actions, chances) = if position.phase() == Phase::Doubled {
        let beaver = cube.double_beaver.map(|equity| (Action::Beaver, -equity));
        let answers = [(Action::Drop, -cube.double_pass), (Action::Take, -cube.double_take)];
        (answers.into_iter().chain(beaver).collect(), chances.flip())
    } else {
        (vec![(Action::Double, cube.doubled()), (Action::Roll, cube.no_double)], chances)
    };
    actions.sort_by(|a, b| b.1.total_cmp(&a.1));
    let rated = |(action, equity)| Rated { mv: Move(action), equity, chances };
    allowed(actions, |pair| pair.0, request).into_iter().map(rated).collect()
}

/// The options that the request allows, or all of them if it allows none.
fn allowed<T>(mut options: Vec<T>, action: fn(&T) -> Action, request: &Request<Move>) -> Vec<T> {
    let is_allowed = |option: &T| request.allows(&Move(action(option)));
    if options.iter().any(is_allowed) {
        options.retain(is_allowed);
    }
    options
}
