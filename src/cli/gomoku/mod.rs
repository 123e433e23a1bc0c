//! The commands under `trilude gomoku`.

mod database;
mod library;
mod solve;
mod threats;

use anyhow::Result;

use super::games::{Common, Extras};
use super::{Answer, Globals};
use trilude_core::Plugin;
use trilude_gomoku::{Move, Position, Rule};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Common(Box<Common<Position>>),
    Library(library::Args),
    Database(database::Args),
    Solve(solve::Args),
    Threats(threats::Args),
}

pub fn run(command: Command, globals: &Globals) -> Result<()> {
    match command {
        Command::Common(command) => command
            .run(globals, Extras { moves: add_limits, show: add_opening, ..Extras::default() }),
        Command::Library(args) => library::run(args, globals),
        Command::Database(args) => database::run(args, globals),
        Command::Solve(args) => solve::run(args, globals),
        Command::Threats(args) => threats::run(args, globals),
    }
}

/// Puts renju's name for the opening, and what an opening rule asks for, into the JSON. Returns
/// the lines that the text still lacks.
fn note_opening(position: &Position, answer: &mut Answer) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(name) = position.opening_name().filter(|_| position.rules().rule == Rule::Renju) {
        lines.extend((!answer.text.contains(name)).then(|| name.to_owned()));
        answer.json["opening"] = name.into();
    }
    if let Some(prompt) = position.prompt() {
        lines.push(format!("To do: {prompt}."));
        answer.json["prompt"] = prompt.into();
    }
    lines
}

fn add_opening(position: &Position, answer: &mut Answer) {
    for line in note_opening(position, answer) {
        answer.text += &format!("{line}\n");
    }
}

fn add_limits(position: &Position, answer: &mut Answer) {
    for line in note_opening(position, answer) {
        answer.text += &format!("\n{line}");
    }
    if position.rules().rule == Rule::Renju {
        let forbidden: Vec<_> = position.forbidden().iter().map(Move::to_string).collect();
        if !forbidden.is_empty() {
            answer.text += &format!("\nForbidden to Black: {}", forbidden.join(" "));
        }
        answer.json["forbidden"] = forbidden.into();
    }
}
