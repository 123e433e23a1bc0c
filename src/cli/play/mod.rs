//! `trilude GAME play`: a game against the engine in the terminal.

mod board;
mod history;
mod saved;
mod table;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Context, Result};
use trilude_core::{Plugin, rules};

use super::rules::RuleArgs;
use super::thinking::Thinking;
use super::{Globals, Usage};
use crate::Side;
use history::History;
use saved::Saved;

/// Play against the engine, or operate it at a real board
#[derive(clap::Args)]
#[command(
    after_help = "The game is saved after every move. Given no position, play resumes the saved game if that is
unfinished; type `help` there for the commands.

Examples:
  trilude checkers play --level club
  trilude gomoku play startpos --rule renju --side white
  trilude backgammon play --match 7 --operator --save final.json"
)]
pub struct Args<G: Plugin> {
    /// Begin a new game from this position, or from `startpos`
    #[arg(allow_hyphen_values = true)]
    position: Option<String>,
    /// The side that the engine plays against: first or second, or by its name [default: first]
    #[arg(long)]
    side: Option<String>,
    /// Serve a real board: you type the opponent's moves and all dice
    #[arg(long)]
    operator: bool,
    /// Where the game is kept [default: trilude/games/GAME.json in your data folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The seed of the dice [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[command(flatten)]
    rules: RuleArgs<G>,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run<G: Plugin>(args: Args<G>, globals: &Globals) -> Result<()> {
    let name = G::NAME;
    let default =
        || trilude_core::folders::data_folder().join("games").join(format!("{name}.json"));
    let path = args.save.clone().unwrap_or_else(default);
    let engine = args.thinking.engine(globals)?;
    let mut adviser = G::Engine::default();
    // Setting the first engine up has already warned of any fault.
    crate::frontend::use_tables(&mut adviser, &globals.tables()).ok();

    let resumed = if args.position.is_none() && path.exists() {
        let saved = Saved::read(&path).and_then(History::<G>::replay);
        Some(saved.with_context(|| {
            format!("cannot resume {}; give startpos for a new game", path.display())
        })?)
    } else {
        None
    };
    let history = match resumed.filter(History::is_under_way) {
        Some(history) => {
            notice!("Resuming {}, as it was set up. Give startpos for a new game.", path.display());
            history
        }
        None => {
            let history = History::replay(args.new_game()?)?;
            saved::set_aside(&path)?;
            history
        }
    };
    table::Table::new(history, path, engine, adviser, args.thinking.limits()).run()
}

impl<G: Plugin> Args<G> {
    fn new_game(&self) -> Result<Saved> {
        let start = self.rules.position(self.position.as_deref().unwrap_or("startpos"))?;
        let names = G::SIDES;
        let is_named = |side: Side, word: &str| {
            [["first", "second"], names]
                .iter()
                .any(|names| names[side.index()].eq_ignore_ascii_case(word))
        };
        let word = self.side.as_deref().unwrap_or("first");
        let side = [Side::First, Side::Second].into_iter().find(|&side| is_named(side, word));
        let side =
            side.ok_or_else(|| Usage(format!("--side is first, second, {}", names.join(" or "))))?;
        Ok(Saved {
            version: saved::VERSION,
            game: G::NAME.into(),
            flags: rules::write::<G>(&self.rules.rules()?)
                .into_iter()
                .map(|(flag, value)| format!("--{flag}={value}"))
                .collect(),
            start: start.to_string(),
            engine_is_first: side == Side::Second,
            dice_seed: (!self.operator)
                .then(|| self.seed.unwrap_or(RandomState::new().hash_one(()))),
            moves: Vec::new(),
        })
    }
}
