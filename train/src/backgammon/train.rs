//! Plays and learns by short turns, from a memory of recent positions.

use std::path::PathBuf;

use anyhow::Result;

use super::memory::Memory;
use super::model::Model;
use super::samples;
use super::selfplay::Player;
use super::shape::Shape;
use crate::checkpoint::{Archive, Checkpoint, Interval};
use crate::learn::fit::non_negative;
use crate::learn::{Learner, Losses, Model as _};
use crate::{files, pool, progress, selfplay};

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
/// Rounds to a line of progress.
const REPORT_ROUNDS: u64 = 10;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the nets, `backgammon.net`, and the positions being learned from
    dir: PathBuf,
    /// Nets to start from, in place of random weights
    #[arg(long, conflicts_with = "shape")]
    from: Option<PathBuf>,
    /// The length of the whole run
    #[arg(long, default_value_t = 200_000)]
    games: u64,
    /// The first learning rate; it falls in a line to nothing at the end of the run
    #[arg(long, default_value_t = 0.0027, value_parser = non_negative)]
    rate: f32,
    /// How much of the nets' later errors in a game is passed back to each target
    #[arg(long, default_value_t = 0.85, value_parser = non_negative)]
    lambda: f32,
    /// How many times each position is learned from, on average
    #[arg(long, default_value_t = 5)]
    reuse: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    interval: Interval,
    #[command(flatten)]
    shape: Shape,
}

struct Run {
    played: u64,
    memory: Memory,
    learner: Learner<Model>,
}

impl Run {
    fn remembered(&self) -> Vec<u8> {
        samples::encode(self.played, self.memory.samples())
    }

    fn recall(&mut self, file: &[u8]) -> Result<()> {
        let (played, samples) = samples::decode(file)?;
        self.played = played;
        self.memory.add(samples);
        Ok(())
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.learner.archive(archive)?;
        let mut memory = self.remembered();
        archive.bytes(&mut memory)?;
        if let Archive::Loading(_) = archive { self.recall(&memory) } else { Ok(()) }
    }
}

impl Args {
    pub fn run(&self) -> Result<()> {
        let (nets, memory) = (self.dir.join("backgammon.net"), self.dir.join("memory.samples"));
        let mut checkpoint = Checkpoint::new(self.dir.join("checkpoint"), self.interval);
        let new = |from| -> Result<_> {
            let learner = Learner::new(Model::new(&self.shape.starting_nets(from, self.seed)?)?);
            Ok(Run { played: 0, memory: Memory::default(), learner })
        };
        let mut run = new(None)?;
        if checkpoint.load(&mut |archive| run.archive(archive))? {
            eprintln!("resuming after {} games", run.played);
        } else if memory.exists() {
            // The nets and the memory are enough to go on, with a fresh optimiser.
            run = new(Some(&nets))?;
            files::read(&memory, |file| run.recall(file))?;
        } else if self.from.is_some() {
            run = new(self.from.as_deref())?;
        }

        let (bar, mut unseen) = (progress::bar("games", run.played, self.games), Losses::default());
        while run.played < self.games {
            unseen += self.round(&mut run)?;
            bar.set_position(run.played);
            let ends = run.played == self.games;
            if ends || checkpoint.is_due() {
                files::write(&nets, &run.learner.model.encode())?;
                if ends {
                    files::write(&memory, &run.remembered())?;
                }
                checkpoint.save(&mut |archive| run.archive(archive))?;
            }
            if ends || (run.played / ROUND_GAMES).is_multiple_of(REPORT_ROUNDS) {
                let (played, unseen) = (run.played, Model::describe(std::mem::take(&mut unseen)));
                bar.suspend(|| eprintln!("{played} games: error on new positions: {unseen}"));
            }
        }
        Ok(())
    }

    /// Plays some games and learns. Returns the losses on their positions beforehand.
    fn round(&self, Run { played, memory, learner }: &mut Run) -> Result<Losses> {
        let (nets, is_new) = (&learner.model.quantised(), self.from.is_none());
        let most = if is_new { FIRST_LAMBDA + *played as f32 * LAMBDA_PER_GAME } else { f32::MAX };
        let (lambda, races_only) = (self.lambda.min(most), is_new && *played < RACE_GAMES);
        let rate = self.rate * (1.0 - *played as f32 / self.games as f32);
        let games = *played..self.games.min(*played + ROUND_GAMES);
        *played = games.end;
        let players = &mut vec![Player { nets, lambda, races_only }; pool::threads()];
        let fresh = selfplay::play(players, games, self.seed)?.concat();
        let (losses, due) = (samples::losses(nets, &fresh), fresh.len() * self.reuse);
        memory.add(fresh);
        // With the short memory of a new run, trained nets would learn its few positions by heart.
        memory.forget(if is_new { *played * GAME_SAMPLES } else { u64::MAX });
        for _ in 0..due.div_ceil(memory.batch_size()) {
            learner.step(&memory.batch(nets.parts, self.seed, learner.model.steps), rate);
        }
        Ok(losses)
    }
}
