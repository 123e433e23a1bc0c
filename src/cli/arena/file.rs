//! An event as a TOML file. Its keys are the flags of `trilude match`, and are read as those are.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::{Table, Value};

use super::engines::Description;
use super::settings::Settings;

const MAX_FILE_BYTES: u64 = 1 << 20;

pub fn read(path: &Path) -> Result<Settings> {
    let text = trilude_core::text::read(path, MAX_FILE_BYTES).map_err(anyhow::Error::from);
    text.and_then(|text| parse(&text)).with_context(|| format!("cannot read {}", path.display()))
}

fn parse(text: &str) -> Result<Settings> {
    let mut table: Table = text.parse()?;
    let engines: Vec<Table> = (table.remove("engine").map(Value::try_into).transpose())
        .map_err(|_| anyhow!("each engine is described under its own [[engine]]"))?
        .unwrap_or_default();
    let mut settings: Settings = parse_keys(&keys(table)?)?;
    for (number, mut engine) in (1..).zip(engines) {
        let Some(Value::String(spec)) = engine.remove("spec") else {
            bail!("engine {number} needs a spec, such as spec = \"self\"");
        };
        settings.engines.described.push(Description { spec, settings: keys(engine)? });
    }
    Ok(settings)
}

/// A table's entries as text. Its `options` become one `option` each.
fn keys(table: Table) -> Result<Vec<(String, String)>> {
    let mut keys = Vec::new();
    for (key, value) in table {
        match value {
            Value::Table(options) if key == "options" => {
                for (name, value) in options {
                    keys.push(("option".into(), format!("{name}={}", text(&name, value)?)));
                }
            }
            value => keys.push((key.clone(), text(&key, value)?)),
        }
    }
    Ok(keys)
}

fn text(key: &str, value: Value) -> Result<String> {
    Ok(match value {
        Value::String(text) => text,
        Value::Array(items) => {
            items.into_iter().map(|item| text(key, item)).collect::<Result<Vec<_>>>()?.join(",")
        }
        Value::Table(_) => {
            bail!("{key} takes a value, not a table; a name with a dot needs quotes")
        }
        other => other.to_string(),
    })
}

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
