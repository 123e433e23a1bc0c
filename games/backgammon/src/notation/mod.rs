//! Positions and moves as text.

mod diagram;
pub mod gnu_id;
mod label;
mod ogid;
pub mod play;
#[cfg(test)]
mod tests;
mod throw;
pub(super) mod xgid;

pub(super) use diagram::{board_rows, diagram};

use super::board::Board;
use super::position::{Action, Phase, Position};
use super::stakes::Rules;
pub use throw::read_dice;
use trilude_core::{Error, Game};

/// The actions that are words. The first word for each is the one written.
const WORDS: [(&str, Action); 14] = [
    ("roll", Action::Roll),
    ("double", Action::Double),
    ("take", Action::Take),
    ("drop", Action::Drop),
    ("beaver", Action::Beaver),
    ("raccoon", Action::Raccoon),
    ("resign", Action::Resign(1)),
    ("resign-gammon", Action::Resign(2)),
    ("resign-backgammon", Action::Resign(3)),
    ("nodouble", Action::Roll),
    ("no-double", Action::Roll),
    ("redouble", Action::Double),
    ("resign-normal", Action::Resign(1)),
    ("resign-single", Action::Resign(1)),
];

/// Reads any of the ways to give a position, alone or amid pasted text.
pub(super) fn read_position(text: &str, rules: &Rules) -> Result<Position, Error> {
    read_bare(text, rules).or_else(|error| match label::find_id(text)? {
        Some(id) => read_bare(&id, rules),
        None => Err(error),
    })
}

fn read_bare(text: &str, rules: &Rules) -> Result<Position, Error> {
    if text.eq_ignore_ascii_case("startpos") {
        rules.check()?;
        Ok(Position::start(rules))
    } else if ogid::resembles(text) {
        ogid::read(text, rules)
    } else if xgid::resembles(text) {
        xgid::read(text, rules)
    } else if gnu_id::resembles(text) {
        gnu_id::read(text, rules)
    } else {
        let forms =
            "expected startpos, an XGID, a GNU ID, an OGID or a sequence such as 43D-65R-55";
        Err(Error::position(text, forms))
    }
}

/// Reads a move. Only a play is checked for legality here.
pub(super) fn read_action(position: &Position, text: &str) -> Result<Action, String> {
    let word = text.to_ascii_lowercase().replace([' ', ','], "-");
    if let Some(&(_, action)) = WORDS.iter().find(|(name, _)| *name == word) {
        return Ok(action);
    }
    match position.phase() {
        Phase::Play(dice) => play::read(position.board(), dice, text).map(Action::Play),
        Phase::Doubled if word == "pass" => Ok(Action::Drop),
        _ => read_dice(text).map(Action::Throw).ok_or_else(|| position.expectation()),
    }
}

pub(super) fn write_action(board: Board, action: Action) -> String {
    match action {
        Action::Throw(dice) => dice.to_string(),
        Action::Play(play) => play::write(board, play),
        _ => WORDS.iter().find(|word| word.1 == action).map_or("resign", |word| word.0).into(),
    }
}
