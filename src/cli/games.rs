//! The commands that every game has, and what each game adds to them.

use anyhow::Result;

use trilude_core::Plugin;

use super::{Answer, Globals, best, moves, play, show};

#[derive(clap::Subcommand)]
pub enum Common<G: Plugin> {
    Best(best::Args<G>),
    Moves(moves::Args<G>),
    Show(show::Args<G>),
    Play(play::Args<G>),
}

/// What a game adds to the answers of the common commands.
pub struct Extras<G: Plugin> {
    pub best: best::Extra<G>,
    pub moves: fn(&G, &mut Answer),
    pub show: fn(&G, &mut Answer),
}

impl<G: Plugin> Default for Extras<G> {
    fn default() -> Self {
        Self { best: |_, _, _, _| {}, moves: |_, _| {}, show: |_, _| {} }
    }
}

impl<G: play::Playable> Common<G> {
    pub fn run(self, globals: &Globals, extras: Extras<G>) -> Result<()> {
        match self {
            Self::Best(args) => best::run(args, globals, extras.best),
            Self::Moves(args) => moves::run(args, globals, extras.moves),
            Self::Play(args) => play::run(args, globals),
            Self::Show(args) => show::run(args, globals, extras.show),
        }
    }
}
