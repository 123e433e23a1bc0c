//! Reads settings that come as keys and values, from a file or `--set`, as flags.

use anyhow::{Result, anyhow, bail};

/// Reads keys and values as the flags of `P` that have those names. A later one wins.
pub fn parse_keys<P: clap::Parser>(keys: &[(String, String)]) -> Result<P> {
    let command = P::command().no_binary_name(true).args_override_self(true);
    // A file describes its engines in tables of their own.
    let flags = || {
        command.get_arguments().filter(|flag| !matches!(flag.get_long(), Some("engine" | "set")))
    };
    let name = |flag: &clap::Arg| flag.get_long().unwrap_or(flag.get_id().as_str()).to_owned();
    let mut words = Vec::new();
    for (key, value) in keys {
        let key = key.to_lowercase().replace('_', "-");
        let Some(flag) = flags().find(|flag| name(flag) == key) else {
            bail!(
                "there is no setting {key:?}, only {}",
                flags().map(name).collect::<Vec<_>>().join(", ")
            );
        };
        match value.as_str() {
            _ if flag.is_positional() => words.push(value.to_lowercase()),
            _ if flag.get_action().takes_values() => words.push(format!("--{key}={value}")),
            "true" => words.push(format!("--{key}")),
            "false" => words.retain(|word| *word != format!("--{key}")),
            _ => bail!("{key} is true or false, not {value:?}"),
        }
    }
    let parsed =
        command.try_get_matches_from(words).and_then(|matches| P::from_arg_matches(&matches));
    parsed.map_err(|error| {
        let message = error.to_string();
        anyhow!("{}", message.lines().next().unwrap_or_default().trim_start_matches("error: "))
    })
}

#[test]
fn a_later_false_turns_a_switch_off() {
    #[derive(clap::Parser)]
    struct Flags {
        #[arg(long)]
        restart: bool,
    }
    let last_of = |values: [&str; 2]| {
        let keys = values.map(|value| ("restart".to_owned(), value.to_owned()));
        parse_keys::<Flags>(&keys).unwrap().restart
    };
    assert!(!last_of(["true", "false"]) && last_of(["false", "true"]));
}
