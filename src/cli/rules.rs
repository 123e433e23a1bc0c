//! The flags that a game's rule settings become.

use std::marker::PhantomData;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};
use trilude_core::Plugin;
use trilude_core::rules::{self, RuleSpec};

/// Flags that were given, each with its value.
pub type Given = Vec<(&'static str, String)>;

/// The rule flags of a command that takes a position.
pub struct RuleArgs<G> {
    given: Given,
    game: PhantomData<G>,
}

impl<G: Plugin> RuleArgs<G> {
    pub fn rules(&self) -> Result<G::Rules> {
        Ok(rules::read::<G>(&self.given)?)
    }

    /// Reads a position, and warns of each flag that has no say in it.
    pub fn position(&self, text: &str) -> Result<G> {
        let rules = self.rules()?;
        let position = G::parse(text, &rules)?;
        for flag in self.flags() {
            let get = RuleSpec::find(G::RULES, flag)?.get;
            let in_force = get(&position.rules_in_force());
            if in_force != get(&rules) && self.read_without(flag, text).as_ref() == Some(&position)
            {
                notice!("warning: --{flag} cannot apply to this position, where it is {in_force}");
            }
        }
        Ok(position)
    }

    pub fn flags(&self) -> impl Iterator<Item = &'static str> {
        self.given.iter().map(|&(flag, _)| flag)
    }

    fn read_without(&self, flag: &str, text: &str) -> Option<G> {
        let others: Given = self.given.iter().filter(|other| other.0 != flag).cloned().collect();
        G::parse(text, &rules::read::<G>(&others).ok()?).ok()
    }

    fn specs() -> impl Iterator<Item = &'static RuleSpec<G::Rules>> {
        G::RULES.iter().filter(|spec| spec.is_for_positions)
    }
}

/// A setting as a flag. A bad value is refused as bad usage.
pub fn flag<R: Default + 'static>(spec: &RuleSpec<R>) -> Arg {
    let arg = Arg::new(spec.flag).long(spec.flag);
    let Some(value_name) = spec.value_name else {
        return arg.help(spec.help).action(ArgAction::SetTrue);
    };
    let set = spec.set;
    arg.help(format!("{} [default: {}]", spec.help, (spec.get)(&R::default())))
        .value_name(value_name)
        .value_parser(move |text: &str| set(&mut R::default(), text).map(|()| text.to_owned()))
}

/// The value of a setting's [`flag`], if it was given.
pub fn given<R>(spec: &RuleSpec<R>, matches: &ArgMatches) -> Option<(&'static str, String)> {
    let value = match spec.value_name {
        Some(_) => matches.get_one::<String>(spec.flag).cloned(),
        None => matches.get_flag(spec.flag).then(|| true.to_string()),
    };
    Some((spec.flag, value?))
}

impl<G: Plugin> clap::Args for RuleArgs<G> {
    fn augment_args(command: Command) -> Command {
        command.args(Self::specs().map(|spec| flag(spec).help_heading("Rules")))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<G: Plugin> clap::FromArgMatches for RuleArgs<G> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let given = Self::specs().filter_map(|spec| given(spec, matches)).collect();
        Ok(Self { given, game: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}
