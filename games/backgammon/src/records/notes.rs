//! What analysis says about the moves of a record, whichever program did it.
//!
//! A move's note is one of its tags, so it goes wherever the record goes. Equities are cubeful,
//! and scaled so that winning the cube's present value is 1.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::engine::cube::{CubeEquities, MatchEquities};
use crate::position::{Action, Move, Phase, Position};
use crate::stakes::Stakes;
use trilude_core::record::Step;
use trilude_core::{Game, Side};

/// The name of the tag that holds a move's note.
pub const TAG: &str = "Analysis";

/// A play is a decision if its candidates differ by this much.
const LEAST_PLAY_SPREAD: f32 = 0.0001;
/// Cube actions that differ by less than this are no choice.
const LEAST_CUBE_SPREAD: f32 = 0.001;
/// Not doubling is no decision if doubling would lose more than this.
const PLAIN_NO_DOUBLE: f32 = 0.2;
/// Nor is it in a game that is as good as lost.
const HOPELESS: f32 = -0.9;
/// No equity is nearly this large, at any score; files use larger numbers for "not analysed".
const WILDEST_EQUITY: f32 = 98.0;

/// How hard a position was looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// 1 is the static evaluation, which GNU Backgammon calls 0-ply.
    Ply(u8),
    /// A short truncated rollout, with so many plus signs after its name.
    Roller(u8),
    Rollout,
    Book,
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ply(plies) => write!(f, "{plies}-ply"),
            Self::Roller(pluses) => write!(f, "Roller{}", "+".repeat(pluses.into())),
            Self::Rollout => f.write_str("Rollout"),
            Self::Book => f.write_str("Book"),
        }
    }
}

/// A move, and what it is worth to the player who makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Candidate {
    /// As [`Game::format_move`] writes it.
    pub text: String,
    pub equity: f32,
    /// Of a win, a gammon and a backgammon, and of losing a gammon and a backgammon.
    pub chances: [f32; 5],
    pub level: Level,
}

/// A cube decision, as the player who may double sees it. A pass is worth 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cube {
    pub no_double: f32,
    pub double_take: f32,
    pub chances: [f32; 5],
    pub level: Level,
    /// By the analyst's match equity table, where that is known.
    pub scale: Option<Scale>,
}

impl Cube {
    pub fn equities(&self, stakes: Stakes) -> CubeEquities {
        let Self { no_double, double_take, .. } = *self;
        let double_beaver = stakes.may_beaver().then_some(2.0 * double_take);
        CubeEquities { no_double, double_take, double_pass: 1.0, double_beaver }
    }
}

/// What equities of 1 and -1 are worth to one player: chances of the match, or points for money.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    pub won: f64,
    pub lost: f64,
}

impl Scale {
    /// By `table`, or else by Trilude's own.
    pub fn new(stakes: Stakes, side: Side, table: Option<&MatchEquities>) -> Self {
        let [won, lost] =
            [side, !side].map(|winner| Self::worth(stakes, side, winner, stakes.cube, table));
        Self { won, lost }
    }

    /// What it is worth to `side` that `winner` wins `points`.
    pub fn worth(
        stakes: Stakes,
        side: Side,
        winner: Side,
        points: u32,
        table: Option<&MatchEquities>,
    ) -> f64 {
        match stakes.next_game(winner, points) {
            _ if stakes.is_money() => f64::from(points) * if winner == side { 1.0 } else { -1.0 },
            Some(next) => MatchEquities::covering(stakes, table).chance(next, side),
            None => f64::from(winner == side),
        }
    }

    /// What one unit of equity is worth.
    pub fn unit(self) -> f64 {
        (self.won - self.lost) / 2.0
    }

    pub fn value(self, equity: f32) -> f64 {
        self.won - (1.0 - f64::from(equity)) * self.unit()
    }

    pub fn equity(self, value: f64) -> f32 {
        (1.0 - (self.won - value) / self.unit()) as f32
    }
}

/// The analysis of one move: a throw has luck, a play has candidates, and the rest have the cube.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The program that did it.
    pub by: String,
    /// The throw's equity less the mean of all throws.
    pub luck: Option<f32>,
    /// The best is first. The others need not be in order, since their levels may differ.
    pub plays: Vec<Candidate>,
    pub cube: Option<Cube>,
}

