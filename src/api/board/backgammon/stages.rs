//! Every way to play a throw one man at a time, so that the page can offer only legal steps.

use std::collections::HashMap;

use serde::Serialize;
use trilude_backgammon::board::{BAR, Board, Dice, Play, Step};
use trilude_backgammon::position::Action;
use trilude_backgammon::{Move, Position};

use crate::Game;
use crate::page::backgammon_cells::{MEN, PLACES};
use crate::page::{Cells, Depicted, change};

/// A play under way.
#[derive(Default, Serialize)]
pub(super) struct Stage {
    /// The cells that differ from those before the play.
    change: Vec<u32>,
    steps: Vec<Edge>,
    /// The play, once it is whole.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    play: Option<String>,
}

#[derive(Serialize)]
struct Edge {
    from: u8,
    to: u8,
    die: u8,
    /// The index of the stage that it leads to.
    next: usize,
}

struct Walk<'a> {
    position: &'a Position,
    cells: Cells,
    /// The legal plays, by the key of the board after them.
    plays: HashMap<u64, Play>,
    /// By board and unplayed dice; `None` where no legal play goes through it.
    seen: HashMap<(u64, Vec<u8>), Option<usize>>,
    stages: Vec<Stage>,
}

/// The first stage is the one with no man moved.
pub(super) fn of(position: &Position, dice: Dice) -> Vec<Stage> {
    let board = position.board();
    let plays = board.plays(dice).into_iter().map(|(play, after)| (after.key(), play)).collect();
    let (cells, seen, stages) = (position.cells(), HashMap::new(), Vec::new());
    let mut walk = Walk { position, cells, plays, seen, stages };
    walk.visit(board, [dice.high(), dice.low()].repeat(1 + usize::from(dice.is_double())));
    walk.stages
}

impl Walk<'_> {
    fn visit(&mut self, board: Board, dice: Vec<u8>) -> Option<usize> {
        let key = (board.key(), dice.clone());
        if let Some(&known) = self.seen.get(&key) {
            return known;
        }
        let index = self.stages.len();
        self.stages.push(Stage::default());
        let (mut steps, mut can_step) = (Vec::new(), false);
        for (nth, &die) in dice.iter().enumerate().filter(|&(nth, &die)| nth == 0 || die != dice[0])
        {
            let rest = [&dice[..nth], &dice[nth + 1..]].concat();
            for step in (1..=BAR).map(|from| Step { from, die }) {
                let Some(after) = board.step(step) else { continue };
                can_step = true;
                let next = self.visit(after, rest.clone());
                steps.extend(next.map(|next| Edge { from: step.from, to: step.to(), die, next }));
            }
        }
        let play = self.plays.get(&key.0).filter(|_| !can_step);
        let play = play.map(|&play| self.position.format_move(Move(Action::Play(play))));
        let is_legal = play.is_some() || !steps.is_empty();
        if is_legal {
            self.stages[index] = Stage { change: self.change(board), steps, play };
        }
        self.seen.insert(key, is_legal.then_some(index));
        is_legal.then_some(index)
    }

    fn change(&self, board: Board) -> Vec<u32> {
        let (mut cells, roller) = (self.cells.clone(), self.position.roller());
        for (side, men) in [(roller, board.mover()), (!roller, board.opponent())] {
            let mut counts = men.counts().map(u32::from);
            let places = &mut cells[MEN + side.index() * PLACES..][..PLACES];
            counts[0] = places.iter().sum::<u32>() - counts[1..].iter().sum::<u32>();
            places.copy_from_slice(&counts);
        }
        change(&self.cells, &cells)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use trilude_backgammon::Rules;
    use trilude_core::job::derive_seed;

    use super::*;

    #[test]
    fn the_steps_lead_to_every_legal_play_and_to_no_other() {
        for game in 0..3 {
            let mut position = Position::start(&Rules::default());
            for random in (0..).map(|turn| derive_seed(game, turn)) {
                let mut moves = position.moves();
                moves.retain(|mv| mv.0 != Action::Double);
                if let Some(dice) = position.dice() {
                    let (stages, mut open, mut reached) =
                        (of(&position, dice), vec![0], BTreeSet::new());
                    while let Some(Stage { steps, play, .. }) = open.pop().map(|at| &stages[at]) {
                        assert_ne!(steps.is_empty(), play.is_none(), "a dead end in {position}");
                        open.extend(steps.iter().map(|step| step.next));
                        reached.extend(play.clone());
                    }
                    let legal = moves.iter().map(|&mv| position.format_move(mv)).collect();
                    assert_eq!(reached, legal, "{position}");
                }
                let Some(&mv) = moves.get(random as usize % moves.len().max(1)) else { break };
                position.play(mv).unwrap();
            }
        }
    }
}
