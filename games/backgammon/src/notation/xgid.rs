//! The XGID: `XGID=men:cube:owner:turn:dice:score:score:rules:length:limit`.
//!
//! Nothing is mirrored when the top player is on turn: capitals, owner 1 and the first score
//! always mean the bottom player.

use super::label::strip_label;
use super::throw::read_dice;
use crate::board::{BAR, Board};
use crate::position::{Phase, Position};
use crate::stakes::{HIGHEST_CUBE, Rules, Stakes};
use trilude_core::{Error, Side, with};

const LABEL: &str = "XGID=";
const PLACES: usize = BAR as usize + 1;
/// The bits of the rules field: the first in a match, the other two in money play.
const CRAWFORD: u32 = 1;
const JACOBY: u32 = 1;
const BEAVERS: u32 = 2;

/// Whether `text` is meant as an XGID, well formed or not.
pub(super) fn resembles(text: &str) -> bool {
    let men = text.split(':').next().unwrap_or_default();
    let is_men = men.len() == PLACES && men.bytes().all(|c| c == b'-' || c.is_ascii_alphabetic());
    is_men || strip_label(text, LABEL).is_some() || text.matches(':').count() >= 8
}

/// Reads an XGID. The men alone are enough: the bottom player is then on turn, under `rules`.
pub(super) fn read(text: &str, rules: &Rules) -> Result<Position, Error> {
    let body = strip_label(text, LABEL).unwrap_or(text);
    let mut fields: Vec<_> = body.splitn(11, ':').map(str::trim).collect();
    if fields.len() == 9 {
        // Early XGIDs end before the cube's limit.
        fields.push("10");
    }
    let bottom = read_men(fields[0])?;
    let position = match fields[1..] {
        [] => Position::new(bottom, Side::First, Phase::Turn, rules.stakes()),
        [cube, owner, turn, dice, first, second, flags, length, limit] => {
            let roller = read_side(turn)
                .ok_or_else(|| Error::position(turn, "the turn is 1 (bottom) or -1 (top)"))?;
            let flags = read_number(flags, "the rules field", JACOBY | BEAVERS)?;
            let stakes = with!(
                rules.stakes(),
                match_length = read_number(length, "the match length", u32::MAX)?,
                score = [read_score(first)?, read_score(second)?],
                crawford = flags & CRAWFORD != 0,
                jacoby = flags & JACOBY != 0,
                beavers = flags & BEAVERS != 0,
                cube = read_cube(cube, "the cube's logarithm")?,
                cube_owner = read_owner(owner)?,
                cube_limit = read_cube(limit, "the logarithm of the cube's limit")?,
            );
            let board = if roller == Side::First { bottom } else { bottom.flip() };
            Position::new(board, roller, read_phase(dice)?, stakes)
        }
        _ => Err("an XGID has 10 fields, separated by colons".into()),
    };
    position.map_err(|reason| Error::position(text, reason))
}

/// The board as the bottom player sees it.
fn read_men(text: &str) -> Result<Board, Error> {
    let refuse = |reason: String| Error::position(text, reason);
    let length = text.chars().count();
    if length != PLACES {
        return Err(refuse(format!("an XGID's men take {PLACES} characters, not {length}")));
    }
    let (mut bottom, mut top) = ([0; PLACES], [0; PLACES]);
    for (place, letter) in text.chars().enumerate() {
        match letter {
            '-' => {}
            'A'..='O' if place > 0 => bottom[place] = letter as u8 - b'A' + 1,
            'a'..='o' if place < PLACES - 1 => top[PLACES - 1 - place] = letter as u8 - b'a' + 1,
            'A'..='O' | 'a'..='o' => return Err(refuse(format!("{letter} is on the wrong bar"))),
            _ => return Err(refuse(format!("{letter:?} is not -, A to O or a to o"))),
        }
    }
    Board::new(&bottom, &top).map_err(|error| refuse(error.to_string()))
}

fn read_number(text: &str, what: &str, most: u32) -> Result<u32, Error> {
    match text.parse() {
        Ok(number) if number <= most => Ok(number),
        Ok(_) => Err(Error::position(text, format!("{what} is at most {most}"))),
        Err(_) => Err(Error::position(text, format!("{what} must be a whole number from 0 up"))),
    }
}

fn read_score(text: &str) -> Result<u32, Error> {
    read_number(text, "a score", u32::MAX)
}

fn read_cube(text: &str, what: &str) -> Result<u32, Error> {
    read_number(text, what, HIGHEST_CUBE.ilog2()).map(|log| 1 << log)
}

fn read_side(text: &str) -> Option<Side> {
    match text {
        "1" => Some(Side::First),
        "-1" => Some(Side::Second),
        _ => None,
    }
}

fn read_owner(text: &str) -> Result<Option<Side>, Error> {
    match read_side(text) {
        None if text != "0" => Err(Error::position(text, "the cube's owner is 1, 0 or -1")),
        owner => Ok(owner),
    }
}

fn read_phase(text: &str) -> Result<Phase, Error> {
    match text {
        "00" | "0" => Ok(Phase::Turn),
        "D" | "d" => Ok(Phase::Doubled),
        _ => read_dice(text).map(Phase::Play).ok_or_else(|| {
            Error::position(text, "the dice are two digits from 1 to 6, 00, or D for a double")
        }),
    }
}

pub fn write(position: &Position) -> String {
    let board = position.board_of(Side::First);
    let letter = |place| match (board.mover().at(place), board.opponent().at(BAR - place)) {
        (men @ 1.., _) if place > 0 => char::from(b'A' + men - 1),
        (_, men @ 1..) if place < BAR => char::from(b'a' + men - 1),
        _ => '-',
    };
    let men: String = (0..=BAR).map(letter).collect();
    let sign = |side| if side == Side::First { 1 } else { -1 };
    let dice = match position.phase() {
        Phase::Play(dice) => dice.to_string(),
        Phase::Doubled => "D".into(),
        _ => "00".into(),
    };
    let stakes = position.stakes();
    let Stakes { match_length, score: [first, second], .. } = stakes;
    let flags = u32::from(stakes.crawford) * CRAWFORD
        + u32::from(stakes.jacoby) * JACOBY
        + u32::from(stakes.beavers) * BEAVERS;
    let (cube, limit) = (stakes.cube.ilog2(), stakes.cube_limit.ilog2());
    let (owner, turn) = (stakes.cube_owner.map_or(0, sign), sign(position.roller()));
    format!(
        "{LABEL}{men}:{cube}:{owner}:{turn}:{dice}:{first}:{second}:{flags}:{match_length}:{limit}"
    )
}
