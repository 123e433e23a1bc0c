//! An event as a TOML file. Its keys are the flags of `trilude match`, and are read as those are.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use toml::{Table, Value};

use super::engines::Description;
use super::keys::parse_keys;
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
