//! Each game's protocols, files of openings and records in the arena.

mod backgammon;
mod checkers;
mod gomoku;

use std::path::Path;

use anyhow::Result;

use super::entrant::Entrant;
use super::fault::Fault;
use super::history::{History, Script};
use super::openings;
use super::players::Player;
use super::referee::{Conventions, Halt, Oracle, Referee};
use super::result::GameResult;
use super::terms::Terms;
use crate::{Game, Outcome};
use trilude_core::Plugin;
use trilude_core::record::Record;

/// Text for a file of records.
pub struct Entry {
    pub file: String,
    /// Whether the text begins the file, rather than adding to it.
    pub is_first: bool,
    pub text: String,
}

/// Writes an event's games, in order, in the game's usual file format.
pub trait Archive<G: Game>: Default {
    /// `records` are those of one result: several only for a backgammon match.
    fn enter(&mut self, result: &GameResult, records: Vec<Record<G>>) -> Entry;
}

pub trait Contest: Plugin {
    type Archive: Archive<Self>;

    /// The speaker of the entrant's protocol, which is known to carry this game.
    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a>;

    /// Reads the text of a file of openings.
    fn read_openings(text: &str, rules: &Self::Rules) -> Result<Vec<Script>> {
        openings::read_lines(text, |line| Self::read_opening(line, rules))
    }

    /// Reads one line of such a file.
    fn read_opening(line: &str, rules: &Self::Rules) -> Result<History<Self>> {
        openings::read_line(line, rules)
    }

    /// Plays one fixture, from the opening that the referee has set up.
    fn conduct(referee: &mut Referee<Self>, seed: u64) -> Result<Outcome, Halt> {
        referee.begin()?;
        referee.play_out(seed)
    }

    /// The endgame tables in this folder, as a judge.
    fn oracle(_tables: &Path) -> Option<Box<Oracle<Self>>> {
        None
    }

    /// How long the game is, its opening included.
    fn plies(history: &History<Self>) -> usize {
        history.moves.len()
    }

    /// The position without its opening rule.
    fn plain(&self) -> Self {
        self.clone()
    }

    /// Refuses or corrects a move that the rules allow but that is not a player's to make.
    fn vet(&self, mv: Self::Move) -> Result<Self::Move, Fault> {
        Ok(mv)
    }

    /// The part of all this that a referee needs. With `tables`, it adjudicates by them.
    fn conventions(tables: Option<&Path>) -> Conventions<Self> {
        Conventions {
            player: Self::player,
            conduct: Self::conduct,
            plies: Self::plies,
            plain: Self::plain,
            vet: Self::vet,
            oracle: tables.and_then(Self::oracle),
        }
    }
}
