//! Plays games against itself, and labels their boards with what the searches went on to find.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom as _;
use trilude_checkers::board::Board;
use trilude_checkers::eval::network::{CENTI_PER_LOGIT, Network};
use trilude_checkers::{Engine, Move, Position};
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

/// How many games roam: they leap to the leaves of their searches, and end with the middle game.
/// Games that are played out meet the same boards again and again, and a net learns those by heart.
const ROAMING_CHANCE: f64 = 0.9;
/// How often such a game tries to leap: early, when games are most alike, and later.
const LEAP_CHANCES: [f64; 2] = [0.7, 0.2];
const EARLY_DECISIONS: usize = 4;
/// It leaps only to a score below this,
const OPEN: i32 = 45;
/// and ends at this one,
const DECIDED: i32 = 100;
/// or at one within this after so many kings' steps,
const DULL: i32 = 6;
const DULL_PLIES: usize = 2;
/// or when the tables know a board of this many pieces.
const ROAMING_PIECES: u32 = 7;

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
        Ok(self.play_game(random))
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
    score: i32,
    best: Move,
    /// Whether the game went on with that move.
    followed: bool,
}

impl Decision {
    /// The expected result for the side to move.
    fn value(&self) -> f32 {
        sigmoid(self.score as f32 / CENTI_PER_LOGIT as f32)
    }
}

impl Player {
    fn decide(&mut self, position: &Position) -> Decision {
        let request = Request::new(Limits::nodes(self.nodes));
        let line = self.engine.analyse(position, &request).lines.swap_remove(0);
        let (board, score) = (*position.board(), line.score.centi());
        Decision { board, score, best: line.moves[0], followed: true }
    }

    fn play_game(&mut self, rng: &mut impl Rng) -> Vec<Sample> {
        self.engine.new_game();
        let missing = *[0, 0, 0, 1, 1, 1, 1, 2, 3, 4].choose(rng).expect("there are choices");
        let mut position = Position::new(openings::random(rng, missing, 2..=7 + 2 * missing));
        let roams = rng.random_bool(ROAMING_CHANCE);
        let (mut decisions, mut samples, mut known) = (Vec::new(), Vec::new(), None);
        let value = loop {
            let board = *position.board();
            if let Some(outcome) = position.outcome() {
                break if outcome.winner.is_some() { 0.0 } else { 0.5 };
            }
            if board.piece_count() <= SEARCH_PIECES
                && let Some(value) = table_result(&self.engine, &board)
            {
                walk_tables(&self.engine, board, rng, &mut samples);
                break value;
            }
            let moves = board.moves();
            if moves.len() == 1 && board.has_capture() {
                position.play(moves[0]).expect("the move is legal");
                continue;
            }
            let mut decision = known.take().unwrap_or_else(|| self.decide(&position));
            if position.quiet_plies() >= STALLED_PLIES {
                break Decision { score: decision.score / 2, ..decision }.value();
            }
            if let Some(value) = self.verdict(&position, &decision, roams) {
                decisions.push(decision);
                break value;
            }
            let leap_chance = LEAP_CHANCES[usize::from(decisions.len() >= EARLY_DECISIONS)];
            if roams && rng.random_bool(leap_chance) {
                known = self.try_leaf(&board, &mut samples);
            }
            if let Some(leaf) = &known {
                (position, decision.followed) = (Position::new(leaf.board), false);
            } else {
                let blunder = moves.choose(rng).filter(|_| rng.random_bool(BLUNDER_CHANCE));
                let mv = blunder.copied().unwrap_or(decision.best);
                decision.followed = mv == decision.best;
                position.play(mv).expect("the move is legal");
            }
            decisions.push(decision);
        };
        let (mut turn, mut target) = (position.turn(), value);
        for decision in decisions.iter().rev() {
            let later = if decision.board.turn() == turn { target } else { 1.0 - target };
            (turn, target) = (decision.board.turn(), self.label(decision, later));
            if !decision.board.has_capture() {
                samples.push(Sample::new(&decision.board, target));
            }
        }
        samples
    }

    /// The game's value for the side to move, if it has little more to teach.
    fn verdict(&self, position: &Position, decision: &Decision, roams: bool) -> Option<f32> {
        let (board, lead) = (position.board(), decision.score.abs());
        if roams
            && board.piece_count() <= ROAMING_PIECES
            && let Some(exact) = table_result(&self.engine, board)
        {
            return Some(nearest_true_label(exact, decision.value()));
        }
        let is_dull = roams && lead <= DULL && position.quiet_plies() >= DULL_PLIES;
        let is_decided = lead >= if roams { DECIDED } else { HOPELESS } && !board.has_capture();
        (is_dull || is_decided).then(|| decision.value())
    }

    /// Searches a leaf of the search of `root` that has just ended. If it is too one-sided for the
    /// game to go on from, it is a sample by itself.
    fn try_leaf(&mut self, root: &Board, samples: &mut Vec<Sample>) -> Option<Decision> {
        let leaf = self.engine.last_leaf().filter(|leaf| leaf != root)?;
        let decision = self.decide(&Position::new(leaf));
        if decision.score.abs() < OPEN {
            return Some(decision);
        }
        samples.push(Sample::new(&leaf, self.label(&decision, decision.value())));
        None
    }

    /// What the net should learn of a decision's board, given the label of the next.
    fn label(&self, decision: &Decision, later: f32) -> f32 {
        let value = decision.value();
        let label = if decision.followed { value + LAMBDA * (later - value) } else { value };
        let exact = table_result(&self.engine, &decision.board);
        exact.map_or(label, |exact| {
            label + TABLE_WEIGHT * (nearest_true_label(exact, label) - label)
        })
    }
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
