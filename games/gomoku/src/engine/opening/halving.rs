//! Successive halving: scores every candidate a little, and the better ones ever more deeply.

use std::cmp::Reverse;

use trilude_core::search::Budget;

const MAX_DEPTH: u32 = 40;

#[derive(Clone, Copy)]
pub struct Candidate<T> {
    pub choice: T,
    pub score: i32,
}

/// How the candidates are ranked.
#[derive(Clone, Copy)]
pub struct Halving {
    /// Each depth keeps the better half, but at least this many.
    pub finalists: usize,
    /// The score to come nearest to; `None` for the highest.
    pub target: Option<i32>,
}

impl Halving {
    /// The candidates that were left, best first, and the last depth that was finished. `score`
    /// gives `None` once the budget is spent. `on_depth` hears of each finished depth.
    pub fn run<T: Copy>(
        self,
        choices: impl IntoIterator<Item = T>,
        budget: &Budget,
        mut score: impl FnMut(T, u32) -> Option<i32>,
        mut on_depth: impl FnMut(&[Candidate<T>], u32),
    ) -> (Vec<Candidate<T>>, u32) {
        let mut field: Vec<_> =
            choices.into_iter().map(|choice| Candidate { choice, score: 0 }).collect();
        let mut finished = 0;
        for depth in (0..=MAX_DEPTH).take_while(|&depth| depth == 0 || budget.may_begin(depth, 1.0))
        {
            let rescore = |one: &mut Candidate<T>| score(one.choice, depth).map(|s| one.score = s);
            let scored = field.iter_mut().map_while(rescore).count();
            let is_whole = scored == field.len();
            // A depth that is cut short leaves the others with the score of the depth before.
            if depth == 0 {
                field.truncate(scored.max(1));
            }
            field.sort_by_key(|one| {
                Reverse(self.target.map_or(one.score, |target| -(one.score - target).abs()))
            });
            if !is_whole {
                break;
            }
            field.truncate((field.len() / 2).max(self.finalists));
            finished = depth;
            on_depth(&field, depth);
        }
        (field, finished)
    }
}
