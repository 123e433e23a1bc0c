//! Moves, scores and results as the board reads them.

use serde::{Deserialize, Serialize};
use trilude_core::record::{Step, Variation};

use super::depicted::{Cells, Depicted};
use crate::{Outcome, Score, Side};

/// A move's name, and the squares or points that it touches.
#[derive(Serialize)]
pub(crate) struct Shown {
    #[serde(rename = "move")]
    pub text: String,
    pub path: Vec<u32>,
}

impl Shown {
    pub fn new<G: Depicted>(position: &G, mv: G::Move) -> Self {
        Self { text: position.format_move(mv), path: position.path(mv) }
    }
}

/// A score from the first player's view.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Lead {
    #[serde(flatten)]
    kind: Kind,
    /// From 0 for a loss to 1 for a win.
    share: f64,
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind {
    Estimate {
        value: i32,
    },
    Equity {
        value: f64,
    },
    Win {
        winner: usize,
        plies: Option<u32>,
    },
    Table {
        winner: usize,
        plies: Option<u32>,
    },
    Draw,
    /// The share is the chance of winning a backgammon match.
    Match,
}

fn rounded(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}

impl Lead {
    /// `score` is that of `side`.
    pub fn new<G: Depicted>(side: Side, score: Score) -> Self {
        Self::with_prospects(side, score, G::prospects(score))
    }

    pub fn of_match(chance: f64) -> Self {
        Self { kind: Kind::Match, share: rounded(chance) }
    }

    pub fn with_prospects(side: Side, score: Score, prospects: f64) -> Self {
        let (own, other) = (side.index(), (!side).index());
        let (sign, share) =
            if side == Side::First { (1, prospects) } else { (-1, 1.0 - prospects) };
        let kind = match score {
            Score::Equity(equity) => {
                Kind::Equity { value: rounded(f64::from(sign) * f64::from(equity)) }
            }
            Score::Win(plies) => Kind::Win { winner: own, plies: Some(plies) },
            Score::Loss(plies) => Kind::Win { winner: other, plies: Some(plies) },
            Score::TableWin(plies) => Kind::Table { winner: own, plies },
            Score::TableLoss(plies) => Kind::Table { winner: other, plies },
            Score::TableDraw => Kind::Draw,
            _ => Kind::Estimate { value: score.centi().saturating_mul(sign) },
        };
        Self { kind, share: rounded(share) }
    }
}

/// How a game ended.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub winner: Option<usize>,
    pub points: u32,
    pub reason: String,
}

impl From<Outcome> for Ending {
    fn from(Outcome { winner, points, reason, .. }: Outcome) -> Self {
        Self { winner: winner.map(Side::index), points, reason: reason.into() }
    }
}

impl Ending {
    pub fn side(&self) -> Option<Side> {
        self.winner.and_then(|winner| Side::BOTH.get(winner).copied())
    }
}

/// A backgammon play or cube action, with its equity for the player who makes it.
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
    pub fn new<G: Depicted>(
        position: &G,
        mv: G::Move,
        equity: f32,
        chances: Option<[f32; 5]>,
    ) -> Self {
        Self { shown: Shown::new(position, mv), equity, chances, name: None, error: None }
    }
}

/// What a review holds against a move.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fault {
    pub severity: &'static str,
    pub kind: &'static str,
    pub loss: f64,
    pub better: Vec<Ply>,
    pub better_score: Lead,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<String>,
}

/// A move, and all that is said about it.
#[derive(Serialize)]
pub(crate) struct Ply {
    #[serde(flatten)]
    shown: Shown,
    change: Vec<u32>,
    /// For a step that a list of the moves leaves out.
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(flatten)]
    pub notes: Notes,
}

#[derive(Default, Serialize)]
pub(crate) struct Notes {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub comment: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub marks: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub millis: Option<f32>,
    /// How the game stands after the move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Lead>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub luck: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<Box<Fault>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub imposed: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Vec<Ply>>,
}

/// The cells that differ, as each one's index and its new value.
pub(crate) fn change(before: &[u32], after: &[u32]) -> Vec<u32> {
    let mut change = Vec::new();
    for (index, (old, &new)) in before.iter().zip(after).enumerate() {
        if *old != new {
            change.extend([index as u32, new]);
        }
    }
    change
}

impl Ply {
    /// Plays `mv` on a position and its cells. `None` if it cannot be played.
    fn play<G: Depicted>(position: &mut G, cells: &mut Cells, mv: G::Move) -> Option<Self> {
        let is_foul = position.admit(mv).is_some();
        let shown = Shown::new(position, mv);
        let after = if is_foul {
            position.cells_with_foul(mv)
        } else {
            position.play(mv).ok()?;
            position.cells()
        };
        let change = change(&std::mem::replace(cells, after), cells);
        let kind = (!G::is_listed(mv)).then_some(if G::is_counted(mv) { "throw" } else { "roll" });
        Some(Self { shown, change, kind, notes: Notes::default() })
    }

    /// A line of play from `start`, as far as it is legal.
    pub fn line<G: Depicted>(start: &G, moves: &[G::Move]) -> Vec<Self> {
        let (mut position, mut cells) = (start.clone(), start.cells());
        moves.iter().map_while(|&mv| Self::play(&mut position, &mut cells, mv)).collect()
    }

    /// A line with its comments and variations.
    pub fn tree<G: Depicted>(start: &G, variation: &Variation<G::Move>) -> Vec<Self> {
        let (mut position, mut cells) = (start.clone(), start.cells());
        let ply = |step: &Step<G::Move>| {
            let alternative = |line: &Variation<G::Move>| {
                let mut plies = Self::tree(&position, line);
                if let Some(Self { notes, .. }) = plies.first_mut() {
                    notes.comment = format!("{} {}", line.comment, notes.comment).trim().into();
                }
                plies
            };
            let notes = Notes {
                comment: step.comment.clone(),
                marks: step.marks.clone(),
                millis: (step.millis > 0).then_some(step.millis as f32),
                alternatives: step.alternatives.iter().map(alternative).collect(),
                ..Notes::default()
            };
            Some(Self { notes, ..Self::play(&mut position, &mut cells, step.mv)? })
        };
        variation.steps.iter().map_while(ply).collect()
    }
}
