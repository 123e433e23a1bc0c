//! Turns the values that a search finds into ranked plays and cube actions.

use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::roller::{Roller, Rolling};
use super::root::{self, EvalContext, Ranked};
use crate::board::Dice;
use crate::position::{Action, Move, Phase, Position};
use trilude_core::{Line, Request, Score};

/// The source of an answer that a Roller level has rolled out.
const ROLLED: Option<&str> = Some("truncated rollout");
/// The most plays that are rolled out only because they are to be shown.
const MOST_ROLLED: usize = 8;
/// How many times greater the search's errors are between cube actions than between plays.
const CUBE_ERRORS: f32 = 3.0;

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
#[non_exhaustive]
pub struct Assessment {
    pub chances: Chances,
    /// With the best cube action, and at the score.
    pub equity: f32,
    pub cube: CubeEquities,
    /// Whether the side on roll has a cube that is of any use to it.
    pub may_double: bool,
    pub depth: u32,
    /// Where the answer came from, if from a table or from rollouts.
    pub source: Option<&'static str>,
}

/// The moves of a decision, best first, as far as one step of the search has got.
pub struct Ranking {
    pub moves: Vec<Rated>,
    pub depth: u32,
    pub source: Option<&'static str>,
}

/// One decision, and how hard it is thought about.
pub struct Decision<'a> {
    pub search: Lookahead<'a>,
    pub position: &'a Position,
    pub context: EvalContext,
    pub roller: Option<Roller>,
}

impl Decision<'_> {
    /// `None` below the Roller levels, and where a table leaves nothing to find out.
    fn rolling(&self) -> Option<Rolling<'_>> {
        let roller = self.roller.filter(|_| !self.search.is_exact(self.position.board()))?;
        let EvalContext { threads, seed, .. } = self.context;
        Some(Rolling { roller, search: &self.search, position: self.position, threads, seed })
    }

    /// Values the position as it stood before any dice or double that it shows.
    pub fn assess(&self) -> Assessment {
        let Self { search, position, context, .. } = self;
        let (depth, value) = root::value_before_throw(search, position.board(), context, |_, _| {});
        let may_double = search.ladder().mover_may_double() && position.phase() != Phase::Opening;
        let cube = search.ladder().choice(&value.equities);
        let rolled = self.rolling().and_then(|rolling| rolling.cube(cube, |_| None));
        let source = rolled.and(ROLLED).or_else(|| search.source(position.board()));
        let (chances, cube) = rolled.unwrap_or((value.chances, cube));
        let equity = if may_double { cube.no_double.max(cube.doubled()) } else { cube.no_double };
        Assessment { chances, equity, cube, may_double, depth, source }
    }

    /// Reports each ranking as it is found. There is none where there is nothing to decide.
    pub fn rank(&self, request: &Request<Move>, report: &mut impl FnMut(Ranking)) {
        match self.position.phase() {
            Phase::Play(dice) => self.rank_plays(dice, request, report),
            Phase::Doubled | Phase::Beavered => self.rank_cube_actions(request, report),
            _ if self.position.has_cube_decision() => self.rank_cube_actions(request, report),
            _ => {}
        }
    }

    /// Rolls out exactly these plays, each enough to be shown. They come back in the same order.
    pub fn roll_plays(&self, plays: &[Move]) -> Vec<Rated> {
        let rolled = self.rolling().and_then(|rolling| rolling.plays(plays, plays.len()));
        if let Some(rolled) = rolled {
            return rolled;
        }
        let mut searched = Vec::new();
        self.rank(&Request::new(Default::default()), &mut |ranking| searched = ranking.moves);
        let find = |&mv: &Move| searched.iter().find(|rated| rated.mv == mv).copied();
        plays.iter().filter_map(find).collect()
    }

    fn rank_plays(&self, dice: Dice, request: &Request<Move>, report: &mut impl FnMut(Ranking)) {
        let board = self.position.board();
        let plays = allowed(board.plays(dice), |&(play, _)| Action::Play(play), request);
        let rated = |&Ranked { choice, equity }: &Ranked| Rated {
            mv: Move(Action::Play(choice.play)),
            equity,
            chances: choice.value.chances,
        };
        let (mut depth, source) = (1, self.search.source(board));
        let ranked = root::rank_plays(&self.search, board, &plays, &self.context, |at, ranked| {
            depth = at;
            report(Ranking { moves: ranked.iter().map(rated).collect(), depth, source });
        });
        let roll = |rolling| roll_best(&rolling, ranked.iter().map(rated).collect(), request.lines);
        if let Some(moves) = self.rolling().and_then(roll) {
            report(Ranking { moves, depth, source: ROLLED });
        }
    }

    /// Decides whether to double, or how to answer a double or a beaver.
    fn rank_cube_actions(&self, request: &Request<Move>, report: &mut impl FnMut(Ranking)) {
        let Self { search, position, context, .. } = self;
        let mut report = |depth, source, (chances, cube): (Chances, CubeEquities)| {
            let is_takers = position.phase() == Phase::Doubled;
            let chances = if is_takers { chances.flip() } else { chances };
            let actions = allowed(cube_actions(position, &cube), |pair| pair.0, request);
            let rated = |(action, equity)| Rated { mv: Move(action), equity, chances };
            report(Ranking { moves: actions.into_iter().map(rated).collect(), depth, source });
        };
        let board = position.board();
        let (depth, value) = root::value_before_throw(search, board, context, |depth, value| {
            let mut cube = search.ladder().choice(&value.equities);
            cube.double_take += context.error(board);
            report(depth, search.source(board), (value.chances, cube));
        });
        let margin = |cube: &CubeEquities| {
            let actions = cube_actions(position, cube);
            actions[0].1 - actions[1].1
        };
        let cube = search.ladder().choice(&value.equities);
        let is_close = |it: &Rolling| margin(&cube) <= CUBE_ERRORS * it.roller.filter.margin;
        let roll = |rolling: Rolling| rolling.cube(cube, |cube| Some(margin(cube)));
        if let Some(rolled) = self.rolling().filter(is_close).and_then(roll) {
            report(depth, ROLLED, rolled);
        }
    }
}

