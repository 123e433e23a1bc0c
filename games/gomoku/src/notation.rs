//! Positions as text.

use super::{Move, Position, Rules};
use trilude_core::{Error, Game, Side};

const START: &str = "startpos";

/// Reads a list of moves, or `SIDE:BLACK:WHITE`.
pub fn parse(text: &str, rules: &Rules) -> Result<Position, Error> {
    let text = text.trim();
    let position = match text.splitn(4, ':').collect::<Vec<_>>()[..] {
        [_] if text.eq_ignore_ascii_case(START) => Ok(Position::start(rules)),
        [moves] => parse_moves(moves, rules),
        [turn, black, white] => parse_stones(turn, [black, white], rules),
        _ => Err(Error::position(text, "stones are listed as SIDE:BLACK:WHITE, as in w:h8,j10:i9")),
    };
    position.map_err(|error| match error {
        Error::Move { token, reason, .. } => Error::position(&token, reason),
        other => other,
    })
}

fn parse_moves(text: &str, rules: &Rules) -> Result<Position, Error> {
    let mut position = Position::start(rules);
    for word in words(text) {
        position.play_text(word)?;
    }
    Ok(position)
}

fn parse_stones(turn: &str, lists: [&str; 2], rules: &Rules) -> Result<Position, Error> {
    let turn = match turn.trim() {
        "b" | "B" => Side::First,
        "w" | "W" => Side::Second,
        other => return Err(Error::position(other, "the side to move is b or w")),
    };
    let mut stones = Vec::new();
    for (list, side) in lists.into_iter().zip([Side::First, Side::Second]) {
        for word in words(list) {
            stones.push((word.parse()?, side));
        }
    }
    Position::from_stones(rules, turn, stones)
}

/// Splits moves that are run together, or set apart by commas, semicolons or spaces.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
    text.split(is_separator).flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let after_word = match rest.split_at_checked("pass".len()) {
                Some((word, after)) if word.eq_ignore_ascii_case("pass") => after,
                _ => rest
                    .trim_start_matches(|c: char| !c.is_ascii_digit())
                    .trim_start_matches(|c: char| c.is_ascii_digit()),
            };
            let word = &rest[..rest.len() - after_word.len()];
            rest = after_word;
            (!word.is_empty()).then_some(word)
        })
    })
}

/// Writes the moves so far if the game has them all, and else the stones.
pub fn format(position: &Position) -> String {
    if let Some(moves) = position.record() {
        let text: String = moves.map(|mv| mv.to_string()).collect();
        return if text.is_empty() { START.into() } else { text };
    }
    let list = |side| {
        let own = position.stones().filter(|&(_, owner)| owner == side);
        own.map(|(point, _)| point.to_string()).collect::<Vec<_>>().join(",")
    };
    let turn = ["b", "w"][position.turn().index()];
    format!("{turn}:{}:{}", list(Side::First), list(Side::Second))
}

/// Draws Black as X and White as O, with row 1 at the bottom and the last move in brackets.
pub fn diagram(position: &Position, mark: impl Fn(Move) -> Option<char>) -> String {
    let rules = position.rules();
    let last = position.record().and_then(Iterator::last);
    let mut text = String::new();
    for y in (0..rules.height).rev() {
        let mut row: Vec<char> = vec![' '; 2 * usize::from(rules.width) + 1];
        for x in 0..rules.width {
            let (point, at) = (Move::at(x, y), 2 * usize::from(x) + 1);
            row[at] = match position.stone(point) {
                Some(side) => ['X', 'O'][side.index()],
                None => mark(point).unwrap_or('.'),
            };
            if last == Some(point) {
                (row[at - 1], row[at + 1]) = ('(', ')');
            }
        }
        text += &format!("{:>2}{}\n", y + 1, String::from_iter(row).trim_end());
    }
    text += "  ";
    text.extend(('a'..).take(rules.width.into()).flat_map(|letter| [' ', letter]));
    text + "\n"
}
