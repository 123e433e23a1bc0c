//! Plays games against itself, and labels their boards with what the searches went on to find.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom as _;
use trilude_checkers::board::Board;
use trilude_checkers::eval::network::{CENTI_PER_LOGIT, Network};
use trilude_checkers::{Engine, Position};
use trilude_core::job::Shard;
use trilude_core::{Engine as _, Game as _, Limits, Request};

use super::engine::{SEARCH_PIECES, engine, table_result};
use super::openings;
use super::samples::{self, Sample};
use crate::learn::sigmoid;
use crate::{Random, pool, selfplay};

/// The weight of the next decision's label against this board's own search: TD(λ).
const LAMBDA: f32 = 0.7;
/// How often a move is random, so that the net also sees the poor lines that a search does.
const BLUNDER_CHANCE: f64 = 0.02;
/// A score of this much ends a game, which has little more to teach.
const HOPELESS: i32 = 220;
/// So does this long a shuffle of kings, and it shrinks the score by half.
const STALLED_PLIES: usize = 24;
/// The weight in a label of the result that larger tables know.
const TABLE_WEIGHT: f32 = 0.35;
/// They raise the label of a win no further than this. Above it, labels must still tell the easy
/// wins from the hard ones, or nothing leads the way.
const HARD_WIN: f32 = 0.85;
/// A game that reaches the search's tables goes on at random for this long, since exact labels are free.
const TABLE_PLIES: usize = 4;

#[derive(clap::Args)]
#[group(id = "selfplay")]
pub struct Settings {
    /// How many games
    #[arg(long, default_value_t = 10_000)]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 250)]
    nodes: u64,
    /// The folder of endgame tables [default: the built-in ones]
    #[arg(long)]
    tables: Option<PathBuf>,
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
}

pub struct Player {
    engine: Engine,
    nodes: u64,
}

impl selfplay::Player for Player {
    type Record = Vec<Sample>;

    fn play(&mut self, _: u64, random: &mut Random) -> Result<Vec<Sample>> {
        Ok(play_game(&mut self.engine, &Request::new(Limits::nodes(self.nodes)), random))
    }

    fn encode(games: &[Vec<Sample>]) -> Vec<u8> {
        samples::encode(&games.concat())
    }
}

impl Settings {
    /// They are worth keeping, as their table caches take a minute to fill.
    pub fn players(&self) -> Result<Vec<Player>> {
        pool::states(|| Ok(Player { engine: engine(self.tables.as_deref())?, nodes: self.nodes }))
    }

    /// Plays with the net in a file, or else the engine's own.
    pub fn play(
        &self,
        players: &mut [Player],
        net: Option<&[u8]>,
        (seed, shard): (u64, Shard),
        out: &Path,
    ) -> Result<()> {
        let network = net.map_or_else(|| Ok(Network::embedded()), Network::from_bytes);
        let network = network.map_err(anyhow::Error::msg)?;
        players.iter_mut().for_each(|player| player.engine.set_net(network.clone()));
        let tables = self.tables.as_deref().unwrap_or(Path::new("")).as_os_str().as_encoded_bytes();
        let inputs = &[net.unwrap_or_default(), &self.nodes.to_le_bytes()[..], tables];
        selfplay::Job { out, games: self.games, shard, seed, inputs }.run(players, &|parts| {
            let samples = samples::read(parts)?;
            eprintln!("the games gave {} samples", samples.len());
            Ok(samples::encode(&samples))
        })
    }
}

/// One search in a game.
struct Decision {
    board: Board,
    /// The expected result for the side to move.
    value: f32,
    /// Whether the move that was played is the one that the search chose.
    followed: bool,
}

fn play_game(
    engine: &mut Engine,
    request: &Request<trilude_checkers::Move>,
    rng: &mut impl Rng,
) -> Vec<Sample> {
    engine.new_game();
    let missing = *[0, 0, 0, 1, 1, 1, 2, 3, 4, 5].choose(rng).expect("there are choices");
    let mut position = Position::new(openings::random(rng, missing, 2..=7 + 2 * missing));
    let (mut decisions, mut samples) = (Vec::new(), Vec::new());
    let value = loop {
        let board = *position.board();
        if let Some(outcome) = position.outcome() {
            break if outcome.winner.is_some() { 0.0 } else { 0.5 };
        }
        if board.piece_count() <= SEARCH_PIECES
            && let Some(value) = table_result(engine, &board)
        {
            walk_tables(engine, board, rng, &mut samples);
            break value;
        }
        let moves = board.moves();
        let mut mv = moves[0];
        if moves.len() > 1 || !board.has_capture() {
            let best = engine.analyse(&position, request).lines.swap_remove(0);
            let score = best.score.centi();
            let logit = score as f32 / CENTI_PER_LOGIT as f32;
            if position.quiet_plies() >= STALLED_PLIES {
                break sigmoid(logit / 2.0);
            }
            let blunder = moves.choose(rng).filter(|_| rng.random_bool(BLUNDER_CHANCE));
            mv = blunder.copied().unwrap_or(best.moves[0]);
            decisions.push(Decision {
                board,
                value: sigmoid(logit),
                followed: mv == best.moves[0],
            });
            if score.abs() >= HOPELESS && !board.has_capture() {
                break sigmoid(logit);
            }
        }
        position.play(mv).expect("the move is legal");
    };
    let (mut turn, mut target) = (position.turn(), value);
    for Decision { board, value, followed } in decisions.into_iter().rev() {
        let later = if board.turn() == turn { target } else { 1.0 - target };
        target = if followed { value + LAMBDA * (later - value) } else { value };
        if let Some(exact) = table_result(engine, &board) {
            target += TABLE_WEIGHT * (nearest_true_label(exact, target) - target);
        }
        turn = board.turn();
        if !board.has_capture() {
            samples.push(Sample::new(&board, target));
        }
    }
    samples
}

fn nearest_true_label(result: f32, label: f32) -> f32 {
    match result {
        1.0 => label.max(HARD_WIN),
        0.0 => label.min(1.0 - HARD_WIN),
        _ => result,
    }
}

/// Samples the tables along a random walk that gives nothing away by choice.
fn walk_tables(engine: &Engine, mut board: Board, rng: &mut impl Rng, samples: &mut Vec<Sample>) {
    for _ in 0..TABLE_PLIES {
        let mut next: Vec<_> = board.moves().iter().map(|&mv| board.after(mv)).collect();
        if !board.has_capture() {
            samples.extend(table_result(engine, &board).map(|value| Sample::new(&board, value)));
            next.retain(|board| !board.has_capture());
        }
        let Some(&chosen) = next.choose(rng) else { return };
        board = chosen;
    }
}
