//! Plays and fits by turns, and keeps each generation's games and net in a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use trilude_core::job::derive_seed;

/// A game's two halves of a generation. Both resume after a kill. Without a `net`, they take the
/// untrained one.
pub trait Generation {
    /// The extension of what `play` writes.
    fn extension(&self) -> &'static str;

    fn play(&mut self, net: Option<&Path>, seed: u64, out: &Path) -> Result<()>;

    fn fit(&self, net: Option<&Path>, games: &[PathBuf], seed: u64, out: &Path) -> Result<()>;
}

#[derive(clap::Args)]
#[group(id = "schedule")]
pub struct Args {
    /// The folder for each generation's games and net
    folder: PathBuf,
    /// The number of the last generation
    #[arg(long)]
    generations: u64,
    /// The net to start from [default: an untrained one]
    #[arg(long)]
    net: Option<PathBuf>,
    /// How many of the latest generations' games each fit uses
    #[arg(long, default_value_t = 6)]
    window: u64,
}

pub fn run(args: &Args, seed: u64, game: &mut dyn Generation) -> Result<()> {
    let file = |number: u64, extension| args.folder.join(format!("{number:03}.{extension}"));
    let extension = game.extension();
    let mut net = args.net.clone();
    for number in 1..=args.generations {
        let next = file(number, "net");
        if !next.exists() {
            eprintln!("generation {number}");
            let seed = derive_seed(seed, number);
            game.play(net.as_deref(), seed, &file(number, extension))?;
            let window = number.saturating_sub(args.window) + 1..=number;
            let games: Vec<_> = window.map(|number| file(number, extension)).collect();
            // A fit writes its net after every epoch, and only the last ends the generation.
            let fitting = file(number, "fitting");
            game.fit(net.as_deref(), &games, seed, &fitting)?;
            std::fs::rename(&fitting, &next).with_context(|| next.display().to_string())?;
        }
        net = Some(next);
    }
    Ok(())
}
