//! The flags that choose a match's game and rules.

use anyhow::{Context, Result, ensure};
use clap::{Arg, ArgMatches, Command};
use trilude_core::Plugin;

use crate::arena::Terms;
use crate::cli::rules::{self, Given};
use crate::games::{GameName, with_game};

const GAME: &str = "game";

/// The game, and the rule flags of any game that events have.
pub struct RuleFlags {
    game: Option<GameName>,
    given: Vec<(GameName, Given)>,
}

impl RuleFlags {
    /// These flags, with `file` filling their gaps.
    pub fn over(self, file: Self) -> Self {
        Self { game: self.game.or(file.game), given: [file.given, self.given].concat() }
    }

    /// `implied` is the game to play if none is named.
    pub fn terms(&self, implied: Option<&str>) -> Result<Terms> {
        let game = self.game.or_else(|| GameName::named(implied?));
        let game =
            game.with_context(|| format!("name the game: {}", GameName::NAMES.join(", ")))?;
        let mut settings = Given::new();
        for (owner, given) in &self.given {
            if let Some((flag, _)) = given.first() {
                ensure!(*owner == game, "{flag} is for {}, not {}", owner.name(), game.name());
            }
            settings.extend_from_slice(given);
        }
        Terms::new(game, &settings)
    }
}

fn flags<G: Plugin>() -> Vec<Arg> {
    let specs = G::RULES.iter().filter(|spec| spec.event_key.is_some());
    specs.map(|spec| rules::flag(spec).help_heading(G::NAME)).collect()
}

fn given<G: Plugin>(matches: &ArgMatches) -> Given {
    let specs = G::RULES.iter().filter(|spec| spec.event_key.is_some());
    specs.filter_map(|spec| rules::given(spec, matches)).collect()
}

impl clap::Args for RuleFlags {
    fn augment_args(command: Command) -> Command {
        let game = Arg::new(GAME).value_name("GAME").value_parser(clap::value_parser!(GameName));
        let flags = GameName::ALL.into_iter().flat_map(|game| with_game!(game, G => flags::<G>()));
        command.arg(game.help("The game to play")).args(flags)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for RuleFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = GameName::ALL.map(|game| (game, with_game!(game, G => given::<G>(matches))));
        Ok(Self { game: matches.get_one(GAME).copied(), given: given.into() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
