//! One game of a rollout.
//!
//! Each throw's luck is its value less the mean over all throws. Luck averages to nothing however
//! poor the evaluation, so taking it from the result leaves the mean alone and most of the noise
//! behind.

use serde::{Deserialize, Serialize};

use super::cube::CubeEquities;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::root::{self, EvalContext};
use super::value::Value;
use crate::board::{Board, Dice};
use crate::position::{Action, Move, Position};
use crate::stakes::Stakes;
use trilude_core::Side;
use trilude_core::job::derive_seed;

/// Counts the changes that make trials come out differently with the same nets and tables.
pub const REVISION: u32 = 1;
/// No real game is this long; one that is gets evaluated.
const MOST_TURNS: u32 = 1000;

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

/// A game in progress. Results are for the side that was on roll when it began.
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

    /// Makes `mv`, plays on with the dice of `seed`, and returns the chances and the equity.
    pub fn play(mut self, mv: Move, settings: &Settings, seed: u64) -> (Chances, f32) {
        let mut may_double = false;
        match mv.0 {
            Action::Play(play) => {
                self.end_turn(self.board.after(play));
                may_double = true;
            }
            Action::Double => self.turn_cube(),
            _ => {}
        }
        let context = EvalContext::plain(settings.depth);
        for turn in 0..settings.truncation.unwrap_or(MOST_TURNS).min(MOST_TURNS) {
            if self.is_known() {
                break;
            }
            self.play_turn(Dice::from_random(derive_seed(seed, turn.into())), may_double, &context);
            may_double = true;
        }
        let last = self.search.static_value(self.board);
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
        let mut turn = self.search.turn(self.board);
        let choices = Dice::ALL.map(|dice| self.search.choose(&mut turn, dice));
        let mean = Value::mean(&choices.each_ref().map(|choice| choice.value));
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

        let index =
            Dice::ALL.iter().position(|&dice| dice == thrown).expect("all throws are listed");
        let (choice, ladder) = (choices[index], self.search.ladder());
        self.luck = self.luck + self.for_first(choice.value.chances) - self.for_first(mean.chances);
        let luck = ladder.present(&choice.value.equities) - ladder.present(&mean.equities);
        self.banked -= self.scale * luck;
        let deeper = || {
            let plays = self.board.plays(thrown);
            root::rank_plays(&self.search, self.board, &plays, context, |_, _| {})[0].choice
        };
        self.end_turn(if context.depth > 1 { deeper() } else { choice }.after);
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
