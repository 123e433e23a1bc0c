//! The Roller levels: short, truncated rollouts of the moves that the search cannot separate.

use super::cube::CubeEquities;
use super::decide::Rated;
use super::eval::Chances;
use super::lookahead::Lookahead;
use super::params::MoveFilter;
use super::trial::Trial;
use crate::parallel;
use crate::position::{Action, Move, Position};

/// The trials between two looks at the result: one for each first throw.
///
/// Those of the first round end after one turn, and so have no noise. They stand for the search,
/// whose error is about that of a round's mean.
const ROUND: usize = 36;
const TRIFLE: f32 = 0.001;
/// Enough for figures that are shown but decide nothing.
const SHOWN_TRIALS: usize = 20 * ROUND;

/// How much is rolled out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Roller {
    /// Which of the search's plays are rolled out.
    pub(super) filter: MoveFilter,
    most_rounds: usize,
    /// A move is settled once it could not gain more than a trifle within so many standard errors.
    clearly: f32,
    /// The depth at which each turn of a trial is played.
    depths: &'static [u32],
}

impl Roller {
    pub const PLAIN: Self = Self {
        filter: MoveFilter { most: 4, margin: 0.025 },
        most_rounds: 6,
        clearly: 1.75,
        depths: &[2; 3],
    };
    pub const PLUS: Self = Self {
        filter: MoveFilter { most: 5, margin: 0.04 },
        most_rounds: 60,
        clearly: 2.25,
        depths: &[3, 2, 2, 2, 2, 2, 2, 2, 2],
    };

    fn is_clear(&self, lead: f32, error: f32) -> bool {
        lead + TRIFLE > self.clearly * error
    }
}

/// One move's trials, by number, and their mean.
struct Rolled {
    equities: Vec<f32>,
    mean: Rated,
}

impl Rolled {
    fn add(&mut self, (chances, equity): (Chances, f32)) {
        self.equities.push(equity);
        let share = 1.0 / self.equities.len() as f32;
        self.mean.chances = self.mean.chances + (chances - self.mean.chances) * share;
        self.mean.equity += (equity - self.mean.equity) * share;
    }

    fn error(&self) -> f32 {
        standard_error(self.equities.len(), |trial| self.equities[trial])
    }

    /// The error is that of their differences, since both had the same dice.
    fn is_behind(&self, best: &Self, roller: &Roller) -> bool {
        let lead = |trial: usize| best.equities[trial] - self.equities[trial];
        let error = standard_error(self.equities.len(), lead);
        roller.is_clear(best.mean.equity - self.mean.equity, error)
    }

    fn is_fit_to_show(&self) -> bool {
        self.equities.len() >= SHOWN_TRIALS
    }
}

/// Of the mean of two rounds or more. Each has every first throw once, so what the first round
/// shows of those is no noise.
fn standard_error(trials: usize, result: impl Fn(usize) -> f32) -> f32 {
    let surprises = (ROUND..trials).map(|trial| result(trial) - result(trial % ROUND));
    let count = surprises.len() as f32;
    let mean = surprises.clone().sum::<f32>() / count;
    let squares: f32 = surprises.map(|surprise| (surprise - mean).powi(2)).sum();
    (squares / (count - 1.0) / trials as f32).sqrt()
}

/// One decision's rollouts, which end with the search's budget.
pub struct Rolling<'a> {
    pub roller: Roller,
    pub search: &'a Lookahead<'a>,
    pub position: &'a Position,
    pub threads: usize,
    pub seed: u64,
}

