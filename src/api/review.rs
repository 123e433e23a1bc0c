//! Finding the mistakes of a recorded game.

use trilude_core::{Game, Limits, Score, Side, Signals};

use super::records::{Record, Recorded};
use crate::review::findings::Severity;
use crate::review::{Judge, Review};

/// A move that gave something away.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Mistake<M> {
    /// The move's index in [`Record::moves`].
    pub index: usize,
    pub side: Side,
    pub severity: Severity,
    /// Equity in backgammon; elsewhere the share of a game's point.
    pub loss: f64,
    /// The better move, and what would follow it.
    pub better: Vec<M>,
    /// All of that, in words.
    pub description: String,
}

/// What a review found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report<G: Game> {
    /// In the order of play.
    pub mistakes: Vec<Mistake<G::Move>>,
    /// The first player's score before each move and after the last, where it was looked at.
    pub scores: Vec<Option<Score>>,
    /// By [`Side::index`], each player's PR in backgammon.
    pub performance_ratings: Option<[f64; 2]>,
    /// What holds for the game as a whole, a sentence each.
    pub summary: Vec<String>,
    /// The record with the findings added, as marks, comments and variations.
    pub annotated: Record<G>,
    /// What the user should know, such as a damaged table.
    pub warnings: Vec<String>,
}

/// Reviews one game after another, as `trilude review` does.
///
/// ```
/// use trilude::records::{Record, Reviewer};
/// use trilude::{Game, Limits, Side, Signals, gomoku};
///
/// // Black lets an open three stand.
/// let mut game = Record::new(gomoku::Position::parse("h8h9i8i9g10j9", &Default::default())?);
/// for point in ["a1", "k9"] {
///     game.push(game.end().parse_move(point)?)?;
/// }
/// let mut reviewer = Reviewer::new(gomoku::Engine::default(), Some(Limits::nodes(2000)));
/// let report = reviewer.review(&game, &Signals::default(), &mut |_, _| {}).unwrap();
/// assert_eq!((report.mistakes[0].index, report.mistakes[0].side), (0, Side::First));
/// # Ok::<(), trilude::Error>(())
/// ```
pub struct Reviewer<G: Recorded>(G::Judge);

impl<G: Recorded> Reviewer<G> {
    /// `limits` are for each position; `None` is the game's own default.
    pub fn new(engine: G::Engine, limits: Option<Limits>) -> Self {
        Self(Judge::new(engine, limits))
    }

    /// Tells `progress` how much of the work is done, and how much there is. The answer is `None`
    /// if `signals` stops it.
    pub fn review(
        &mut self,
        record: &Record<G>,
        signals: &Signals,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Option<Report<G>> {
        let mut review = Review::new(record.inner.clone());
        review.analyse(&mut self.0, signals, progress);
        let findings = review.findings.as_ref()?;
        let mistakes = findings.mistakes.iter().map(|mistake| Mistake {
            index: mistake.step,
            side: review.positions[mistake.step].turn(),
            severity: mistake.severity,
            loss: mistake.loss,
            better: mistake.better.clone(),
            description: review.describe_mistake(mistake),
        });
        Some(Report {
            mistakes: mistakes.collect(),
            scores: findings.standings.iter().map(|standing| Some((*standing)?.score)).collect(),
            performance_ratings: findings.tallies.map(|pair| pair.map(|t| t.performance_rating())),
            summary: review.summary(),
            annotated: Record::of(review.annotated()),
            warnings: review.warnings().cloned().collect(),
        })
    }
}
