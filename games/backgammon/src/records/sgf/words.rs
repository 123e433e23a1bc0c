//! How properties name players, points, plays, marks and tags.

use crate::board::{BAR, OFF, Play};
use crate::records::replay::spell;
use trilude_core::Side;

/// The properties that belong to each player, by [`Side::index`].
pub(super) const MOVES: [&str; 2] = ["W", "B"];
pub(super) const MEN: [&str; 2] = ["AW", "AB"];
pub(super) const PLAYERS: [&str; 2] = ["PW", "PB"];
/// Our own property, which names the program whose analysis a game holds.
pub(super) const ANALYST: &str = "AY";
/// Properties of the match, and the tags that they are.
pub(super) const TAGS: [(&str, &str); 7] = [
    ("EV", "Event"),
    ("RO", "Round"),
    ("PC", "Site"),
    ("DT", "EventDate"),
    ("AN", "Transcriber"),
    ("WR", "Player 1 Elo"),
    ("BR", "Player 2 Elo"),
];
/// Each mark, its property on a move and on the cube decision before a throw, and their value.
pub(super) const MARKS: [(&str, [&str; 2], &str); 3] =
    [("?!", ["DO", "DC"], ""), ("?", ["BM", "BC"], "1"), ("??", ["BM", "BC"], "2")];

/// `a` is White's 1-point and Black's 24-point.
pub(super) fn letter(side: Side, place: u8) -> char {
    match (place, side) {
        (BAR, _) => 'y',
        (OFF, _) => 'z',
        (_, Side::First) => char::from(b'a' + place - 1),
        (_, Side::Second) => char::from(b'y' - place),
    }
}

fn place(side: Side, letter: u8) -> Option<u8> {
    match (letter, side) {
        (b'y', _) => Some(BAR),
        (b'z', _) => Some(OFF),
        (b'a'..=b'x', Side::First) => Some(letter - b'a' + 1),
        (b'a'..=b'x', Side::Second) => Some(b'y' - letter),
        _ => None,
    }
}

pub(super) fn write_play(side: Side, play: Play) -> String {
    play.steps().flat_map(|step| [step.from, step.to()]).map(|place| letter(side, place)).collect()
}

/// The play in the usual notation.
pub(super) fn read_play(side: Side, letters: &[u8]) -> Option<String> {
    let (pairs @ ([] | [_] | [_, _] | [_, _, _] | [_, _, _, _]), []) = letters.as_chunks() else {
        return None;
    };
    let steps = pairs.iter().map(|&[from, to]| place(side, from).zip(place(side, to)));
    Some(spell(steps.collect::<Option<Vec<_>>>()?.into_iter()))
}
