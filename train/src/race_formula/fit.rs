//! Searches the formulas of whole numbers for the one whose cube actions lose least.

use std::ops::RangeInclusive;

use trilude_backgammon::board::Men;
use trilude_backgammon::race::counts::Method;
use trilude_backgammon::race::formula::{Formula, Limits, Term};

use super::samples::{CUBE_WINDOW, LENGTHS, Sample};
use crate::pool;

/// With the pips and the roller's share, eight terms in all.
const MOST_TERMS: usize = 6;
const WEIGHTS: RangeInclusive<i32> = -1..=6;
const SHARES: RangeInclusive<i32> = 4..=12;
/// Differences between the counts are told apart up to this.
const REACH: i32 = 40;

fn candidates() -> Vec<Term> {
    let mut terms = vec![Term::Men, Term::Pairs, Term::OverTwoMen];
    for point in 1..=6 {
        terms.extend((0..=3).map(|above| Term::Stack { point, above }));
    }
    for (lowest, highest) in
        [(1, 6), (2, 6), (3, 6), (4, 6), (3, 5), (4, 5), (3, 3), (4, 4), (5, 5)]
    {
        terms.extend([Term::Empty { lowest, highest }, Term::Gaps { lowest, highest }]);
    }
    terms
}

pub struct Fitted {
    terms: Vec<(i32, Term)>,
    share: i32,
    limits: Limits,
    percent: (i32, i32),
}

impl Fitted {
    pub fn formula(&self) -> Formula<'_> {
        let Self { share, limits, percent, .. } = *self;
        Formula { terms: &self.terms, share, limits, percent: Some(percent) }
    }
}

/// The samples, as columns. Counts are the roller's and the other's.
struct Data {
    pips: Vec<[i32; 2]>,
    /// By candidate term.
    terms: Vec<Vec<[i32; 2]>>,
    gains: Vec<[f64; 3]>,
}

/// A weight for each candidate, and the roller's share.
#[derive(Clone, PartialEq)]
struct Choice {
    weights: Vec<i32>,
    share: i32,
}

impl Data {
    fn excesses(&self, choice: &Choice) -> Vec<i32> {
        let mut counts = self.pips.clone();
        for (&weight, term) in choice.weights.iter().zip(&self.terms).filter(|(w, _)| **w != 0) {
            for (count, term) in counts.as_flattened_mut().iter_mut().zip(term.as_flattened()) {
                *count += weight * term;
            }
        }
        counts.iter().map(|[roller, other]| roller + roller / choice.share - other).collect()
    }

    /// The best limits for a choice, and its equity gained with them, up to a constant.
    fn judge(&self, choice: &Choice) -> (f64, Limits) {
        let mut by_excess = [[0.0; 3]; 2 * REACH as usize + 1];
        for (excess, gains) in self.excesses(choice).into_iter().zip(&self.gains) {
            let sums = &mut by_excess[(excess.clamp(-REACH, REACH) + REACH) as usize];
            // A pass, like a double, is for the low excesses.
            *sums = [sums[0] + gains[0], sums[1] + gains[1], sums[2] - gains[2]];
        }
        let [double, redouble, pass] = [0, 1, 2].map(|decision| {
            let totals = by_excess.iter().scan(0.0, |total, sums| {
                *total += sums[decision];
                Some(*total)
            });
            totals.zip(-REACH..).max_by(|a: &(f64, i32), b| a.0.total_cmp(&b.0)).unwrap_or_default()
        });
        let limits = Limits { double: double.1, redouble: redouble.1, take: pass.1 + 1 };
        (double.0 + redouble.0 + pass.0, limits)
    }

    /// Takes the best neighbour for as long as it is better.
    fn climb(&self, mut choice: Choice) -> (f64, Choice) {
        let mut merit = self.judge(&choice).0;
        loop {
            let judged = neighbours(&choice).map(|next| (self.judge(&next).0, next));
            match judged.max_by(|a, b| a.0.total_cmp(&b.0)) {
                Some(best) if best.0 > merit => (merit, choice) = best,
                _ => return (merit, choice),
            }
        }
    }
}

