//! Which flags the command line has, so that a mode of `match` can name those that it cannot use.

use clap::parser::ValueSource;
use clap::{ArgMatches, Command};

use crate::cli::answer::cannot_apply;

/// The IDs of the arguments that were given. It adds none of its own.
pub struct Given(Vec<clap::Id>);

impl Given {
    /// Warns of each given argument of `P` that `applies` turns down.
    pub fn warn<P: clap::CommandFactory>(&self, mode: &str, applies: impl Fn(&clap::Arg) -> bool) {
        for arg in P::command().get_arguments() {
            if self.0.contains(arg.get_id()) && !applies(arg) {
                let flag = arg.get_long().map(|long| format!("--{long}"));
                cannot_apply(&flag.unwrap_or_else(|| format!("the {}", arg.get_id())), mode);
            }
        }
    }
}

impl clap::Args for Given {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}

impl clap::FromArgMatches for Given {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_given =
            |id: &&clap::Id| matches.value_source(id.as_str()) == Some(ValueSource::CommandLine);
        Ok(Self(matches.ids().filter(is_given).cloned().collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
