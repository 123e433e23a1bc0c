//! Joins the rules to their notation: backgammon as a [`Game`].

use std::fmt;

use crate::board::{Dice, Play};
use crate::nactation::sequence;
use crate::notation;
use crate::position::{Action, Move, Phase, Position};
use crate::stakes::Rules;
use trilude_core::{Error, Game, Outcome, Side};

impl Game for Position {
    const NAME: &'static str = "backgammon";
    const SIDES: [&'static str; 2] = ["X", "O"];

    type Move = Move;
    type Rules = Rules;

    fn start(rules: &Rules) -> Self {
        Self::opening(rules.nearest_stakes(), Side::First)
    }

    fn parse(text: &str, rules: &Rules) -> Result<Self, Error> {
        let text = text.trim();
        if sequence::resembles(text) {
            sequence::read(text, rules).map(|opening| opening.end)
        } else {
            notation::read_position(text, rules)
        }
    }

    fn turn(&self) -> Side {
        self.decider()
    }

    /// Resignations are legal but not listed, and nor is a double that can gain nothing because
    /// the cube already wins the match.
    fn moves(&self) -> Vec<Move> {
        let actions = match self.phase() {
            Phase::Turn if self.has_cube_decision() => vec![Action::Roll, Action::Double],
            Phase::Opening | Phase::Turn | Phase::Throw => {
                self.throws().map(Action::Throw).collect()
            }
            Phase::Doubled if self.stakes().may_beaver() => {
                vec![Action::Take, Action::Drop, Action::Beaver]
            }
            Phase::Doubled => vec![Action::Take, Action::Drop],
            Phase::Beavered => vec![Action::Roll, Action::Raccoon],
            Phase::Play(dice) => {
                self.board().plays(dice).into_iter().map(|(play, _)| Action::Play(play)).collect()
            }
            Phase::Over => Vec::new(),
        };
        actions.into_iter().map(Move).collect()
    }

    fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let action = notation::read_action(self, text.trim());
        let legal = action.and_then(|action| self.refusal(action).map_or(Ok(Move(action)), Err));
        legal.map_err(|reason| Error::mv(text, reason))
    }

    fn format_move(&self, mv: Move) -> String {
        notation::write_action(self.board(), mv.0)
    }

    fn play(&mut self, mv: Move) -> Result<(), Error> {
        if let Some(reason) = self.refusal(mv.0) {
            return Err(Error::mv(&self.format_move(mv), reason));
        }
        self.apply(mv.0);
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    fn diagram(&self) -> String {
        notation::diagram(self)
    }

    fn throw(&self, random: u64) -> Option<Move> {
        let dice = match self.phase() {
            Phase::Opening => {
                self.throws().nth((random % self.throws().count() as u64) as usize)?
            }
            Phase::Turn | Phase::Throw if !self.has_cube_decision() => Dice::from_random(random),
            _ => return None,
        };
        Some(Move(Action::Throw(dice)))
    }

    fn is_pass(mv: Move) -> bool {
        mv.0 == Action::Play(Play::PASS)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&notation::xgid::write(self))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::gnu_id;
    use crate::stakes::Stakes;

    fn at(text: &str) -> Position {
        Position::parse(text, &Rules::default()).unwrap()
    }

    /// The game after the one that `loser` resigns.
    fn after_loss(stakes: Stakes, loser: Side) -> Option<Position> {
        let mut position = Position::opening(stakes, loser);
        position.play_text("resign").unwrap();
        position.next_game(Side::First)
    }

    #[test]
    fn a_match_passes_through_one_crawford_game_to_its_end() {
        let stakes = Rules { match_length: 5, score: [0, 3], ..Rules::default() }.stakes();
        let crawford = after_loss(stakes, Side::First).unwrap().stakes();
        assert_eq!((crawford.score, crawford.crawford), ([0, 4], true));
        let later = after_loss(crawford, Side::Second).unwrap().stakes();
        assert_eq!((later.score, later.crawford), ([1, 4], false));
        assert_eq!(after_loss(later, Side::First), None);
    }

    #[test]
    fn the_worst_loss_follows_the_men() {
        assert_eq!(at("startpos").worst_loss(Side::First), 3);
        let race = at("-A----------o-------------");
        assert_eq!((race.worst_loss(Side::First), race.worst_loss(Side::Second)), (1, 2));
    }

    #[test]
    fn gnu_ids_are_written_as_they_are_read() {
        let known = "4HPwAyDgc8UBMA:cIk2AQAACAAE";
        assert_eq!(gnu_id::write(&at(known)), known);
        for xgid in [
            "XGID=bBA-B-BAB---cB---c-cd-B-A-:0:0:-1:62:0:0:1:0:10",
            "XGID=--CBCBC------B--b--cabbcb-:2:-1:-1:D:3:1:0:11:10",
            "XGID=--CBCBC------B--b--cabbcb-:0:0:1:00:4:2:1:5:10",
            "XGID=-------------------cabbcb-:1:1:-1:00:0:0:0:0:10",
        ] {
            assert_eq!(at(&gnu_id::write(&at(xgid))), at(xgid));
        }
    }
}
