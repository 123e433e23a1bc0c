//! The net in training.
//!
//! Each player's weights are a shared part plus a part of its own that decays towards zero, so
//! that every rule learns from the games of all and differs only where its games insist.

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use rand::Rng;
use trilude_core::{Game, Side};
use trilude_gomoku::board::Board;
use trilude_gomoku::net::file::{self, Net, PLAYERS, Shape};
use trilude_gomoku::{Move, Position, Rule, Rules};
use trilude_nn::vectorised;

use super::gradient::{Backpropagation, Label};
use crate::checkpoint::Archive;
use crate::learn::adamw::AdamW;
use crate::learn::buffer::Buffer;
use crate::learn::gradient::{self, Gradient, Total};
use crate::learn::optimiser::{Grid, Optimiser};
use crate::learn::{self, Losses, add_scaled};
use crate::pool;

const ADAMW: AdamW = AdamW { smoothing: 0.995, epsilon: 0.02, floor: 1e-12, warm_up: 30 };
const SOAP: AdamW = AdamW { epsilon: 0.005, ..ADAMW };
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
        Side::BOTH.into_iter().any(|side| file::player(self.rule(), side) == player)
    }
}

pub struct Model {
    shape: Shape,
    shared: Optimiser,
    /// Those of the shared part; the players' own always learn by AdamW.
    settings: AdamW,
    own: Vec<Optimiser>,
    decay: f32,
    /// A position is left out if trying so many fours wins it.
    fours: u32,
}

pub struct Scratch {
    /// The players' weights, end to end.
    weights: Buffer<f32>,
    /// Their gradient in one game, but for the rows.
    slopes: Buffer<f32>,
    by_rule: HashMap<Rule, Backpropagation>,
    boards: HashMap<Rules, Board>,
}

impl Model {
    pub fn new(net: &Net, decay: f32, fours: u32, soap: bool) -> Self {
        let shape = net.shape;
        let mut players: Vec<_> = (0..PLAYERS).map(|player| net.player(player)).collect();
        let mut shared = vec![0.0; shape.size()];
        players.iter().for_each(|weights| add_scaled(&mut shared, 1.0 / PLAYERS as f32, weights));
        players.iter_mut().for_each(|weights| add_scaled(weights, -1.0, &shared));
        let (grids, settings) = if soap { (grids(shape), SOAP) } else { (Vec::new(), ADAMW) };
        let own = players.iter().map(|own| Optimiser::new(own, Vec::new())).collect();
        Self { shape, own, shared: Optimiser::new(&shared, grids), settings, decay, fours }
    }

    /// A player's gradient. A bias that has reached its ceiling of zero is pushed no further.
    fn slopes(&self, player: usize, gradient: &Total) -> Vec<f32> {
        let mut slopes = vec![0.0; self.shape.size()];
        gradient.read(self.place(player).start, 1.0, &mut slopes);
        for at in self.shape.places().bias {
            if self.shared.weights[at] + self.own[player].weights[at] >= 0.0 {
                slopes[at] = slopes[at].max(0.0);
            }
        }
        slopes
    }

    /// Where a player's numbers are among those of all.
    #[inline(always)]
    fn place(&self, player: usize) -> Range<usize> {
        player * self.shape.size()..(player + 1) * self.shape.size()
    }

    #[inline(always)]
    fn compose(&self, player: usize, all: &mut [f32]) {
        let weights = &mut all[self.place(player)];
        weights.copy_from_slice(&self.shared.weights);
        add_scaled(weights, 1.0, &self.own[player].weights);
        self.shape.parts_mut(weights).bias.iter_mut().for_each(|bias| *bias = bias.min(0.0));
    }
}

/// The matrices among a player's weights. Outlines and patterns are one, as words use both.
fn grids(shape: Shape) -> Vec<Grid> {
    let (places, Shape { width, hidden, mixed, second, .. }) = (shape.places(), shape);
    let lines = places.line_outlines;
    let middle = lines.start.midpoint(lines.end);
    let matrices = [
        (places.outlines.start..places.patterns.end, width),
        (places.hidden.start..places.hidden_bias.end, hidden),
        (places.policy.start..places.steering.end, width),
        (places.peaks.start..places.regions.end, hidden),
        (places.second.start..places.second_bias.end, second),
        (lines.start..middle, 2 * mixed),
        (middle..lines.end, 2 * mixed),
        (places.line_patterns, 2 * mixed),
    ];
    let grid =
        |(place, columns): (Range<_>, _)| Grid::new(place.start, place.len() / columns, columns);
    matrices.into_iter().filter(|(place, _)| !place.is_empty()).map(grid).collect()
}

fn reader(slopes: &[f32]) -> impl Fn(usize, &mut [f32]) + Sync {
    |start, out| out.copy_from_slice(&slopes[start..][..out.len()])
}

impl learn::Model for Model {
    type Batch<'a> = Batch<'a>;
    type Scratch = Scratch;

    fn size(&self) -> usize {
        PLAYERS * self.shape.size()
    }

