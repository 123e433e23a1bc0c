//! OpenGammon's ID: `white:black:cube:dice:colour:state:score:score:length:move:men`.
//!
//! It is only read. Black is the bottom player, and the points have Black's numbers. The colour is
//! that of the player who acted last.

use super::label::strip_label;
use super::throw::read_dice;
use crate::board::{BAR, Board};
use crate::position::{Phase, Position};
use crate::stakes::{HIGHEST_CUBE, Rules, Stakes};
use crate::variant::Variant;
use trilude_core::{Error, Side, with};

fn without_label(text: &str) -> Option<&str> {
    ["OGID=", "OGID:"].into_iter().find_map(|label| strip_label(text, label))
}

/// Whether `text` is meant as an OGID, well formed or not.
pub(super) fn resembles(text: &str) -> bool {
    let cube = text.split(':').nth(2).unwrap_or_default().trim();
    without_label(text).is_some() || matches!(cube.as_bytes(), [b'?'..=b'Z', b'0'..=b'9', _, ..])
}

/// Reads an OGID. One that ends before the match's length is played under `rules`.
pub(super) fn read(text: &str, rules: &Rules) -> Result<Position, Error> {
    let body = without_label(text).unwrap_or(text);
    let fields: Vec<_> = body.splitn(12, ':').map(str::trim).collect();
    if !(3..=11).contains(&fields.len()) {
        return Err(Error::position(text, "an OGID has 3 to 11 fields, separated by colons"));
    }
    let field = |index: usize| fields.get(index).copied().unwrap_or_default();
    let bottom = Board::new(&read_men(field(1), Side::First)?, &read_men(field(0), Side::Second)?);
    let bottom = bottom.map_err(|error| Error::position(text, error))?;
    let terms = match field(8) {
        "" => rules.stakes(),
        length => read_match(length, [field(7), field(6)], rules)?,
    };
    let variant = if field(10) == "3" { Variant::Hypergammon } else { terms.variant };
    let (stakes, is_offered) = read_cube(field(2), with!(terms, variant))?;
    let acted = match field(4) {
        "" => None,
        "B" => Some(Side::First),
        "W" => Some(Side::Second),
        other => return Err(Error::position(other, "the colour is W or B")),
    };
    let phase = match (field(3), field(5)) {
        (_, "G" | "F") => Phase::Over,
        _ if is_offered => Phase::Doubled,
        ("" | "00", _) => Phase::Turn,
        (dice, _) => Phase::Play(
            read_dice(dice)
                .ok_or_else(|| Error::position(dice, "the dice are two digits from 1 to 6"))?,
        ),
    };
    let roller = match (phase, acted) {
        (Phase::Turn, _) if field(5) == "IW" => Side::Second,
        (Phase::Doubled, Some(doubler)) => doubler,
        (_, Some(acted)) => !acted,
        (_, None) => Side::First,
    };
    let board = if roller == Side::First { bottom } else { bottom.flip() };
    Position::new(board, roller, phase, stakes).map_err(|reason| Error::position(text, reason))
}

/// One side's men in its own numbering, from a character for each.
fn read_men(text: &str, side: Side) -> Result<[u8; 26], Error> {
    const BORNE_OFF: u8 = BAR + 1;
    let mut men = [0u8; 26];
    for letter in text.chars() {
        let place = match (letter.to_digit(27).map(|digit| digit as u8), side) {
            (None, _) => {
                return Err(Error::position(text, format!("{letter:?} is not 0 to 9 or a to q")));
            }
            (Some(BORNE_OFF), _) => continue,
            (Some(place), Side::First) => place,
            (Some(place), Side::Second) => BAR - place,
        };
        if place == 0 {
            return Err(Error::position(text, format!("{letter} is the other side's bar")));
        }
        men[usize::from(place)] = men[usize::from(place)].saturating_add(1);
    }
    Ok(men)
}

fn read_match(length: &str, score: [&str; 2], rules: &Rules) -> Result<Stakes, Error> {
    let digits = length.find(|c: char| !c.is_ascii_digit()).unwrap_or(length.len());
    let (points, suffix) = length.split_at(digits);
    let (Ok(match_length), "" | "C" | "L" | "G") =
        (points.parse(), suffix.trim_end_matches(|c: char| c.is_ascii_digit()))
    else {
        return Err(Error::position(length, "the length is a number, then C, L or nothing"));
    };
    let [first, second] = score.map(|points| match points {
        "" => Ok(0),
        _ => points.parse().map_err(|_| Error::position(points, "a score is a whole number")),
    });
    Ok(with!(rules.stakes(), match_length, score = [first?, second?], crawford = suffix == "C"))
}

/// The stakes with this cube, and whether a double is on offer.
fn read_cube(text: &str, terms: Stakes) -> Result<(Stakes, bool), Error> {
    let refuse = || Error::position(text, "the cube is its owner, logarithm and state, as in W1N");
    let [owner, log @ .., state] = text.as_bytes() else { return Err(refuse()) };
    let log = str::from_utf8(log).ok().and_then(|log| log.parse::<u32>().ok());
    let cube = 1 << log.filter(|&log| log <= HIGHEST_CUBE.ilog2()).ok_or_else(refuse)?;
    let stakes = match owner {
        b'B' => with!(terms, cube, cube_owner = Some(Side::First)),
        b'W' => with!(terms, cube, cube_owner = Some(Side::Second)),
        b'N' | b'?' => with!(terms, cube, cube_owner = None),
        b'D' if terms.crawford => with!(terms, cube, cube_owner = None),
        // A dead cube.
        b'D' => with!(terms, cube, cube_owner = None, cube_limit = cube),
        _ => return Err(refuse()),
    };
    match state {
        b'N' | b'T' | b'O' => Ok((stakes, *state == b'O')),
        b'P' => Err(Error::position(text, "the double was passed, and the game is over")),
        _ => Err(refuse()),
    }
}
