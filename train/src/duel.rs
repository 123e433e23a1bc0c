//! Matches between two nets or two sets of numbers, in pairs of games and without a clock.

use std::fmt;
use std::path::Path;

use anyhow::{Context as _, Result};
use rand::Rng as _;
use trilude_core::Limits;
use trilude_core::search::{Param, Tunable};
use trilude_core::stats::Pairs;
use trilude_nn::file::NET_FILE;

use crate::{Random, pool, progress};

/// An engine, with the way in which its game is played in duels and in tuning.
pub trait Contestant: Tunable {
    /// Nodes for each move, unless the user says otherwise.
    const NODES: u64;
    /// Whether a game may be worth more than one point, so that Elo is no measure.
    const PLAYS_FOR_POINTS: bool = false;

    /// An engine with these tables, or the built-in ones.
    fn with_tables(tables: Option<&Path>) -> Result<Self>;

    /// The start of both games of a pair.
    fn opening(&mut self, pair: u64, random: &mut Random) -> Result<Self::Game>;

    /// The points won by the first of the players, who moves first. `dice` seeds any throws.
    fn play(players: [&mut Self; 2], start: Self::Game, limits: Limits, dice: u64) -> Result<i64>;
}

/// An engine with this net, or its own.
pub(crate) fn contestant<E: Contestant>(net: Option<&Path>, tables: Option<&Path>) -> Result<E> {
    let mut engine = E::with_tables(tables)?;
    if let Some(net) = net {
        engine.set_option(NET_FILE.name, &net.to_string_lossy())?;
    }
    Ok(engine)
}

/// The first engine's points from both sides of one opening, which the second engine chooses.
pub(crate) fn play_pair<E: Contestant>(
    [first, second]: &mut [E; 2],
    pair: u64,
    random: &mut Random,
    limits: Limits,
) -> Result<[i64; 2]> {
    second.new_game();
    let (start, dice) = (second.opening(pair, random)?, random.random());
    let play = |mut players: [&mut E; 2]| {
        players.iter_mut().for_each(|player| player.new_game());
        E::play(players, start.clone(), limits, dice)
    };
    Ok([play([first, second])?, -play([second, first])?])
}

#[derive(clap::Args)]
#[group(id = "duel")]
pub(crate) struct Settings {
    /// The challenger's numbers, where they differ from the engine's; `trilude tune` prints them so
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    set: Vec<String>,
    /// The defender's
    #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
    base_set: Vec<String>,
    /// How many openings to play from both sides
    #[arg(long, default_value_t = 500, value_parser = clap::value_parser!(u64).range(1..))]
    pairs: u64,
}

/// The challenger's net and the defender's, and the terms on which they play.
pub(crate) struct Duel<'a> {
    pub nets: [Option<&'a Path>; 2],
    pub tables: Option<&'a Path>,
    pub nodes: u64,
    pub seed: u64,
}

impl Duel<'_> {
    /// Plays, and prints the challenger's result.
    pub fn run<E: Contestant>(&self, settings: &Settings) -> Result<()> {
        let rival = |net, set: &[String]| -> Result<E> {
            let mut engine = contestant::<E>(net, self.tables)?;
            engine.tune(&read_values(E::PARAMS, set)?)?;
            Ok(engine)
        };
        let mut rivals = pool::states(|| {
            Ok([rival(self.nets[0], &settings.set)?, rival(self.nets[1], &settings.base_set)?])
        })?;
        let play = |engines: &mut [E; 2], pair| {
            play_pair(engines, pair, &mut crate::random(self.seed, pair), Limits::nodes(self.nodes))
        };
        let mut tally = Tally { in_points: E::PLAYS_FOR_POINTS, ..Tally::default() };
        let bar = progress::bar("pairs", 0, settings.pairs);
        pool::in_order(&mut rivals, &mut (0..settings.pairs), &play, &mut |pair| {
            tally.add(pair);
            bar.set_message(tally.to_string());
            bar.inc(1);
            Ok(())
        })?;
        drop(bar);
        println!("{tally}");
        Ok(())
    }
}

/// The place of a number among those that an engine declares.
pub(crate) fn find(params: &[Param], name: &str) -> Result<usize> {
    let found = params.iter().position(|param| param.name.eq_ignore_ascii_case(name.trim()));
    found.with_context(|| {
        let names: Vec<_> = params.iter().map(|param| param.name).collect();
        format!("there is no parameter {name}; there are {}", names.join(", "))
    })
}

fn read_values(params: &[Param], settings: &[String]) -> Result<Vec<i32>> {
    let mut values: Vec<_> = params.iter().map(|param| param.default).collect();
    for setting in settings {
        let (name, text) = setting.split_once('=').context("a parameter is set by NAME=VALUE")?;
        values[find(params, name)?] = text.trim().parse().with_context(|| setting.clone())?;
    }
    Ok(values)
}

/// The challenger's results. The margin shown is the 95% interval, with a pair as one observation.
#[derive(Default)]
struct Tally {
    in_points: bool,
    /// Losses, draws and wins.
    games: [u64; 3],
    pairs: Pairs,
}

impl Tally {
    fn add(&mut self, pair: [i64; 2]) {
        pair.iter().for_each(|points| self.games[(points.signum() + 1) as usize] += 1);
        self.pairs.add(pair[0] + pair[1], 1);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [losses, draws, wins] = self.games;
        write!(f, "+{wins} ={draws} -{losses}: ")?;
        if self.in_points {
            write!(f, "{} points a game", self.pairs.points_per_game().format(3))
        } else {
            write!(f, "{} Elo", self.pairs.elo().format(1))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn three_points_in_four_are_191_elo() {
        let mut tally = Tally::default();
        [[1, 1], [0, 0], [1, 1], [1, -1]].repeat(25).into_iter().for_each(|pair| tally.add(pair));
        assert_eq!(tally.to_string(), "+125 =50 -25: +190.8 +/- 45.9 Elo");
    }
}
