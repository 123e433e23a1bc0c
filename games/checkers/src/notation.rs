//! PDN's text for boards and moves, and plain-text diagrams.

use std::fmt::{self, Write as _};
use std::str::FromStr;

use super::Move;
use super::board::{Board, Piece};
use super::movegen::find_route;
use super::squares::{self, Bits, column_and_row};
use trilude_core::{Error, Side};

const LETTERS: [char; 2] = ['B', 'W'];

/// Reads a FEN, bare or in its tag; `startpos`; or the moves from the start, as a ballot is named.
impl FromStr for Board {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let fen = untagged(text).trim().trim_matches('"').trim_end_matches('.');
        if fen.starts_with(|c: char| c.is_ascii_digit()) {
            return after_moves(fen);
        }
        if fen.eq_ignore_ascii_case("startpos") {
            return Ok(Self::START);
        }
        let fields: Vec<_> = fen.splitn(4, ':').map(str::trim).collect();
        let [turn, first, second] = fields[..] else {
            return Err(Error::position(
                text,
                "expected a FEN such as B:W18,K10:B12,K22, or moves",
            ));
        };
        let turn = match split_side(turn) {
            Some((side, "")) => side,
            _ if turn == "?" => Side::First,
            _ => return Err(Error::position(turn, "the side to move is B or W")),
        };
        let mut pieces = Vec::new();
        if read_list(first, &mut pieces)? == read_list(second, &mut pieces)? {
            return Err(Error::position(second, "expected one list for B and one for W"));
        }
        Self::from_pieces(pieces, turn).map_err(|reason| Error::position(text, reason))
    }
}

/// The value of the FEN tag in `text`, whatever other tags stand around it; or else all of `text`.
fn untagged(text: &str) -> &str {
    let value = text.split('[').find_map(|tag| {
        let (name, rest) = tag.trim_start().split_at_checked("FEN".len())?;
        let value = rest.split(']').next().filter(|_| name.eq_ignore_ascii_case("FEN"))?;
        Some(value.trim_matches(|c: char| c.is_whitespace() || "\":“”".contains(c)))
    });
    value.unwrap_or(text)
}

/// The board after moves from the start, with or without their numbers.
fn after_moves(text: &str) -> Result<Board, Error> {
    let text = text.replace('–', "-").replace('×', "x").replace(" - ", "-").replace("- ", "-");
    let is_separator = |c: char| c.is_whitespace() || ",;*!?".contains(c);
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let pieces = text.split(is_separator).flat_map(|word| word.split_inclusive('.'));
    let mut board = None;
    for piece in pieces.filter(|piece| !piece.is_empty()) {
        if piece.strip_suffix('.').is_some_and(is_number) {
            continue;
        }
        let before = board.unwrap_or(Board::START);
        let mv = before.parse_move(piece.trim_end_matches('.')).map_err(|error| match error {
            Error::Move { token, reason, .. } => Error::position(&token, reason),
            other => other,
        })?;
        board = Some(before.after(mv));
    }
    board.ok_or_else(|| Error::position(&text, "expected moves such as 11-15 23-19 8-11"))
}

fn split_side(text: &str) -> Option<(Side, &str)> {
    let black = text.strip_prefix(['B', 'b']).map(|rest| (Side::First, rest));
    black.or_else(|| text.strip_prefix(['W', 'w']).map(|rest| (Side::Second, rest)))
}

/// Reads one colour's list, such as `W18,K10,21-24`.
fn read_list(list: &str, pieces: &mut Vec<(u8, Piece)>) -> Result<Side, Error> {
    let (side, items) = split_side(list)
        .ok_or_else(|| Error::position(list, "a list of pieces starts with B or W"))?;
    for item in items.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let range = item.strip_prefix(['K', 'k']);
        let piece = Piece { side, king: range.is_some() };
        let range = range.unwrap_or(item);
        let (low, high) = range.split_once('-').unwrap_or((range, range));
        match (read_square(low), read_square(high)) {
            (Some(low), Some(high)) if low <= high => {
                pieces.extend((low..=high).map(|square| (square, piece)));
            }
            _ => return Err(Error::position(item, "expected a square from 1 to 32")),
        }
    }
    Ok(side)
}

