//! Ending games early, where the event asks for it.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::terms::Terms;
use crate::{Outcome, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjudication {
    /// A position that is in the endgame tables gets their result.
    pub tables: bool,
    /// A side wins when both engines put it at least this far ahead.
    pub win_score: Option<u32>,
    /// The game is drawn when both engines score it within this of level.
    pub draw_score: Option<u32>,
    /// For how many moves in a row each engine must have said so.
    pub score_moves: u32,
    /// No game is drawn on scores before this many plies.
    pub draw_after: usize,
    /// A game is drawn once it has this many plies.
    pub max_plies: Option<usize>,
}

impl Adjudication {
    pub fn validate(&self, terms: &Terms) -> Result<()> {
        ensure!(
            !self.tables || *terms == Terms::Checkers,
            "only checkers has tables to adjudicate"
        );
        ensure!(self.score_moves > 0, "scores must agree for at least one move");
        ensure!(self.win_score != Some(0), "a winning score is above 0");
        let is_used = self.win_score.or(self.draw_score).is_some() || self.max_plies.is_some();
        ensure!(
            !is_used || !matches!(terms, Terms::Backgammon(_)),
            "backgammon games are played out: they have no draws, and gammons are at stake"
        );
        Ok(())
    }
}

/// Follows the scores of one game.
#[derive(Default)]
pub struct Judge {
    /// What the latest scores point to, and for how many plies they have.
    trend: Option<(Outcome, u64)>,
}

impl Judge {
    /// Hears the score that `mover` gave with the game's ply number `plies`.
    pub fn hear(
        &mut self,
        rules: &Adjudication,
        mover: Side,
        score: Option<i32>,
        plies: usize,
    ) -> Option<Outcome> {
        let opinion = score.and_then(|score| {
            let leader = if score > 0 { mover } else { !mover };
            if rules.win_score.is_some_and(|least| score.unsigned_abs() >= least) {
                return Some(Outcome::win(leader, 1, "adjudicated on scores"));
            }
            let is_level = rules.draw_score.is_some_and(|most| score.unsigned_abs() <= most);
            is_level.then_some(Outcome::draw("adjudicated on scores"))
        });
        self.trend = opinion.map(|opinion| match self.trend {
            Some((earlier, length)) if earlier == opinion => (opinion, length + 1),
            _ => (opinion, 1),
        });
        let agreed = self.trend.filter(|&(opinion, length)| {
            length >= 2 * u64::from(rules.score_moves)
                && (opinion.winner.is_some() || plies >= rules.draw_after)
        });
        let is_too_long = rules.max_plies.is_some_and(|most| plies >= most);
        agreed.map(|(outcome, _)| outcome).or(is_too_long.then_some(Outcome::draw("move limit")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ply at which a game with these scores is ended, and its winner.
    fn ending(scores: &[Option<i32>]) -> Option<(usize, Option<Side>)> {
        let (win_score, draw_score) = (Some(100), Some(5));
        let rules =
            Adjudication { win_score, draw_score, score_moves: 2, draw_after: 6, ..<_>::default() };
        let mut judge = Judge::default();
        (1..).zip(scores).find_map(|(ply, &score)| {
            let mover = if ply % 2 == 1 { Side::First } else { Side::Second };
            judge.hear(&rules, mover, score, ply).map(|outcome| (ply, outcome.winner))
        })
    }

    #[test]
    fn both_engines_must_agree_without_a_break() {
        assert_eq!(ending(&[-100, 150, -200, 300].map(Some)), Some((4, Some(Side::Second))));
        assert_eq!(ending(&[Some(900); 10]), None);
        assert_eq!(ending(&[Some(900), None].repeat(5)), None);
        assert_eq!(ending(&[Some(0); 10]), Some((6, None)));
    }
}
