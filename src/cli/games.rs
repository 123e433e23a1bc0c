//! The commands that every game has, and what each game adds to them.

use anyhow::Result;

use super::play::Playable;
use super::{Answer, Globals, best, moves, play, show};
use crate::{Analysis, Engine, Game};
use trilude_core::game::MoveOf;

pub type PositionOf<V> = <<V as Variant>::Engine as Engine>::Game;
pub type RulesOf<V> = <PositionOf<V> as Game>::Rules;

/// A game's rule flags, and its own touches to the common commands.
pub trait Variant: clap::Args {
    type Engine: Engine;

    fn rules(&self) -> Result<RulesOf<Self>>;

    fn position(&self, text: &str) -> Result<PositionOf<Self>> {
        Ok(Game::parse(text, &self.rules()?)?)
    }

    /// An SVG diagram, with a move drawn on it.
    fn svg(position: &PositionOf<Self>, best: Option<MoveOf<Self::Engine>>) -> String;

    /// Adds to the answer of `moves`.
    fn extend_moves(_position: &PositionOf<Self>, _answer: &mut Answer) {}

    /// Adds to the answer of `show`.
    fn extend_show(_position: &PositionOf<Self>, _answer: &mut Answer) {}

    /// Adds to the answer of `best`.
    fn extend_best(
        _engine: &Self::Engine,
        _position: &PositionOf<Self>,
        _analysis: &Analysis<MoveOf<Self::Engine>>,
        _answer: &mut Answer,
    ) {
    }
}

#[derive(clap::Subcommand)]
pub enum Common<V: Playable> {
    Best(best::Args<V>),
    Moves(moves::Args<V>),
    Show(show::Args<V>),
    Play(play::Args<V>),
}

impl<V: Playable> Common<V> {
    pub fn run(self, globals: &Globals) -> Result<()> {
        match self {
            Self::Best(args) => best::run(args, globals),
            Self::Moves(args) => moves::run(args, globals),
            Self::Play(args) => play::run(args, globals),
            Self::Show(args) => show::run(args, globals),
        }
    }
}

/// How the game ended, as a sentence, if it has.
pub fn verdict<G: Game>(position: &G) -> Option<String> {
    let outcome = position.outcome()?;
    Some(match (outcome.winner.map(|side| G::SIDES[side.index()]), outcome.points) {
        (None, _) => format!("The game is drawn: {}.", outcome.reason),
        (Some(winner), 1) => format!("{winner} has won: {}.", outcome.reason),
        (Some(winner), points) => format!("{winner} has won {points} points: {}.", outcome.reason),
    })
}

/// The board, the position as text, and whose move it is or how the game ended.
pub fn picture<G: Game>(position: &G) -> String {
    let state = verdict(position)
        .unwrap_or_else(|| format!("{} to move.", G::SIDES[position.turn().index()]));
    format!("{}\n{position}\n{state}\n", position.diagram().trim_end())
}