/// Ranks the search's best plays again by rollouts, unless one stands alone or time is up.
fn roll_best(rolling: &Rolling, mut moves: Vec<Rated>, lines: usize) -> Option<Vec<Rated>> {
    let (filter, shown) = (rolling.roller.filter, lines.clamp(1, MOST_ROLLED));
    let searched_best = moves[0].equity;
    let is_close = |rated: &&Rated| rated.equity >= searched_best - filter.margin;
    let count = moves.iter().take(filter.most).take_while(is_close).count().max(shown);
    let (rolled, rest) = {
        let count = count.min(moves.len());
        moves.split_at_mut(count)
    };
    let plays: Vec<_> = rolled.iter().map(|rated| rated.mv).collect();
    rolled.copy_from_slice(&(plays.len() > 1).then(|| rolling.plays(&plays, shown))??);
    // The other plays keep the distance that the search found.
    let shift = rolled[0].equity - searched_best;
    rolled.sort_by(|a, b| b.equity.total_cmp(&a.equity));
    for rated in rest {
        rated.equity = (rated.equity + shift).min(rolled[plays.len() - 1].equity);
    }
    Some(moves)
}

/// At least two, best first, each with its equity for the player who decides.
fn cube_actions(position: &Position, cube: &CubeEquities) -> Vec<(Action, f32)> {
    let mut actions = match position.phase() {
        Phase::Doubled => {
            let beaver = cube.double_beaver.map(|equity| (Action::Beaver, -equity));
            let answers = [(Action::Drop, -cube.double_pass), (Action::Take, -cube.double_take)];
            answers.into_iter().chain(beaver).collect()
        }
        Phase::Beavered => {
            vec![(Action::Roll, cube.no_double), (Action::Raccoon, 2.0 * cube.no_double)]
        }
        _ => vec![(Action::Double, cube.doubled()), (Action::Roll, cube.no_double)],
    };
    // The sort is stable, so ties go to the action that is listed first.
    actions.sort_by(|a, b| b.1.total_cmp(&a.1));
    actions
}

/// The options that the request allows, or all of them if it allows none.
fn allowed<T>(mut options: Vec<T>, action: fn(&T) -> Action, request: &Request<Move>) -> Vec<T> {
    let is_allowed = |option: &T| request.allows(&Move(action(option)));
    if options.iter().any(is_allowed) {
        options.retain(is_allowed);
    }
    options
}
