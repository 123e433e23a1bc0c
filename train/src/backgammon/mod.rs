//! The backgammon model and samples, and the commands of `train-backgammon`.

mod cube;
mod dispute;
mod duel;
mod fit;
mod gradient;
mod memory;
mod model;
mod samples;
mod selfplay;
mod shape;
mod siblings;
mod starts;
mod train;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use trilude_backgammon::Engine;
use trilude_backgammon::engine::eval::FORMAT;
use trilude_core::job::Shard;

use self::model::{Model, decode_nets};
use self::selfplay::Player;
use crate::duel::{Contestant as _, Duel};
use crate::files;
use crate::learn::Model as _;
use crate::learn::fit::non_negative;
use crate::pool::{self, Threads};
use crate::selfplay::Job;

/// Train the backgammon nets from their own games
#[derive(Parser)]
#[command(name = "train-backgammon")]
struct Args {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Play and learn by turns; run it again to resume
    Train(train::Args),
    /// Label the positions of games by their outcome, less luck; run it again to resume
    Label {
        nets: PathBuf,
        out: PathBuf,
        #[arg(long, default_value_t = 3000)]
        games: u64,
        /// How much of the nets' later errors in a game is passed back to each target
        #[arg(long, default_value_t = 1.0, value_parser = non_negative)]
        lambda: f32,
        /// Play only the K-th of N parts of the games
        #[arg(long, value_name = "K/N", default_value_t = Shard::WHOLE)]
        shard: Shard,
        #[arg(long, default_value_t = u64::MAX)]
        seed: u64,
    },
    /// Fit nets to labelled positions, saving them after each epoch; run it again to resume
    Fit(fit::Args),
    /// Give nets a larger shape, and the inputs, outputs and nets that they lack; their chances stay
    Grow {
        nets: PathBuf,
        /// The file of nets to write
        out: PathBuf,
        #[command(flatten)]
        shape: shape::Shape,
    },
    /// Print each file of nets' error on labelled positions
    Check { samples: PathBuf, nets: Vec<PathBuf> },
    /// Judge the decisions on which two files of nets differ, and print the first's gain
    Dispute(dispute::Args),
    /// Play one file of nets or set of numbers against another for money, and print the first's lead
    Duel {
        /// The challenger's nets [default: the engine's own]
        challenger: Option<PathBuf>,
        /// The defender's nets [default: the engine's own]
        defender: Option<PathBuf>,
        #[command(flatten)]
        settings: crate::duel::Settings,
        /// Nodes for each decision
        #[arg(long, default_value_t = Engine::NODES)]
        nodes: u64,
        #[arg(long, default_value_t = 1)]
        seed: u64,
    },
}

pub fn main() -> Result<()> {
    let Args { command, threads } = Args::parse();
    threads.run(&mut || run(&command))
}

fn run(command: &Command) -> Result<()> {
    match *command {
        Command::Train(ref args) => args.run(),
        Command::Label { ref nets, ref out, games, lambda, shard, seed } => {
            let (nets, file) = files::read(nets, |file| Ok((decode_nets(file)?, file.to_vec())))?;
            let players =
                &mut vec![Player { nets: &nets, lambda, races_only: false }; pool::threads()];
            let job = Job { out, games, shard, seed, inputs: &[&file, &lambda.to_le_bytes()] };
            job.run(players, &|parts| Ok(samples::encode(games, samples::read(parts)?.iter())))
        }
        Command::Fit(ref args) => fit::run(args),
        Command::Grow { ref nets, ref out, ref shape } => {
            files::write(out, &shape.grow(&files::read_net(nets, &FORMAT)?)?)
        }
        Command::Check { ref samples, ref nets } => {
            let samples = samples::read(&[samples])?;
            nets.iter().try_for_each(|path| {
                let losses = samples::losses(&files::read(path, decode_nets)?, &samples);
                println!("{}: {}", path.display(), Model::describe(losses));
                Ok(())
            })
        }
        Command::Dispute(ref args) => args.run(),
        Command::Duel { ref challenger, ref defender, ref settings, nodes, seed } => {
            let nets = [challenger.as_deref(), defender.as_deref()];
            Duel { nets, tables: None, nodes, seed }.run::<Engine>(settings)
        }
    }
}
