//! Positions like those inside a search: a few moves away from a game's, drawn from the policy.
//! Each comes with the net's own value and first choice.

use std::sync::Arc;

use anyhow::{Result, ensure};
use rand::Rng as _;
use rand::seq::IndexedRandom as _;
use trilude_core::Game as _;
use trilude_gomoku::board::{Board, Threat};
use trilude_gomoku::engine::tactics::legal_blocks;
use trilude_gomoku::net::inputs::question;
use trilude_gomoku::net::{Accumulator, LOGIT_UNIT, Net, Network, SCORE_SCALE};
use trilude_gomoku::{Move, Position, Rule};

use super::row::Row;
use super::{FOURS, write};
use crate::gomoku::games::Record;
use crate::gomoku::openings::{MIX, rules_of_game};
use crate::learn::sigmoid;
use crate::{Random, pool};

/// The chance that a branch leaves a game at a move, and that it ends at one of its own.
const BRANCH_CHANCE: f64 = 1.0 / 6.0;
const END_CHANCE: f64 = 1.0 / 8.0;
/// The share of its positions that are kept, as neighbours teach much the same.
const KEPT: f64 = 0.4;
/// A branch also ends at this score.
const LOPSIDED: i32 = 800;

/// Writes batches until the reader has had enough. Each has one rule and size.
pub fn run(games: &[Record], net: &Net, batch: usize, seed: u64) -> Result<()> {
    let networks = Rule::ALL.map(|rule| Arc::new(Network::new(net, rule)));
    let mut kinds = Vec::new();
    for rules in (0..MIX.len() as u64).map(rules_of_game) {
        let games: Vec<_> = games.iter().filter(|game| game.rules == rules).collect();
        let is_searched = |game: &&Record| game.plies.iter().any(|ply| ply.1.is_some());
        ensure!(games.iter().any(is_searched), "no game is {} on {}", rules.rule, rules.width);
        kinds.push((rules, games));
    }
    let work = |(): &mut (), number: u64| {
        let (rules, games) = &kinds[number as usize % kinds.len()];
        let board = Board::new(&Position::start(rules));
        let net = Accumulator::new(networks[rules.rule as usize].clone(), &board);
        let random = crate::random(seed, number);
        let mut walker = Walker { board, net, random, moves: Vec::new(), rows: Vec::new() };
        while walker.rows.len() < batch {
            let game = games.choose(&mut walker.random).expect("there are games");
            walker.follow(game);
        }
        walker.rows.truncate(batch);
        Ok(walker.rows)
    };
    pool::in_order(&mut vec![(); pool::threads()], &mut (0..), &work, &mut write)
}

struct Walker {
    board: Board,
    net: Accumulator,
    random: Random,
    moves: Vec<(Move, i32)>,
    rows: Vec<Row>,
}

impl Walker {
    fn follow(&mut self, game: &Record) {
        for (ply, &(mv, score)) in game.plies.iter().enumerate() {
            if score.is_some() && self.random.random_bool(BRANCH_CHANCE) {
                while let Some(mv) = self.next_move() {
                    self.board.make(mv);
                }
                (ply..self.board.ply()).for_each(|_| self.board.undo());
            }
            self.board.make(mv);
        }
        game.plies.iter().for_each(|_| self.board.undo());
    }

    /// Perhaps keeps the position, and gives the move with which the branch goes on.
    fn next_move(&mut self) -> Option<Move> {
        let Self { board, net, random, moves, rows } = self;
        let mover = board.turn();
        if board.has_at_least(!mover, Threat::Five) && !board.has_at_least(mover, Threat::Five) {
            return legal_blocks(board).first().copied();
        }
        let (danger, candidates) = question(board, FOURS)?;
        let score = net.evaluate(board);
        moves.clear();
        moves.extend(candidates.into_iter().map(|point| (point, 0)));
        net.rank(board, danger, moves);
        let &(first, top) = moves.iter().max_by_key(|mv| mv.1)?;
        if random.random_bool(KEPT) {
            let results = [sigmoid(score as f32 / SCORE_SCALE); _];
            rows.push(Row::new(board, (danger, candidates), results, [first].into_iter()));
        }
        if score.abs() >= LOPSIDED || random.random_bool(END_CHANCE) {
            return None;
        }
        moves.retain(|mv| !board.is_forbidden(mv.0, mover));
        let chance = |mv: &(Move, i32)| ((mv.1 - top) as f32 / LOGIT_UNIT as f32).exp();
        Some(moves.choose_weighted(random, chance).ok()?.0)
    }
}
