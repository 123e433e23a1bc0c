//! Self-play and training for backgammon. See docs/backgammon-training.md.

mod learner;
mod model;
mod samples;
mod selfplay;
mod siblings;
mod soap;
mod sparse;
mod starts;

use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::{Args, Parser};
use trilude_backgammon::engine::eval::Nets;
use trilude_core::job::derive_seed;

use crate::learner::{Learner, read_nets};
use crate::samples::Sample;
use crate::selfplay::Style;

/// Games played between two spells of learning.
const ROUND_GAMES: u64 = 100;
/// Most games end in the race net's verdict, so a run from nothing begins with this many races.
const RACE_GAMES: u64 = 5000;
/// Untrained nets misjudge luck so badly that long returns are noise, which they would learn by
/// heart. So a run from nothing raises lambda slowly.
const FIRST_LAMBDA: f32 = 0.6;
const LAMBDA_PER_GAME: f32 = 4e-6;
/// About how many positions a game yields.
const GAME_SAMPLES: u64 = 45;
/// A run from trained nets remembers as if it had played this many games already. With the short
/// memory of a new run, they would learn its few positions by heart and forget the rest.
const HEAD_START: u64 = 300_000;
/// Rounds to a line of progress.
const REPORT_ROUNDS: usize = 10;
const CHECKPOINT_EVERY: Duration = Duration::from_secs(120);

/// Trains Trilude's backgammon nets by self-play.
#[derive(Parser)]
enum Command {
    /// Plays and learns by turns. Run it again to resume
    Train(Train),
    /// Labels the positions of games by their outcome, less luck, to validate nets against
    Label {
        nets: PathBuf,
        out: PathBuf,
        #[arg(long, default_value_t = 3000)]
        games: u64,
        #[arg(long, default_value_t = u64::MAX)]
        seed: u64,
    },
    /// Prints each file of nets' error on labelled positions
    Check { samples: PathBuf, nets: Vec<PathBuf> },
}

#[derive(Args)]
struct Train {
    /// The folder for the nets, `backgammon.net`, and the positions being learned from
    dir: PathBuf,
    /// Nets to start from, in place of random weights
    #[arg(long)]
    from: Option<PathBuf>,
    /// The length of the whole run
    #[arg(long, default_value_t = 200_000)]
    games: u64,
    /// The first learning rate; it falls in a line to nothing at the end of the run
    #[arg(long, default_value_t = 0.0027)]
    rate: f32,
    /// How much of the nets' later errors in a game is passed back to each target
    #[arg(long, default_value_t = 0.85)]
    lambda: f32,
    /// How many times each position is learned from, on average
    #[arg(long, default_value_t = 5)]
    reuse: usize,
    /// Threads that play; the result does not depend on their number
    #[arg(long, default_value = "1")]
    threads: NonZeroUsize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

fn main() -> Result<()> {
    match Command::parse() {
        Command::Train(train) => train.run()?,
        Command::Label { nets, out, games, seed } => {
            let style = Style { lambda: 1.0, races_only: false };
            let labelled = play(&read_nets(&nets)?.0, 0..games, seed, style, NonZeroUsize::MIN);
            samples::write(&out, games, labelled.iter())?;
        }
        Command::Check { samples, nets } => {
            let (_, samples) = samples::read(&samples)?;
            for path in nets {
                let [contact, race] = samples::errors(&read_nets(&path)?.0, &samples);
                println!("{}: contact {contact:.5}, race {race:.5}", path.display());
            }
        }
    }
    Ok(())
}

impl Train {
    fn style(&self, played: u64) -> Style {
        if self.from.is_some() {
            return Style { lambda: self.lambda, races_only: false };
        }
        let most = FIRST_LAMBDA + played as f32 * LAMBDA_PER_GAME;
        Style { lambda: self.lambda.min(most), races_only: played < RACE_GAMES }
    }

    /// How many positions the run counts as having seen.
    fn seen(&self, played: u64) -> u64 {
        (played + self.from.as_ref().map_or(0, |_| HEAD_START)) * GAME_SAMPLES
    }

    fn run(&self) -> Result<()> {
        std::fs::create_dir_all(&self.dir)?;
        let nets_path = self.dir.join("backgammon.net");
        let memory_path = self.dir.join("memory.samples");
        let (from, (mut played, memory)) = if memory_path.exists() {
            (Some(nets_path.as_path()), samples::read(&memory_path)?)
        } else {
            (self.from.as_deref(), (0, Vec::new()))
        };
        let mut learner = Learner::new(from, derive_seed(!self.seed, played))?;
        learner.remember(memory, self.seen(played));

        let mut saved = Instant::now();
        let mut errors = Vec::new();
        while played < self.games {
            let nets = learner.nets();
            let games = played..self.games.min(played + ROUND_GAMES);
            let rate = self.rate * (1.0 - played as f32 / self.games as f32);
            let style = self.style(played);
            played = games.end;
            let fresh = play(&nets, games, self.seed, style, self.threads);
            errors.push(samples::errors(&nets, &fresh));
            let lessons = fresh.len() * self.reuse;
            learner.remember(fresh, self.seen(played));
            learner.learn(&nets, lessons, rate);

            if saved.elapsed() >= CHECKPOINT_EVERY || played == self.games {
                learner.save_nets(&nets_path)?;
                samples::write(&memory_path, played, learner.remembered())?;
                saved = Instant::now();
            }
            if errors.len() == REPORT_ROUNDS || played == self.games {
                let mean =
                    |kind: usize| errors.iter().map(|e| e[kind]).sum::<f64>() / errors.len() as f64;
                let (contact, race) = (mean(0), mean(1));
                eprintln!(
                    "{played} games: error on new positions {contact:.4}, in races {race:.4}"
                );
                errors.clear();
            }
        }
        Ok(())
    }
}

/// The labelled positions of the games with these numbers, in order.
fn play(
    nets: &Nets,
    games: Range<u64>,
    seed: u64,
    style: Style,
    threads: NonZeroUsize,
) -> Vec<Sample> {
    let seeds: Vec<_> = games.map(|game| derive_seed(seed, game)).collect();
    let play_all = |seeds: &[u64]| -> Vec<_> {
        seeds.iter().flat_map(|&seed| selfplay::game(nets, seed, style)).collect()
    };
    std::thread::scope(|scope| {
        let shares = seeds.chunks(seeds.len().div_ceil(threads.get()).max(1));
        let workers: Vec<_> = shares.map(|seeds| scope.spawn(|| play_all(seeds))).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a game panicked")).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RACES: Style = Style { lambda: 0.5, races_only: true };

    #[test]
    fn games_do_not_depend_on_threads_and_survive_their_file() {
        let play =
            |threads| play(Nets::embedded(), 0..5, 1, RACES, NonZeroUsize::new(threads).unwrap());
        let path = std::env::temp_dir().join(format!("trilude-{}.samples", std::process::id()));
        samples::write(&path, 5, play(1).iter()).unwrap();
        let read = samples::read(&path).unwrap();
        std::fs::remove_file(path).unwrap();
        assert_eq!(read, (5, play(2)));
    }

    #[test]
    fn what_is_learned_in_floats_shows_in_the_quantised_net() {
        let races = play(Nets::embedded(), 0..30, 1, RACES, NonZeroUsize::MIN);
        let mut learner = Learner::new(None, 1).unwrap();
        let [_, before] = samples::errors(&learner.nets(), &races);
        learner.remember(races.clone(), 0);
        learner.learn(Nets::embedded(), 40_000, 0.01);
        let [_, after] = samples::errors(&learner.nets(), &races);
        assert!(after < before / 2.0, "{before} {after}");
    }
}
