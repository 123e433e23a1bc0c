//! The rules and first stones of games.

use anyhow::Result;
use rand::Rng;
use rand::seq::IndexedRandom;
use trilude_core::{Engine as _, Game, Limits, Request};
use trilude_gomoku::{Engine, Move, Position, Rule, Rules};

/// The rules and board sizes that games take in turn.
pub const MIX: [(Rule, usize); 10] = [
    (Rule::Freestyle, 15),
    (Rule::Renju, 15),
    (Rule::Standard, 15),
    (Rule::Freestyle, 20),
    (Rule::Caro, 15),
    (Rule::Renju, 15),
    (Rule::Freestyle, 15),
    (Rule::Standard, 15),
    (Rule::Renju, 15),
    (Rule::CaroOverline, 15),
];
/// An opening is kept if a short search scores it within this, or after so many tries.
pub const FAIR_SCORE: i32 = 250;
const OPENING_TRIES: usize = 12;
const OPENING_NODES: u64 = 60;

pub fn rules_of_game(number: u64) -> Rules {
    let (rule, size) = MIX[number as usize % MIX.len()];
    Rules::new(rule, size, size).expect("the sizes are legal")
}

pub fn random_near(
    position: &Position,
    centre: Move,
    spread: u8,
    random: &mut impl Rng,
) -> Option<Move> {
    let mut moves = position.moves();
    moves.retain(|mv| mv.x().abs_diff(centre.x()).max(mv.y().abs_diff(centre.y())) <= spread);
    moves.choose(random).copied()
}

/// A few random stones anywhere on the board that favour neither side by much.
pub fn opening(engine: &mut Engine, rules: Rules, random: &mut impl Rng) -> Result<Position> {
    let mut position = Position::start(&rules);
    for _ in 0..OPENING_TRIES {
        position = Position::start(&rules);
        let centre = *position.moves().choose(random).expect("an empty board has moves");
        let spread = random.random_range(2..=5);
        for _ in 0..random.random_range(2..=8) {
            let mv = random_near(&position, centre, spread, random);
            position.play(mv.expect("even a corner has nine points within two of it"))?;
        }
        let analysis = engine.analyse(&position, &Request::new(Limits::nodes(OPENING_NODES)));
        if analysis.lines[0].score.centi().abs() < FAIR_SCORE {
            break;
        }
    }
    Ok(position)
}
