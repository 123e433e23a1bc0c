//! Games of the nets against themselves, and the targets drawn from them.
//!
//! At each turn all 21 throws are played, and their mean is a target free of that turn's luck.
//! To it is added a share, `lambda`, of how wrong the nets turned out to be about the position
//! that the game really reached. With a share of 1 that is a rollout with variance reduction.
//! The equities with the cube in each place get their targets in the same way.

use anyhow::Result;
use rand::Rng;
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::engine::eval::{Candidate, Chances, Nets, Turn};

use super::cube::{Cubeful, NEUTRAL};
use super::samples::{self, Sample};
use super::starts;
use crate::{Random, selfplay};

/// Untrained nets can hit each other for ever.
const MOST_TURNS: usize = 300;
/// Games begin alike, so up to this many first turns are played without being labelled.
const MOST_SKIPPED: usize = 8;
/// Races are easy to learn, so only this share of them is played out.
const RACES_PLAYED: f64 = 0.15;
/// The share of turns on which a play is chosen with noise, so that near misses are learned too.
const EXPLORED: f64 = 0.15;
const EXPLORATION_NOISE: f32 = 0.2;
/// A game is played once more from the position whose equity a turn's look-ahead changed most, if
/// it changed by this much.
const DOUBT: f32 = 0.06;

#[derive(Clone, Copy)]
pub struct Player<'a> {
    pub nets: &'a Nets,
    pub lambda: f32,
    pub races_only: bool,
}

impl selfplay::Player for Player<'_> {
    type Record = Vec<Sample>;

    fn play(&mut self, _: u64, random: &mut Random) -> Result<Vec<Sample>> {
        Ok(play_game(*self, random))
    }

    fn encode(games: &[Vec<Sample>]) -> Vec<u8> {
        samples::encode(games.len() as u64, games.iter().flatten())
    }
}

/// What a position is worth to one side.
#[derive(Clone, Copy, Default)]
struct Worth {
    chances: Chances,
    cubeful: Cubeful,
}

impl Worth {
    /// The nets' opinion of a play, the opponent's cube action included.
    fn of(Candidate { chances, cube, .. }: Candidate) -> Self {
        let undoubled = Cubeful::estimate(chances.flip(), cube.unwrap_or(NEUTRAL));
        Self { chances, cubeful: undoubled.after_cube_action(undoubled).flip() }
    }

    fn plus(self, scale: f32, other: Self) -> Self {
        let chances = self.chances + other.chances * scale;
        Self { chances, cubeful: self.cubeful.plus(scale, other.cubeful) }
    }
}

struct Record {
    board: Board,
    /// The mean, over all throws, of the worth of the best play.
    mean: Worth,
    played: Worth,
}

/// Plays a game, and labels its positions.
fn play_game(Player { nets, lambda, races_only }: Player, random: &mut Random) -> Vec<Sample> {
    let start = if races_only { starts::race(random) } else { starts::choose(random) };
    let skipped = if start.has_contact() { random.random_range(0..=MOST_SKIPPED) } else { 0 };
    let records = play_from(nets, start, skipped, random);
    let mut samples = label(&records, lambda);
    if let Some(doubtful) = most_doubtful(&records) {
        samples.extend(label(&play_from(nets, doubtful, 0, random), lambda));
    }
    samples
}

fn most_doubtful(records: &[Record]) -> Option<Board> {
    let doubts = records.windows(2).map(|pair| {
        ((pair[0].played.chances.equity() + pair[1].mean.chances.equity()).abs(), pair[1].board)
    });
    let (doubt, board) = doubts.max_by(|a, b| a.0.total_cmp(&b.0))?;
    (doubt >= DOUBT).then_some(board)
}

/// The turns of a game after the first `skipped`.
fn play_from(nets: &Nets, mut board: Board, skipped: usize, random: &mut Random) -> Vec<Record> {
    let plays_race = !board.has_contact() || random.random_bool(RACES_PLAYED);
    let mut records = Vec::new();
    for number in 0..MOST_TURNS {
        if board.result().is_some() || !(plays_race || board.has_contact()) {
            break;
        }
        let mut turn = Turn::new(nets, board);
        let thrown = Dice::from_random(random.random());
        let best = turn.best(thrown, Chances::equity);
        let explores = random.random_bool(EXPLORED);
        let chosen = if explores { explore(&mut turn, board, thrown, random) } else { best };
        if number >= skipped {
            let mean = Dice::ALL.into_iter().fold(Worth::default(), |sum, dice| {
                let best = if dice == thrown { best } else { turn.best(dice, Chances::equity) };
                sum.plus(f32::from(dice.ways()) / 36.0, Worth::of(best))
            });
            records.push(Record { board, mean, played: Worth::of(chosen) });
        }
        board = chosen.after.flip();
    }
    records
}

fn explore(turn: &mut Turn, board: Board, dice: Dice, random: &mut impl Rng) -> Candidate {
    let rated = board.plays(dice).into_iter().map(|(play, after)| {
        let candidate = turn.evaluate(play, after);
        (candidate.chances.equity() + EXPLORATION_NOISE * random.random::<f32>(), candidate)
    });
    rated.max_by(|a, b| a.0.total_cmp(&b.0)).expect("every throw has a play").1
}

fn label(records: &[Record], lambda: f32) -> Vec<Sample> {
    // The next position's target, for the side that played into it.
    let mut next: Option<Worth> = None;
    let samples = records.iter().rev().map(|&Record { board, mean, played }| {
        let surprise = next.map(|next| next.plus(-1.0, played));
        let Worth { chances, cubeful } = mean.plus(lambda, surprise.unwrap_or_default());
        let acted = cubeful.after_cube_action(mean.cubeful);
        next = Some(Worth { chances: chances.flip(), cubeful: acted.flip() });
        Sample { board, target: chances, cubeful: Some(cubeful) }
    });
    samples.collect()
}
