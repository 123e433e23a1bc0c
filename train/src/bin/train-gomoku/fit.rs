//! Fits the net to self-play games.
//!
//! Each player's weights are a shared part plus a part of its own that decays towards zero, so
//! that every rule learns from the games of all and differs only where its games insist.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use trilude_core::Game;
use trilude_core::job::write_atomically;
use trilude_gomoku::board::Board;
use trilude_gomoku::net::{Model, SCORE_SCALE, Weights};
use trilude_gomoku::{Move, Position, Rule, Rules};

use crate::games::{self, Record};
use crate::gradient::{Learner, Lesson, Losses, sigmoid};

const GAMES_PER_BATCH: usize = 96;
/// A batch takes one in this many of a game's positions, as neighbours teach much the same.
const SAMPLING: usize = 4;
/// One game in this many is held out, to show overfitting.
const HELD_OUT: usize = 49;
/// A player's own part learns at this share of the rate,
const OWN_RATE: f32 = 0.3;
/// and decays this many times as fast as the shared part.
const OWN_DECAY: f32 = 10.0;

/// Fits a net to games. It is saved after each epoch, and `--net` goes on from a saved one.
#[derive(clap::Args)]
pub struct Args {
    /// Folders of games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// The file to write the net to
    #[arg(long)]
    out: PathBuf,
    /// The net to start from [default: a random one]
    #[arg(long)]
    net: Option<PathBuf>,
    #[arg(long, default_value_t = 4)]
    epochs: usize,
    /// The first learning rate; it falls evenly to zero
    #[arg(long, default_value_t = 0.004)]
    rate: f32,
    /// Weight decay, as a share of the learning rate
    #[arg(long, default_value_t = 0.02)]
    decay: f32,
    /// How much of a position's target comes from the next one's rather than its own score
    #[arg(long, default_value_t = 0.7)]
    lambda: f32,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// A game's moves, and what the position before each teaches.
struct Course {
    rules: Rules,
    plies: Vec<(Move, Option<Lesson>)>,
}

impl Course {
    fn new(record: &Record, lambda: f32) -> Self {
        let mut next: Option<f32> = None;
        let lesson = |&(mv, score): &(Move, Option<i32>)| {
            let own = score.map(|score| sigmoid(score as f32 / SCORE_SCALE));
            next = own.map(|own| next.map_or(own, |next| own + lambda * (1.0 - next - own)));
            (mv, next.map(|result| Lesson { result, best: mv }))
        };
        let mut plies: Vec<_> = record.plies.iter().rev().map(lesson).collect();
        plies.reverse();
        Self { rules: record.rules, plies }
    }
}

/// Weights that learn by Adam, with decoupled decay.
#[derive(Clone)]
struct Part {
    weights: Vec<f32>,
    momentum: Vec<f32>,
    variance: Vec<f32>,
    steps: i32,
}

impl Part {
    fn new(weights: Vec<f32>) -> Self {
        Self {
            momentum: vec![0.0; weights.len()],
            variance: vec![0.0; weights.len()],
            weights,
            steps: 0,
        }
    }

    fn step(&mut self, gradient: &[f32], rate: f32, decay: f32) {
        const MOMENTUM: f32 = 0.9;
        const SMOOTHING: f32 = 0.995;
        /// Keeps the rows of rare shapes from leaping at the little that is known of them.
        const DAMPING: f32 = 0.02;
        /// Keeps idle numbers from becoming denormal, which is slow.
        const FLOOR: f32 = 1e-12;
        const WARM_UP_STEPS: f32 = 30.0;
        self.steps += 1;
        let rate = rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0);
        let unbias = 1.0 / (1.0 - SMOOTHING.powi(self.steps));
        let moments = self.momentum.iter_mut().zip(&mut self.variance);
        for ((weight, slope), (momentum, variance)) in
            self.weights.iter_mut().zip(gradient).zip(moments)
        {
            *momentum += (1.0 - MOMENTUM) * (slope + FLOOR - *momentum);
            *variance += (1.0 - SMOOTHING) * (slope * slope + FLOOR - *variance);
            *weight -=
                rate * (*momentum / ((*variance * unbias).sqrt() + DAMPING) + decay * *weight);
        }
    }
}

struct Trainer {
    shared: Part,
    own: Vec<Part>,
    model: Model,
    gradient: Model,
    learners: HashMap<Rule, Learner>,
    boards: HashMap<Rules, Board>,
}

impl Trainer {
    fn new(model: Model) -> Self {
        let mean = |at| {
            model.0.iter().map(|weights| weights.numbers()[at]).sum::<f32>() / Model::PLAYERS as f32
        };
        let shared: Vec<_> = (0..model.0[0].numbers().len()).map(mean).collect();
        let own = |weights: &Weights| {
            Part::new(weights.numbers().iter().zip(&shared).map(|(a, b)| a - b).collect())
        };
        Self {
            own: model.0.iter().map(own).collect(),
            shared: Part::new(shared),
            model,
            gradient: Model::zeroed(),
            learners: HashMap::new(),
            boards: HashMap::new(),
        }
    }

