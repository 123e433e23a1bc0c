//! `trilude GAME play`: a game against the engine in the terminal.

mod board;
mod coach;
mod history;
mod opponent;
mod playable;
mod saved;
mod table;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use anyhow::{Context, Result};
use trilude_backgammon::tutor::THRESHOLD;
use trilude_core::{Plugin, rules};

use super::rules::RuleArgs;
use super::thinking::Thinking;
use super::{Globals, Usage};
use crate::review::saved::{Saved, VERSION};
use crate::{Engine as _, Side};
use coach::{Coach, parse_threshold};
use history::History;
use opponent::Opponent;
pub(crate) use playable::Playable;

/// Play against the engine, or operate it at a real board
#[derive(clap::Args)]
#[command(
    after_help = "The game is saved after every move. Given no position, play resumes the saved game if that is
unfinished; type `help` there for the commands.

Examples:
  trilude checkers play --level club
  trilude gomoku play startpos --rule renju --side white
  trilude backgammon play --match 5 --tutor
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
    /// The seed of the dice, and of the engine's choice among equal moves [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In backgammon, warn before a move stands that loses this much equity [default: 0.04]
    #[arg(long, value_name = "LOSS", require_equals = true, value_parser = parse_threshold)]
    tutor: Option<Option<f32>>,
    #[command(flatten)]
    rules: RuleArgs<G>,
    #[command(flatten)]
    thinking: Thinking,
}

pub fn run<G: Playable>(args: Args<G>, globals: &Globals) -> Result<()> {
    let name = G::NAME;
    let default =
        || trilude_core::folders::data_folder().join("games").join(format!("{name}.json"));
    let path = args.save.clone().unwrap_or_else(default);
    let mut engine: G::Engine = args.thinking.engine(globals)?;
    if args.tutor.is_some() && G::TUTOR.is_none() {
        notice!("warning: --tutor cannot apply to {name}");
    }
    if globals.json {
        notice!("warning: --json cannot apply to a game in the terminal");
    }

    let resumed = if args.position.is_none() && path.exists() {
        let saved = saved::read(&path).and_then(History::<G>::replay);
        Some(saved.with_context(|| {
            format!("cannot resume {}; give startpos for a new game", path.display())
        })?)
    } else {
        None
    };
    let history = match resumed.filter(History::is_under_way) {
        Some(history) => {
            notice!("Resuming {}, as it was set up. Give startpos for a new game.", path.display());
            for flag in args.idle_flags(history.saved())? {
                notice!("warning: --{flag} cannot apply to a game that is resumed");
            }
            history
        }
        None => {
            let history = History::replay(args.new_game()?)?;
            saved::set_aside(&path)?;
            history
        }
    };
    let seed = history.saved().dice_seed.or(args.seed);
    let is_set = |(name, _): &(String, _)| name.eq_ignore_ascii_case("Seed");
    if let Some(seed) = seed.filter(|_| !args.thinking.options().iter().any(is_set)) {
        engine.set_option("Seed", &(seed % (1 << 31)).to_string())?;
    }
    let opponent = Opponent { engine, limits: args.thinking.limits(), seed };
    let coach = Coach::new(globals.tables(), args.tutor.map(|loss| loss.unwrap_or(THRESHOLD)));
    table::Table::new(history, path, opponent, coach).run()
}

impl<G: Plugin> Args<G> {
    /// The flags that would have set a new game up otherwise than this one.
    fn idle_flags(&self, resumed: &Saved) -> Result<Vec<&'static str>> {
        let new = self.new_game()?;
        let differs = |flag: &&str| {
            let is_it = |stored: &&String| stored.starts_with(&format!("--{flag}="));
            new.flags.iter().find(is_it) != resumed.flags.iter().find(is_it)
        };
        let others = [
            ("side", self.side.is_some() && new.engine_is_first != resumed.engine_is_first),
            ("operator", self.operator && resumed.dice_seed.is_some()),
            ("seed", self.seed.is_some() && new.dice_seed != resumed.dice_seed),
        ];
        let others = others.into_iter().filter_map(|(flag, is_idle)| is_idle.then_some(flag));
        Ok(self.rules.flags().filter(differs).chain(others).collect())
    }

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
            version: VERSION,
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
            ending: None,
        })
    }
}
