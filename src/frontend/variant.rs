//! A game's rules as protocol options.

use crate::{Error, Game, OptionSpec, OptionValue};
use trilude_backgammon as backgammon;
use trilude_backgammon::stakes::LONGEST_MATCH;
use trilude_checkers as checkers;
use trilude_core::with;
use trilude_gomoku as gomoku;
use trilude_gomoku::Rule;

/// A game whose rules can be chosen by options.
pub trait Variant: Game {
    const RULE_OPTIONS: &[OptionSpec] = &[];

    /// The rules with one of [`Variant::RULE_OPTIONS`] set.
    fn with_option(
        rules: &Self::Rules,
        _name: &str,
        _value: &OptionValue,
    ) -> Result<Self::Rules, Error> {
        Ok(rules.clone())
    }
}

impl Variant for checkers::Position {}

impl Variant for gomoku::Position {
    const RULE_OPTIONS: &[OptionSpec] = &[
        OptionSpec::choice("Rule", Rule::NAMES[0], &Rule::NAMES),
        OptionSpec::number(
            "Size",
            15,
            gomoku::Rules::MIN_SIZE as i64,
            gomoku::Rules::MAX_SIZE as i64,
        ),
    ];

    fn with_option(
        rules: &gomoku::Rules,
        _name: &str,
        value: &OptionValue,
    ) -> Result<gomoku::Rules, Error> {
        match *value {
            OptionValue::Choice(index) => Ok(with!(*rules, rule = Rule::ALL[index])),
            OptionValue::Number(size) => {
                gomoku::Rules::new(rules.rule, size as usize, size as usize)
            }
            _ => Ok(*rules),
        }
    }
}

impl Variant for backgammon::Position {
    const RULE_OPTIONS: &[OptionSpec] = &[
        OptionSpec::number("MatchLength", 0, 0, LONGEST_MATCH as i64),
        OptionSpec::switch("Jacoby", false),
        OptionSpec::switch("Beavers", false),
        OptionSpec::switch("Cubeless", false),
    ];

    fn with_option(
        rules: &backgammon::Rules,
        name: &str,
        value: &OptionValue,
    ) -> Result<backgammon::Rules, Error> {
        let mut rules = *rules;
        match (name, value) {
            ("MatchLength", &OptionValue::Number(length)) => rules.match_length = length as u32,
            ("Jacoby", &OptionValue::Switch(on)) => rules.jacoby = on,
            ("Beavers", &OptionValue::Switch(on)) => rules.beavers = on,
            ("Cubeless", &OptionValue::Switch(on)) => rules.cubeless = on,
            _ => {}
        }
        Ok(rules)
    }
}
