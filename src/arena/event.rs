//! Everything that decides an event's results. An event resumes only if none of it has changed.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::adjudication::Adjudication;
use super::entrant::Entrant;
use super::terms::Terms;
use trilude_core::stats::Sprt;

const MAX_ENTRANTS: usize = 256;
/// For each two engines that meet.
const MAX_GAMES: u64 = 1_000_000_000;

/// Who meets whom. With two engines both are a plain match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    RoundRobin,
    /// The first engine meets each of the others.
    Gauntlet,
    /// In each round every engine meets one with a like score.
    Swiss {
        rounds: u64,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Event {
    pub terms: Terms,
    pub engines: Vec<Entrant>,
    pub format: Format,
    /// For each two engines that meet.
    pub games: u64,
    /// Decides the dice and the order of the openings. No player is told it.
    pub seed: u64,
    /// Whether the user's openings are taken in random order, as the built-in ones always are.
    pub shuffle: bool,
    pub sprt: Option<Sprt>,
    pub adjudication: Adjudication,
}

impl Event {
    /// Refuses an event that cannot be played as described.
    pub fn validate(&self) -> Result<()> {
        let count = self.engines.len();
        ensure!((2..=MAX_ENTRANTS).contains(&count), "a match takes 2 to {MAX_ENTRANTS} engines");
        ensure!((1..=MAX_GAMES).contains(&self.games), "games go from 1 to {MAX_GAMES}");
        if let Format::Swiss { rounds } = self.format {
            let most = count.next_multiple_of(2) as u64 - 1;
            ensure!(
                (1..=most).contains(&rounds),
                "a Swiss event of {count} engines has 1 to {most} rounds"
            );
        }
        for (index, entrant) in self.engines.iter().enumerate() {
            entrant.validate(&self.terms)?;
            let is_new = self.engines[..index].iter().all(|other| other.name != entrant.name);
            ensure!(is_new, "two engines are named {:?}", entrant.name);
        }
        if let Some(Sprt { bounds: [low, high], alpha, beta }) = self.sprt {
            let (most, unit) =
                if self.terms.is_money() { (1.0, "point a game") } else { (1000.0, "Elo") };
            ensure!(count == 2, "an SPRT compares exactly two engines");
            ensure!(
                -most <= low && low < high && high <= most,
                "the SPRT's bounds must rise, and lie within {most} {unit} of 0"
            );
            let is_rate = |rate| 0.0 < rate && rate < 0.5;
            ensure!(is_rate(alpha) && is_rate(beta), "alpha and beta lie between 0 and 0.5");
        }
        self.adjudication.validate(&self.terms)
    }
}
