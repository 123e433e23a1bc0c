//! Turns the values that a search finds into ranked plays and cube actions.

use super::Engine;
use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::{Lookahead, Value};
use super::root::{self, Plan, Ranked};
use crate::board::Dice;
use crate::position::{Action, Phase};
use crate::{Move, Position};
use trilude_core::search::Budget;
use trilude_core::{Limits, Line, Request, Score, Signals};

/// A move, and what it is worth to the side that makes it.
pub(super) struct Rated {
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

impl Engine {
    /// Values a position as it stood before any dice or double that it shows.
    #[doc(hidden)]
    pub fn assess(&self, position: &Position, limits: &Limits) -> Assessment {
        let signals = Signals::default();
        let budget = Budget::new(limits, &signals, 1);
        let search = self.lookahead(position, &budget);
        let plan = Plan { is_hasty: false, ..self.plan(limits, 1) };
        let (depth, value) = root::value_before_throw(&search, position.board(), &plan, |_, _| {});
        let may_double = search.ladder().mover_may_double() && position.phase() != Phase::Opening;
        let cube = search.ladder().choice(&value.equities);
        let equity = if may_double { cube.no_double.max(cube.doubled()) } else { cube.no_double };
        let source = self.source(position.board());
        Assessment { chances: value.chances, equity, cube, may_double, depth, source }
    }

    pub(super) fn lookahead<'a>(
        &'a self,
        position: &Position,
        budget: &'a Budget,
    ) -> Lookahead<'a> {
        Lookahead::new(&self.knowledge, position.stakes(), position.roller(), budget)
    }

    pub(super) fn choose_play(
        &self,
        position: &Position,
        dice: Dice,
        request: &Request<Move>,
        budget: &Budget,
        report: &mut impl FnMut(u32, Vec<Rated>),
    ) {
        let plays = allowed(position.board().plays(dice), |&(play, _)| Action::Play(play), request);
        let rated = |&Ranked { choice, equity }: &Ranked| Rated {
            mv: Move(Action::Play(choice.play)),
            equity,
            chances: choice.value.chances,
        };
        let search = self.lookahead(position, budget);
        let plan = self.plan(&request.limits, request.lines);
        root::rank_plays(&search, position.board(), &plays, &plan, |depth, ranked| {
            report(depth, ranked.iter().map(rated).collect());
        });
    }

    /// Decides whether to double, or how to answer a double.
    pub(super) fn choose_cube_action(
        &self,
        position: &Position,
        request: &Request<Move>,
        budget: &Budget,
        report: &mut impl FnMut(u32, Vec<Rated>),
    ) {
        let search = self.lookahead(position, budget);
        let plan = self.plan(&request.limits, request.lines);
        root::value_before_throw(&search, position.board(), &plan, |depth, value: Value| {
            let mut cube = search.ladder().choice(&value.equities);
            cube.double_take += plan.error(position.board());
            // The sort is stable, so ties go to the action that is listed first.
            let (mut actions, chances) = if position.phase() == Phase::Doubled {
                let beaver = cube.double_beaver.map(|equity| (Action::Beaver, -equity));
                let answers =
                    [(Action::Drop, -cube.double_pass), (Action::Take, -cube.double_take)];
                (answers.into_iter().chain(beaver).collect(), value.chances.flip())
            } else {
                (
                    vec![(Action::Double, cube.doubled()), (Action::Roll, cube.no_double)],
                    value.chances,
                )
            };
            actions.sort_by(|a, b| b.1.total_cmp(&a.1));
            let rated = |(action, equity)| Rated { mv: Move(action), equity, chances };
            report(
                depth,
                allowed(actions, |pair| pair.0, request).into_iter().map(rated).collect(),
            );
        });
    }
}

/// The options that the request allows, or all of them if it allows none.
fn allowed<T>(mut options: Vec<T>, action: fn(&T) -> Action, request: &Request<Move>) -> Vec<T> {
    let is_allowed = |option: &T| request.allows(&Move(action(option)));
    if options.iter().any(is_allowed) {
        options.retain(is_allowed);
    }
    options
}
