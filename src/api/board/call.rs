//! One request while it is being answered, and the engines that it may use.

use anyhow::{Context as _, Error, Result, anyhow};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use trilude_core::{Engine, OptionSpec, Plugin, Signals};

/// How many engines are kept, with their hash tables, for later requests.
const KEPT_ENGINES: usize = 2;

/// A request, the signal that stops its work, and where news of that work goes.
pub struct Call<'a> {
    pub request: &'a Value,
    pub signals: &'a Signals,
    pub news: &'a mut dyn FnMut(Value),
}

impl<'a> Call<'a> {
    pub fn ask(&self) -> &'a str {
        self.request["ask"].as_str().unwrap_or_default()
    }

    pub fn field<T: Deserialize<'a>>(&self, name: &str) -> Result<T> {
        T::deserialize(&self.request[name]).with_context(|| format!("the request's {name:?}"))
    }

    /// A switch, which is off where it is left out.
    pub(super) fn flag(&self, name: &str) -> bool {
        self.request[name] == true
    }

    pub(super) fn unknown(&self) -> Error {
        anyhow!("there is no request called {:?}", self.ask())
    }
}

pub(super) struct Engines<G: Plugin> {
    options: Vec<(String, String)>,
    idle: Mutex<Vec<G::Engine>>,
}

impl<G: Plugin> Engines<G> {
    pub fn new(options: &[(String, String)]) -> Self {
        let known = G::Engine::options();
        let own = options.iter().filter(|(name, _)| OptionSpec::find(&known, name).is_ok());
        Self { options: own.cloned().collect(), idle: Mutex::default() }
    }

    pub fn fresh(&self) -> Result<G::Engine> {
        let mut engine = G::Engine::default();
        for (name, value) in &self.options {
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }

    /// Lends an engine at full strength.
    pub fn with<T>(&self, work: impl FnOnce(&mut G::Engine) -> Result<T>) -> Result<T> {
        let idle = self.idle.lock().pop();
        let mut engine = idle.map_or_else(|| self.fresh(), Ok)?;
        engine.set_option(OptionSpec::LEVEL.name, "full")?;
        let result = work(&mut engine);
        let mut idle = self.idle.lock();
        if idle.len() < KEPT_ENGINES {
            idle.push(engine);
        }
        result
    }
}
