//! Engine options: what they are called, and which values they take.

use crate::Error;

/// An option's type, range and default.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptionKind {
    /// On or off.
    Switch { default: bool },
    /// A whole number in a range.
    Number { default: i64, min: i64, max: i64 },
    /// One of a list of words.
    Choice { default: &'static str, choices: &'static [&'static str] },
    /// Any text, such as a path. Empty by default.
    Text,
}

/// A value that fits an option.
#[doc(hidden)]
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OptionValue {
    Switch(bool),
    Number(i64),
    /// An index into the option's choices.
    Choice(usize),
    Text(String),
}

/// The description of one option.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionSpec {
    /// One word.
    pub name: &'static str,
    pub kind: OptionKind,
}

impl OptionSpec {
    /// The size of the transposition table or evaluation cache, in MiB.
    #[doc(hidden)]
    pub const HASH: Self =
        Self::number("Hash", Self::DEFAULT_HASH_MIB as i64, 1, Self::MAX_HASH_MIB as i64);
    #[doc(hidden)]
    pub const DEFAULT_HASH_MIB: usize = 32;
    #[doc(hidden)]
    pub const MAX_HASH_MIB: u64 = 65_536;
    #[doc(hidden)]
    pub const THREADS: Self = Self::number("Threads", 1, 1, Self::MAX_THREADS as i64);
    #[doc(hidden)]
    pub const MAX_THREADS: u32 = 256;
    /// The folder that holds the user's tables; each game has a subfolder named after it.
    #[doc(hidden)]
    pub const TABLES: Self = Self::text("Tables");
    /// Playing strength. The last of [`Self::LEVELS`] is full strength.
    #[doc(hidden)]
    pub const LEVEL: Self = Self::choice("Level", "full", Self::LEVELS);
    #[doc(hidden)]
    pub const LEVELS: &[&str] = &["beginner", "casual", "club", "expert", "full"];

    #[doc(hidden)]
    pub const fn switch(name: &'static str, default: bool) -> Self {
        Self { name, kind: OptionKind::Switch { default } }
    }

    #[doc(hidden)]
    pub const fn number(name: &'static str, default: i64, min: i64, max: i64) -> Self {
        Self { name, kind: OptionKind::Number { default, min, max } }
    }

    #[doc(hidden)]
    pub const fn choice(
        name: &'static str,
        default: &'static str,
        choices: &'static [&'static str],
    ) -> Self {
        Self { name, kind: OptionKind::Choice { default, choices } }
    }

    #[doc(hidden)]
    pub const fn text(name: &'static str) -> Self {
        Self { name, kind: OptionKind::Text }
    }

    /// Looks an option up, whatever the letter case.
    #[doc(hidden)]
    pub fn find<'a>(options: &'a [Self], name: &str) -> Result<&'a Self, Error> {
        options.iter().find(|option| option.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|option| option.name).collect();
            Error::setting(name, format!("no such option; there are {}", names.join(", ")))
        })
    }

    #[doc(hidden)]
    pub fn parse(&self, text: &str) -> Result<OptionValue, Error> {
        let text = text.trim();
        let refuse = |takes: String| Error::setting(text, format!("{} takes {takes}", self.name));
        match self.kind {
            OptionKind::Switch { .. } => match text.to_ascii_lowercase().as_str() {
                "true" | "on" | "1" => Ok(OptionValue::Switch(true)),
                "false" | "off" | "0" => Ok(OptionValue::Switch(false)),
                _ => Err(refuse("true or false".into())),
            },
            OptionKind::Number { min, max, .. } => match text.parse() {
                Ok(number) if (min..=max).contains(&number) => Ok(OptionValue::Number(number)),
                _ => Err(refuse(format!("a whole number from {min} to {max}"))),
            },
            OptionKind::Choice { choices, .. } => choices
                .iter()
                .position(|choice| choice.eq_ignore_ascii_case(text))
                .map(OptionValue::Choice)
                .ok_or_else(|| refuse(format!("one of {}", choices.join(", ")))),
            OptionKind::Text => Ok(OptionValue::Text(text.to_owned())),
        }
    }
}