/// The choices with one weight changed, perhaps in exchange for a term, or with the next share.
fn neighbours(choice: &Choice) -> impl Iterator<Item = Choice> {
    let used: Vec<_> = (0..choice.weights.len()).filter(|&n| choice.weights[n] != 0).collect();
    let mut all = Vec::new();
    for dropped in used.into_iter().map(Some).chain([None]) {
        for (term, weight) in (0..choice.weights.len()).flat_map(|n| WEIGHTS.map(move |w| (n, w))) {
            let mut next = choice.clone();
            if let Some(dropped) = dropped {
                next.weights[dropped] = 0;
            }
            next.weights[term] = weight;
            all.push(next);
        }
    }
    all.extend([-1, 1].map(|step| Choice { share: choice.share + step, ..choice.clone() }));
    all.into_iter().filter(|next| {
        let terms = next.weights.iter().filter(|&&weight| weight != 0).count();
        terms <= MOST_TERMS && SHARES.contains(&next.share)
    })
}

/// Short races cost every formula most, and would decide the fit alone. So each length counts
/// for the share of Isight's loss that is lost in it, and all together for as much again.
fn weights(samples: &[Sample]) -> [f64; LENGTHS.len()] {
    let mut losses = [f64::EPSILON; LENGTHS.len()];
    for sample in samples {
        let count = Method::Isight.count(sample.board).expect("Isight counts every race");
        losses[sample.length()] += sample.loss(count.advice);
    }
    let total: f64 = losses.iter().sum();
    losses.map(|loss| loss.recip() + LENGTHS.len() as f64 / total)
}

pub fn fit(samples: &[Sample]) -> Fitted {
    let weights = weights(samples);
    // Only in short races does a sensible formula go wrong where one side has all but won.
    let matters = |sample: &&Sample| sample.length() == 0 || (0.35..0.97).contains(&sample.win);
    let samples: Vec<_> = samples.iter().filter(matters).collect();
    let column = |count: &dyn Fn(_) -> i32| -> Vec<_> {
        samples.iter().map(|s| [count(s.board.mover()), count(s.board.opponent())]).collect()
    };
    let candidates = candidates();
    let data = Data {
        pips: column(&|men: Men| men.pips() as i32),
        terms: candidates.iter().map(|term| column(&|men| term.count(men))).collect(),
        gains: samples.iter().map(|s| s.gains().map(|gain| gain * weights[s.length()])).collect(),
    };
    let start = |share| (0.0, Choice { weights: vec![0; candidates.len()], share });
    let mut climbs: Vec<_> = SHARES.step_by(2).map(start).collect();
    pool::each(&mut climbs, &|climb| *climb = data.climb(climb.1.clone()));
    let (_, choice) =
        climbs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are shares");
    let points = data.excesses(&choice).into_iter().zip(samples.iter().map(|sample| sample.win));
    Fitted {
        percent: fit_percent(
            &points.filter(|(_, win)| CUBE_WINDOW.contains(win)).collect::<Vec<_>>(),
        ),
        limits: data.judge(&choice).1,
        share: choice.share,
        terms: choice
            .weights
            .into_iter()
            .zip(candidates)
            .filter(|&(weight, _)| weight != 0)
            .collect(),
    }
}

/// The level and slope that give the winning percentage with the least mean error.
fn fit_percent(points: &[(i32, f32)]) -> (i32, i32) {
    let error = |&(level, slope): &(i32, i32)| -> f32 {
        points
            .iter()
            .map(|&(excess, win)| ((level - slope * excess) as f32 - 100.0 * win).abs())
            .sum()
    };
    let lines = (50..=100).flat_map(|level| (1..=4).map(move |slope| (level, slope)));
    lines.min_by(|a, b| error(a).total_cmp(&error(b))).expect("there are lines")
}
