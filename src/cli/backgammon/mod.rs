//! The commands under `trilude backgammon`.

mod cube;
mod eval;
mod forum;
mod hypergammon;
mod nactate;
mod pipples;
mod ranking;
mod rollout;
mod tables;

use anyhow::Result;

use super::games::{Common, Extras};
use super::{Answer, Globals};
use trilude_backgammon::Position;
use trilude_backgammon::notation::gnu_id;

#[derive(clap::Subcommand)]
pub enum Command {
    #[command(flatten)]
    Common(Box<Common<Position>>),
    Cube(cube::Args),
    Eval(eval::Args),
    Forum(forum::Args),
    Nactate(nactate::Args),
    Pipples(pipples::Args),
    Rollout(rollout::Args),
    Tables(tables::Args),
}

pub fn run(command: Command, globals: &Globals) -> Result<()> {
    match command {
        Command::Common(command) => command
            .run(globals, Extras { best: ranking::extend, show: add_gnu_id, ..Extras::default() }),
        Command::Cube(args) => cube::run(args, globals),
        Command::Eval(args) => eval::run(args, globals),
        Command::Forum(args) => forum::run(args, globals),
        Command::Nactate(args) => nactate::run(args, globals),
        Command::Pipples(args) => pipples::run(args, globals),
        Command::Rollout(args) => rollout::run(args, globals),
        Command::Tables(args) => tables::run(args, globals),
    }
}

fn add_gnu_id(position: &Position, answer: &mut Answer) {
    let id = gnu_id::write(position);
    answer.text += &format!("GNU IDs: {id}\n");
    answer.json["gnu_id"] = id.into();
}