impl Rolling<'_> {
    /// Rates each play. Those that are clearly worse get no more trials, but the first `keep`
    /// get enough to be shown. `None` if there was no time for the first two rounds.
    pub fn plays(&self, plays: &[Move], keep: usize) -> Option<Vec<Rated>> {
        self.run(plays, |rolled, live| {
            live.sort_by(|&a, &b| rolled[b].mean.equity.total_cmp(&rolled[a].mean.equity));
            let (best, mut rank) = (&rolled[live[0]], 0);
            let keep = if best.is_fit_to_show() { 1 } else { keep };
            live.retain(|&play| {
                rank += 1;
                rank <= keep || !rolled[play].is_behind(best, &self.roller)
            });
            live.len() == 1 && (plays.len() > 1 || best.is_fit_to_show())
        })
    }

    /// The roller's chances and `searched`, rolled out, unless there was no time for that. It ends
    /// once the decision's `margin` is clear, or if it has none, with enough trials to be shown.
    pub fn cube(
        &self,
        searched: CubeEquities,
        margin: impl Fn(&CubeEquities) -> Option<f32>,
    ) -> Option<(Chances, CubeEquities)> {
        let actions = [Move(Action::Roll), Move(Action::Double)];
        let actions = &actions[..1 + usize::from(self.search.ladder().mover_may_double())];
        let cube = |roll: &Rated, take: Option<&Rated>| {
            let double_take = take.map_or(searched.double_take, |take| take.equity);
            let double_beaver = searched.double_beaver.map(|_| 2.0 * double_take);
            CubeEquities { no_double: roll.equity, double_take, double_beaver, ..searched }
        };
        let rated = self.run(actions, |rolled, _| {
            let error = rolled.iter().map(Rolled::error).fold(0.0, f32::hypot);
            let cube = cube(&rolled[0].mean, rolled.get(1).map(|take| &take.mean));
            let is_clear = |margin| self.roller.is_clear(margin, error);
            margin(&cube).map_or(rolled[0].is_fit_to_show(), is_clear)
        })?;
        Some((rated[0].chances, cube(&rated[0], rated.get(1))))
    }

    /// Plays rounds until `is_decided`, which may also shorten the list of the moves that go on.
    /// The others keep their distance from the first in that list, as its later dice are not theirs.
    fn run(
        &self,
        moves: &[Move],
        is_decided: impl Fn(&[Rolled], &mut Vec<usize>) -> bool,
    ) -> Option<Vec<Rated>> {
        let unknown = |&mv| Rated { mv, equity: 0.0, chances: Chances::default() };
        let mut rolled: Vec<_> =
            moves.iter().map(|mv| Rolled { equities: Vec::new(), mean: unknown(mv) }).collect();
        let mut live: Vec<_> = (0..moves.len()).collect();
        for round in 0..self.roller.most_rounds {
            if live.is_empty() || !self.search.budget.may_begin(1, 1.0) {
                break;
            }
            let trial = |task: usize| {
                self.trial(moves[live[task % live.len()]], round * ROUND + task / live.len())
            };
            let Some(results) = parallel::map(self.threads, live.len() * ROUND, trial) else {
                break;
            };
            let before = rolled[live[0]].mean.equity;
            live.iter().cycle().zip(results).for_each(|(&mv, result)| rolled[mv].add(result));
            let shift = rolled[live[0]].mean.equity - before;
            for dropped in (0..moves.len()).filter(|mv| !live.contains(mv)) {
                rolled[dropped].mean.equity += shift;
            }
            if round > 0 && is_decided(&rolled, &mut live) {
                break;
            }
        }
        let finish = |Rolled { equities, mean }| {
            (equities.len() > ROUND).then(|| Rated { chances: mean.chances.clamped(), ..mean })
        };
        rolled.into_iter().map(finish).collect()
    }

    fn trial(&self, mv: Move, number: usize) -> Option<(Chances, f32)> {
        let Self { roller: Roller { depths, .. }, search, position, seed, .. } = *self;
        let depths = if number < ROUND { &depths[..1] } else { depths };
        let result = Trial::new(*search, position).play_briefly(mv, depths, seed, number as u64);
        (!search.budget.spend(0)).then_some(result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three rounds in which each first throw has its own worth, and later dice add `luck`.
    fn rolled(worth: f32, luck: impl Fn(usize) -> f32) -> Rolled {
        let mean = Rated { mv: Move(Action::Roll), equity: 0.0, chances: Chances::default() };
        let mut rolled = Rolled { equities: Vec::new(), mean };
        for trial in 0..3 * ROUND {
            let later = if trial < ROUND { 0.0 } else { luck(trial) };
            rolled.add((Chances::default(), worth + (trial % ROUND) as f32 / 50.0 + later));
        }
        rolled
    }

    #[test]
    fn only_the_luck_that_two_plays_do_not_share_keeps_them_from_being_told_apart() {
        let swing = |trial: usize| [0.1, -0.1][trial % 2];
        let best = rolled(0.005, swing);
        assert!((best.error() - 0.1 / 108f32.sqrt()).abs() < 1e-4, "{}", best.error());
        assert!(rolled(0.0, swing).is_behind(&best, &Roller::PLAIN));
        assert!(!rolled(0.0, |_| 0.0).is_behind(&best, &Roller::PLAIN));
        assert!(rolled(-0.02, |_| 0.0).is_behind(&best, &Roller::PLAIN));
    }

    #[test]
    fn the_higher_level_wants_a_clearer_lead() {
        // The error of the gap is 0.0096, so the lead is two of them.
        let (best, other) = (rolled(0.0185, |trial| [0.1, -0.1][trial % 2]), rolled(0.0, |_| 0.0));
        assert!(other.is_behind(&best, &Roller::PLAIN) && !other.is_behind(&best, &Roller::PLUS));
    }
}
