//! What `review --summary` prints in place of each game.

use std::collections::BTreeMap;

use serde_json::json;
use trilude_core::record::{one_line, result_text};

use crate::Side;
use crate::cli::Answer;
use crate::review::{Review, Reviewed};

/// Takes the reviewed games of a file in turn, and answers now and then.
pub trait Summary<G: Reviewed> {
    fn add(&mut self, review: &Review<G>) -> Option<Answer>;

    fn finish(&mut self) -> Option<Answer>;
}

/// One answer for the whole file, in a game that has no matches.
#[derive(Default)]
pub struct FileSummary {
    games: u64,
    results: BTreeMap<&'static str, u64>,
    /// Each player's inaccuracies, mistakes and blunders, in the games that were analysed.
    faults: BTreeMap<String, [u64; 3]>,
}

impl<G: Reviewed> Summary<G> for FileSummary {
    fn add(&mut self, review: &Review<G>) -> Option<Answer> {
        self.games += 1;
        *self.results.entry(result_text(review.result())).or_default() += 1;
        let mistakes = &review.findings.as_ref()?.mistakes;
        for side in Side::BOTH {
            let faults = self.faults.entry(review.record.player(side).into()).or_default();
            for mistake in mistakes.iter().filter(|it| review.positions[it.step].turn() == side) {
                faults[mistake.severity as usize] += 1;
            }
        }
        None
    }

    fn finish(&mut self) -> Option<Answer> {
        let Self { games, results, faults } = &*self;
        let counts: Vec<_> =
            results.iter().map(|(result, count)| format!("{count} {result}")).collect();
        let mut text = format!("Games: {games} ({})\n", counts.join(", "));
        for (name, [slight, plain, gross]) in faults {
            text += &format!("  {}: {slight} ?!, {plain} ?, {gross} ??\n", one_line(name));
        }
        let column =
            |severity: usize| faults.values().map(|counts| counts[severity]).collect::<Vec<_>>();
        let json = json!({
            "games": games,
            "results": results,
            "players": faults.keys().collect::<Vec<_>>(),
            "inaccuracies": column(0),
            "mistakes": column(1),
            "blunders": column(2),
        });
        (*games > 0).then_some(Answer { text, json })
    }
}