fn read_square(text: &str) -> Option<u8> {
    text.trim().parse().ok().filter(|square| (1..=32).contains(square))
}

/// Writes the FEN.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(LETTERS[self.turn.index()])?;
        for side in [Side::Second, Side::First] {
            write!(f, ":{}", LETTERS[side.index()])?;
            for (nth, square) in squares::numbers(self.pieces(side)).enumerate() {
                let comma = if nth > 0 { "," } else { "" };
                let king = if self.kings & squares::bit(square) != 0 { "K" } else { "" };
                write!(f, "{comma}{king}{square}")?;
            }
        }
        Ok(())
    }
}

impl Move {
    /// The squares that the piece stands on in turn, from the first to the last.
    #[doc(hidden)]
    pub fn route(self) -> Vec<u8> {
        if !self.is_capture() {
            return vec![self.from(), self.to()];
        }
        let mut route = Vec::new();
        find_route(self.origin_index(), self.target_index(), self.taken(), &mut route);
        route
    }
}

impl Board {
    /// Writes a legal move, with every landing square if another move shares both its ends.
    pub fn format_move(&self, mv: Move) -> String {
        let is_twin = |other: &Move| *other != mv && ends(*other) == ends(mv);
        if mv.from() == mv.to() || self.moves().iter().any(is_twin) {
            mv.route().iter().map(u8::to_string).collect::<Vec<_>>().join("x")
        } else {
            format!("{mv:?}")
        }
    }

    /// Reads a move as its two ends or its whole route. Any of `-`, `x` and `:` joins squares.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let route: Option<Vec<_>> = text.split(['-', 'x', 'X', ':']).map(read_square).collect();
        let Some(route @ [from, .., to]) = route.as_deref() else {
            return Err(Error::mv(text, "expected squares from 1 to 32, as in 11-15 or 15x22"));
        };
        let moves = self.moves();
        let mut fitting: Vec<_> =
            moves.iter().copied().filter(|&mv| ends(mv) == (*from, *to)).collect();
        // Two squares that are one jump apart are also that jump's whole route.
        let jumped = jumped_by(route);
        if route.len() > 2 || fitting.iter().any(|mv| Some(mv.taken()) == jumped) {
            fitting.retain(|mv| Some(mv.taken()) == jumped);
        }
        let list = |moves: &[Move], joint: &str| {
            moves.iter().map(|&mv| self.format_move(mv)).collect::<Vec<_>>().join(joint)
        };
        let reason = match fitting[..] {
            [mv] => return Ok(mv),
            [] if moves.is_empty() => "there is no legal move".into(),
            [] if self.has_capture() => format!("a capture is due: {}", list(&moves, " or ")),
            [] => format!("the legal moves are {}", list(&moves, " ")),
            _ => format!("it could be {}", list(&fitting, " or ")),
        };
        Err(Error::mv(text, reason))
    }

    /// The pieces beside a key to the square numbers. Capitals are kings.
    pub fn diagram(&self) -> String {
        let mut cells = [[None; 8]; 8];
        for square in 1..=32 {
            let (column, row) = column_and_row(square);
            cells[row][column] = Some(square);
        }
        let letter = |square| match self.piece_at(square) {
            Some(Piece { side, king: true }) => LETTERS[side.index()],
            Some(Piece { side, king: false }) => LETTERS[side.index()].to_ascii_lowercase(),
            None => '.',
        };
        let mut text = String::new();
        for row in cells {
            let pieces = row.map(|cell| format!(" {}", cell.map_or(' ', letter)));
            let key = row.map(|cell| cell.map_or("  ".into(), |square| format!("{square:2}")));
            text += format!("{}     {}", pieces.concat(), key.concat()).trim_end();
            text.push('\n');
        }
        text
    }
}

fn ends(mv: Move) -> (u8, u8) {
    (mv.from(), mv.to())
}

/// The squares that a route jumps over, if each of its legs is a jump over a new one.
fn jumped_by(route: &[u8]) -> Option<Bits> {
    route.windows(2).try_fold(0, |jumped: Bits, leg| {
        let [from, to] = [leg[0], leg[1]].map(|square| squares::bit(square).trailing_zeros());
        let over = 1 << from.midpoint(to);
        (matches!(from.abs_diff(to), 8 | 10) && jumped & over == 0).then_some(jumped | over)
    })
}
