//! Bear-offs from self-play, and what each cube action in them costs.

use std::ops::Range;

use anyhow::{Context as _, Result};
use trilude_backgammon::board::{Board, Dice, Men};
use trilude_backgammon::race::counts::Advice;
use trilude_backgammon::race::{self, Cubeful, Goal, Tables};
use trilude_backgammon::{Engine, Position, Rules};
use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game as _, Limits, Request, with};

use crate::{pool, progress};

/// The winning chances between which a percentage can matter to the money cube.
pub const CUBE_WINDOW: Range<f32> = 0.6..0.85;
/// Races by the roller's pips.
pub const LENGTHS: [&str; 3] = ["Under 20 pips", "20 to 39 pips", "40 pips or more"];
/// Janowski's measure of how well a cube can be used, for races beyond the two-sided table.
const CUBE_EFFICIENCY: f32 = 0.6;
/// The rolls looked ahead before that model is used.
const PLIES: u32 = 2;
/// Beyond these chances every cube action is plain, and the model is used at once.
const CLOSE: Range<f32> = 0.5..0.92;

/// A position with the roller to decide. Gammons are left out, as every count leaves them out.
pub struct Sample {
    pub board: Board,
    pub win: f32,
    /// The equities if the roller does not double.
    no_double: Cubeful,
    /// Whether they come from the two-sided table.
    pub exact: bool,
}

impl Sample {
    fn new(tables: &Tables, board: Board) -> Self {
        let exact = tables.no_double(board);
        let (roller, other) = (board.mover(), board.opponent());
        let no_double = exact.unwrap_or_else(|| estimate(roller, other));
        Self { board, win: chance(roller, other), no_double, exact: exact.is_some() }
    }

    /// What doubling, redoubling and taking gain over not doing so, for the player who decides.
    pub fn gains(&self) -> [f64; 3] {
        let Cubeful { owned, centred, opposed } = self.no_double;
        let doubled = (2.0 * opposed).min(1.0);
        [doubled - centred, doubled - owned, 1.0 - 2.0 * opposed].map(f64::from)
    }

    /// Which of [`LENGTHS`] the race has.
    pub fn length(&self) -> usize {
        (self.board.mover().pips() as usize / 20).min(LENGTHS.len() - 1)
    }

    /// The equity that `advice` loses in the three decisions together.
    pub fn loss(&self, advice: Advice) -> f64 {
        let lost = |(gain, acts): (f64, bool)| (if acts { -gain } else { gain }).max(0.0);
        self.gains().into_iter().zip([advice.double, advice.redouble, advice.take]).map(lost).sum()
    }
}

/// Every position without contact, with its dice, of cubeless games of the engine against itself.
pub fn races(seed: u64, mut games: Range<u64>) -> Result<Vec<Position>> {
    let (mut races, bar) = (Vec::new(), progress::bar("games", 0, games.end - games.start));
    let play = |engine: &mut Engine, game| races_of_game(engine, derive_seed(seed, game));
    pool::in_order(
        &mut pool::states(|| Ok(Engine::default()))?,
        &mut games,
        &play,
        &mut |found| {
            races.extend(found);
            bar.inc(1);
            Ok(())
        },
    )?;
    Ok(races)
}

fn races_of_game(engine: &mut Engine, dice: u64) -> Result<Vec<Position>> {
    let rules = with!(Rules::default(), cubeless = true);
    let (mut position, mut turn, mut races) = (Position::start(&rules), 0, Vec::new());
    engine.new_game();
    while let Some(throw) = position.throw(derive_seed(dice, turn)) {
        position.play(throw)?;
        if !position.board().has_contact() {
            races.push(position.clone());
        }
        let analysis = engine.analyse(&position, &Request::new(Limits::depth(1)));
        position.play(analysis.best_move().context("no move")?)?;
        turn += 1;
    }
    Ok(races)
}

/// Those of the [`races`] in which both sides are home.
pub fn collect(tables: &Tables, seed: u64, games: Range<u64>) -> Result<Vec<Sample>> {
    let races = races(seed, games)?;
    let bear_offs = races.iter().map(Position::board).filter(|board| board.is_bear_off());
    Ok(bear_offs.map(|board| Sample::new(tables, board)).collect())
}

/// The mean error in double/take of [`estimate`], on the longest close races that are exact.
pub fn look_ahead_error(samples: &[Sample]) -> f64 {
    let long = |sample: &&Sample| {
        race::side::left(sample.board.mover()) >= 10 && CLOSE.contains(&sample.win)
    };
    let error = |sample: &Sample| {
        let estimate = estimate(sample.board.mover(), sample.board.opponent());
        f64::from(2.0 * (estimate.opposed - sample.no_double.opposed).abs())
    };
    let errors: Vec<_> =
        samples.iter().filter(|sample| sample.exact).filter(long).map(error).collect();
    errors.iter().sum::<f64>() / errors.len() as f64
}

fn chance(roller: Men, other: Men) -> f32 {
    race::embedded::rolls(Goal::AllOff, roller).beats(&race::embedded::rolls(Goal::AllOff, other))
        as f32
}

/// The equities without a double, from the one-sided table.
fn estimate(roller: Men, other: Men) -> Cubeful {
    look_ahead(roller, other, if CLOSE.contains(&chance(roller, other)) { PLIES } else { 0 })
}

fn look_ahead(roller: Men, other: Men, plies: u32) -> Cubeful {
    if race::side::left(other) == 0 {
        return Cubeful { owned: -1.0, centred: -1.0, opposed: -1.0 };
    } else if plies == 0 {
        return janowski(chance(roller, other));
    }
    let mut sum = Cubeful { owned: 0.0, centred: 0.0, opposed: 0.0 };
    for dice in Dice::ALL {
        let plays =
            race::side::alone(roller).plays(dice).into_iter().map(|(_, after)| after.mover());
        let after =
            plays.min_by(|&a, &b| race::embedded::mean(a).total_cmp(&race::embedded::mean(b)));
        let reply = look_ahead(other, after.expect("there is always a play"), plies - 1);
        let (doubled, weight) = ((2.0 * reply.opposed).min(1.0), f32::from(dice.ways()) / 36.0);
        sum.owned -= weight * reply.opposed;
        sum.centred -= weight * reply.centred.max(doubled);
        sum.opposed -= weight * reply.owned.max(doubled);
    }
    sum
}

/// A blend of the equities with a cube that is useless and with one that is used perfectly.
fn janowski(win: f32) -> Cubeful {
    let blend = |take: f32, cash: f32| {
        let live = ((win - take) / (cash - take)).clamp(0.0, 1.0);
        2.0 * (CUBE_EFFICIENCY * live + (1.0 - CUBE_EFFICIENCY) * win) - 1.0
    };
    Cubeful { owned: blend(0.0, 0.8), centred: blend(0.2, 0.8), opposed: blend(0.2, 1.0) }
}
