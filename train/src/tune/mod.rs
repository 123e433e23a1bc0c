//! Tunes an engine's declared numbers by SPSA: nudge all at once, play, and move towards the winner.

mod state;

use std::path::Path;

use anyhow::{Result, ensure};
use rand::Rng as _;
use trilude_core::search::Param;
use trilude_core::{Game as _, Limits};

use self::state::State;
use crate::duel::{self, Contestant};
use crate::{Random, pool, progress};

/// This many pairs are played side by side, around the same values. The state is saved after them.
const ROUND: u64 = 64;

pub struct Tuning<'a> {
    /// The file that keeps the state; a run goes on from it.
    pub state: Option<&'a Path>,
    pub net: Option<&'a Path>,
    pub tables: Option<&'a Path>,
    /// The names of the numbers that move. Empty means all of them.
    pub only: &'a [String],
    /// How many pairs of games to have played at the end.
    pub pairs: u64,
    /// Nodes for each move, or else the game's usual number.
    pub nodes: Option<u64>,
    /// How many nudges a lead of one point moves the numbers.
    pub rate: f32,
    pub seed: u64,
}

/// The values that tuning has reached.
pub struct Tuned {
    pub pairs: u64,
    pub values: Vec<(&'static Param, i32)>,
}

impl std::fmt::Display for Tuned {
    /// Writes them as `duel --set` takes them.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let each = self.values.iter().map(|(param, value)| format!("{}={value}", param.name));
        f.write_str(&each.collect::<Vec<_>>().join(","))
    }
}

/// Plays one pair between two sets of values, and returns the first's lead in points.
type Referee<'a, S> = dyn Fn(&mut S, [Vec<i32>; 2], u64, &mut Random) -> Result<i64> + Sync + 'a;

impl Tuning<'_> {
    pub fn run<E: Contestant>(&self) -> Result<Tuned> {
        let limits = Limits::nodes(self.nodes.unwrap_or(E::NODES));
        let contestant = || duel::contestant::<E>(self.net, self.tables);
        let mut rivals = pool::states(|| Ok([contestant()?, contestant()?]))?;
        self.spsa(E::Game::NAME, E::PARAMS, &mut rivals, &|engines, values, pair, random| {
            for (engine, values) in engines.iter_mut().zip(values) {
                engine.tune(&values)?;
            }
            Ok(duel::play_pair(engines, pair, random, limits)?.iter().sum())
        })
    }

    fn spsa<S: Send>(
        &self,
        game: &str,
        params: &'static [Param],
        rivals: &mut [S],
        referee: &Referee<S>,
    ) -> Result<Tuned> {
        ensure!(!params.is_empty(), "{game} declares no numbers to tune");
        let mut moves = vec![self.only.is_empty(); params.len()];
        for name in self.only {
            moves[duel::find(params, name)?] = true;
        }
        let mut state = State::load(self.state, game)?;
        let bar = progress::bar("pairs", state.pairs, self.pairs);
        while state.pairs < self.pairs {
            let centre = state.values(params);
            let play = |rivals: &mut S, pair| {
                let random = &mut crate::random(self.seed, pair);
                let mut sign =
                    |moves: bool| f32::from(moves) * if random.random() { 1.0 } else { -1.0 };
                let signs: Vec<_> = moves.iter().map(|&moves| sign(moves)).collect();
                let values = [1.0, -1.0].map(|by| rounded(&moved(params, &centre, &signs, by)));
                Ok((referee(rivals, values, pair, random)?, signs))
            };
            let (mut values, end) = (centre.clone(), self.pairs.min(state.pairs + ROUND));
            pool::in_order(rivals, &mut (state.pairs..end), &play, &mut |(lead, signs)| {
                values = moved(params, &values, &signs, lead as f32 * self.rate);
                bar.inc(1);
                Ok(())
            })?;
            state.advance(end, params, &values);
            self.state.map_or(Ok(()), |path| state.save(path))?;
        }
        let values = params.iter().zip(rounded(&state.values(params))).collect();
        Ok(Tuned { pairs: state.pairs, values })
    }
}

/// The values moved by this many nudges, each in the direction of its sign.
fn moved(params: &[Param], values: &[f32], signs: &[f32], nudges: f32) -> Vec<f32> {
    let step = |((param, value), sign): ((&Param, &f32), &f32)| {
        (value + sign * param.step * nudges).clamp(param.min as f32, param.max as f32)
    };
    params.iter().zip(values).zip(signs).map(step).collect()
}

fn rounded(values: &[f32]) -> Vec<i32> {
    values.iter().map(|value| value.round() as i32).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARAMS: &[Param] = &[
        Param { name: "low", default: 20, min: 0, max: 100, step: 10.0 },
        Param { name: "high", default: 90, min: 0, max: 100, step: 10.0 },
    ];

    /// Tunes a game in which the values nearer to 60 and 30 win more often.
    fn tune(state: Option<&Path>, pairs: u64, only: &[String]) -> Vec<i32> {
        let (net, tables, nodes) = (None, None, None);
        let tuning = Tuning { state, net, tables, only, pairs, nodes, rate: 0.02, seed: 1 };
        let tuned = tuning.spsa("toy", PARAMS, &mut [(); 3], &|(), values, _, random| {
            let [first, second] =
                values.map(|values| (values[0] - 60).abs() + (values[1] - 30).abs());
            Ok((second - first + random.random_range(-60..=60)).signum().into())
        });
        tuned.unwrap().values.into_iter().map(|(_, value)| value).collect()
    }

    #[test]
    fn noisy_games_lead_to_the_best_values() {
        let values = tune(None, 4000, &[]);
        assert!((values[0] - 60).abs() <= 5 && (values[1] - 30).abs() <= 5, "{values:?}");
        let values = tune(None, 4000, &["LOW".into()]);
        assert!((values[0] - 60).abs() <= 5 && values[1] == 90, "{values:?}");
    }

    #[test]
    fn a_run_that_goes_on_from_a_saved_round_ends_as_a_whole_one() {
        let folder = tempfile::tempdir().unwrap();
        let [whole, resumed] = ["whole", "resumed"].map(|name| folder.path().join(name));
        tune(Some(&resumed), ROUND, &[]);
        assert_eq!(tune(Some(&resumed), 150, &[]), tune(Some(&whole), 150, &[]));
        assert_eq!(std::fs::read(whole).unwrap(), std::fs::read(resumed).unwrap());
    }
}
