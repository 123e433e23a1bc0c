//! Trains the gomoku net on the engine's own games. See `docs/gomoku.md`.

mod duel;
mod fit;
mod games;
mod gradient;
mod openings;
mod play;

use std::path::Path;

use anyhow::{Context, Result};
use clap::Parser;
use indicatif::{ProgressBar, ProgressStyle};
use trilude_gomoku::net::Model;

/// Trains the gomoku net: `play` and `fit` in turn make one generation.
#[derive(Parser)]
enum Command {
    Play(play::Args),
    Fit(fit::Args),
    Duel(duel::Args),
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Play(args) => play::run(&args),
        Command::Fit(args) => fit::run(&args),
        Command::Duel(args) => duel::run(&args),
    }
}

/// The net in a file, or else the random one that training starts from.
fn load(path: Option<&Path>) -> Result<Model> {
    let Some(path) = path else { return Ok(fit::random_model()) };
    let read = || Model::from_bytes(&std::fs::read(path)?).map_err(anyhow::Error::msg);
    read().with_context(|| path.display().to_string())
}

fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {eta}");
    ProgressBar::new(length).with_style(style.expect("the template is well formed"))
}
