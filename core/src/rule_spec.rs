//! The declaration of one rule setting.

use crate::{Error, OptionSpec};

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
