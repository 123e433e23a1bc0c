//! The net in training.
//!
//! Each player's weights are a shared part plus a part of its own that decays towards zero, so
//! that every rule learns from the games of all and differs only where its games insist.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use rand::{Rng, SeedableRng};
use trilude_core::{Game, Side};
use trilude_gomoku::board::Board;
use trilude_gomoku::net::{Model as Net, WIDTH, Weights};
use trilude_gomoku::{Move, Position, Rule, Rules};
use trilude_nn::vectorised;

use super::gradient::{BIAS, Backpropagation, Label, NUMBERS, flush};
use crate::checkpoint::Archive;
use crate::learn::adamw::{AdamW, Parameters, Share};
use crate::learn::gradient::{Gradient, Total};
use crate::learn::{self, Losses, add_scaled};
use crate::{Random, files, pool};

const ADAMW: AdamW = AdamW { smoothing: 0.995, epsilon: 0.02, floor: 1e-12, warm_up: 30 };
/// A player's own part learns at this share of the rate,
const OWN_RATE: f32 = 0.3;
/// and decays this many times as fast as the shared part.
const OWN_DECAY: f32 = 10.0;
/// The net's file holds no larger weight.
const WEIGHT_LIMIT: f32 = 16.0;

/// A game's moves, each with the label of the position before it unless it was random.
pub struct LabelledGame {
    pub rules: Rules,
    pub plies: Vec<(Move, Option<Label>)>,
}

/// At least one game, all under one rule. Each is a chunk, so the longest should come first.
pub struct Batch<'a> {
    pub games: Vec<&'a LabelledGame>,
    /// One in this many positions is taken, at random.
    pub sampling: u64,
    pub seed: u64,
}

impl Batch<'_> {
    fn rule(&self) -> Rule {
        self.games[0].rules.rule
    }

    /// Whether a player's weights are among those of the rule.
    fn has(&self, player: usize) -> bool {
        Side::BOTH.into_iter().any(|side| Net::player(self.rule(), side) == player)
    }
}

pub struct Model {
    shared: Parameters,
    own: Vec<Parameters>,
    decay: f32,
}

pub struct Scratch {
    net: Net,
    /// The gradient of one game, but for the rows.
    slopes: Net,
    by_rule: HashMap<Rule, Backpropagation>,
    boards: HashMap<Rules, Board>,
}

impl Model {
    pub fn new(net: &Net, decay: f32) -> Self {
        let mut shared = Parameters::zeroed(NUMBERS);
        for weights in &net.0 {
            add_scaled(&mut shared.weights, 1.0 / Net::PLAYERS as f32, weights.numbers());
        }
        let own = |weights: &Weights| {
            let mut own = Parameters::zeroed(NUMBERS);
            own.weights.copy_from_slice(weights.numbers());
            add_scaled(&mut own.weights, -1.0, &shared.weights);
            own
        };
        Self { own: net.0.iter().map(own).collect(), shared, decay }
    }

    #[inline(always)]
    fn compose(&self, player: usize, weights: &mut Weights) {
        weights.numbers_mut().copy_from_slice(&self.shared.weights);
        add_scaled(weights.numbers_mut(), 1.0, &self.own[player].weights);
        weights.bias.iter_mut().for_each(|bias| *bias = bias.min(0.0));
    }
}

/// Moves one thread's share of the weights: the shared part, and some players' own.
#[inline(always)]
fn descend(shared: &mut Share, own: &mut [(usize, Share)], gradient: &Total) {
    while let Some(mut shared) = shared.split_off(Share::GRAIN) {
        let (mut total, mut slopes) = ([0.0; Share::GRAIN], [0.0; Share::GRAIN]);
        let slopes = &mut slopes[..shared.weights.len()];
        for (player, own) in &mut *own {
            let mut own = own.split_off(Share::GRAIN).expect("the parts are of one size");
            gradient.read(*player * NUMBERS + own.start, 1.0, slopes);
            if own.start == BIAS {
                // A bias that has reached its ceiling of zero is pushed no further.
                for at in (0..WIDTH / 2).filter(|&at| shared.weights[at] + own.weights[at] >= 0.0) {
                    slopes[at] = slopes[at].max(0.0);
                }
            }
            add_scaled(&mut total, 1.0, slopes);
            own.descend(slopes, WEIGHT_LIMIT);
        }
        shared.descend(&mut total, WEIGHT_LIMIT);
    }
}