    fn scratch(&self) -> Scratch {
        let [weights, slopes] = [self.size(); 2].map(Buffer::zeroed);
        Scratch { weights, slopes, by_rule: [].into(), boards: [].into() }
    }

    fn chunks(batch: &Batch) -> usize {
        batch.games.len()
    }

    fn gradient(
        &self,
        batch: &Batch,
        chunks: &mut dyn Iterator<Item = usize>,
        Scratch { weights, slopes, by_rule, boards }: &mut Scratch,
        gradient: &mut Gradient,
    ) -> Losses {
        let (rule, mut losses) = (batch.rule(), Losses::default());
        let players = || (0..PLAYERS).filter(|&player| batch.has(player));
        let pass = by_rule.entry(rule).or_insert_with(|| Backpropagation::new(self.shape, rule));
        vectorised(
            #[inline(always)]
            || {
                for player in players() {
                    self.compose(player, weights);
                    gradient[self.place(player)].fill(0);
                }
                pass.begin(weights);
                for chunk in chunks {
                    let LabelledGame { rules, plies } = batch.games[chunk];
                    let board =
                        boards.entry(*rules).or_insert_with(|| Board::new(&Position::start(rules)));
                    let mut random = crate::random(batch.seed, chunk as u64);
                    for &(mv, label) in plies {
                        if let Some(label) =
                            label.filter(|_| random.random_range(0..batch.sampling) == 0)
                        {
                            pass.add((board, self.fours), label, weights, slopes, &mut losses);
                        }
                        board.make(mv);
                    }
                    plies.iter().for_each(|_| board.undo());
                    for player in players() {
                        let (start, places) = (self.place(player).start, self.shape.places());
                        let dense = start + places.bias.start..start + places.fadings.end;
                        gradient::add(&mut gradient[dense.clone()], &slopes[dense.clone()]);
                        slopes[dense].fill(0.0);
                    }
                }
                pass.finish(gradient);
            },
        );
        losses
    }

    fn update(&mut self, batch: &Batch, gradient: &Total, rate: f32) {
        let players = (0..PLAYERS).filter(|&player| batch.has(player));
        let slopes: Vec<_> = players.map(|player| self.slopes(player, gradient)).collect();
        let mut total = vec![0.0; self.shape.size()];
        slopes.iter().for_each(|slopes| add_scaled(&mut total, 1.0, slopes));
        let (total, slopes): (_, Vec<_>) =
            (reader(&total), slopes.iter().map(|slopes| reader(slopes)).collect());
        let (limit, mut jobs) = (|_| WEIGHT_LIMIT, Vec::new());
        self.shared.plan((self.settings, rate, self.decay), &total, &limit, &mut jobs);
        let own = self.own.iter_mut().enumerate().filter(|own| batch.has(own.0));
        for ((_, own), slopes) in own.zip(&slopes) {
            let settings = (ADAMW, rate * OWN_RATE, self.decay * OWN_DECAY);
            own.plan(settings, slopes, &limit, &mut jobs);
        }
        pool::run(jobs);
    }

    fn describe(losses: Losses) -> String {
        let [value, policy] = losses.means();
        format!("value {value:.4}, policy {policy:.3}")
    }

    fn archive(&mut self, archive: &mut Archive) -> Result<()> {
        self.own.iter_mut().chain([&mut self.shared]).try_for_each(|part| part.archive(archive))
    }

    fn encode(&self) -> Vec<u8> {
        let mut weights = vec![0.0; self.size()];
        (0..PLAYERS).for_each(|player| self.compose(player, &mut weights));
        self.shape.encode(&weights)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use trilude_gomoku::net::{Accumulator, Network, SCORE_SCALE};

    use super::*;
    use crate::learn::{Learner, sigmoid};

    #[test]
    fn it_values_positions_as_the_engine_does() {
        let net = Net::embedded();
        for (rule, size) in [(Rule::Renju, 15), (Rule::Freestyle, 20), (Rule::Caro, 13)] {
            let rules = Rules::new(rule, size, size).unwrap();
            let mut board = Board::new(&Position::start(&rules));
            let mut engine = Accumulator::new(Arc::new(Network::new(&net, rule)), &board);
            let ply = |mv: &str| {
                let (best, score) = (mv.parse().unwrap(), engine.evaluate(&board));
                board.make(best);
                (best, Some(Label { result: sigmoid(score as f32 / SCORE_SCALE), best }))
            };
            let plies = "h8 i9 j10 h9 g9 i7 i8 j8 h10 k9 l10 i10 f8 i11".split(' ').map(ply);
            let game = LabelledGame { rules, plies: plies.collect() };
            let batch = Batch { games: vec![&game], sampling: 1, seed: 0 };
            let losses = Learner::new(Model::new(&net, 0.0, 0, false)).measure(&batch);
            assert!(!losses.is_empty() && losses.means()[0] < 5e-4, "{rule} {:?}", losses.means());
        }
    }
}
