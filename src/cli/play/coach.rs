//! Hints, the tutor and the review, at full strength whatever the level of the opponent.

use std::path::PathBuf;

use anyhow::{Context, Result};
use trilude_core::with;

use super::playable::Playable;
use crate::cli::thinking::think;
use crate::review::saved::Saved;
use crate::review::{Judge, Review};
use crate::{Limits, Line, Request, Side, Signals};

const HINTS: usize = 3;

pub struct Coach<G: Playable> {
    engine: G::Engine,
    tables: PathBuf,
    /// The loss from which the tutor speaks, if it is on.
    pub threshold: Option<f32>,
    /// The move that it has just warned of, and where.
    warned: Option<(G, G::Move)>,
}

pub fn parse_threshold(text: &str) -> Result<f32, &'static str> {
    let loss = text.parse().ok().filter(|&loss: &f32| loss > 0.0 && loss <= 2.0);
    loss.ok_or("expected a loss of equity above 0 and up to 2, such as 0.08")
}

fn engine<G: Playable>(tables: &std::path::Path) -> G::Engine {
    let mut engine = G::Engine::default();
    // Setting the opponent up has already warned of any fault.
    crate::frontend::use_tables(&mut engine, tables).ok();
    engine
}

impl<G: Playable> Coach<G> {
    pub fn new(tables: PathBuf, threshold: Option<f32>) -> Self {
        Self { engine: engine::<G>(&tables), tables, threshold, warned: None }
    }

    pub fn hints(&mut self, position: &G, limits: Limits) -> Vec<String> {
        let request = with!(Request::new(limits), lines = HINTS);
        let hint =
            |line: Line<_>| format!("{:>8}  {}", line.score, position.format_move(line.moves[0]));
        think(&mut self.engine, position, &request).lines.into_iter().map(hint).collect()
    }

    /// The tutor's objection to a move. It lets the move stand the second time.
    pub fn objection(&mut self, position: &G, mv: G::Move) -> Option<String> {
        if self.warned.take().is_some_and(|(at, warned)| at == *position && warned == mv) {
            return None;
        }
        let loss = G::TUTOR?(&mut self.engine, position, mv, self.threshold?)?;
        self.warned = Some((position.clone(), mv));
        let text = position.format_move(mv);
        Some(format!("Tutor: {text} loses {loss:.3}. Repeat it to let it stand, or type hint."))
    }

    /// Both sides' mistakes so far, game by game.
    pub fn review(&self, saved: &Saved) -> Result<Vec<String>> {
        let mut judge = G::Judge::new(engine::<G>(&self.tables), None);
        let mut lines = Vec::new();
        for (number, record) in (1..).zip(G::saved_records(saved)?) {
            let mut review = Review::new(record);
            review.analyse(&mut judge, &Signals::default(), &mut |_, _| {});
            let findings = review.findings.as_ref().context("the review was stopped")?;
            let verdict = if findings.mistakes.is_empty() { " no mistakes" } else { "" };
            lines.push(format!("Game {number}:{verdict}"));
            for mistake in &findings.mistakes {
                let name = G::SIDES[review.positions[mistake.step].turn().index()];
                let (quote, note) = (review.quote(mistake.step), review.describe_mistake(mistake));
                lines.push(format!("  {name} {quote}  {note}"));
            }
            for (side, tally) in Side::BOTH.into_iter().zip(findings.tallies.iter().flatten()) {
                lines.push(format!(
                    "  {}: PR {:.1}",
                    G::SIDES[side.index()],
                    tally.performance_rating()
                ));
            }
        }
        Ok(lines)
    }
}
