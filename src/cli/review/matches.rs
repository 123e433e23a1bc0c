//! The report on each backgammon match, for `review --summary`, and its flags.

use std::num::NonZero;

use anyhow::{Result, bail};
use trilude_backgammon::Position;
use trilude_backgammon::engine::cube::MatchEquities;
use trilude_backgammon::records::Record;

use super::summary::Summary;
use crate::cli::thinking::Thinking;
use crate::cli::{Answer, Usage};
use crate::review::Review;
use crate::review::backgammon::{MatchReport, Matches, Thresholds};

// A doc comment here would become help text.
#[derive(clap::Args)]
pub struct Grading {
    /// In a backgammon report, a decision that loses this much equity is an error [default: 0.02]
    #[arg(long, value_name = "EQUITY", value_parser = equity)]
    error: Option<f64>,
    /// And one that loses this much is a blunder [default: 0.08]
    #[arg(long, value_name = "EQUITY", value_parser = equity)]
    blunder: Option<f64>,
}

fn equity(text: &str) -> Result<f64, &'static str> {
    let equity = text.replace(',', ".").parse().ok();
    equity
        .filter(|equity| (0.0001..=10.0).contains(equity))
        .ok_or("expected an equity such as 0.04")
}

impl Grading {
    pub fn is_given(&self) -> bool {
        self.error.or(self.blunder).is_some()
    }

    /// One that is given alone takes the other along, where they would cross.
    pub fn thresholds(&self) -> Result<Thresholds> {
        let usual = Thresholds::default();
        let error = self.error.unwrap_or(usual.error.min(self.blunder.unwrap_or(usual.blunder)));
        let blunder = self.blunder.unwrap_or(usual.blunder.max(error));
        if error > blunder {
            bail!(Usage("--error is above --blunder".into()));
        }
        Ok(Thresholds { error, blunder })
    }
}

/// The threads that the flags ask for, or else one a core.
pub fn threads(thinking: &Thinking) -> usize {
    let given =
        thinking.options().into_iter().rfind(|(name, _)| name.eq_ignore_ascii_case("Threads"));
    let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads = given.and_then(|(_, count)| count.trim().parse().ok()).unwrap_or_else(cores);
    threads.clamp(1, crate::OptionSpec::MAX_THREADS as usize)
}

/// One answer for each match.
pub struct Reports {
    matches: Matches,
    thresholds: Thresholds,
    table: Option<MatchEquities>,
    /// Whether the text goes on to each error's position and candidates.
    lists_errors: bool,
}

impl Reports {
    pub fn new(thresholds: Thresholds, table: Option<MatchEquities>, lists_errors: bool) -> Self {
        Self { matches: Matches::default(), thresholds, table, lists_errors }
    }

    fn answer(&self, games: &[Record]) -> Answer {
        let report = MatchReport::new(games, self.thresholds, self.table.as_ref());
        let errors = if self.lists_errors { report.errors_text() } else { String::new() };
        Answer { text: format!("{report}{errors}"), json: serde_json::json!(report) }
    }
}

impl Summary<Position> for Reports {
    fn add(&mut self, review: &Review<Position>) -> Option<Answer> {
        self.matches.add(review.annotated()).map(|games| self.answer(&games))
    }

    fn finish(&mut self) -> Option<Answer> {
        std::mem::take(&mut self.matches).finish().map(|games| self.answer(&games))
    }
}