/// A choice that was made, beside the others.
#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// The best is first.
    pub candidates: Vec<Candidate>,
    /// The index of the one that was chosen.
    pub chosen: usize,
    pub loss: f32,
    /// Whether eXtreme Gammon counts it among the decisions over which errors are averaged.
    pub counts: bool,
}

impl Note {
    pub fn by(program: &str) -> Self {
        Self { by: program.into(), ..Self::default() }
    }

    pub fn of(step: &Step<Move>) -> Option<Self> {
        serde_json::from_str(step.tags.get(TAG)?).ok()
    }

    /// The value of the tag; `None` for a note that says nothing.
    pub fn encode(&self) -> Option<String> {
        let says = self.luck.is_some() || !self.plays.is_empty() || self.cube.is_some();
        serde_json::to_string(says.then_some(self)?).ok()
    }

    pub fn attach(&self, step: &mut Step<Move>) {
        if let Some(value) = self.encode() {
            step.tags.set(TAG, value);
        }
    }

    /// The part of a turn's note that is about `mv`, without numbers that cannot be right.
    #[must_use]
    pub fn about(&self, mv: Move) -> Self {
        let is_equity = |equity: f32| equity.abs() < WILDEST_EQUITY;
        let are_chances = |chances: [f32; 5]| chances.iter().all(|chance| chance.abs() < 2.0);
        let mut note = Self::by(&self.by);
        match mv.0 {
            Action::Throw(_) => note.luck = self.luck.filter(|&luck| is_equity(luck)),
            Action::Play(_) => {
                let is_sound =
                    |play: &&Candidate| is_equity(play.equity) && are_chances(play.chances);
                note.plays = self.plays.iter().filter(is_sound).cloned().collect();
            }
            Action::Roll | Action::Double | Action::Take | Action::Drop | Action::Beaver => {
                note.cube = self.cube.filter(|cube| {
                    is_equity(cube.no_double)
                        && is_equity(cube.double_take)
                        && are_chances(cube.chances)
                });
            }
            _ => {}
        }
        note
    }

    /// What the player to act in `position` has to choose from, best first.
    pub fn candidates(&self, position: &Position) -> Vec<Candidate> {
        let (None, Some(cube)) = (position.dice(), self.cube) else { return self.plays.clone() };
        let equities = cube.equities(position.stakes());
        let (actions, chances) = if position.phase() == Phase::Doubled {
            let [win, gammon, backgammon, lose_gammon, lose_backgammon] = cube.chances;
            let mut answers = vec![(Action::Drop, -1.0), (Action::Take, -cube.double_take)];
            answers.extend(equities.double_beaver.map(|equity| (Action::Beaver, -equity)));
            (answers, [1.0 - win, lose_gammon, lose_backgammon, gammon, backgammon])
        } else {
            let actions = [(Action::Double, equities.doubled()), (Action::Roll, cube.no_double)];
            (actions.to_vec(), cube.chances)
        };
        let candidate = |(action, equity)| {
            let text = position.format_move(Move(action));
            Candidate { text, equity, chances, level: cube.level }
        };
        let mut candidates: Vec<_> = actions.into_iter().map(candidate).collect();
        candidates.sort_by(|a, b| b.equity.total_cmp(&a.equity));
        candidates
    }

    /// `None` unless `mv` is among the moves that the note rates.
    pub fn verdict(&self, position: &Position, mv: Move) -> Option<Verdict> {
        let (candidates, text) = (self.candidates(position), position.format_move(mv));
        let chosen = candidates.iter().position(|candidate| candidate.text == text)?;
        let loss = (candidates[0].equity - candidates[chosen].equity).max(0.0);
        let spread = candidates.iter().map(|other| (candidates[0].equity - other.equity).abs());
        let spread = spread.fold(0.0, f32::max);
        let counts = match (mv.0, self.cube) {
            (Action::Double, _) => true,
            (Action::Roll, Some(cube)) => {
                let is_hopeless = cube.no_double.max(cube.double_take) < HOPELESS;
                let is_close = (LEAST_CUBE_SPREAD..=PLAIN_NO_DOUBLE).contains(&spread);
                loss >= LEAST_CUBE_SPREAD || is_close && !is_hopeless
            }
            (_, Some(_)) => spread >= LEAST_CUBE_SPREAD,
            (_, None) => spread >= LEAST_PLAY_SPREAD,
        };
        Some(Verdict { candidates, chosen, loss, counts })
    }
}
