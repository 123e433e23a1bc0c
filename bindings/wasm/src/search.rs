//! The requests of the npm package: what a position is, and its best moves.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};
use trilude::api::board::Call;
use trilude::api::json;
use trilude::{Engine, Limits, Progress, Request};
use trilude_core::{Plugin, rules, with};

const USUAL_TIME: Duration = Duration::from_secs(1);

type Settings = Vec<(String, String)>;

/// An object of rules or options, whose values may be numbers and booleans too.
fn settings(call: &Call, name: &str) -> Result<Settings> {
    let given: Option<BTreeMap<String, Value>> = call.field(name)?;
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(given.into_iter().flatten().map(|(name, value)| (name, text(value))).collect())
}

fn position<G: Plugin>(call: &Call) -> Result<G> {
    let rules = rules::read::<G>(&settings(call, "rules")?)?;
    let mut position =
        G::parse(call.field::<Option<_>>("position")?.unwrap_or("startpos"), &rules)?;
    for text in call.field::<Option<Vec<&str>>>("moves")?.unwrap_or_default() {
        position.play_text(text)?;
    }
    Ok(position)
}

pub fn describe<G: Plugin>(call: &Call) -> Result<Value> {
    let position = position::<G>(call)?;
    let moves: Vec<_> = position.moves().into_iter().map(|mv| position.format_move(mv)).collect();
    let mut answer = json::position(&position);
    answer["moves"] = json!(moves);
    answer["svg"] = position.draw(None).to_svg().into();
    Ok(answer)
}

/// The engine, and the options that it was made with.
pub struct Searcher<G: Plugin>(Option<(G::Engine, Settings)>);

impl<G: Plugin> Default for Searcher<G> {
    fn default() -> Self {
        Self(None)
    }
}

impl<G: Plugin> Searcher<G> {
    pub fn best(&mut self, call: &mut Call) -> Result<Value> {
        let position = position::<G>(call)?;
        let move_time = call.field::<Option<f64>>("time")?.map(|millis| millis / 1000.0);
        let limits = with!(
            Limits::default(),
            move_time = move_time.map(Duration::try_from_secs_f64).transpose()?,
            depth = call.field("depth")?,
            nodes = call.field("nodes")?,
        );
        let is_usual = limits.is_unlimited() && call.request["infinite"] != true;
        let limits = if is_usual { Limits::move_time(USUAL_TIME) } else { limits };
        let lines = call.field::<Option<usize>>("top")?.unwrap_or(1).max(1);
        let engine = self.engine(settings(call, "options")?)?;
        engine.new_game();
        let request = with!(Request::new(limits), lines);
        let found = engine.search(&position, &request, call.signals, &mut |progress| {
            if let Progress::Iteration(so_far) = progress {
                (call.news)(json::analysis(&position, so_far));
            }
        });
        Ok(json::analysis(&position, &found))
    }

    fn engine(&mut self, options: Settings) -> Result<&mut G::Engine> {
        let kept = match self.0.take().filter(|(_, its)| *its == options) {
            Some(kept) => kept,
            None => {
                let mut engine = G::Engine::default();
                options.iter().try_for_each(|(name, value)| engine.set_option(name, value))?;
                (engine, options)
            }
        };
        Ok(&mut self.0.insert(kept).0)
    }
}
