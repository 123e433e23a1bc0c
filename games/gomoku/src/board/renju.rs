//! Renju's forbidden points.

use super::lines::Lines;
use super::{Pattern, Tables, Threat};
use crate::moves::Direction;
use crate::{Move, Rule};
use trilude_core::Side;

const BLACK: Side = Side::First;

/// Whether the rule forbids Black to play on this empty point.
pub fn is_forbidden(tables: &Tables, lines: &Lines, point: Move) -> bool {
    tables.rule == Rule::Renju
        && judge_by_lines(tables.patterns(lines, point, BLACK))
            .unwrap_or_else(|| has_two_real_threes(tables, &mut lines.clone(), point))
}

/// Whether a point is forbidden, unless that depends on which of its threes are real.
fn judge_by_lines(patterns: [Pattern; 4]) -> Option<bool> {
    match Threat::combine(patterns, true) {
        Threat::Five => Some(false),
        Threat::Foul => Some(true),
        _ if patterns.iter().filter(|&&pattern| pattern == Pattern::Three).count() > 1 => None,
        _ => Some(false),
    }
}

fn has_two_real_threes(tables: &Tables, lines: &mut Lines, point: Move) -> bool {
    lines.toggle(point, BLACK);
    let mut threes =
        Direction::ALL.into_iter().filter(|&line| is_real_three(tables, lines, point, line));
    let has_two = threes.nth(1).is_some();
    lines.toggle(point, BLACK);
    has_two
}

/// A three is real if a legal move that makes no five turns it into a straight four.
fn is_real_three(tables: &Tables, lines: &mut Lines, point: Move, direction: Direction) -> bool {
    let window = lines.window(point, direction);
    let mut extensions = window
        .empties(3)
        .filter(|&steps| tables.pattern(window.with(steps, BLACK), BLACK) == Pattern::OpenFour)
        .map(|steps| point.step(direction, steps));
    tables.pattern(window, BLACK) == Pattern::Three
        && extensions.any(|extension| {
            let patterns = tables.patterns(lines, extension, BLACK);
            !patterns.contains(&Pattern::Five)
                && !judge_by_lines(patterns)
                    .unwrap_or_else(|| has_two_real_threes(tables, lines, extension))
        })
}
