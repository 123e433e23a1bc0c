//! Makes openings: random ones, kept if our own engine finds them balanced.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::games::Contest;
use super::history::History;
use super::terms::Terms;
use crate::{Engine, Game, Limits, Request};
use trilude_checkers as checkers;
use trilude_gomoku as gomoku;

/// A search this many times shorter throws out the plainly lopsided first.
const GLANCE: u64 = 16;
/// After this many misses in a row, there are taken to be no more to find.
const PATIENCE: u32 = 20_000;
const CHECKERS_PLIES: usize = 6;
const GOMOKU_STONES: std::ops::RangeInclusive<usize> = 3..=6;
/// How far a gomoku opening's middle lies from the board's at most, and its stones from that.
const SHIFT: i8 = 2;
const SPREAD: i8 = 3;

/// What an opening must pass.
pub struct Screen {
    pub nodes: u64,
    /// The largest score either way, in hundredths.
    pub within: u32,
}

/// Hands `count` distinct openings to `found`, each as a line for a file of openings. The seed
/// and the engine's version decide which.
pub fn generate(
    terms: &Terms,
    screen: &Screen,
    seed: u64,
    count: usize,
    found: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut random = Random::seed_from_u64(seed);
    match terms {
        Terms::Checkers => {
            sift::<checkers::Engine>(screen, count, || checkers_line(&mut random), found)
        }
        Terms::Gomoku(rules) => {
            sift::<gomoku::Engine>(screen, count, || gomoku_line(&mut random, rules), found)
        }
        Terms::Backgammon(_) => bail!("backgammon needs no openings: the dice vary its games"),
    }
}

fn sift<E: Engine>(
    screen: &Screen,
    count: usize,
    mut propose: impl FnMut() -> Option<(E::Game, String)>,
    mut found: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    let mut engine = E::default();
    engine.set_option("Hash", "2")?;
    let mut is_level = |position: &E::Game, nodes: u64, within: u32| {
        engine.new_game();
        let analysis = engine.analyse(position, &Request::new(Limits::nodes(nodes)));
        analysis.lines.first().is_some_and(|line| line.score.centi().unsigned_abs() <= within)
    };
    let mut seen = HashSet::new();
    for done in 0..count {
        let line = (0..PATIENCE).filter_map(|_| propose()).find(|(position, _)| {
            position.moves().len() > 1
                && seen.insert(position.to_string())
                && is_level(position, screen.nodes / GLANCE, screen.within.saturating_mul(2))
                && is_level(position, screen.nodes, screen.within)
        });
        match line {
            Some((_, line)) => found(&line)?,
            None => bail!("only {done} openings pass this screen"),
        }
    }
    Ok(())
}

fn checkers_line(random: &mut Random) -> Option<(checkers::Position, String)> {
    let mut history = History::new(checkers::Position::start(&()));
    for _ in 0..CHECKERS_PLIES {
        history.play(*history.position.moves().choose(random)?).ok()?;
    }
    Some((history.position, history.script.moves.join(" ")))
}

fn gomoku_line(random: &mut Random, rules: &gomoku::Rules) -> Option<(gomoku::Position, String)> {
    let stones = random.random_range(GOMOKU_STONES);
    let middle = [(); 2].map(|()| random.random_range(-SHIFT..=SHIFT));
    let offset = |_| {
        let [dx, dy] = middle.map(|along| along + random.random_range(-SPREAD..=SPREAD));
        format!("{dx},{dy}")
    };
    let line = (0..stones).map(offset).collect::<Vec<_>>().join(", ");
    Some((gomoku::Position::read_opening(&line, rules).ok()?.position, line))
}
