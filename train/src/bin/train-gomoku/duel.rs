//! Matches between two nets, at a fixed number of nodes.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressIterator as _;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game, Limits, Request, Score};
use trilude_gomoku::{Engine, Position};

use crate::openings::{opening, rules_of_game};

/// A game this long is a draw.
const MOST_PLIES: usize = 120;

/// Plays one net against another under every rule, and prints the first's lead.
#[derive(clap::Args)]
pub struct Args {
    challenger: PathBuf,
    defender: PathBuf,
    /// How many openings to play from both sides
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn run(args: &Args) -> Result<()> {
    let load = |path: &PathBuf| -> Result<Engine> {
        let mut engine = Engine::with_model(Arc::new(crate::load(Some(path))?));
        engine.set_option("Hash", "2")?;
        Ok(engine)
    };
    let mut engines = [load(&args.challenger)?, load(&args.defender)?];
    let mut pairs = Vec::new();
    for number in (0..args.pairs).progress_with(crate::progress_bar(args.pairs)) {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(derive_seed(args.seed, number));
        let start = opening(&mut engines[1], rules_of_game(number), random)?;
        pairs.push([0, 1].map(|starter| play(&mut engines, start.clone(), starter, args.nodes)));
    }
    println!("{}", trilude_train::duel_summary(&pairs));
    Ok(())
}

/// The first engine's result. A game ends as soon as a win is proved.
fn play(engines: &mut [Engine; 2], mut position: Position, starter: usize, nodes: u64) -> f32 {
    engines.iter_mut().for_each(Engine::new_game);
    let request = Request::new(Limits::nodes(nodes));
    for mover in (starter..MOST_PLIES).map(|ply| ply % 2) {
        let analysis = engines[mover].analyse(&position, &request);
        let Some(line) = analysis.lines.first() else { break };
        if matches!(line.score, Score::Win(_)) {
            return if mover == 0 { 1.0 } else { 0.0 };
        }
        position.play(line.moves[0]).expect("the move is legal");
    }
    0.5
}
