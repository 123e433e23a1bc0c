//! Backgammon as the board draws it: the dice, the stakes, and each side's men on its own places.

use serde::Serialize;
use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::{Move, Position};
use trilude_core::record::Record;

use super::depicted::{Cells, Depicted, Figure, counted_errors};
use super::ply::Shown;
use crate::review::Review;
use crate::review::findings::Tally;
use crate::{Game, Score, Side};

/// The layout of the cells.
pub(crate) mod cells {
    /// Where the men begin, after the turn, the roller, the phase, two dice, the cube and its owner,
    /// two scores, the length of the match and the Crawford flag.
    pub const MEN: usize = 11;
    /// A side's places, from off to the bar.
    pub const PLACES: usize = 26;
}

/// A play or a cube action, with its equity for the player who makes it.
#[derive(Serialize)]
pub(crate) struct Candidate {
    #[serde(flatten)]
    pub shown: Shown,
    pub equity: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chances: Option<[f32; 5]>,
    /// In Nactation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The standard error of a rollout.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<f32>,
}

impl Candidate {
    pub fn new(position: &Position, mv: Move, equity: f32, chances: Option<[f32; 5]>) -> Self {
        Self { shown: Shown::new(position, mv), equity, chances, name: None, error: None }
    }
}

impl Depicted for Position {
    fn cells(&self) -> Cells {
        let (stakes, number) = (self.stakes(), |side: Side| side.index() as u32);
        let phase = match self.phase() {
            Phase::Opening => 0,
            Phase::Turn | Phase::Beavered => 1,
            Phase::Doubled => 2,
            Phase::Throw => 3,
            Phase::Play(_) => 4,
            _ => 5,
        };
        let dice = self.dice().map_or([0; 2], |dice| [dice.high(), dice.low()].map(u32::from));
        let mut cells = vec![number(self.turn()), number(self.roller()), phase, dice[0], dice[1]];
        cells.extend([stakes.cube, stakes.cube_owner.map_or(0, |owner| 1 + number(owner))]);
        cells.extend(stakes.score);
        cells.extend([stakes.match_length, stakes.crawford.into()]);
        for side in Side::BOTH {
            let mut men = self.board_of(side).mover().counts();
            men[0] = self.off(side);
            cells.extend(men.map(u32::from));
        }
        cells
    }

    /// The side that plays, and then the two ends of each step.
    fn path(&self, mv: Move) -> Vec<u32> {
        let Action::Play(play) = mv.0 else { return Vec::new() };
        let ends = play.steps().flat_map(|step| [step.from, step.to()]).map(u32::from);
        [self.roller().index() as u32].into_iter().chain(ends).collect()
    }

    fn prospects(score: Score) -> f64 {
        (0.5 + f64::from(score.centi()) / 200.0).clamp(0.0, 1.0)
    }

    fn score(centi: i32) -> Score {
        Score::Equity(centi as f32 / 100.0)
    }

    fn continues(before: &Record<Self>, record: &Record<Self>) -> bool {
        let (old, new) = (before.start.stakes(), record.start.stakes());
        let total = |score: [u32; 2]| u64::from(score[0]) + u64::from(score[1]);
        before.players == record.players
            && old.match_length == new.match_length
            && (new.is_money() || total(new.score) > total(old.score))
    }

    fn figures(reviews: &[Review<Self>]) -> Vec<Figure> {
        let mut totals = [Tally::default(); 2];
        for tallies in reviews.iter().filter_map(|review| review.findings.as_ref()?.tallies) {
            totals.iter_mut().zip(tallies).for_each(|(total, tally)| *total += tally);
        }
        let mut figures = vec![
            Figure::new("PR", totals.map(|tally| format!("{:.2}", tally.performance_rating()))),
            Figure::new("Decisions", totals.map(|tally| tally.decisions)),
        ];
        figures.extend(counted_errors(reviews));
        figures
    }
}
