//! Gomoku's rules and engine, through the library.

mod database;
mod engine;
mod rules;

use trilude::Game;
use trilude::gomoku::{Position, Rule, Rules};

const RULES: [Rule; 5] =
    [Rule::Freestyle, Rule::Standard, Rule::Renju, Rule::Caro, Rule::CaroOverline];

fn position(rule: Rule, text: &str) -> Position {
    Position::parse(text, &Rules::new(rule, 15, 15).unwrap()).unwrap()
}
