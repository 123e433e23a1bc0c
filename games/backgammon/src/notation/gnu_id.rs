//! GNU Backgammon's position ID and match ID: bit fields, low bit first, in Base64.
//!
//! Its player 1 is the bottom player. The IDs do not record beavers or cubeless play.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::label::strip_label;
use crate::board::{BAR, Board, Dice};
use crate::position::{Phase, Position};
use crate::stakes::{Rules, Stakes};
use trilude_core::{Error, Game, Side};

const POSITION_BYTES: usize = 10;
const POSITION_CHARS: usize = 14;
const MATCH_BYTES: usize = 9;

/// A field of the match ID.
#[derive(Clone, Copy)]
struct Field {
    offset: u32,
    width: u32,
}

const CUBE: Field = Field { offset: 0, width: 4 };
const OWNER: Field = Field { offset: 4, width: 2 };
const ROLLER: Field = Field { offset: 6, width: 1 };
const CRAWFORD: Field = Field { offset: 7, width: 1 };
const STATE: Field = Field { offset: 8, width: 3 };
const DECIDER: Field = Field { offset: 11, width: 1 };
const DOUBLED: Field = Field { offset: 12, width: 1 };
const DICE: [Field; 2] = [Field { offset: 15, width: 3 }, Field { offset: 18, width: 3 }];
const LENGTH: Field = Field { offset: 21, width: 15 };
/// By [`Side::index`].
const SCORES: [Field; 2] = [Field { offset: 51, width: 15 }, Field { offset: 36, width: 15 }];
const NO_JACOBY: Field = Field { offset: 66, width: 1 };

const CENTRED: u32 = 3;
/// Values of [`STATE`]. Higher ones are games resigned or dropped.
const PLAYING: u32 = 1;
const OVER: u32 = 2;

impl Field {
    const fn most(self) -> u32 {
        (1 << self.width) - 1
    }

    fn get(self, bits: u128) -> u32 {
        (bits >> self.offset) as u32 & self.most()
    }

    fn put(self, value: impl Into<u32>) -> u128 {
        u128::from(value.into().min(self.most())) << self.offset
    }
}

fn without_label(text: &str) -> &str {
    let labels = ["GNUBGID=", "GNUBGID:", "GNUBGID ", "GNUbg ID:"];
    labels.into_iter().find_map(|label| strip_label(text, label)).unwrap_or(text)
}

/// Whether `text` is meant as a GNU ID, well formed or not.
pub(super) fn resembles(text: &str) -> bool {
    let id = without_label(text).split([':', ' ']).next().unwrap_or_default();
    let is_base64 = id.bytes().all(|c| c.is_ascii_alphanumeric() || c == b'+' || c == b'/');
    is_base64 && (id.len() == POSITION_CHARS || text.contains(':'))
}

/// Reads `POSITION:MATCH`. The position ID alone is enough: the bottom player is then on turn,
/// under `rules`.
pub(super) fn read(text: &str, rules: &Rules) -> Result<Position, Error> {
    let ids = without_label(text);
    let position = match ids.split_once([':', ' ']) {
        None => Position::new(read_board(ids)?, Side::First, Phase::Turn, rules.stakes()),
        Some((men, state)) => {
            let state = state.trim_start_matches([':', ' ']);
            read_match(read_board(men)?, decode(state, MATCH_BYTES, "a match ID")?, rules)
        }
    };
    position.map_err(|reason| Error::position(text, reason))
}

/// Reads a position ID, as the side on roll sees it.
pub fn read_board(id: &str) -> Result<Board, Error> {
    let mut bits = decode(id, POSITION_BYTES, "a position ID")?;
    let mut sides = [[0; BAR as usize + 1]; 2];
    for count in sides.iter_mut().flat_map(|side| &mut side[1..]) {
        *count = bits.trailing_ones() as u8;
        bits >>= *count + 1;
    }
    if bits != 0 {
        return Err(Error::position(id, "the position ID has men beyond its last point"));
    }
    let [opponent, mover] = sides;
    Board::new(&mover, &opponent).map_err(|error| Error::position(id, error))
}

fn read_match(board: Board, bits: u128, rules: &Rules) -> Result<Position, String> {
    let side = |player| if player == 1 { Side::First } else { Side::Second };
    let stakes = Stakes {
        match_length: LENGTH.get(bits),
        score: SCORES.map(|field| field.get(bits)),
        crawford: CRAWFORD.get(bits) == 1,
        jacoby: NO_JACOBY.get(bits) == 0,
        cube: 1 << CUBE.get(bits),
        cube_owner: match OWNER.get(bits) {
            CENTRED => None,
            player @ (0 | 1) => Some(side(player)),
            _ => return Err("the match ID gives the cube to neither player nor the centre".into()),
        },
        ..rules.stakes()
    };
    let phase = match DICE.map(|field| field.get(bits) as u8) {
        _ if STATE.get(bits) > OVER => return Err("the game was resigned or dropped".into()),
        _ if STATE.get(bits) == OVER => Phase::Over,
        _ if DOUBLED.get(bits) == 1 => Phase::Doubled,
        [0, 0] => Phase::Turn,
        [a, b] => Phase::Play(Dice::new(a, b).ok_or(format!("the dice show {a} and {b}"))?),
    };
    Position::new(board, side(ROLLER.get(bits)), phase, stakes)
}

fn decode(id: &str, length: usize, what: &str) -> Result<u128, Error> {
    let mut bytes = [0; 16];
    if STANDARD_NO_PAD.decode_slice(id, &mut bytes) == Ok(length) {
        return Ok(u128::from_le_bytes(bytes));
    }
    let chars = (length * 8).div_ceil(6);
    Err(Error::position(id, format!("{what} is {length} bytes in {chars} Base64 characters")))
}

fn encode(bits: u128, length: usize) -> String {
    STANDARD_NO_PAD.encode(&bits.to_le_bytes()[..length])
}

/// Writes the position ID of a board that is seen by the side on roll.
pub fn write_board(board: Board) -> String {
    let sides = [board.opponent(), board.mover()];
    let counts = sides.into_iter().flat_map(|men| (1..=BAR).map(move |place| men.at(place)));
    let bits = counts.rfold(0, |bits: u128, count| bits << (count + 1) | ((1 << count) - 1));
    encode(bits, POSITION_BYTES)
}

/// Writes `POSITION:MATCH`.
pub fn write(position: &Position) -> String {
    let player = |side| u32::from(side == Side::First);
    let stakes = position.stakes();
    let dice = position.dice().map_or([0, 0], |dice| [dice.high(), dice.low()]);
    let bits = CUBE.put(stakes.cube.ilog2())
        | OWNER.put(stakes.cube_owner.map_or(CENTRED, player))
        | ROLLER.put(player(position.roller()))
        | CRAWFORD.put(stakes.crawford)
        | STATE.put(if position.board().result().is_some() { OVER } else { PLAYING })
        | DECIDER.put(player(position.turn()))
        | DOUBLED.put(position.phase() == Phase::Doubled)
        | DICE[0].put(dice[0])
        | DICE[1].put(dice[1])
        | LENGTH.put(stakes.match_length)
        | SCORES[0].put(stakes.score[0])
        | SCORES[1].put(stakes.score[1])
        | NO_JACOBY.put(!stakes.jacoby);
    format!("{}:{}", write_board(position.board()), encode(bits, MATCH_BYTES))
}
