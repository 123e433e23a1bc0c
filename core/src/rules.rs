//! A game's rule settings. Each is declared once, and flags, event files, protocol options and
//! saved games all derive from that.

use std::str::FromStr;

use crate::{Error, OptionSpec, OptionValue, Plugin};

/// One setting of the rules `R`.
#[derive(Debug)]
pub struct RuleSpec<R> {
    /// Its name as a flag, and as a key of an event file.
    pub flag: &'static str,
    /// What the help calls its value. `None` for a switch, which is `true` or `false`.
    pub value_name: Option<&'static str>,
    pub help: &'static str,
    /// Its key in a match folder. `None` if it describes one position, so that no event has it.
    pub event_key: Option<&'static str>,
    /// Whether the commands that take one position have it.
    pub is_for_positions: bool,
    /// The protocol option that sets it.
    pub option: Option<OptionSpec>,
    /// Reads a value, or says what the setting takes.
    pub set: fn(&mut R, &str) -> Result<(), Error>,
    /// The value, as `set` reads it.
    pub get: fn(&R) -> String,
}

impl<R> RuleSpec<R> {
    /// The setting that has this flag.
    pub fn find<'a>(specs: &'a [Self], flag: &str) -> Result<&'a Self, Error> {
        specs.iter().find(|spec| spec.flag == flag).ok_or_else(|| {
            let flags: Vec<_> = specs.iter().map(|spec| spec.flag).collect();
            let known = if flags.is_empty() { "none".into() } else { flags.join(", ") };
            Error::setting(flag, format!("no such rule setting; this game has {known}"))
        })
    }
}

/// The default rules, changed by pairs of a flag and its value. They apply in the order of
/// [`Plugin::RULES`], so that one setting may choose the default of a later one.
pub fn read<G: Plugin>(settings: &[(impl AsRef<str>, impl AsRef<str>)]) -> Result<G::Rules, Error> {
    for (flag, _) in settings {
        RuleSpec::find(G::RULES, flag.as_ref())?;
    }
    let mut rules = G::Rules::default();
    for spec in G::RULES {
        for (_, value) in settings.iter().filter(|(flag, _)| flag.as_ref() == spec.flag) {
            (spec.set)(&mut rules, value.as_ref().trim())?;
        }
    }
    G::check_rules(&rules)?;
    Ok(rules)
}

/// The fewest settings that [`read`] turns into these rules.
pub fn write<G: Plugin>(rules: &G::Rules) -> Vec<(&'static str, String)> {
    let mut so_far = G::Rules::default();
    let differing = |spec: &RuleSpec<G::Rules>| {
        let value = Some((spec.get)(rules)).filter(|value| *value != (spec.get)(&so_far))?;
        (spec.set)(&mut so_far, &value).ok();
        Some((spec.flag, value))
    };
    G::RULES.iter().filter_map(differing).collect()
}

/// Reads a switch's value.
pub fn switch(text: &str) -> Result<bool, Error> {
    Ok(OptionSpec::switch("a switch", false).parse(text)? == OptionValue::Switch(true))
}

/// Reads a whole number.
pub fn number<T: FromStr>(text: &str) -> Result<T, Error> {
    text.trim().parse().map_err(|_| Error::setting(text, "expected a whole number"))
}
