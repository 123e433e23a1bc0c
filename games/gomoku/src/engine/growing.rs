//! Growing a database from a position: the lines that give least away are searched first.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::io;

use super::Engine;
use super::knowledge::{is_ruled_out, remember};
use crate::database::{Child, Database, Entry, Place};
use crate::opening::Phase;
use crate::{Move, Position, Rule};
use trilude_core::{Engine as _, Game, Limits, Request, Signals, with};

/// One more ply costs a line as much as a move that gives this much away.
const PLY_COST: i32 = 30;
/// This many seeds are tried to find the first two stones that the engine may propose.
const SEEDS: u64 = 4000;

/// How far a position is to grow.
#[derive(Clone, Copy)]
pub struct Growth {
    /// How many positions are to have been searched, itself included.
    pub size: usize,
    pub nodes: u64,
    /// How many moves each search scores.
    pub lines: usize,
}

fn centi(child: &Child) -> Option<i32> {
    child.entry.move_score().map(|score| score.centi())
}

impl Engine {
    /// The positions to grow a book from: the 26 openings under a renju opening rule, and under a
    /// swap each pair of stones that the engine may begin with. Any other position is its own.
    #[doc(hidden)]
    pub fn beginnings(start: &Position) -> Vec<Position> {
        let has_choice = start.phases().any(|phase| matches!(phase, Phase::Choice(_)));
        if start.stones().next().is_some() || !has_choice {
            return vec![start.free()];
        }
        let play = |position: &Position, mv| {
            let mut next = position.clone();
            next.play(mv).expect("the move is legal");
            // Taraguchi has a choice after each stone.
            next.play(Move::STAY).ok();
            next
        };
        let mut found = vec![start.clone()];
        if start.rules().opening.usual_rule() == Some(Rule::Renju) {
            for _ in 0..3 {
                let next = |from: &Position| {
                    from.moves().into_iter().map(|mv| play(from, mv)).collect::<Vec<_>>()
                };
                found = found.iter().flat_map(next).collect();
            }
        } else {
            let pair = |seed| {
                (0..2).fold(start.clone(), |from, _| {
                    play(&from, super::opening::vary(&from, &from.moves(), seed))
                })
            };
            found = (0..SEEDS).map(pair).collect();
        }
        let mut seen = HashSet::new();
        found.retain(|position| seen.insert(Place::of(position).map(|place| place.key)));
        found
    }

    /// Searches what is missing of a position's tree, and then backs its scores up. Each search is
    /// stored as it ends, and `on_position` hears whether one was needed.
    #[doc(hidden)]
    pub fn grow(
        &mut self,
        database: &Database,
        beginning: &Position,
        growth: Growth,
        on_position: &mut dyn FnMut(bool),
    ) -> io::Result<()> {
        let mut frontier = BTreeMap::from([((0, 0), self.level(database, beginning, growth)?)]);
        let (mut seen, mut tree, mut queued) = (HashSet::new(), Vec::new(), 0);
        while tree.len() < growth.size
            && let Some(((cost, _), position)) = frontier.pop_first()
        {
            let Some(place) = Place::of(&position).filter(|_| position.outcome().is_none()) else {
                continue;
            };
            if !seen.insert(place.key.clone()) {
                continue;
            }
            let entry = database.get(&place.key)?.unwrap_or_default();
            let mut children = database.children(&position)?;
            let has_move =
                children.iter().any(|child| !is_ruled_out(child) && centi(child).is_some());
            let is_due = !entry.is_decided() && (entry.nodes < growth.nodes || !has_move);
            if is_due {
                let mut only = position.moves();
                only.retain(|&mv| {
                    !children.iter().any(|child| child.mv == mv && is_ruled_out(child))
                });
                let mut twins = HashSet::new();
                only.retain(|&mv| !mv.is_point() || twins.insert(place.inward(mv)));
                let request =
                    with!(Request::new(Limits::nodes(growth.nodes)), only, lines = growth.lines);
                let analysis =
                    self.search_fully(&position, &request, &Signals::default(), &mut |_| {});
                remember(database, &position, &analysis, Some(growth.nodes))?;
                children = database.children(&position)?;
            }
            on_position(is_due);
            let best = children.iter().filter_map(centi).max().unwrap_or_default();
            for child in
                children.iter().filter(|child| !child.entry.is_decided() && !is_ruled_out(child))
            {
                let mut next = position.clone();
                if let Some((score, ())) = centi(child).zip(next.play(child.mv).ok()) {
                    queued += 1;
                    frontier.insert((cost + PLY_COST + best - score, queued), next);
                }
            }
            tree.push((position, place));
        }
        tree.sort_by_key(|(position, _)| Reverse(position.stones().count()));
        tree.iter().try_for_each(|(position, place)| back_up(database, position, place))
    }

    /// Finishes a proposal with the stone that levels it, or with the one that did so before.
    fn level(
        &mut self,
        database: &Database,
        beginning: &Position,
        growth: Growth,
    ) -> io::Result<Position> {
        let mut position = beginning.clone();
        if position.phase().is_some() && position.stones().count() == 2 {
            let searched =
                database.children(&position)?.into_iter().filter(|child| child.entry.nodes > 0);
            let before =
                searched.min_by_key(|child| centi(child).map(i32::abs)).map(|child| child.mv);
            let request = Request::new(Limits::nodes(growth.nodes));
            if let Some(third) = before.or_else(|| self.analyse(&position, &request).best_move()) {
                position.play(third).expect("the move is legal");
            }
        }
        Ok(position.free())
    }
}

/// Gives a position the score of its best move, and the nodes of all. Moves that were never
/// searched may still save it, so lost moves prove nothing.
fn back_up(database: &Database, position: &Position, place: &Place) -> io::Result<()> {
    let (mut children, mut twins) = (database.children(position)?, HashSet::new());
    children.retain(|child| twins.insert(child.key.clone()));
    let nodes = children.iter().map(|child| child.entry.nodes).fold(0, u64::saturating_add);
    let playable = children.iter().filter(|child| !is_ruled_out(child));
    let best = playable
        .filter_map(|child| Some((child, child.entry.move_score()?)))
        .max_by_key(|(_, score)| score.centi());
    let old = database.get(&place.key)?.filter(|old| !old.is_decided());
    let Some(((best, score), old)) = best.zip(old) else { return Ok(()) };
    let found = Entry::scored(score, (best.entry.depth + 1).max(old.depth).max(0) as u32);
    let new = Entry {
        label: if found.is_decided() { found.label } else { old.label },
        best: Some(place.inward(best.mv)),
        nodes: nodes.max(old.nodes),
        comment: old.comment.clone(),
        marks: old.marks.clone(),
        ..found
    };
    if new == old { Ok(()) } else { database.set(&place.key, Some(&new)) }
}
