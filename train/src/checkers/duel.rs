//! How a checkers duel opens and ends its games.

use std::path::Path;

use anyhow::Result;
use trilude_checkers::{Engine, Position};
use trilude_core::{Engine as _, Game as _, Limits, Request};

use super::engine::{engine, table_result};
use super::openings;
use crate::Random;
use crate::duel::Contestant;

/// Openings are kept if a short search scores them in this range, either way: lopsided enough
/// for a slip to decide the game, but not lost already.
const OPENING_SCORES: std::ops::RangeInclusive<i32> = 15..=60;
const OPENING_NODES: u64 = 1000;
/// A game is over once both sides have agreed on a lead this large.
const DECISIVE: i32 = 200;
/// It is drawn once this many plies in a row score below `LEVEL`, or are kings' steps.
const DRAWN_PLIES: usize = 30;
const LEVEL: i32 = 4;

impl Contestant for Engine {
    const NODES: u64 = 5000;

    fn with_tables(tables: Option<&Path>) -> Result<Self> {
        engine(tables)
    }

    fn opening(&mut self, _: u64, random: &mut Random) -> Result<Position> {
        loop {
            let position = Position::new(openings::random(random, 1, 2..=4));
            let analysis = self.analyse(&position, &Request::new(Limits::nodes(OPENING_NODES)));
            if OPENING_SCORES.contains(&analysis.lines[0].score.centi().abs()) {
                return Ok(position);
            }
        }
    }

    fn play(players: [&mut Self; 2], start: Position, limits: Limits, _: u64) -> Result<i64> {
        Ok((2.0 * play_game(players, start, limits) - 1.0) as i64)
    }
}

/// What the side that moves first scores: 0, 0.5 or 1.
fn play_game(engines: [&mut Engine; 2], mut position: Position, limits: Limits) -> f32 {
    let (mut mover, mut last_score, mut level_plies) = (0, 0, 0);
    let result = loop {
        if let Some(outcome) = position.outcome() {
            break if outcome.winner.is_some() { 0.0 } else { 0.5 };
        }
        let board = *position.board();
        if let Some(result) = table_result(engines[mover], &board) {
            break result;
        }
        let mut mv = board.moves()[0];
        let mut score = -last_score;
        if board.moves().len() > 1 {
            let analysis = engines[mover].analyse(&position, &Request::new(limits));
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
