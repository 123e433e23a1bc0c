//! One game of a rollout.
//!
//! Each throw's luck is its value less the mean over all throws. Luck averages to nothing however
//! poor the evaluation, so taking it from the result leaves the mean alone and most of the noise
//! behind.

use serde::{Deserialize, Serialize};

use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::params::MoveFilter;
use super::root::{self, EvalContext};
use super::value::Value;
use crate::board::{Board, Dice};
use crate::position::{Action, Move, Position};
use crate::stakes::Stakes;
use trilude_core::Side;
use trilude_core::job::derive_seed;

/// Counts the changes that make trials come out differently with the same nets and tables.
pub const REVISION: u32 = 4;
/// No real game is this long; one that is gets evaluated.
const MOST_TURNS: u32 = 1000;
/// With so few plays, depth 2 takes 1.7 times as long as depth 1: the next turn's luck needs the
/// chosen play's value at that depth anyway.
const NARROW: MoveFilter = MoveFilter { most: 3, margin: 0.04 };

/// How a rollout is played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub trials: u64,
    pub seed: u64,
    /// The depth at which plays are chosen. The cube is handled at depth 2 or more.
    pub depth: u32,
    /// The turns after which a game is evaluated instead of played on.
    pub truncation: Option<u32>,
}

/// A trial's throw. Every 36 trials have each first throw and each second throw once, and every
/// 1296 have each pair of them.
fn dice(seed: u64, trial: u64, turn: u32) -> Dice {
    let shift = derive_seed(!seed, turn.into()) % 36;
    Dice::from_random(match turn {
        0 => shift + trial,
        // A stride that is prime to 36 keeps the second throw from resembling the first.
        1 => shift + 11 * trial + trial / 36,
        _ => derive_seed(derive_seed(seed, trial), turn.into()),
    })
}

/// A game in progress. Results are for the side that was on roll when it began, and mean nothing
/// if the search's budget has ended.
pub struct Trial<'a> {
    search: Lookahead<'a>,
    board: Board,
    stakes: Stakes,
    first: Side,
    mover: Side,
    /// The game's equity is `banked + scale * e`, where `e` is what the mover gets from here at
    /// the present cube. A dropped double makes the scale 0; the game then goes on for the sake
    /// of the cubeless chances.
    banked: f32,
    scale: f32,
    luck: Chances,
}

impl<'a> Trial<'a> {
    pub fn new(search: Lookahead<'a>, position: &Position) -> Self {
        let (board, stakes, first) = (position.board(), position.stakes(), position.roller());
        let luck = Chances::default();
        Self { search, board, stakes, first, mover: first, banked: 0.0, scale: 1.0, luck }
    }

    /// Makes `mv`, plays on with the dice of trial `number`, and returns the chances and the equity.
    pub fn play(mut self, mv: Move, settings: &Settings, number: u64) -> (Chances, f32) {
        let turns = settings.truncation.unwrap_or(MOST_TURNS).min(MOST_TURNS);
        let context = EvalContext::plain(settings.depth);
        let turns = (0..turns).map(|turn| (dice(settings.seed, number, turn), context));
        let may_double = self.advance(mv, turns);
        self.result(self.search.static_value(self.board), may_double)
    }

    /// The same for a Roller level: one turn at each of `depths`, and then the value at depth 2.
    pub fn play_briefly(
        mut self,
        mv: Move,
        depths: &[u32],
        seed: u64,
        number: u64,
    ) -> (Chances, f32) {
        let turns = (0..).zip(depths).map(|(turn, &depth)| {
            let context = EvalContext { filter: Some(NARROW), ..EvalContext::plain(depth) };
            (dice(seed, number, turn), context)
        });
        let may_double = self.advance(mv, turns);
        let last = if self.is_known() { self.search.static_value(self.board) } else { self.mean() };
        self.result(last, may_double)
    }

    /// Returns whether the side that is then on roll has yet to decide about the cube.
    fn advance(&mut self, mv: Move, turns: impl Iterator<Item = (Dice, EvalContext)>) -> bool {
        let mut may_double = false;
        match mv.0 {
            Action::Play(play) => {
                self.end_turn(self.board.after(play));
                may_double = true;
            }
            Action::Double => self.turn_cube(),
            _ => {}
        }
        for (thrown, context) in turns {
            if self.is_known() || self.search.budget.spend(0) {
                break;
            }
            self.play_turn(thrown, may_double, &context);
            may_double = true;
        }
        may_double
    }

    fn result(&self, last: Value, may_double: bool) -> (Chances, f32) {
        let last = if may_double { self.search.after_cube_action(last) } else { last };
        let equity = self.banked + self.scale * self.search.ladder().present(&last.equities);
        (self.for_first(last.chances) - self.luck, equity)
    }

