//! The gomoku model and samples, and the commands of `train-gomoku`.

mod duel;
mod feed;
mod fit;
mod games;
mod gradient;
mod layers;
mod mixing;
mod model;
mod openings;
mod regions;
mod revival;
mod rows;
mod selfplay;
mod weights;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use trilude_core::job::Shard;
use trilude_gomoku::Engine;

use crate::duel::{Contestant as _, Duel};
use crate::generations::{self, Generation};
use crate::pool::Threads;

/// Train the gomoku net from the engine's own games, under every rule
#[derive(Parser)]
#[command(name = "train-gomoku")]
struct Args {
    #[command(subcommand)]
    command: Command,
    #[arg(long, global = true, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Alternate `play` and `fit` for some generations; run it again to resume or to add more
    Run {
        #[command(flatten)]
        schedule: generations::Args,
        #[command(flatten)]
        games: selfplay::Settings,
        #[command(flatten)]
        fit: fit::Settings,
    },
    /// Play games against itself; run it again to resume
    Play {
        /// The folder to write the games to
        out: PathBuf,
        /// The net to play with [default: a random one]
        #[arg(long)]
        net: Option<PathBuf>,
        /// Play only the K-th of N parts of the games
        #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
        shard: Shard,
        #[command(flatten)]
        settings: selfplay::Settings,
        #[command(flatten)]
        shape: weights::Sizes,
    },
    /// Fit a net to games, saving it after each epoch; run it again to resume
    Fit {
        /// Folders of games
        #[arg(required = true)]
        games: Vec<PathBuf>,
        /// The file to write the net to
        #[arg(long)]
        out: PathBuf,
        /// The net to start from [default: a random one]
        #[arg(long)]
        net: Option<PathBuf>,
        #[command(flatten)]
        settings: fit::Settings,
    },
    /// Give a net a larger shape and the parts that it lacks, without changing its scores
    Grow {
        net: PathBuf,
        /// The file to write the grown net to
        out: PathBuf,
        #[command(flatten)]
        growth: weights::Growth,
    },
    #[command(subcommand, hide = true)]
    Feed(feed::Feed),
    /// Play one net or set of search parameters against another, and print the first's lead
    Duel {
        /// The challenger's net [default: the engine's own]
        challenger: Option<PathBuf>,
        /// The defender's net [default: the engine's own]
        defender: Option<PathBuf>,
        #[command(flatten)]
        settings: crate::duel::Settings,
        /// Nodes for each move
        #[arg(long, default_value_t = Engine::NODES)]
        nodes: u64,
    },
}

pub fn main() -> Result<()> {
    let Args { command, seed, threads } = Args::parse();
    threads.run(&mut || run(&command, seed))
}

fn run(command: &Command, seed: u64) -> Result<()> {
    match command {
        Command::Run { schedule, games, fit } => {
            generations::run(schedule, seed, &mut Run { games, fit })
        }
        Command::Play { out, net, shard, settings, shape } => {
            settings.play(&shape.starting_net(net.as_deref())?, (seed, *shard), out)
        }
        Command::Fit { games, out, net, settings } => {
            settings.fit(net.as_deref(), games, seed, out)
        }
        Command::Grow { net, out, growth } => growth.grow(net, out),
        Command::Feed(feed) => feed.run(seed),
        Command::Duel { challenger, defender, settings, nodes } => {
            let nets = [challenger.as_deref(), defender.as_deref()];
            Duel { nets, tables: None, nodes: *nodes, seed }.run::<Engine>(settings)
        }
    }
}

struct Run<'a> {
    games: &'a selfplay::Settings,
    fit: &'a fit::Settings,
}

impl Generation for Run<'_> {
    fn extension(&self) -> &'static str {
        "games"
    }

    fn play(&mut self, net: Option<&Path>, seed: u64, out: &Path) -> Result<()> {
        self.games.play(&self.fit.shape.starting_net(net)?, (seed, Shard::WHOLE), out)
    }

    fn fit(&self, net: Option<&Path>, games: &[PathBuf], seed: u64, out: &Path) -> Result<()> {
        self.fit.fit(net, games, seed, out)
    }
}
