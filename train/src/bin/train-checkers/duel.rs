//! Matches between two nets or two sets of search parameters, at a fixed number of nodes.

use std::path::PathBuf;

use anyhow::{Context as _, Result, ensure};
use rand::SeedableRng as _;
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_checkers::engine::params::Params;
use trilude_checkers::{Engine, Position};
use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game as _, Limits, Request};

use crate::{engine, in_parallel, openings, read_net, table_result};

/// Openings are kept if a short search scores them in this range, either way: lopsided enough
/// for a slip to decide the game, but not lost already.
const OPENING_SCORES: std::ops::RangeInclusive<i32> = 15..=60;
const OPENING_NODES: u64 = 1000;
/// A game is over once both sides have agreed on a lead this large.
const DECISIVE: i32 = 200;
/// It is drawn once this many plies in a row score below `LEVEL`, or are kings' steps.
const DRAWN_PLIES: usize = 30;
const LEVEL: i32 = 4;

/// Play one net or set of search parameters against another
#[derive(clap::Args)]
pub struct Args {
    /// The challenger's net [default: the engine's own]
    #[arg(long)]
    net: Option<PathBuf>,
    /// The defender's net [default: the engine's own]
    #[arg(long)]
    base_net: Option<PathBuf>,
    /// The challenger's search parameters, where they differ from the engine's
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// The defender's
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    base_set: Vec<String>,
    /// How many openings to play from both sides
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000)]
    nodes: u64,
    /// The folder of endgame tables that end games early [default: the built-in ones]
    #[arg(long)]
    tables: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[arg(long, default_value_t = 1)]
    threads: u16,
}

pub fn run(args: &Args) -> Result<()> {
    let nets = [read_net(args.net.as_deref())?, read_net(args.base_net.as_deref())?];
    let params = [read_params(&args.set)?, read_params(&args.base_set)?];
    let contestant = |nth: usize| -> Result<Engine> {
        let mut engine = engine(args.tables.as_deref())?;
        engine.set_net(nets[nth].clone());
        engine.set_params(params[nth]);
        Ok(engine)
    };
    let rivals = (0..args.threads.max(1)).map(|_| Ok([contestant(0)?, contestant(1)?]));
    let mut rivals = rivals.collect::<Result<Vec<_>>>()?;
    let pairs = in_parallel(&(0..args.pairs).collect::<Vec<_>>(), &mut rivals, |engines, pair| {
        play_pair(engines, args.nodes, derive_seed(args.seed, pair))
    });
    println!("{}", trilude_train::duel_summary(&pairs));
    Ok(())
}

fn read_params(settings: &[String]) -> Result<Params> {
    let mut params = Params::default();
    for setting in settings {
        let (name, text) = setting.split_once('=').context("a parameter is set by NAME=VALUE")?;
        let found = params.each().into_iter().find(|param| param.0 == name);
        let (_, value, range) = found.with_context(|| format!("there is no parameter {name}"))?;
        *value = text.parse().with_context(|| setting.clone())?;
        ensure!(range.contains(value), "{name} lies in {range:?}");
    }
    Ok(params)
}

/// The first engine's results from both sides of one opening.
pub fn play_pair(engines: &mut [Engine; 2], nodes: u64, seed: u64) -> [f32; 2] {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    engines[1].new_game();
    let opening = loop {
        let position = Position::new(openings::random(&mut rng, 1, 2..=4));
        let analysis = engines[1].analyse(&position, &Request::new(Limits::nodes(OPENING_NODES)));
        if OPENING_SCORES.contains(&analysis.lines[0].score.centi().abs()) {
            break position;
        }
    };
    [0, 1].map(|starter| play_game(engines, opening.clone(), starter, nodes))
}

fn play_game(
    engines: &mut [Engine; 2],
    mut position: trilude_checkers::Position,
    mut mover: usize,
    nodes: u64,
) -> f32 {
    engines.iter_mut().for_each(Engine::new_game);
    let (mut last_score, mut level_plies) = (0, 0);
    let result = loop {
        if let Some(outcome) = position.outcome() {
            break if outcome.winner.is_some() { 0.0 } else { 0.5 };
        }
        let board = *position.board();
        if let Some(result) = table_result(&engines[mover], &board) {
            break result;
        }
        let mut mv = board.moves()[0];
        let mut score = -last_score;
        if board.moves().len() > 1 {
            let analysis = engines[mover].analyse(&position, &Request::new(Limits::nodes(nodes)));
            (mv, score) = (analysis.lines[0].moves[0], analysis.lines[0].score.centi());
            if score <= -DECISIVE && last_score >= DECISIVE {
                break 0.0;
            }
        }
        level_plies = if score.abs() < LEVEL { level_plies + 1 } else { 0 };
        if level_plies.max(position.quiet_plies()) >= DRAWN_PLIES {
            break 0.5;
        }
        position.play(mv).expect("the move is legal");
        (mover, last_score) = (1 - mover, score);
    };
    if mover == 0 { result } else { 1.0 - result }
}
