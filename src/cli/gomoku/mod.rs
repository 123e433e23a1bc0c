//! The commands under `trilude gomoku`.

mod library;
mod solve;
mod threats;

use anyhow::Result;

use super::games::{Common, Extras};
use super::{Answer, Globals};
use trilude_gomoku::{Move, Position, Rule};

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Common(Box<Common<Position>>),
    Library(library::Args),
    Solve(solve::Args),
    Threats(threats::Args),
}

pub fn run(command: Command, globals: &Globals) -> Result<()> {
    match command {
        Command::Common(command) => {
            command.run(globals, Extras { moves: add_forbidden, ..Extras::default() })
        }
        Command::Library(args) => library::run(args, globals),
        Command::Solve(args) => solve::run(args, globals),
        Command::Threats(args) => threats::run(args, globals),
    }
}

fn add_forbidden(position: &Position, answer: &mut Answer) {
    if position.rules().rule == Rule::Renju {
        let forbidden: Vec<_> = position.forbidden().iter().map(Move::to_string).collect();
        if !forbidden.is_empty() {
            answer.text += &format!("\nForbidden to Black: {}", forbidden.join(" "));
        }
        answer.json["forbidden"] = forbidden.into();
    }
}
