//! The checkers model and samples, and the commands of `train-checkers`.

mod duel;
mod engine;
mod fit;
mod model;
mod openings;
mod samples;
mod selfplay;
mod weights;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Parser;
use trilude_checkers::Engine;
use trilude_checkers::eval::network::FORMAT;
use trilude_core::job::Shard;

use crate::duel::{Contestant as _, Duel};
use crate::files;
use crate::generations::{self, Generation};
use crate::learn::fit::non_negative;
use crate::pool::Threads;
use crate::tune::Tuning;

/// Train the checkers net from the engine's own games, and test and tune the search
#[derive(Parser)]
#[command(name = "train-checkers")]
struct Args {
    #[command(subcommand)]
    command: Command,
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
    /// Play games and write their labelled boards; run it again to resume
    Play {
        /// The sample file to write
        out: PathBuf,
        /// The net that plays [default: the engine's own]
        #[arg(long)]
        net: Option<PathBuf>,
        /// Play only the K-th of N parts of the games
        #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
        shard: Shard,
        #[command(flatten)]
        settings: selfplay::Settings,
    },
    /// Fit a net to sample files, saving it after each epoch; run it again to resume
    Fit {
        /// The net file to write
        out: PathBuf,
        #[arg(required = true)]
        samples: Vec<PathBuf>,
        /// The net to start from [default: random weights]
        #[arg(long)]
        net: Option<PathBuf>,
        #[arg(long, default_value_t = 1)]
        seed: u64,
        #[command(flatten)]
        settings: fit::Settings,
    },
    /// Give a net a larger shape, without changing its scores, so that a fit can go on from it
    Grow {
        net: PathBuf,
        /// The net file to write
        out: PathBuf,
        /// The first-layer sums
        #[arg(long)]
        width: usize,
        /// The hidden units
        #[arg(long)]
        hidden: usize,
        /// How many patterns have weights
        #[arg(long, default_value_t = 0)]
        patterns: usize,
    },
    /// Play one net or set of search parameters against another
    Duel {
        /// The challenger's net [default: the engine's own]
        #[arg(long)]
        net: Option<PathBuf>,
        /// The defender's net [default: the engine's own]
        #[arg(long)]
        base_net: Option<PathBuf>,
        #[command(flatten)]
        settings: crate::duel::Settings,
        #[command(flatten)]
        terms: Terms,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
    /// Tune the search parameters as `trilude tune checkers` does, and print them for `duel --set`
    Tune {
        /// The file that keeps the tuning's state; a run goes on from it
        state: PathBuf,
        /// The net that plays [default: the engine's own]
        #[arg(long)]
        net: Option<PathBuf>,
        /// How many pairs of games to have played at the end
        #[arg(long, default_value_t = 10_000)]
        pairs: u64,
        #[command(flatten)]
        terms: Terms,
        /// How many nudges a lead of one game moves the parameters
        #[arg(long, default_value_t = 0.02, value_parser = non_negative)]
        rate: f32,
    },
}

#[derive(clap::Args)]
struct Terms {
    /// Nodes for each move
    #[arg(long, default_value_t = Engine::NODES)]
    nodes: u64,
    /// The folder of endgame tables that end games early [default: the built-in ones]
    #[arg(long)]
    tables: Option<PathBuf>,
}

pub fn main() -> Result<()> {
    let Args { command, threads } = Args::parse();
    threads.run(&mut || run(&command))
}

fn run(command: &Command) -> Result<()> {
    match command {
        Command::Run { schedule, games, fit } => generations::run(
            schedule,
            games.seed,
            &mut Run { players: games.players()?, games, fit },
        ),
        Command::Play { out, net, shard, settings } => {
            let net = net.as_deref().map(|path| files::read_net(path, &FORMAT)).transpose()?;
            settings.play(&mut settings.players()?, net.as_deref(), (settings.seed, *shard), out)
        }
        Command::Fit { out, samples, net, seed, settings } => {
            settings.fit(net.as_deref(), samples, *seed, out)
        }
        &Command::Grow { ref net, ref out, width, hidden, patterns } => files::write(
            out,
            &weights::Shape { width, hidden, patterns }.grow(&files::read_net(net, &FORMAT)?)?,
        ),
        Command::Duel { net, base_net, settings, terms: Terms { nodes, tables }, seed } => {
            let (nets, tables) = ([net.as_deref(), base_net.as_deref()], tables.as_deref());
            Duel { nets, tables, nodes: *nodes, seed: *seed }.run::<Engine>(settings)
        }
        &Command::Tune { ref state, ref net, pairs, ref terms, rate } => {
            let (state, net, tables) = (Some(&**state), net.as_deref(), terms.tables.as_deref());
            let nodes = Some(terms.nodes);
            let tuning = Tuning { state, net, tables, only: &[], pairs, nodes, rate, seed: 0 };
            println!("{}", tuning.run::<Engine>()?);
            Ok(())
        }
    }
}

struct Run<'a> {
    players: Vec<selfplay::Player>,
    games: &'a selfplay::Settings,
    fit: &'a fit::Settings,
}

impl Generation for Run<'_> {
    fn extension(&self) -> &'static str {
        "samples"
    }

    fn play(&mut self, net: Option<&Path>, seed: u64, out: &Path) -> Result<()> {
        if out.exists() {
            return Ok(());
        }
        let net = self.fit.shape.starting_net(net)?;
        self.games.play(&mut self.players, Some(&net), (seed, Shard::WHOLE), out)
    }

    fn fit(&self, net: Option<&Path>, games: &[PathBuf], seed: u64, out: &Path) -> Result<()> {
        self.fit.fit(net, games, seed, out)
    }
}
