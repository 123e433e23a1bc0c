//! A game's rule settings. Each is declared once, and flags, event files, protocol options and
//! saved games all derive from that.

use std::str::FromStr;

pub use crate::rule_spec::RuleSpec;
use crate::{Error, OptionSpec, OptionValue, Plugin};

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
