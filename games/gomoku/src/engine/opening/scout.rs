//! Scores the positions of an opening, and what is to come of them once fifths are offered.

use std::cmp::Reverse;

use super::super::knowledge::Knowledge;
use super::super::score::INFINITE;
use super::super::search::{Searcher, Task};
use super::super::tuning::PLY;
use crate::database::Place;
use crate::net::Danger;
use crate::opening::Shape;
use crate::{Move, Position};
use trilude_core::Side;

/// Where a score only matters near its target, those further away than this are not told apart.
pub const WINDOW: i32 = 500;
/// The net's favourite fifths are searched: as many as are to be offered, and this many more.
const SPARE_FIFTHS: usize = 7;
/// White's answer to an opening is sought among this many of the net's favourite fourths.
const FOURTHS: usize = 6;

/// A searcher that walks through the first stones. Every score is `None` once its budget is spent.
pub struct Scout<'a> {
    pub searcher: Searcher<'a>,
    stones: Vec<(Move, Side)>,
    knowledge: &'a Knowledge,
}

impl<'a> Scout<'a> {
    pub fn new(searcher: Searcher<'a>, position: &Position, knowledge: &'a Knowledge) -> Self {
        Self { searcher, stones: position.stones().collect(), knowledge }
    }

    /// Looks at the position after one more stone.
    pub fn after<T>(&mut self, stone: Move, look: impl FnOnce(&mut Self) -> T) -> T {
        self.stones.push((stone, self.searcher.board.turn()));
        self.searcher.board.make(stone);
        let seen = look(self);
        self.searcher.board.undo();
        self.stones.pop();
        seen
    }

    /// The score of a stone for its colour, if free play followed. It is exact within
    /// [`WINDOW`] of `near`, or everywhere without one.
    pub fn score(&mut self, stone: Move, near: Option<i32>, depth: u32) -> Option<i32> {
        let (rules, side) = (self.searcher.board.rules(), self.searcher.board.turn());
        let stones = self.stones.iter().copied().chain([(stone, side)]);
        if let Some(known) =
            self.knowledge.move_score(|| Some(Place::new(rules, stones, !side)?.key), depth)
        {
            return Some(known);
        }
        let (low, high) = near.map_or((-INFINITE, INFINITE), |near| (near - WINDOW, near + WINDOW));
        let score = self.searcher.after::<true>(stone, Task::new(-high, -low, depth as i32 * PLY));
        (!self.searcher.counter.has_ended()).then_some(score)
    }

    /// The points near the stones, no two of them symmetric, as the net ranks them.
    pub fn favourites(&mut self) -> Vec<Move> {
        let mut ranked = self.searcher.ranked(self.searcher.board.neighbourhood(), Danger::None, 0);
        ranked.sort_by_key(|&(_, priority)| Reverse(priority));
        Shape::of(self.stones.iter().copied()).distinct(ranked.into_iter().map(|(point, _)| point))
    }

    /// Black's score if it must offer one fifth, two, and so on up to `most`: each time that of
    /// the worst offer, which White keeps. With three stones down, White first picks its fourth.
    pub fn offers(&mut self, most: u8, depth: u32) -> Option<Vec<i32>> {
        let (most, favourites) = (usize::from(most), self.favourites().into_iter());
        if self.stones.len() == 3 {
            return favourites.take(FOURTHS).try_fold(vec![INFINITE; most], |least, fourth| {
                let scores = self.after(fourth, |scout| scout.offers(most as u8, depth))?;
                Some(least.into_iter().zip(scores).map(|(a, b)| a.min(b)).collect())
            });
        }
        let fifths = favourites.take(most + SPARE_FIFTHS);
        let mut scores: Vec<_> =
            fifths.map(|fifth| self.score(fifth, Some(0), depth)).collect::<Option<_>>()?;
        scores.sort_by_key(|&score| Reverse(score));
        scores.resize(most, -WINDOW);
        Some(scores)
    }

    /// The last of [`Scout::offers`]: Black's score with exactly this many.
    pub fn offering(&mut self, count: u8, depth: u32) -> Option<i32> {
        self.offers(count, depth)?.pop()
    }
}
