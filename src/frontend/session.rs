//! An engine with its position and settings: the state behind every protocol.

use std::path::Path;
use std::time::{Duration, Instant};

use trilude_core::with;
use trilude_protocols::uci::{OptionLine, OptionType};

use crate::{Engine, Error, Game, Limits, OptionKind, OptionSpec, OptionValue, Request};
use trilude_core::Plugin;
use trilude_core::game::MoveOf;

const DEFAULT_OVERHEAD_MS: u64 = 10;
pub const MOVE_OVERHEAD: OptionSpec =
    OptionSpec::number("MoveOverhead", DEFAULT_OVERHEAD_MS as i64, 0, 60_000);
pub const MULTI_PV: OptionSpec = OptionSpec::number("MultiPV", 1, 1, 4096);

pub struct Session<E: Engine> {
    pub engine: E,
    pub rules: <E::Game as Game>::Rules,
    pub position: E::Game,
    overhead: Duration,
    lines: usize,
}

impl<E: Engine<Game: Plugin>> Session<E> {
    /// Starts at the starting position. The second value says why the tables cannot be used.
    pub fn new(tables: &Path) -> (Self, Result<(), Error>) {
        let mut engine = E::default();
        let opened = use_tables(&mut engine, tables);
        let rules = Default::default();
        let position = E::Game::start(&rules);
        let overhead = Duration::from_millis(DEFAULT_OVERHEAD_MS);
        (Self { engine, rules, position, overhead, lines: 1 }, opened)
    }

    pub fn options() -> Vec<OptionSpec> {
        let rules = E::Game::RULES.iter().filter_map(|spec| spec.option.clone());
        E::options().into_iter().chain(rules).chain([MOVE_OVERHEAD, MULTI_PV]).collect()
    }

    /// Sets one of [`Session::options`]. New rules bring their starting position.
    pub fn set_option(&mut self, name: &str, text: &str) -> Result<(), Error> {
        let options = Self::options();
        let option = OptionSpec::find(&options, name)?;
        let rule = E::Game::RULES.iter().find(|spec| spec.option.as_ref() == Some(option));
        match option.parse(text)? {
            OptionValue::Number(ms) if *option == MOVE_OVERHEAD => {
                self.overhead = Duration::from_millis(ms as u64);
            }
            OptionValue::Number(lines) if *option == MULTI_PV => self.lines = lines as usize,
            _ if let Some(spec) = rule => {
                (spec.set)(&mut self.rules, text.trim())?;
                self.position = E::Game::start(&self.rules);
            }
            value => self.engine.apply_option(option.name, value)?,
        }
        Ok(())
    }

    pub fn new_game(&mut self) {
        self.engine.new_game();
        self.position = E::Game::start(&self.rules);
    }

    /// A request to search within `limits`, counted from now.
    pub fn request(&self, limits: Limits) -> Request<MoveOf<E>> {
        let limits = with!(limits, overhead = self.overhead, started = Some(Instant::now()));
        with!(Request::new(limits), lines = self.lines)
    }
}

/// Points an engine at the user's tables, if its game has any.
pub fn use_tables<E: Engine>(engine: &mut E, tables: &Path) -> Result<(), Error> {
    if !E::options().contains(&OptionSpec::TABLES) {
        return Ok(());
    }
    engine.set_option(OptionSpec::TABLES.name, &tables.to_string_lossy())
}

/// An option as protocols declare it, in a session that began with these tables.
pub fn declare(option: &OptionSpec, tables: &Path) -> OptionLine {
    let kind = match option.kind {
        OptionKind::Switch { default } => OptionType::Check { default },
        OptionKind::Number { default, min, max } => OptionType::Spin { default, min, max },
        OptionKind::Choice { default, choices } => OptionType::Combo {
            default: default.to_owned(),
            choices: choices.iter().map(|&choice| choice.to_owned()).collect(),
        },
        OptionKind::Text if *option == OptionSpec::TABLES => {
            OptionType::String { default: tables.display().to_string().replace(['\n', '\r'], " ") }
        }
        _ => OptionType::String { default: String::new() },
    };
    OptionLine { name: option.name.to_owned(), kind }
}
