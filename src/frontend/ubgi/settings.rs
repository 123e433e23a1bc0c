//! UBGI's settings: draft 0.1 calls one `Threads`, and draft 0.2 `engine.threads`.

use std::collections::HashMap;
use std::path::Path;

use trilude_core::with;
use trilude_protocols::ubgi::{Go, Reply};
use trilude_protocols::uci::OptionType;

use crate::frontend::rollout::Trials;
use crate::frontend::session::{MOVE_OVERHEAD, Session, declare};
use crate::{Engine as _, Error, Limits, OptionSpec, OptionValue};
use trilude_backgammon::Engine;

const VARIANT: &str = "Variant";
/// 0 leaves the depth to the level.
const PLY: OptionSpec = OptionSpec::number("Ply", 0, 0, 8);
const EVAL_MODE: OptionSpec =
    OptionSpec::choice("EvalMode", "auto", &["auto", "cubeless", "cubeful"]);
const DETERMINISTIC: OptionSpec = OptionSpec::switch("Deterministic", false);
/// What a millisecond is worth when no clock may be read: less than a slow machine does in one.
const NODES_A_MILLISECOND: u64 = 50;

#[derive(Default)]
pub struct Settings {
    depth: Option<u32>,
    /// The same request always gets the same answer, whatever came before it.
    pub is_deterministic: bool,
    /// `None` where it follows from what the client has said of the cube.
    pub is_cubeful: Option<bool>,
    values: HashMap<&'static str, String>,
}

impl Settings {
    pub fn options() -> Vec<OptionSpec> {
        let variant = Session::<Engine>::options().into_iter().filter(|spec| spec.name == VARIANT);
        let ours = variant.chain([PLY, EVAL_MODE, DETERMINISTIC]);
        ours.chain(Engine::options()).chain([MOVE_OVERHEAD]).collect()
    }

    fn find(key: &str) -> Result<OptionSpec, Error> {
        let name = key.strip_prefix("engine.").or(key.strip_prefix("game.")).unwrap_or(key);
        OptionSpec::find(&Self::options(), name).cloned()
    }

    pub fn set(
        &mut self,
        session: &mut Session<Engine>,
        key: &str,
        text: &str,
    ) -> Result<(), Error> {
        let option = Self::find(key)?;
        match option.parse(text)? {
            OptionValue::Number(ply) if option == PLY => {
                self.depth = (ply > 0).then_some(ply as u32)
            }
            OptionValue::Choice(mode) if option == EVAL_MODE => {
                self.is_cubeful = [None, Some(false), Some(true)][mode];
            }
            OptionValue::Switch(on) if option == DETERMINISTIC => self.is_deterministic = on,
            _ => session.set_option(option.name, text)?,
        }
        self.values.insert(option.name, text.to_owned());
        if option == DETERMINISTIC || option == OptionSpec::THREADS {
            let name = OptionSpec::THREADS.name;
            let threads = self.values.get(name).filter(|_| !self.is_deterministic);
            session.set_option(name, threads.map_or("1", String::as_str))?;
        }
        Ok(())
    }

    pub fn limits(&self, go: Go) -> Limits {
        let Go { mut move_time, mut nodes, depth, .. } = go;
        if let Some(time) = move_time.take_if(|_| self.is_deterministic) {
            let worth = (time.as_millis() as u64).max(1).saturating_mul(NODES_A_MILLISECOND);
            nodes = Some(nodes.map_or(worth, |nodes| nodes.min(worth)));
        }
        with!(Limits::default(), move_time, nodes, depth = depth.or(self.depth))
    }

    pub fn trials(&self, go: Go) -> Option<Trials> {
        let seed = self.values.get("Seed").and_then(|seed| seed.trim().parse().ok()).unwrap_or(0);
        go.trials.filter(|&count| count > 0).map(|count| Trials { count, seed })
    }

    pub fn get(&self, key: &str, tables: &Path) -> Result<String, Error> {
        let option = Self::find(key)?;
        Ok(self.values.get(option.name).cloned().unwrap_or_else(|| describe(&option, tables).1))
    }

    pub fn keys(tables: &Path) -> impl Iterator<Item = Reply> {
        Self::options().into_iter().map(|option| {
            let scope = if option.name == VARIANT { "game" } else { "engine" };
            let (kind, default) = describe(&option, tables);
            Reply::Key {
                key: format!("{scope}.{}", option.name.to_ascii_lowercase()),
                description: format!("{kind} {default}"),
            }
        })
    }
}

/// A key's type and range, and its default.
fn describe(option: &OptionSpec, tables: &Path) -> (String, String) {
    match declare(option, tables).kind {
        OptionType::Check { default } => ("bool".into(), default.to_string()),
        OptionType::Spin { default, min, max } => {
            (format!("int {min}..{max}"), default.to_string())
        }
        OptionType::Combo { default, choices } => (format!("enum {}", choices.join("|")), default),
        OptionType::String { default } => ("string *".into(), default),
        OptionType::Button => ("string *".into(), String::new()),
    }
}
