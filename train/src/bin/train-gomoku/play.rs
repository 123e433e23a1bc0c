//! Self-play.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_core::job::{Shard, derive_seed};
use trilude_core::{Engine as _, Game, Limits, Request, Score};
use trilude_gomoku::Engine;

use crate::games::{self, Record};
use crate::openings::{FAIR_SCORE, opening, random_near, rules_of_game};

const GAMES_PER_FILE: u64 = 100;
/// Most games stop here, as the drawn ones would otherwise take most of the time.
const USUAL_PLIES: usize = 80;
const LONG_GAME_CHANCE: f64 = 0.15;
/// The chance of a random move, which shows the net the lopsided positions that searches meet.
const RANDOM_MOVE_CHANCE: f64 = 0.02;
/// A game stops once five is this few plies away.
const PLAIN_WIN: u32 = 7;

/// Plays games against itself under every rule. A run that was killed goes on where it stopped.
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write the games to
    out: PathBuf,
    /// The net to play with [default: a random one]
    #[arg(long)]
    net: Option<PathBuf>,
    /// How many games to play, rounded up to a hundred
    #[arg(long, default_value_t = 1000)]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 2000)]
    nodes: u64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Play only this part of the games, such as 2/8
    #[arg(long, default_value_t = Shard::WHOLE)]
    shard: Shard,
}

pub fn run(args: &Args) -> Result<()> {
    let mut engine = Engine::with_model(Arc::new(crate::load(args.net.as_deref())?));
    engine.set_option("Hash", &(1 + args.nodes / 5000).min(256).to_string())?;
    // Its hints would be learned as part of the policy, and then counted twice.
    engine.set_option("Donors", "off")?;
    std::fs::create_dir_all(&args.out)?;
    let files: Vec<_> = (0..args.games.div_ceil(GAMES_PER_FILE))
        .filter(|&file| args.shard.owns(file))
        .map(|file| (file, args.out.join(format!("{}-{file:06}.games", args.seed))))
        .filter(|(_, path)| !path.exists())
        .collect();
    let progress = crate::progress_bar(files.len() as u64 * GAMES_PER_FILE);
    for (file, path) in files {
        let numbers = file * GAMES_PER_FILE..(file + 1) * GAMES_PER_FILE;
        let games =
            numbers.map(|number| play(&mut engine, args, number)).inspect(|_| progress.inc(1));
        games::write(&path, &games.collect::<Result<Vec<_>>>()?)?;
    }
    progress.finish_and_clear();
    Ok(())
}

fn play(engine: &mut Engine, args: &Args, number: u64) -> Result<Record> {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(derive_seed(args.seed, number));
    let rules = rules_of_game(number);
    engine.new_game();
    let mut position = opening(engine, rules, random)?;
    let mut plies: Vec<_> = position.stones().map(|(mv, _)| (mv, None)).collect();
    let length = if random.random_bool(LONG_GAME_CHANCE) {
        usize::from(rules.width).pow(2)
    } else {
        USUAL_PLIES
    };
    while position.outcome().is_none() && plies.len() < length {
        let last = plies[plies.len() - 1].0;
        // Any time limit makes the engine play a forced move at once.
        let mut limits = Limits::nodes(args.nodes);
        limits.move_time = Some(std::time::Duration::from_secs(3600));
        let line = engine.analyse(&position, &Request::new(limits)).lines.remove(0);
        let is_calm = line.moves.len() > 1 && line.score.centi().abs() < FAIR_SCORE;
        let strays = is_calm && random.random_bool(RANDOM_MOVE_CHANCE);
        let ply = match strays.then(|| random_near(&position, last, 2, random)).flatten() {
            Some(mv) => (mv, None),
            None => (line.moves[0], Some(line.score.centi())),
        };
        position.play(ply.0)?;
        plies.push(ply);
        if matches!(line.score, Score::Win(..=PLAIN_WIN)) {
            break;
        }
    }
    Ok(Record { rules, plies })
}
