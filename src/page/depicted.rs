//! What a game supplies to be drawn.

use serde::Serialize;
use trilude_core::record::Record;

use super::sheet::Sheet;
use crate::review::findings::Severity;
use crate::review::{Review, Reviewed};
use crate::{Score, Side};

/// A position as numbers. The first is the side to act; web/src/boards/cells.ts has the rest.
pub(crate) type Cells = Vec<u32>;

/// A row of a table that has a column for each player.
#[derive(Serialize)]
pub(crate) struct Figure {
    pub label: &'static str,
    pub values: [String; 2],
}

impl Figure {
    pub fn new<T: ToString>(label: &'static str, values: [T; 2]) -> Self {
        Self { label, values: values.map(|value| value.to_string()) }
    }
}

pub(crate) trait Depicted: Reviewed {
    fn cells(&self) -> Cells;

    /// The board with a move on it that lost by breaking the rules.
    fn cells_with_foul(&self, _mv: Self::Move) -> Cells {
        self.cells()
    }

    /// The squares or points that a move touches.
    fn path(&self, mv: Self::Move) -> Vec<u32>;

    /// What a score promises, from 0 for a loss to 1 for a win.
    fn prospects(score: Score) -> f64;

    /// The score that an engine's report, on the scale of [`Score::centi`], stands for.
    fn score(centi: i32) -> Score {
        let plies = |score: Score| score.centi().abs_diff(centi);
        let (win, table) = (plies(Score::Win(0)), plies(Score::TableWin(Some(0))));
        let (loss, lost) = (plies(Score::Loss(0)), plies(Score::TableLoss(Some(0))));
        let tables = [Score::TableWin(None), Score::TableLoss(None)];
        let counted = [Score::TableWin(Some(table)), Score::TableLoss(Some(lost))];
        let mut proved =
            tables.into_iter().chain(counted).chain([Score::Win(win), Score::Loss(loss)]);
        proved.find(|score| score.centi() == centi).unwrap_or(Score::Centi(centi))
    }

    /// Whether two records that follow each other are games of one match.
    fn continues(_before: &Record<Self>, _record: &Record<Self>) -> bool {
        false
    }

    /// How each player did over the reviewed games of a match, or in one game.
    fn figures(reviews: &[Review<Self>]) -> Vec<Figure> {
        counted_errors(reviews)
    }

    /// Adds what only this game's review finds.
    fn embellish(_review: &Review<Self>, _sheet: &mut Sheet) {}
}

/// Each player's errors, by severity.
fn counted_errors<G: Reviewed>(reviews: &[Review<G>]) -> Vec<Figure> {
    let count = |severity, side| {
        let of_game = |review: &Review<G>| {
            let mistakes = review.findings.iter().flat_map(|findings| &findings.mistakes);
            let own = mistakes.filter(|mistake| review.positions[mistake.step].turn() == side);
            own.filter(|mistake| mistake.severity == severity).count()
        };
        reviews.iter().map(of_game).sum::<usize>()
    };
    let rows = [
        ("Inaccuracies", Severity::Inaccuracy),
        ("Mistakes", Severity::Mistake),
        ("Blunders", Severity::Blunder),
    ];
    let row = |(label, severity)| Figure::new(label, Side::BOTH.map(|side| count(severity, side)));
    rows.map(row).into()
}