    fn compose(&mut self, player: usize) {
        let weights = &mut self.model.0[player];
        let parts = self.shared.weights.iter().zip(&self.own[player].weights);
        weights
            .numbers_mut()
            .iter_mut()
            .zip(parts)
            .for_each(|(sum, (shared, own))| *sum = shared + own);
        weights.bias.iter_mut().for_each(|bias| *bias = bias.min(0.0));
    }

    /// Finds the gradient on the chosen plies of games that share a rule. Returns its players.
    fn study(
        &mut self,
        batch: &[&Course],
        mut is_chosen: impl FnMut() -> bool,
        losses: &mut Losses,
    ) -> Vec<usize> {
        let rule = batch[0].rules.rule;
        let mut players =
            self.learners.entry(rule).or_insert_with(|| Learner::new(rule)).players.to_vec();
        players.dedup();
        for &player in &players {
            self.compose(player);
            self.gradient.0[player].numbers_mut().fill(0.0);
        }
        let learner = self.learners.get_mut(&rule).expect("it was just added");
        learner.begin(&self.model);
        for Course { rules, plies } in batch {
            let board =
                self.boards.entry(*rules).or_insert_with(|| Board::new(&Position::start(rules)));
            for &(mv, lesson) in plies {
                if let Some(lesson) = lesson.filter(|_| is_chosen()) {
                    learner.learn(board, lesson, &self.model, &mut self.gradient, losses);
                }
                board.make(mv);
            }
            plies.iter().for_each(|_| board.undo());
        }
        learner.finish(&mut self.gradient);
        players
    }

    fn step(&mut self, players: &[usize], rate: f32, decay: f32) {
        let mut total = vec![0.0; self.shared.weights.len()];
        for &player in players {
            // A bias that has reached its ceiling of zero is pushed no further.
            let (slopes, weights) = (&mut self.gradient.0[player], &self.model.0[player]);
            for (slope, _) in
                slopes.bias.iter_mut().zip(weights.bias).filter(|(_, bias)| *bias == 0.0)
            {
                *slope = slope.max(0.0);
            }
            self.own[player].step(slopes.numbers(), rate * OWN_RATE, decay * OWN_DECAY);
            total.iter_mut().zip(slopes.numbers()).for_each(|(total, slope)| *total += slope);
        }
        self.shared.step(&total, rate, decay);
    }
}

/// Groups of games that share a rule.
fn batches<'a>(courses: &mut [&'a Course], random: &mut impl Rng) -> Vec<Vec<&'a Course>> {
    courses.shuffle(random);
    courses.sort_by_key(|course| course.rules.rule.gomocup_code());
    let by_rule = courses.chunk_by(|a, b| a.rules.rule == b.rules.rule);
    let mut batches: Vec<_> =
        by_rule.flat_map(|games| games.chunks(GAMES_PER_BATCH)).map(<[_]>::to_vec).collect();
    batches.shuffle(random);
    batches
}

pub fn run(args: &Args) -> Result<()> {
    let mut courses = Vec::new();
    for folder in &args.games {
        courses.extend(
            games::read_folder(folder)?.iter().map(|record| Course::new(record, args.lambda)),
        );
    }
    ensure!(courses.len() > HELD_OUT, "there are only {} games to learn from", courses.len());
    let mut held_out: Vec<_> = courses.iter().step_by(HELD_OUT).collect();
    let mut training: Vec<_> = courses.chunks(HELD_OUT).flat_map(|games| &games[1..]).collect();
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(args.seed);
    let mut trainer = Trainer::new(crate::load(args.net.as_deref())?);
    let steps = args.epochs * SAMPLING * batches(&mut training, random).len();
    let progress = crate::progress_bar(steps as u64);
    for epoch in 1..=args.epochs {
        let (mut trained, mut tested) = (Losses::default(), Losses::default());
        for _ in 0..SAMPLING {
            for batch in batches(&mut training, random) {
                let players =
                    trainer.study(&batch, || random.random_range(0..SAMPLING) == 0, &mut trained);
                let rate = args.rate * (1.0 - progress.position() as f32 / steps as f32);
                trainer.step(&players, rate, args.decay);
                progress.inc(1);
            }
        }
        for batch in batches(&mut held_out, random) {
            trainer.study(&batch, || true, &mut tested);
        }
        (0..Model::PLAYERS).for_each(|player| trainer.compose(player));
        write_atomically(&args.out, &trainer.model.to_bytes())?;
        progress.suspend(|| eprintln!("epoch {epoch}: trained {trained}; held out {tested}"));
    }
    progress.finish_and_clear();
    Ok(())
}

/// The net that training starts from. It knows nothing of the game.
pub fn random_model() -> Model {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut fill =
        |numbers: &mut [f32], size: f32| numbers.fill_with(|| random.random_range(-size..size));
    let mut model = Model::zeroed();
    let weights = &mut model.0[0];
    fill(weights.outlines.as_flattened_mut(), 0.03);
    fill(weights.patterns.as_flattened_mut(), 0.2);
    fill(weights.hidden.as_flattened_mut(), 0.1);
    fill(&mut weights.value, 0.05);
    fill(weights.policy.as_flattened_mut(), 0.05);
    weights.bias.fill(-0.1);
    let first = *weights;
    model.0.fill(first);
    model
}
