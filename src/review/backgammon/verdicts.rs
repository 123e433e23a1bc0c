//! A game's findings, from the notes on its moves.

use trilude_backgammon::position::Action;
use trilude_backgammon::records::notes::{Note, Verdict};
use trilude_backgammon::{Move, Position};

use super::kinds::DecisionKind;
use crate::review::Review;
use crate::review::findings::{Findings, Mistake, Severity, Standing, Tally};
use crate::{Game, Score};

/// The equity lost that makes an inaccuracy, a mistake and a blunder, as in GNU Backgammon.
const THRESHOLDS: [f64; 3] = [0.04, 0.08, 0.16];

/// `notes` are by move.
pub(super) fn findings(review: &Review<Position>, notes: &[Option<Note>]) -> Findings<Move> {
    let mut tallies = [Tally::default(); 2];
    let mut findings = Findings { standings: vec![None], ..Findings::default() };
    for (step, (played, note)) in review.record.main.moves().zip(notes).enumerate() {
        let position = &review.positions[step];
        // An empty note takes the place of one that another program left.
        findings.notes.push(note.as_ref().map(|note| note.encode().unwrap_or_default()));
        let Some(verdict) = note.as_ref().and_then(|note| note.verdict(position, played)) else {
            findings.standings.push(None);
            continue;
        };
        let Verdict { candidates, chosen, loss, counts } = verdict;
        let (side, loss) = (position.turn(), f64::from(loss));
        tallies[side.index()] += Tally { decisions: counts.into(), equity_lost: loss };
        let [played_score, better_score] =
            [chosen, 0].map(|nth| Score::Equity(candidates[nth].equity));
        let prospects = if played.0 == Action::Drop { 0.0 } else { candidates[chosen].chances[0] };
        findings.standings.push(Some(Standing::new(side, played_score, prospects.into())));
        if let Some(severity) = Severity::of(loss, THRESHOLDS)
            && let Ok(best) = position.parse_move(&candidates[0].text)
        {
            let (kind, better) = (DecisionKind::of(played).error_name(), vec![best]);
            let mistake =
                Mistake { step, severity, kind, loss, played_score, better_score, better };
            findings.mistakes.push(mistake);
        }
    }
    Findings { tallies: Some(tallies), ..findings }
}
