//! UCI and UGI, for all three games.

mod seat;

use std::path::Path;

use anyhow::Result;
use trilude_protocols::uci::{Command, Dialect, Reply};

use super::driver::{Driver, Urgency};
use super::session::{Session, declare};
use super::{AUTHOR, GameName, NAME, VERSION};
use crate::{OptionSpec, OptionValue};
use seat::Seat;
use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_gomoku as gomoku;

/// Only tells GUIs that `go ponder` is understood.
const PONDER: OptionSpec = OptionSpec::switch("Ponder", false);
/// Seeds the dice that the engine throws when it is asked to move and none have been thrown.
const DICE_SEED: OptionSpec = OptionSpec::number("DiceSeed", 0, 0, i32::MAX as i64);

struct Uci<'a> {
    driver: &'a mut Driver,
    tables: &'a Path,
    dialect: Dialect,
    game: GameName,
    seat: Box<dyn Seat>,
    /// The options that have been set, so that they outlast a change of game.
    settings: Vec<(&'static str, String)>,
    dice_seed: u64,
    /// Searches so far. It keeps one throw of the dice from repeating another.
    searches: u64,
}

pub fn serve(driver: &mut Driver, game: GameName, dialect: Dialect, tables: &Path) {
    let seat = open_seat(driver, game, tables);
    let settings = Vec::new();
    let mut uci = Uci { driver, tables, dialect, game, seat, settings, dice_seed: 0, searches: 0 };
    while let Some(line) = uci.driver.next_line() {
        let command = line.map_err(anyhow::Error::from).and_then(|line| Ok(line.parse()?));
        let result = match command {
            Ok(Command::Quit) => return,
            command => command.and_then(|command| uci.obey(command)),
        };
        if let Err(error) = result {
            uci.driver.send(error_reply(error));
        }
    }
}

impl Uci<'_> {
    fn obey(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Hello(dialect) => self.introduce(dialect),
            Command::IsReady => self.driver.send(Reply::ReadyOk),
            Command::NewGame(_) => self.seat.new_game(),
            Command::SetOption { name, value } => self.set_option(&name, &value)?,
            Command::Position { fen, moves } => self.seat.set_position(fen.as_deref(), &moves)?,
            Command::Go(go) => {
                self.searches += 1;
                let random = trilude_core::job::derive_seed(self.dice_seed, self.searches);
                self.seat.go(self.driver, &go, self.dialect, random)?;
            }
            Command::Query(query) => {
                self.driver.send(Reply::Response(self.seat.query(query).into()))
            }
            Command::Stop | Command::PonderHit | Command::Debug(_) | Command::Quit => {}
        }
        Ok(())
    }

    fn introduce(&mut self, dialect: Dialect) {
        self.dialect = dialect;
        self.driver.send(Reply::Id { key: "name".into(), value: format!("{NAME} {VERSION}") });
        self.driver.send(Reply::Id { key: "author".into(), value: AUTHOR.into() });
        for option in self.options() {
            self.driver.send(Reply::Option(declare(&option, self.tables)));
        }
        self.driver.send(Reply::HelloOk(dialect));
    }

    /// The options of every game, since the game is itself an option. The present game's
    /// description of an option goes before another's.
    fn options(&self) -> Vec<OptionSpec> {
        let mut options = vec![OptionSpec::choice("Game", self.game.name(), &GameName::NAMES)];
        let of_games = [self.game].into_iter().chain(GameName::ALL).flat_map(options_of);
        for option in of_games.chain([PONDER, DICE_SEED]) {
            if options.iter().all(|known| known.name != option.name) {
                options.push(option);
            }
        }
        options
    }

    fn set_option(&mut self, name: &str, text: &str) -> Result<()> {
        let options = self.options();
        let option = OptionSpec::find(&options, name)?;
        match (option.name, option.parse(text)?) {
            ("Game", OptionValue::Choice(index)) => self.change_game(GameName::ALL[index]),
            (_, OptionValue::Number(seed)) if *option == DICE_SEED => {
                (self.dice_seed, self.searches) = (seed as u64, 0);
            }
            (name, _) => {
                if has_option(self.game, name) {
                    self.seat.set_option(name, text)?;
                }
                self.settings.retain(|&(set, _)| set != name);
                self.settings.push((name, text.to_owned()));
            }
        }
        Ok(())
    }

    fn change_game(&mut self, game: GameName) {
        if game == self.game {
            return;
        }
        (self.game, self.seat) = (game, open_seat(self.driver, game, self.tables));
        for (name, text) in self.settings.iter().filter(|(name, _)| has_option(game, name)) {
            if let Err(error) = self.seat.set_option(name, text) {
                self.driver.send(error_reply(error.into()));
            }
        }
    }
}

fn options_of(game: GameName) -> Vec<OptionSpec> {
    match game {
        GameName::Checkers => Session::<checkers::Engine>::options(),
        GameName::Gomoku => Session::<gomoku::Engine>::options(),
        GameName::Backgammon => Session::<backgammon::Engine>::options(),
    }
}

fn has_option(game: GameName, name: &str) -> bool {
    options_of(game).iter().any(|option| option.name == name)
}

fn open_seat(driver: &mut Driver, game: GameName, tables: &Path) -> Box<dyn Seat> {
    let (seat, opened) = match game {
        GameName::Checkers => seat::open::<checkers::Engine>(tables),
        GameName::Gomoku => seat::open::<gomoku::Engine>(tables),
        GameName::Backgammon => seat::open::<backgammon::Engine>(tables),
    };
    if let Err(error) = opened {
        driver.send(error_reply(error.into()));
    }
    seat
}

fn error_reply(error: anyhow::Error) -> Reply {
    Reply::Text(format!("error: {error:#}"))
}

fn urgency(line: &str) -> Urgency {
    match line.parse() {
        Ok(Command::IsReady | Command::PonderHit) => Urgency::Now,
        Ok(Command::Go(_)) => Urgency::Search,
        Ok(Command::Stop) => Urgency::Stop,
        Ok(Command::Quit) => Urgency::Quit,
        _ => Urgency::Later,
    }
}
