//! Backgammon in the arena: money games and matches.

use std::collections::HashMap;

use anyhow::{Result, bail};

use super::{Archive, Contest, Entry};
use crate::arena::fault::{Fault, Offence};
use crate::arena::history::History;
use crate::arena::players::Player;
use crate::arena::players::gnubg::Gnubg;
use crate::arena::players::ubgi::Ubgi;
use crate::arena::players::uci::Uci;
use crate::arena::referee::{Halt, Referee};
use crate::arena::result::GameResult;
use crate::arena::{Entrant, Protocol, Terms};
use crate::{Game, Outcome, Side};
use trilude_backgammon::position::Action;
use trilude_backgammon::records::{self, Record};
use trilude_backgammon::stakes::Stakes;
use trilude_backgammon::{Move, Position, Rules};
use trilude_core::job::derive_seed;
use trilude_core::with;

impl Contest for Position {
    const PAST_MATTERS: bool = false;
    const TRIALS: &[(&str, &str)] = &[
        ("plays an opening throw", "startpos moves 31"),
        ("enters from the bar", "XGID=-b----E-C---eE---c-e----AA:0:0:1:42:0:0:0:0:0"),
        ("plays both dice where it can", "XGID=----b-M-A-------b-cdd---A-:0:0:1:62:0:0:0:0:0"),
        ("bears off from the other side", "XGID=-CCC------------------ccc-:0:0:-1:63:0:0:0:0:0"),
    ];

    type Archive = Mat;

    fn rules(terms: &Terms) -> Result<Rules> {
        let Terms::Backgammon { match_length, cubeless, jacoby, beavers } = *terms else {
            bail!("{terms} is not backgammon")
        };
        let rules = with!(Rules::default(), match_length, cubeless, jacoby, beavers);
        rules.check()?;
        Ok(rules)
    }

    fn player<'a>(entrant: &'a Entrant, terms: &'a Terms) -> Box<dyn Player<Self> + 'a> {
        match entrant.protocol {
            Protocol::Ubgi => Box::new(Ubgi::new(entrant)),
            Protocol::Gnubg => Box::new(Gnubg { entrant, terms }),
            _ => Box::new(Uci::new(entrant, terms)),
        }
    }

    /// The dice give all the variety that is needed.
    fn built_in_openings(_: &Rules) -> &'static str {
        "startpos"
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

    fn forced_move(&self) -> Option<Move> {
        self.dice()?;
        self.moves().pop().filter(|&mv| Self::is_pass(mv))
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

    /// The match, or else the most that the game could still cost: a forfeit must never pay.
    fn forfeit(&self, side: Side) -> u32 {
        let stakes = self.stakes();
        stakes.away(!side).unwrap_or(stakes.points(self.worst_loss(side).into()))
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
