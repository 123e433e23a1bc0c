//! What is kept of a finished game: one line of the journal.

use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::fault::Offence;
use super::history::Script;
use crate::{Game, Score, Side};
use trilude_core::record::{Record, stated};

/// Arrays are by colour: the side that moves first in the starting position, then the other.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GameResult {
    /// Its place in the event's schedule, from 1.
    pub game: u64,
    /// The two games of a pair share this number, from 1.
    pub pair: u64,
    /// Places in the event's list of engines, from 0.
    pub engines: [usize; 2],
    pub names: [String; 2],
    #[serde(flatten)]
    pub ending: Ending,
    pub forfeit: Option<Forfeit>,
    pub usage: [Usage; 2],
    /// The game; for a backgammon match, each of its games.
    pub played: Vec<Played>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Played {
    pub script: Script,
    pub notes: Notes,
    /// The moves that put a stone down, where an opening rule has added others.
    pub stones: Option<Moves>,
    /// The last position.
    pub end: String,
    pub ending: Ending,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Moves {
    #[serde(flatten)]
    pub script: Script,
    #[serde(flatten)]
    pub notes: Notes,
}

/// In a journal, `moves` are ordinary ones alone, and `decisions` has them with swaps and offers.
#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    moves: Moves,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    decisions: Option<Moves>,
    end: String,
    #[serde(flatten)]
    ending: Ending,
}

impl From<Played> for Stored {
    fn from(Played { script, notes, mut stones, end, ending }: Played) -> Self {
        let mut moves = Moves { script, notes };
        stones.iter_mut().for_each(|stones| std::mem::swap(stones, &mut moves));
        Self { moves, decisions: stones, end, ending }
    }
}

impl From<Stored> for Played {
    fn from(Stored { mut moves, mut decisions, end, ending }: Stored) -> Self {
        decisions.iter_mut().for_each(|decisions| std::mem::swap(decisions, &mut moves));
        Self { script: moves.script, notes: moves.notes, stones: decisions, end, ending }
    }
}

/// A game that is not in the journal yet.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct InPlay {
    pub game: u64,
    pub engines: [usize; 2],
    pub names: [String; 2],
    #[serde(flatten)]
    pub script: Script,
    #[serde(flatten)]
    pub notes: Notes,
}

/// What the referee noted of a game's moves. The lists have an entry for each move, or are empty
/// in a journal that predates them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Notes {
    /// How many of the first moves were imposed, or made under an opening rule.
    pub opening: usize,
    /// For the mover, on the scale of [`Score::centi`], where the engine gave one.
    pub scores: Vec<Option<i32>>,
    /// How long the mover thought, where it was asked.
    pub micros: Vec<Option<u64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ending {
    pub result: Winner,
    /// What the winner takes: 1, except for gammons and the cube.
    pub points: u32,
    pub reason: String,
}

impl From<crate::Outcome> for Ending {
    fn from(outcome: crate::Outcome) -> Self {
        let result = outcome.winner.map_or(Winner::Nobody, Winner::from);
        Self { result, points: outcome.points, reason: outcome.reason.into() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Winner {
    #[serde(rename = "1-0")]
    First,
    #[serde(rename = "0-1")]
    Second,
    #[serde(rename = "1/2-1/2")]
    Nobody,
}

impl Winner {
    pub fn side(self) -> Option<Side> {
        match self {
            Self::First => Some(Side::First),
            Self::Second => Some(Side::Second),
            Self::Nobody => None,
        }
    }

    /// 1 if `side` won, -1 if it lost, and 0 for a draw.
    pub fn sign(self, side: Side) -> i64 {
        self.side().map_or(0, |winner| if winner == side { 1 } else { -1 })
    }
}

impl From<Side> for Winner {
    fn from(side: Side) -> Self {
        [Self::First, Self::Second][side.index()]
    }
}

/// Why the loser was ruled to have lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forfeit {
    pub offence: Offence,
    pub detail: String,
}

/// What an engine spent on its decisions.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub moves: u64,
    pub micros: u64,
    pub longest_micros: u64,
    /// As the engine reported them, if it did.
    pub nodes: u64,
}

impl Usage {
    pub fn of_move(time: Duration) -> Self {
        let micros = time.as_micros() as u64;
        Self { moves: 1, micros, longest_micros: micros, nodes: 0 }
    }

    pub fn add(&mut self, other: Self) {
        self.moves = self.moves.saturating_add(other.moves);
        self.micros = self.micros.saturating_add(other.micros);
        self.longest_micros = self.longest_micros.max(other.longest_micros);
        self.nodes = self.nodes.saturating_add(other.nodes);
    }

    pub fn mean_millis(&self) -> f64 {
        self.micros as f64 / 1000.0 / self.moves.max(1) as f64
    }
}

/// A noted score in words. Forced wins come back from the numbers that stand for them.
fn describe_score(centi: i32) -> String {
    let plies = Score::Win(0).centi().unsigned_abs().checked_sub(centi.unsigned_abs());
    let forced = plies.map(if centi > 0 { Score::Win } else { Score::Loss });
    match forced.filter(|score| score.centi() == centi) {
        Some(Score::Win(0)) => "win".into(),
        Some(Score::Loss(0)) => "loss".into(),
        score => score.unwrap_or(Score::Centi(centi)).to_string(),
    }
}

impl GameResult {
    /// The game with its scores and times; for a backgammon match, each of its games.
    pub fn records<G: Game>(&self, rules: &G::Rules) -> Result<Vec<Record<G>>> {
        self.played.iter().map(|played| self.record(played, rules)).collect()
    }

    fn record<G: Game>(&self, played: &Played, rules: &G::Rules) -> Result<Record<G>> {
        let Played { script, notes, ending, .. } = played;
        let mut position = G::parse(&script.start, rules)?;
        let mut record = Record::new(position.clone());
        record.main =
            script.moves.iter().map(|text| position.play_text(text)).collect::<Result<_, _>>()?;
        let noted = notes.scores.iter().zip(&notes.micros);
        for (step, (score, micros)) in record.main.steps.iter_mut().zip(noted) {
            step.millis = micros.unwrap_or(0).div_ceil(1000).try_into().unwrap_or(u32::MAX);
            if let Some(score) = *score {
                step.comment = format!("score {}", describe_score(score));
            }
        }
        record.opening = notes.opening.min(script.moves.len());
        record.players = self.names.clone();
        record.result = Some(stated(ending.result.side(), ending.points));
        if position.outcome().is_none() {
            record.main.remark(&self.describe_forfeit().unwrap_or_else(|| ending.reason.clone()));
        }
        Ok(record)
    }

    /// Who forfeited and why, if anyone did.
    pub fn describe_forfeit(&self) -> Option<String> {
        let (Forfeit { offence, detail }, winner) =
            self.forfeit.as_ref().zip(self.ending.result.side())?;
        Some(format!("{} forfeits ({offence}): {detail}", self.names[(!winner).index()]))
    }
}

#[test]
fn scores_are_described_as_the_engine_meant_them() {
    let scores = [35, 0, -19_990, 29_993, -29_996, 30_000, i32::MIN].map(describe_score);
    assert_eq!(scores, ["+35", "+0", "-19990", "win in 7", "loss in 4", "win", "-2147483648"]);
}
