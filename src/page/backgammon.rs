//! Backgammon as the board draws it: the dice, the stakes, and each side's men on its own places.

use std::slice::from_ref;

use trilude_backgammon::position::{Action, Phase};
use trilude_backgammon::records::notes::Note;
use trilude_backgammon::{Move, Position};
use trilude_core::record::Record;

use super::depicted::{Cells, Depicted, Figure};
use super::ply::{Candidate, Fault, Lead, Ply};
use super::sheet::Sheet;
use crate::review::Review;
use crate::review::backgammon::report::{Chance, Choice, follows};
use crate::review::backgammon::{MatchReport, Mistake, Thresholds};
use crate::review::findings::Severity;
use crate::{Game, Score, Side};

/// The layout of the cells.
pub(crate) mod cells {
    /// Where the men begin, after the turn, the roller, the phase, two dice, the cube and its owner,
    /// two scores, the length of the match and the Crawford flag.
    pub const MEN: usize = 11;
    /// A side's places, from off to the bar.
    pub const PLACES: usize = 26;
}

impl Depicted for Position {
    fn cells(&self) -> Cells {
        let (stakes, number) = (self.stakes(), |side: Side| side.index() as u32);
        let phase = match self.phase() {
            Phase::Opening => 0,
            Phase::Turn | Phase::Beavered => 1,
            Phase::Doubled => 2,
            Phase::Throw => 3,
            Phase::Play(_) => 4,
            _ => 5,
        };
        let dice = self.dice().map_or([0; 2], |dice| [dice.high(), dice.low()].map(u32::from));
        let mut cells = vec![number(self.turn()), number(self.roller()), phase, dice[0], dice[1]];
        cells.extend([stakes.cube, stakes.cube_owner.map_or(0, |owner| 1 + number(owner))]);
        cells.extend(stakes.score);
        cells.extend([stakes.match_length, stakes.crawford.into()]);
        for side in Side::BOTH {
            let mut men = self.board_of(side).mover().counts();
            men[0] = self.off(side);
            cells.extend(men.map(u32::from));
        }
        cells
    }

    /// The side that plays, and then the two ends of each step.
    fn path(&self, mv: Move) -> Vec<u32> {
        let Action::Play(play) = mv.0 else { return Vec::new() };
        let ends = play.steps().flat_map(|step| [step.from, step.to()]).map(u32::from);
        [self.roller().index() as u32].into_iter().chain(ends).collect()
    }

    fn prospects(score: Score) -> f64 {
        (0.5 + f64::from(score.centi()) / 200.0).clamp(0.0, 1.0)
    }

    fn score(centi: i32) -> Score {
        Score::Equity(centi as f32 / 100.0)
    }

    fn continues(before: &Record<Self>, record: &Record<Self>) -> bool {
        follows(before, record)
    }

    fn figures(reviews: &[Review<Self>]) -> Vec<Figure> {
        let MatchReport { figures: it, length, .. } = report(reviews);
        let shown = |label, pair: [Option<f64>; 2], text: &dyn Fn(f64) -> String| {
            Figure::new(label, pair.map(|value| value.map_or("–".into(), text)))
        };
        let rating = |label, pair| shown(label, pair, &|pr| format!("{pr:.2}"));
        let signed = |value: f64| format!("{value:+.3}").replace('-', "−");
        let worth = |value| match length {
            0 => signed(value),
            _ => format!("{:.1}%", 100.0 * value).replace('-', "−"),
        };
        let cube_errors = [
            ("Missed doubles", it.missed_doubles),
            ("Wrong doubles", it.wrong_doubles),
            ("Wrong takes", it.wrong_takes),
            ("Wrong passes", it.wrong_passes),
        ];
        let cube_errors = cube_errors.into_iter().filter(|(_, counts)| *counts != [0; 2]);
        let mut figures = vec![
            rating("PR", it.pr),
            rating("Checker play", it.checker_pr),
            rating("Cube", it.cube_pr),
            Figure::new("Decisions", it.decisions),
            Figure::new("Errors", it.errors),
            Figure::new("Blunders among them", it.blunders),
        ];
        figures.extend(cube_errors.map(|(label, counts)| Figure::new(label, counts)));
        figures.extend([
            shown("Luck", it.luck, &signed),
            shown(
                if length == 0 { "Points" } else { "Match chances" },
                it.result.map(Some),
                &worth,
            ),
            shown("Without the luck", it.luck_adjusted, &worth),
        ]);
        figures
    }

    /// The errors are those that the figures count, each with its candidates.
    fn embellish(review: &Review<Self>, sheet: &mut Sheet) {
        let MatchReport { mut games, length, thresholds, analyst, .. } = report(from_ref(review));
        let game = games.remove(0);
        sheet.tags.extend(analyst.map(|name| ("Analysis", name)));
        for (ply, step) in sheet.plies.iter_mut().zip(&review.annotated().main.steps) {
            (ply.notes.luck, ply.notes.fault) = (Note::of(step).and_then(|note| note.luck), None);
        }
        let last = sheet.plies.len().saturating_sub(1);
        for Chance { step, value, .. } in game.chances.into_iter().filter(|_| length > 0) {
            if let Some(ply) = sheet.plies.get_mut(step.min(last)) {
                ply.notes.score = Some(Lead::of_match(value));
            }
        }
        for Mistake { step, position, kind, loss, candidates, .. } in game.mistakes {
            let candidate = |choice: &Choice| {
                let (mv, chances) = (position.parse_move(&choice.text).ok()?, choice.chances);
                let chances = Some(chances.map(|chance| chance as f32));
                Some(Candidate::new(&position, mv, choice.equity as f32, chances))
            };
            let best = Score::Equity(candidates[0].equity as f32);
            let better = Vec::from_iter(position.parse_move(&candidates[0].text).ok());
            let grades = [0.0, 2.0 * thresholds.error, thresholds.blunder];
            sheet.plies[step].notes.fault = Some(Box::new(Fault {
                severity: Severity::of(loss, grades).unwrap_or(Severity::Inaccuracy).name(),
                kind,
                loss,
                better: Ply::line(&position, &better),
                better_score: Lead::new::<Self>(position.turn(), best),
                candidates: candidates.iter().filter_map(candidate).collect(),
                position: Some(position.to_string()),
            }));
        }
    }
}

fn report(reviews: &[Review<Position>]) -> MatchReport {
    let games: Vec<_> = reviews.iter().map(Review::annotated).collect();
    MatchReport::new(&games, Thresholds::default(), None)
}
