//! The root of a search: deepens ply by ply, keeps fewer plays at each, and shares out the throws
//! among threads.
//!
//! Depth 1 is the static evaluation, which GNU Backgammon calls 0-ply.

use super::lookahead::{Choice, Lookahead};
use super::params::{MoveFilter, thousandths};
use super::value::Value;
use crate::board::{Board, Dice, MEN, Play};
use crate::parallel;
use trilude_core::job::derive_seed;

/// A ply costs some twenty times the last, so it is begun only this early in a move's time.
const EFFORT: f64 = 0.1;

/// How hard to search: gnubg's `evalcontext`.
#[derive(Clone, Copy, Debug)]
pub struct EvalContext {
    pub depth: u32,
    /// Whether to end early once one play stands out.
    pub stops_early: bool,
    /// Whether a ply is begun only if the limits look like allowing it.
    pub is_paced: bool,
    /// How many plays are searched to the full depth, however bad they look.
    pub lines: usize,
    /// Stands for the usual filters.
    pub filter: Option<MoveFilter>,
    pub threads: usize,
    /// The most by which a play's or a double's equity is misjudged on purpose.
    pub noise: f32,
    pub seed: u64,
}

impl EvalContext {
    /// For a decision at full strength on one thread.
    pub fn plain(depth: u32) -> Self {
        Self {
            depth,
            stops_early: true,
            is_paced: false,
            lines: 1,
            filter: None,
            threads: 1,
            noise: 0.0,
            seed: 0,
        }
    }

    /// The error that is made on purpose about `board`.
    pub fn error(&self, board: Board) -> f32 {
        let random = derive_seed(self.seed, board.key());
        self.noise * f32::from(random as i16) / f32::from(i16::MAX)
    }
}

/// A play, with its equity at the cube's present place.
#[derive(Clone, Copy, Debug)]
pub struct Ranked {
    pub choice: Choice,
    pub equity: f32,
}

/// Ranks `plays` of `board`, and reports each depth as it is completed. Plays that a filter
/// dropped come after those that it kept.
pub fn rank_plays(
    search: &Lookahead,
    board: Board,
    plays: &[(Play, Board)],
    context: &EvalContext,
    mut report: impl FnMut(u32, &[Ranked]),
) -> Vec<Ranked> {
    let rate = |choice: Choice| {
        let equity = search.ladder().present(&choice.value.equities) + context.error(choice.after);
        Ranked { choice, equity }
    };
    let mut turn = search.turn(board);
    let evaluate =
        |&(play, after): &(Play, Board)| search.static_choice(turn.evaluate(play, after));
    let mut ranked: Vec<_> = plays.iter().map(evaluate).map(rate).collect();
    search.budget.spend(turn.take_evaluations().into());
    sort(search, &mut ranked);
    report(1, &ranked);

    let opponent = search.flip();
    let mut kept = ranked.len();
    for depth in 2..=context.depth {
        let usual = search.knowledge.params.move_filter(board, depth);
        let MoveFilter { most, margin } = context.filter.unwrap_or(usual);
        let is_close = |other: &&Ranked| other.equity >= ranked[0].equity - margin;
        kept = ranked.iter().take(most).take_while(is_close).count().max(context.lines).min(kept);
        let is_open = |ranked: &&mut Ranked| !opponent.is_exact(ranked.choice.after.flip());
        let mut open: Vec<_> = ranked[..kept].iter_mut().filter(is_open).collect();
        let boards: Vec<_> = open.iter().map(|ranked| ranked.choice.after.flip()).collect();
        if boards.is_empty() || context.stops_early && kept == 1 {
            break;
        }
        let Some(values) = average_all(&opponent, &boards, depth, context) else { break };
        for (ranked, value) in open.iter_mut().zip(values) {
            **ranked =
                rate(Choice { value: opponent.after_cube_action(value).flip(), ..ranked.choice });
        }
        sort(search, &mut ranked[..kept]);
        report(depth, &ranked);
    }
    ranked
}

/// The value of a mover who is on roll and does not double, and the depth that was reached.
pub fn value_before_throw(
    search: &Lookahead,
    board: Board,
    context: &EvalContext,
    mut report: impl FnMut(u32, Value),
) -> (u32, Value) {
    let mut found = (1, search.static_value(board));
    search.budget.spend(1);
    report(found.0, found.1);
    for depth in (2..=context.depth).filter(|_| !search.is_exact(board)) {
        if context.stops_early && depth > 2 && is_clear_cube(search, &found.1) {
            break;
        }
        let Some(values) = average_all(search, &[board], depth, context) else { break };
        found = (depth, values[0]);
        report(found.0, found.1);
    }
    found
}

/// Whether both the double and its answer are too plain for another ply to change.
fn is_clear_cube(search: &Lookahead, value: &Value) -> bool {
    let margin = thousandths(search.knowledge.params.plain_cube_margin);
    let cube = search.ladder().choice(&value.equities);
    (cube.doubled() - cube.no_double).abs() > margin
        && (cube.double_take - cube.double_pass).abs() > margin
        && cube.double_beaver.is_none_or(|beaver| (beaver - cube.double_take).abs() > margin)
}

/// Best first. Where the cube or a decided race makes equities equal, the play that wins more
/// without the cube comes first, and then the one that bears off sooner.
fn sort(search: &Lookahead, ranked: &mut [Ranked]) {
    let key = |ranked: &Ranked| {
        let (chances, men) = (ranked.choice.value.chances, ranked.choice.after.mover());
        let rolls = search.knowledge.tables.mean_rolls(men).unwrap_or(f32::MAX);
        let has_won = f32::from(men.off() == MEN);
        [has_won, ranked.equity, search.ladder().cubeless(chances), -rolls, -(men.pips() as f32)]
    };
    // Floats order as integers once the negative ones have their other bits inverted.
    let descending = |key: f32| {
        let bits = (key + 0.0).to_bits() as i32;
        !(bits ^ (bits >> 31 & i32::MAX))
    };
    ranked.sort_by_cached_key(|ranked| key(ranked).map(descending));
}

/// For each board, the value at `depth` of a mover who does not double. `None` if there is no
/// time to begin, or the search had to end.
fn average_all(
    search: &Lookahead,
    boards: &[Board],
    depth: u32,
    &EvalContext { is_paced, threads, .. }: &EvalContext,
) -> Option<Vec<Value>> {
    if is_paced && !search.budget.may_begin(depth, EFFORT) {
        return None;
    }
    // Starting a thread takes longer than one ply.
    if threads == 1 || depth == 2 {
        return boards.iter().map(|&board| search.average(board, depth - 1)).collect();
    }
    let throws = Dice::ALL.len();
    let values = parallel::map(threads, boards.len() * throws, |task| {
        if search.budget.spend(0) {
            return None;
        }
        let mut turn = search.turn(boards[task / throws]);
        let value = search.value_of_throw(&mut turn, Dice::ALL[task % throws], depth - 2);
        search.budget.spend(turn.take_evaluations().into());
        value
    })?;
    Some(values.as_chunks().0.iter().map(Value::mean).collect())
}
