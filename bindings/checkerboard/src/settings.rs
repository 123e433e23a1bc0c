//! The settings that the GUI can change, and the file that keeps them between runs.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};
use toml::Value;
use trilude_core::folders::default_tables;
use trilude_core::job::write_atomically;

/// Names a settings file to use instead of the user's own.
const FILE_VARIABLE: &str = "TRILUDE_CHECKERBOARD_SETTINGS";
const VERSION: u32 = 1;

/// Each numeric setting's name, default and range.
const NUMBERS: [(&str, i64, RangeInclusive<i64>); 9] = [
    ("hashsize", 64, 1..=65_536),
    ("dbmbytes", 256, 1..=65_536),
    ("enable_wld", 1, 0..=1),
    ("max_dbpieces", 10, 0..=24),
    ("book", 2, 0..=3),
    ("allscores", 0, 0..=1),
    ("solve", 0, 0..=1),
    ("searchthreads", 1, 1..=256),
    ("level", 5, 1..=5),
];

/// The settings that differ from their defaults.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings(BTreeMap<String, String>);

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(flatten)]
    values: BTreeMap<String, Value>,
}

impl Settings {
    pub fn get(&self, name: &str) -> Result<String, String> {
        let default = match name {
            "dbpath" => default_tables().display().to_string(),
            "bookfile" => String::new(),
            _ => number_spec(name)?.1.to_string(),
        };
        Ok(self.0.get(name).cloned().unwrap_or(default))
    }

    /// The value of one of the numeric settings.
    pub fn number(&self, name: &str) -> i64 {
        self.get(name).ok().and_then(|text| text.parse().ok()).expect("the setting is a number")
    }

    /// Changes a setting; an empty path restores its default.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        if !matches!(name, "dbpath" | "bookfile") {
            let (_, _, range) = number_spec(name)?;
            if !value.parse().is_ok_and(|number| range.contains(&number)) {
                return Err(format!("{name} takes {} to {}", range.start(), range.end()));
            }
        }
        match value {
            "" => self.0.remove(name),
            _ => self.0.insert(name.into(), value.into()),
        };
        Ok(())
    }

    /// The saved settings, or the defaults if none were saved.
    pub fn load() -> Result<Self, String> {
        let located = |fault: String| format!("{}: {fault}", path().display());
        let text = match fs::read_to_string(path()) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            text => text.map_err(|error| located(error.to_string()))?,
        };
        let file: File = toml::from_str(&text).map_err(|error| located(error.message().into()))?;
        if file.version != VERSION {
            return Err(located(format!("this build reads version {VERSION} only")));
        }
        let mut settings = Self::default();
        for (name, value) in file.values {
            let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            settings.set(&name, &text).map_err(located)?;
        }
        Ok(settings)
    }

    pub fn save(&self) -> io::Result<()> {
        let value = |text: &String| text.parse().map_or(text.as_str().into(), Value::Integer);
        let values = self.0.iter().map(|(name, text)| (name.clone(), value(text))).collect();
        let text = toml::to_string(&File { version: VERSION, values }).map_err(io::Error::other)?;
        write_atomically(&path(), text.as_bytes())
    }
}

fn number_spec(name: &str) -> Result<(&str, i64, RangeInclusive<i64>), String> {
    let spec = NUMBERS.into_iter().find(|spec| spec.0 == name);
    spec.ok_or_else(|| format!("there is no setting {name:?}"))
}

fn path() -> PathBuf {
    let own = || dirs::config_dir().unwrap_or_default().join("trilude").join("checkerboard.toml");
    env::var_os(FILE_VARIABLE).map_or_else(own, PathBuf::from)
}