const _: () = assert!(BIAS.is_multiple_of(Share::GRAIN) && WIDTH / 2 <= Share::GRAIN);

impl learn::Model for Model {
    type Batch<'a> = Batch<'a>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        Net::PLAYERS * NUMBERS
    }

    fn scratch(&self) -> Scratch {
        Scratch { net: Net::zeroed(), slopes: Net::zeroed(), by_rule: [].into(), boards: [].into() }
    }

    fn chunks(batch: &Batch) -> usize {
        batch.games.len()
    }

    fn gradient(
        &self,
        batch: &Batch,
        chunks: &mut dyn Iterator<Item = usize>,
        Scratch { net, slopes, by_rule, boards }: &mut Scratch,
        gradient: &mut Gradient,
    ) -> Losses {
        let (rule, mut losses) = (batch.rule(), Losses::default());
        let players = || (0..Net::PLAYERS).filter(|&player| batch.has(player));
        let pass = by_rule.entry(rule).or_insert_with(|| Backpropagation::new(rule));
        vectorised(
            #[inline(always)]
            || {
                for player in players() {
                    self.compose(player, &mut net.0[player]);
                    gradient[player * NUMBERS..][..NUMBERS].fill(0);
                }
                pass.begin(net);
                for chunk in chunks {
                    let LabelledGame { rules, plies } = batch.games[chunk];
                    let board =
                        boards.entry(*rules).or_insert_with(|| Board::new(&Position::start(rules)));
                    let mut random = crate::random(batch.seed, chunk as u64);
                    for &(mv, label) in plies {
                        if let Some(label) =
                            label.filter(|_| random.random_range(0..batch.sampling) == 0)
                        {
                            pass.add(board, label, net, slopes, &mut losses);
                        }
                        board.make(mv);
                    }
                    plies.iter().for_each(|_| board.undo());
                    for player in players() {
                        flush(&mut slopes.0[player], &mut gradient[player * NUMBERS..]);
                    }
                }
                pass.finish(gradient);
            },
        );
        losses
    }

    fn update(&mut self, batch: &Batch, gradient: &Total, rate: f32) {
        let shared = self.shared.shares(ADAMW, rate, self.decay);
        let mut shares: Vec<_> = shared.into_iter().map(|shared| (shared, Vec::new())).collect();
        for (player, own) in self.own.iter_mut().enumerate().filter(|own| batch.has(own.0)) {
            let own = own.shares(ADAMW, rate * OWN_RATE, self.decay * OWN_DECAY);
            shares.iter_mut().zip(own).for_each(|(share, own)| share.1.push((player, own)));
        }
        pool::each(&mut shares, &|(shared, own)| {
            vectorised(
                #[inline(always)]
                || descend(shared, own, gradient),
            );
        });
    }

    fn describe(losses: Losses) -> String {
        let [value, policy] = losses.means();
        format!("value {value:.4}, policy {policy:.3}")
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.own.iter_mut().chain([&mut self.shared]).try_for_each(|part| part.archive(archive))
    }

    fn encode(&self) -> Vec<u8> {
        let mut net = Net::zeroed();
        net.0.iter_mut().enumerate().for_each(|(player, weights)| self.compose(player, weights));
        net.to_bytes()
    }
}

/// The net in a file, or else the random one that training starts from.
pub fn read_net(path: Option<&Path>) -> Result<Net> {
    let Some(path) = path else { return Ok(untrained()) };
    files::read(path, |file| Net::from_bytes(file).map_err(anyhow::Error::msg))
}

fn untrained() -> Net {
    let mut random = Random::seed_from_u64(0);
    let mut fill =
        |numbers: &mut [f32], size: f32| numbers.fill_with(|| random.random_range(-size..size));
    let mut net = Net::zeroed();
    let weights = &mut net.0[0];
    fill(weights.outlines.as_flattened_mut(), 0.03);
    fill(weights.patterns.as_flattened_mut(), 0.2);
    fill(weights.hidden.as_flattened_mut(), 0.1);
    fill(&mut weights.value, 0.05);
    fill(weights.policy.as_flattened_mut(), 0.05);
    weights.bias.fill(-0.1);
    let first = *weights;
    net.0.fill(first);
    net
}
