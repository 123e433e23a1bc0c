//! Compares two files of nets on the decisions where they differ, as deeper searches judge them.
//!
//! Luck hides small gains from a duel of any affordable length. A search favours its own nets'
//! choice, so both judge, and the truth lies between them.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use rand::Rng as _;
use trilude_backgammon::{Engine, Move, Position, Rules};
use trilude_core::{Engine as _, Game as _, Limits, Request, Score};

use super::duel::MOST_THROWS;
use crate::duel::contestant;
use crate::{Random, pool, progress};

/// Every other game is at a random score of a match of this length.
const MATCH_LENGTH: u32 = 9;
const KINDS: [&str; 2] = ["plays", "cube decisions"];

#[derive(clap::Args)]
pub struct Args {
    /// The nets that play the games
    challenger: PathBuf,
    defender: PathBuf,
    #[arg(long, default_value_t = 500)]
    games: u64,
    /// The depth at which both choose
    #[arg(long, default_value_t = 1)]
    depth: u32,
    /// The depth at which both judge
    #[arg(long, default_value_t = 3)]
    judge_depth: u32,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

/// One decision: its place in [`KINDS`], and if the choices differ, what the challenger's gains by
/// each judge.
type Decision = (usize, Option<[f32; 2]>);

impl Args {
    pub fn run(&self) -> Result<()> {
        let engine = |nets| contestant::<Engine>(Some(nets), None);
        let mut pairs = pool::states(|| Ok([engine(&self.challenger)?, engine(&self.defender)?]))?;
        let (bar, mut decisions) = (progress::bar("games", 0, self.games), Vec::new());
        let play = |pair: &mut _, game| self.play(pair, game, &mut crate::random(self.seed, game));
        pool::in_order(&mut pairs, &mut (0..self.games), &play, &mut |game| {
            decisions.extend(game);
            bar.inc(1);
            Ok(())
        })?;
        bar.finish_and_clear();
        println!("the challenger's gain in thousandths of equity a decision, with 95% intervals");
        for (kind, name) in KINDS.into_iter().enumerate() {
            let of_kind = || decisions.iter().filter(|it| it.0 == kind).map(|it| it.1);
            let (count, gains) = (of_kind().count(), of_kind().flatten().collect::<Vec<_>>());
            let [own, other] = [0, 1].map(|judge| {
                let each = || gains.iter().map(|gain| 1000.0 * gain[judge] / count as f32);
                let error = 1.96 * each().fold(0.0, f32::hypot);
                format!("{:+.2} +/- {error:.2}", each().fold(0.0, |sum, gain| sum + gain))
            });
            let differ = gains.len();
            println!(
                "{count} {name}, {differ} differ: {own} by its own nets, {other} by the defender's"
            );
        }
        Ok(())
    }

    /// The decisions of one game, as long as it has contact.
    fn play(
        &self,
        pair: &mut [Engine; 2],
        game: u64,
        random: &mut Random,
    ) -> Result<Vec<Decision>> {
        let mut rules = Rules::default();
        if game % 2 == 1 {
            rules.match_length = MATCH_LENGTH;
            rules.score = rules.score.map(|_| random.random_range(0..MATCH_LENGTH - 1));
        }
        let (mut position, mut decisions) = (Position::start(&rules), Vec::new());
        let request = Request::new(Limits::depth(self.depth));
        for _ in 0..MOST_THROWS {
            if position.outcome().is_some() || !position.board().has_contact() {
                break;
            }
            if let Some(throw) = position.throw(random.random()) {
                position.play(throw)?;
                continue;
            }
            let [ours, theirs] =
                pair.each_mut().map(|engine| engine.analyse(&position, &request).best_move());
            let choices: [Move; 2] = ours.zip(theirs).context("an engine has no move")?.into();
            let judged = || pair.each_mut().map(|judge| self.gain(judge, &position, choices));
            decisions.push((position.dice().is_none().into(), (ours != theirs).then(judged)));
            position.play(choices[0])?;
        }
        Ok(decisions)
    }

    /// How much better the first choice is than the second.
    fn gain(&self, judge: &mut Engine, position: &Position, choices: [Move; 2]) -> f32 {
        let mut request = Request::new(Limits::depth(self.judge_depth));
        (request.lines, request.only) = (2, choices.into());
        let lines = judge.analyse(position, &request).lines;
        let signed = lines.iter().map(|line| match line.score {
            Score::Equity(equity) if line.moves[0] == choices[0] => equity,
            Score::Equity(equity) => -equity,
            _ => unreachable!("backgammon scores are equities"),
        });
        signed.sum()
    }
}