    /// Whether the game is over, or a table knows all that playing on could tell.
    fn is_known(&self) -> bool {
        let is_cubeless = self.scale == 0.0 || !self.search.ladder().is_live();
        self.search.is_exact(self.board)
            || is_cubeless && self.search.knowledge.tables.probe(self.board).is_some()
    }

    fn play_turn(&mut self, thrown: Dice, may_double: bool, context: &EvalContext) {
        let mean = self.mean();
        if may_double && self.scale != 0.0 && self.search.ladder().mover_may_double() {
            let deeper =
                || root::value_before_throw(&self.search, self.board, context, |_, _| {}).1;
            let value = if context.depth > 2 { deeper() } else { mean };
            let cube = self.search.ladder().choice(&value.equities);
            if cube.is_double() {
                self.answer_double(&cube);
                return self.play_turn(thrown, false, context);
            }
        }

        let mut turn = self.search.turn(self.board);
        let (choice, ladder) = (self.search.choose(&mut turn, thrown), self.search.ladder());
        self.search.budget.spend(turn.take_evaluations().into());
        self.luck = self.luck + self.for_first(choice.value.chances) - self.for_first(mean.chances);
        let luck = ladder.present(&choice.value.equities) - ladder.present(&mean.equities);
        self.banked -= self.scale * luck;
        // The play is the one that a search would make, whichever the luck was measured by.
        let plays = self.board.plays(thrown);
        let best = || root::rank_plays(&self.search, self.board, &plays, context, |_, _| {});
        self.end_turn(if plays.len() > 1 { best()[0].choice } else { choice }.after);
    }

    /// The value over all throws. The cache has it for the first turns, which trials share, and
    /// after a play that was chosen at depth 2.
    fn mean(&self) -> Value {
        self.search.average(self.board, 1).unwrap_or_default()
    }

    fn answer_double(&mut self, cube: &CubeEquities) {
        if cube.is_take() {
            self.turn_cube();
            if cube.is_beaver() {
                self.turn_cube();
            }
        } else {
            self.banked += self.scale * cube.double_pass;
            self.scale = 0.0;
        }
    }

    /// Doubles the cube and gives it to the opponent.
    fn turn_cube(&mut self) {
        let [at_zero, at_one] =
            [0.0, 1.0].map(|equity| self.search.ladder().rescale_doubled(equity));
        self.banked += self.scale * at_zero;
        self.scale *= at_one - at_zero;
        self.stakes.cube *= 2;
        self.stakes.cube_owner = Some(!self.mover);
        let Lookahead { knowledge, budget, .. } = self.search;
        self.search = Lookahead::new(knowledge, self.stakes, self.mover, budget);
    }

    fn end_turn(&mut self, after: Board) {
        self.board = after.flip();
        self.search = self.search.flip();
        self.mover = !self.mover;
        self.scale = -self.scale;
    }

    fn for_first(&self, movers: Chances) -> Chances {
        if self.mover == self.first { movers } else { movers.flip() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Engine, Rules};
    use trilude_core::search::Budget;
    use trilude_core::{Engine as _, Game, Limits, Request, Signals};

    #[test]
    fn a_trial_makes_the_very_plays_of_self_play() {
        let (mut player, roller, signals) =
            (Engine::default(), Engine::default(), Signals::default());
        let budget = Budget::new(&Limits::default(), &signals, 1);
        for (men, depth) in [
            ("-b----E-C---eE---c-e----B-", 2),
            ("---------aBBBBBBAAA---dee-", 1),
            ("------aBBBBBBAAA------dee-", 1),
            ("a---BBBC-----BB---A--Acdd-", 1),
            ("-b-b-BD-BB--cB--bb-bb-AB--", 1),
            ("bB-B-BC-A---eC---c-e----B-", 1),
            ("---BBbCBB---bD--bbbcb-----", 1),
            ("-bBCCCD-----------bbbcbb--", 1),
            ("--ABBCC-B--AA-a-a-bccbba--", 2),
        ] {
            let xgid = format!("XGID={men}:0:0:1:21:0:0:0:0:0");
            let mut position = Position::parse(&xgid, &Rules::default()).unwrap();
            let mut trial = Trial::new(roller.lookahead(&position, &budget), &position);
            let request = Request::new(Limits::depth(depth));
            for turn in 0.. {
                trial.play_turn(position.dice().unwrap(), false, &EvalContext::plain(depth));
                position.play(player.analyse(&position, &request).best_move().unwrap()).unwrap();
                assert_eq!(trial.board, position.board(), "{men}, turn {turn}");
                let Some(throw) = position.throw(derive_seed(1, turn)) else { break };
                position.play(throw).unwrap();
            }
        }
    }

    #[test]
    fn every_pair_of_first_throws_comes_equally_often() {
        let mut counts = std::collections::HashMap::new();
        for trial in 0..1296 {
            *counts.entry([0, 1].map(|turn| dice(7, trial, turn))).or_insert(0) += 1;
        }
        assert!(counts.iter().all(|([first, second], &n)| n == first.ways() * second.ways()));
    }
}
