//! Backgammon in the arena: money games and matches.

use std::collections::HashMap;

use anyhow::Result;

use super::{Archive, Contest, Entry};
use crate::arena::entrant::{Entrant, Protocol};
use crate::arena::fault::{Fault, Offence};
use crate::arena::history::History;
use crate::arena::players::Player;
use crate::arena::players::gnubg::Gnubg;
use crate::arena::players::ubgi::Ubgi;
use crate::arena::players::uci::Uci;
use crate::arena::referee::{Halt, Referee};
use crate::arena::result::GameResult;
use crate::arena::terms::Terms;
use crate::{Game, Outcome, Side};
use trilude_backgammon::position::Action;
use trilude_backgammon::records::{self, Record};
use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::{Move, Position, Rules};
use trilude_core::job::derive_seed;
use trilude_core::with;

impl Contest for Position {
    type Archive = Mat;

    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a> {
        match entrant.protocol {
            Protocol::Ubgi => Box::new(Ubgi::new(entrant, terms)),
            Protocol::Gnubg => Box::new(Gnubg { entrant, terms }),
            _ => Box::new(Uci::new(entrant, terms)),
        }
    }

    /// An opening gives the men, the cube and whose turn it is; the event gives the other terms.
    fn read_opening(line: &str, rules: &Rules) -> Result<History<Self>> {
        let position = Self::parse(line, rules)?;
        let mut stakes = Self::start(rules).stakes();
        if !stakes.is_cubeless() {
            (stakes.cube, stakes.cube_owner) =
                (position.stakes().cube, position.stakes().cube_owner);
        }
        let start = Self::new(position.board(), position.roller(), position.phase(), stakes);
        Ok(History::new(start.map_err(anyhow::Error::msg)?))
    }

    /// Each game of a match has its own dice, so that the two matches of a pair keep in step
    /// however long their games are.
    fn conduct(referee: &mut Referee<Self>, seed: u64) -> Result<Outcome, Halt> {
        let mut game = 0;
        loop {
            referee.begin()?;
            let dice = derive_seed(seed, game);
            let outcome = referee.play_out(dice)?;
            let starter = if dice.is_multiple_of(2) { Side::First } else { Side::Second };
            match referee.history.position.next_game(starter) {
                Some(next) if referee.event().terms.is_match() => {
                    referee.history = History::new(next)
                }
                _ => return Ok(outcome),
            }
            game += 1;
        }
    }

    fn vet(&self, mv: Move) -> Result<Move, Fault> {
        match mv.0 {
            Action::Throw(_) => Err(Offence::IllegalMove.because("only the referee throws dice")),
            // Nobody escapes a gammon by resigning less.
            Action::Resign(kind) => {
                Ok(Move(Action::Resign(kind.max(self.worst_loss(self.turn())))))
            }
            _ => Ok(mv),
        }
    }
}

/// A file for each match. Money games make up one session for each pairing.
#[derive(Default)]
pub struct Mat {
    /// The games and score so far, by the engines in the left and right columns.
    sessions: HashMap<[usize; 2], (u32, [u32; 2])>,
}

impl Archive<Position> for Mat {
    fn enter(&mut self, result: &GameResult, mut records: Vec<Record>) -> Entry {
        // The format has no place for times but the comments.
        for step in records.iter_mut().flat_map(|record| &mut record.main.steps) {
            if step.millis > 0 {
                step.comment = format!("{}ms {}", step.millis, step.comment).trim_end().into();
            }
        }
        let Some(mut record) = records.pop_if(|record| record.start.stakes().is_money()) else {
            let text =
                records.iter().zip(1..).map(|(game, nth)| records::write(game, nth)).collect();
            return Entry { file: format!("match-{:05}.mat", result.game), is_first: true, text };
        };
        let [first, second] = result.engines;
        let columns = [first.min(second), first.max(second)];
        let (games, score) = self.sessions.entry(columns).or_default();
        reseat(&mut record, first > second, *score);
        if let Some(Outcome { winner: Some(winner), points, .. }) = record.result {
            score[winner.index()] = score[winner.index()].saturating_add(points);
        }
        *games += 1;
        let file = format!("session-{}-{}.mat", columns[0] + 1, columns[1] + 1);
        Entry { file, is_first: *games == 1, text: records::write(&record, *games) }
    }
}

/// Fits a game into a session, in which each player keeps one column. Moves are in the mover's
/// own numbering, so they stay as they are.
fn reseat(record: &mut Record, swaps: bool, score: [u32; 2]) {
    let seat = |side: Side| if swaps { !side } else { side };
    let start = &record.start;
    let stakes =
        Stakes { score, cube_owner: start.stakes().cube_owner.map(seat), ..start.stakes() };
    record.start = Position::new(start.board(), seat(start.roller()), start.phase(), stakes)
        .expect("a money game is as valid from either seat and at any score");
    record.result = record.result.map(|result| with!(result, winner = result.winner.map(seat)));
    if swaps {
        record.players.reverse();
    }
}
