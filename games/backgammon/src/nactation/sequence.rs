//! A game's opening as one word: `43D-65R-55`.

use super::names::{Names, Spelling};
use crate::board::{Dice, Play};
use crate::notation::read_dice;
use crate::position::{Action, Move, Phase, Position};
use crate::stakes::Rules;
use trilude_core::{Error, Game, Side};

/// The most turns in a sequence.
const MOST_TURNS: usize = 1000;
/// The length of a GNU position ID.
const POSITION_ID_CHARS: usize = 14;
/// The cube actions. The first word for each is the one written.
const CUBE_WORDS: [(&str, Action); 6] = [
    ("Cub", Action::Double),
    ("Tak", Action::Take),
    ("Pas", Action::Drop),
    ("Bvr", Action::Beaver),
    ("Rcb", Action::Double),
    (CUBE_QUESTION, Action::Double),
];
/// A double; or at the end of a sequence, the question of whether to double.
const CUBE_QUESTION: &str = "C";

/// Whether `text` is meant as a sequence, well formed or not, and not as an ID that begins with
/// two digits.
pub fn resembles(text: &str) -> bool {
    let word = text.split(' ').next().unwrap_or_default();
    let is_base64 = word.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'+' || c == b'/');
    let is_id = text.contains(':') || is_base64 && word.len() == POSITION_ID_CHARS;
    !is_id && text.get(..2).and_then(read_dice).is_some()
}

/// One item of a sequence.
#[derive(Clone, Copy)]
enum Item<'a> {
    /// A roll, and the name of its play.
    Turn(Dice, &'a str),
    /// A roll that did not enter, and was not recorded.
    Fan,
    Cube(Action),
    /// The roll to be played, at the end.
    Problem(Dice),
}

impl<'a> Item<'a> {
    fn read(text: &'a str, last: bool) -> Option<Self> {
        if let Some(word) = CUBE_WORDS.iter().find(|word| word.0.eq_ignore_ascii_case(text)) {
            return Some(Self::Cube(word.1));
        }
        if text == "F" || text.eq_ignore_ascii_case("fan") {
            return Some(Self::Fan);
        }
        let (roll, name) = text.split_at_checked(2)?;
        let dice = read_dice(roll)?;
        Some(if last && name.is_empty() { Self::Problem(dice) } else { Self::Turn(dice, name) })
    }
}

/// A game so far.
pub struct Opening {
    pub start: Position,
    pub moves: Vec<Move>,
    pub end: Position,
}

/// Plays a sequence from the start. The side whose turn it is at the end is the bottom player.
pub fn read(text: &str, rules: &Rules) -> Result<Opening, Error> {
    rules.check()?;
    let words = text.split(['-', '–', ' ', ',']).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.take(MOST_TURNS + 1).collect();
    if words.len() > MOST_TURNS {
        return Err(Error::position(text, format!("a sequence has at most {MOST_TURNS} turns")));
    }
    let mut items = Vec::new();
    for (number, word) in (1..).zip(&words) {
        let forms = "expected a roll and its letter, such as 43D, or F, Cub, Tak or Pas";
        let item = Item::read(word, number == words.len());
        items.push(item.ok_or_else(|| Error::position(word, forms))?);
    }
    words.pop_if(|word| word.eq_ignore_ascii_case(CUBE_QUESTION));
    let turns = items.iter().filter(|item| matches!(item, Item::Turn(..) | Item::Fan)).count();
    let starter = if turns % 2 == 0 { Side::First } else { Side::Second };
    let start = Position::opening(Position::start(rules).stakes(), starter);
    let mut opening = Opening { end: start.clone(), start, moves: Vec::new() };
    for (number, (word, item)) in (1..).zip(words.iter().zip(items)) {
        let refuse = |reason| Error::position(word, format!("item {number}: {reason}"));
        opening.add(item).map_err(refuse)?;
    }
    Ok(opening)
}

impl Opening {
    fn add(&mut self, item: Item<'_>) -> Result<(), String> {
        match item {
            Item::Cube(action) => self.play(action),
            Item::Problem(dice) => self.throw(dice),
            Item::Turn(dice, name) => {
                self.throw(dice)?;
                self.play(Action::Play(Names::new(self.end.board(), dice).read(name)?))
            }
            Item::Fan => {
                let blocked = |&dice: &Dice| self.end.board().plays(dice)[0].0 == Play::PASS;
                self.throw(
                    Dice::ALL.into_iter().rfind(blocked).ok_or("every roll can be played")?,
                )?;
                self.play(Action::Play(Play::PASS))
            }
        }
    }

    /// A roll that follows a double implies the take.
    fn throw(&mut self, dice: Dice) -> Result<(), String> {
        if self.end.phase() == Phase::Doubled {
            self.play(Action::Take)?;
        }
        self.play(Action::Throw(dice))
    }

    fn play(&mut self, action: Action) -> Result<(), String> {
        self.end.play(Move(action)).map_err(|error| error.to_string())?;
        self.moves.push(Move(action));
        Ok(())
    }
}

/// The items of the sequence for `moves`, as far as they are legal. Hyphens join them.
pub fn write(
    start: &Position,
    moves: impl IntoIterator<Item = Move>,
    spelling: Spelling,
) -> Vec<String> {
    let (mut position, mut items) = (start.clone(), Vec::new());
    for mv in moves {
        let item = match mv.0 {
            Action::Double if position.stakes().cube_owner.is_some() => Some("Rcb".into()),
            Action::Play(_) => Names::of(&position).and_then(|names| names.write(mv, spelling)),
            action => CUBE_WORDS.iter().find(|word| word.1 == action).map(|word| word.0.into()),
        };
        if position.play(mv).is_err() {
            break;
        }
        items.extend(item);
    }
    items.extend(position.dice().map(|dice| dice.to_string()));
    items
}
