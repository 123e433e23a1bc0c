//! Every move that might stop a threatened VCF.
//!
//! Proofs rest on this: against any move outside the zone, the very same fours win.

use super::stone_board::{Forcing, StoneBoard};
use super::vcf::Step;
use crate::board::{Direction, Pattern, PointSet};
use crate::{Move, Rule};
use trilude_core::Side;

/// The empty points where a stone of the defender's could spoil `steps`, a win by `attacker`.
pub fn zone(
    board: &mut StoneBoard,
    attacker: Side,
    steps: &[Step],
    defender: &Forcing,
) -> PointSet {
    let mut zone = Zone { board, attacker, points: defender.fours };
    zone.follow(steps);
    zone.points
}

/// Splits steps into the branches that begin at the depth of the first.
pub fn branches(steps: &[Step]) -> impl Iterator<Item = (Step, &[Step])> {
    let depth = steps.first().map(|step| step.depth);
    steps.chunk_by(move |_, next| Some(next.depth) != depth).map(|branch| (branch[0], &branch[1..]))
}

struct Zone<'a> {
    board: &'a mut StoneBoard,
    attacker: Side,
    points: PointSet,
}

impl Zone<'_> {
    fn follow(&mut self, steps: &[Step]) {
        let Some(&Step { four, .. }) = steps.first() else { return };
        let (attacker, defender) = (self.attacker, !self.attacker);
        let is_renju = self.board.rules.rule == Rule::Renju;
        let patterns = self.board.patterns(four, attacker);
        self.points.insert(four);
        if is_renju && attacker == Side::First && has_two_threes(patterns) {
            self.add_what_decides_a_foul(four);
        }
        self.board.toggle(four, attacker);
        for direction in Direction::ALL {
            if patterns[direction as usize] >= Pattern::Four {
                self.add_what_stops_a_five(four, direction);
            }
        }
        for (step, rest) in branches(steps) {
            if let Some(reply) = step.reply {
                self.add_counter_fours(reply);
                self.board.toggle(reply, defender);
                self.follow(rest);
                self.board.toggle(reply, defender);
            } else if is_renju && let Some(block) = self.forbidden_block(four, patterns) {
                self.add_what_decides_a_foul(block);
            }
        }
        self.board.toggle(four, attacker);
    }

    fn add_what_stops_a_five(&mut self, four: Move, direction: Direction) {
        if self.board.rules.rule.is_caro() {
            // A stone at one end of the five lets the next one close it.
            self.add_line(four, direction);
        } else {
            let fives =
                self.board.extensions(four, direction, self.attacker, |made| made == Pattern::Five);
            fives.for_each(|point| self.points.insert(point));
        }
    }

    /// Adds the points that would turn a forced reply into a four.
    fn add_counter_fours(&mut self, reply: Move) {
        let patterns = self.board.patterns(reply, !self.attacker);
        for direction in Direction::ALL {
            if patterns[direction as usize] >= Pattern::ClosedThree {
                let fours = self
                    .board
                    .extensions(reply, direction, !self.attacker, |made| made >= Pattern::Four);
                fours.for_each(|point| self.points.insert(point));
            }
        }
    }

    /// Black's block of a last four that wins only because the block is forbidden.
    fn forbidden_block(&self, four: Move, patterns: [Pattern; 4]) -> Option<Move> {
        let mut fours =
            Direction::ALL.into_iter().filter(|&line| patterns[line as usize] >= Pattern::Four);
        let line = fours.next().filter(|&line| patterns[line as usize] == Pattern::Four)?;
        let block = self.board.blocks(four, line, self.attacker).first().copied();
        block.filter(|_| fours.next().is_none())
    }

    /// Adds the points where the defender's stone could change whether `point` is forbidden.
    /// With two threes that depends on their extensions in turn.
    fn add_what_decides_a_foul(&mut self, point: Move) {
        const BLACK: Side = Side::First;
        let matters = |pattern| pattern >= Pattern::Three || pattern == Pattern::Foul;
        let (tables, patterns) = (self.board.tables, self.board.patterns(point, BLACK));
        for direction in Direction::ALL {
            let window = self.board.lines.window(point, direction);
            for steps in window.empties(tables.reach) {
                let changed = tables.pattern(window.with(steps, !self.attacker), BLACK);
                if matters(patterns[direction as usize]) || matters(changed) {
                    self.points.insert(point.step(direction, steps));
                }
            }
        }
        if has_two_threes(patterns) {
            self.board.toggle(point, BLACK);
            for direction in Direction::ALL {
                if patterns[direction as usize] == Pattern::Three {
                    let extensions = self
                        .board
                        .extensions(point, direction, BLACK, |made| made == Pattern::OpenFour);
                    extensions.for_each(|extension| self.add_what_decides_a_foul(extension));
                }
            }
            self.board.toggle(point, BLACK);
        }
    }

    fn add_line(&mut self, point: Move, direction: Direction) {
        for steps in self.board.lines.window(point, direction).empties(self.board.tables.reach) {
            self.points.insert(point.step(direction, steps));
        }
    }
}

fn has_two_threes(patterns: [Pattern; 4]) -> bool {
    patterns.iter().filter(|&&pattern| pattern == Pattern::Three).count() > 1
}
