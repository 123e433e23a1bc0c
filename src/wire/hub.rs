//! English checkers in Hub's spelling.

use trilude_protocols::hub::Info;

use crate::{Analysis, Error, Game, Score, Side};
use trilude_checkers::board::{Board, Piece};
use trilude_checkers::{Move, Position};

/// Scores in men: a win in n plies is this less n hundredths.
const WIN: f64 = 100.0;
/// Table wins stay under 90, from where clients count plies to the end of the game.
const TABLE_WIN: f64 = 80.0;

/// How a position string lies on the board. Moves use the usual square numbers in both frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Frame {
    /// pydraughts': turned half round with the colours swapped, so that `W` moves first.
    #[default]
    Turned,
    /// Squares 1 to 32 in order, and `B` is Black.
    Plain,
}

impl Frame {
    pub const NAMES: &[&str] = &["turned", "plain"];

    /// The side that the letter `b` stands for.
    fn lettered_b(self) -> Side {
        if self == Self::Plain { Side::First } else { Side::Second }
    }

    fn squares(self) -> impl Iterator<Item = u8> {
        (1..=32).map(move |nth| if self == Self::Plain { nth } else { 33 - nth })
    }

    pub fn read(self, text: &str) -> Result<Position, Error> {
        let refuse = |reason: String| Error::position(text, reason);
        let side = |letter: char| match letter.to_ascii_lowercase() {
            'b' => Ok(self.lettered_b()),
            'w' => Ok(!self.lettered_b()),
            _ => Err(refuse(format!("{letter:?} is not a side or a piece"))),
        };
        let letters: Vec<char> = text.chars().collect();
        if letters.len() != 33 {
            return Err(refuse("English checkers takes the side to move and 32 squares".into()));
        }
        let mut pieces = Vec::new();
        for (square, &letter) in self.squares().zip(&letters[1..]).filter(|&(_, &c)| c != 'e') {
            pieces.push((square, Piece { side: side(letter)?, king: letter.is_ascii_uppercase() }));
        }
        Board::from_pieces(pieces, side(letters[0])?).map(Position::new).map_err(refuse)
    }

    pub fn write(self, board: &Board) -> String {
        let letter = |side: Side, capital: bool| {
            let letter = if side == self.lettered_b() { 'b' } else { 'w' };
            if capital { letter.to_ascii_uppercase() } else { letter }
        };
        let square = |n| board.piece_at(n).map_or('e', |piece| letter(piece.side, piece.king));
        std::iter::once(letter(board.turn(), true)).chain(self.squares().map(square)).collect()
    }
}

/// Writes `from-to`, or for a capture `from x to` and then the captured squares.
pub fn write_move(mv: Move) -> String {
    let captured: String = mv.captured().map(|square| format!("x{square}")).collect();
    let joint = if mv.is_capture() { 'x' } else { '-' };
    format!("{}{joint}{}{captured}", mv.from(), mv.to())
}

/// Reads a legal move. Captured squares come in any order, and may be left out if that is clear.
pub fn read_move(position: &Position, text: &str) -> Result<Move, Error> {
    let squares: Result<Vec<u8>, _> = text.split(['-', 'x', 'X']).map(str::parse::<u8>).collect();
    let mut squares = squares.map_err(|_| Error::mv(text, "expected squares joined by - or x"))?;
    if squares.len() <= 2 {
        return position.parse_move(text);
    }
    squares[2..].sort_unstable();
    let is_meant = |mv: &Move| {
        [mv.from(), mv.to()].into_iter().chain(mv.captured()).eq(squares.iter().copied())
    };
    let legal = position.moves();
    legal.iter().copied().find(is_meant).ok_or_else(|| {
        let legal: Vec<_> = legal.into_iter().map(write_move).collect();
        Error::mv(text, format!("the legal moves are: {}", legal.join(" ")))
    })
}

/// A progress report on the best line.
pub fn info(analysis: &Analysis<Move>) -> Option<Info> {
    let line = analysis.lines.first()?;
    let sooner = |base: f64, plies: u32| base - f64::from(plies.min(999)) / 100.0;
    let score = match line.score {
        Score::Win(plies) => sooner(WIN, plies),
        Score::Loss(plies) => -sooner(WIN, plies),
        Score::TableWin(mtc) => sooner(TABLE_WIN, mtc.unwrap_or(u32::MAX)),
        Score::TableLoss(mtc) => -sooner(TABLE_WIN, mtc.unwrap_or(u32::MAX)),
        score => f64::from(score.centi()) / 100.0,
    };
    Some(Info {
        depth: Some(analysis.depth),
        score: Some(score),
        nodes: Some(analysis.nodes),
        time: Some(analysis.elapsed),
        mnps: Some(analysis.nodes_per_second() as f64 / 1e6),
        pv: line.moves.iter().copied().map(write_move).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turned_frame_is_what_pydraughts_sends() {
        for (fen, sent) in [
            ("startpos", "Wbbbbbbbbbbbbeeeeeeeewwwwwwwwwwww"),
            ("W:WK27,K23:BK28,12", "BeeeeWBeeeBeeeeeeeeeeweeeeeeeeeee"),
            ("B:W6,14,22:B1", "Weeeeeeeeeebeeeeeeebeeeeeeebeeeew"),
        ] {
            let position = Position::parse(fen, &()).unwrap();
            assert_eq!(Frame::Turned.write(position.board()), sent);
            assert_eq!(Frame::Turned.read(sent).unwrap().board(), position.board());
        }
    }

    #[test]
    fn captured_squares_come_in_any_order() {
        let position = Position::parse("B:W6,14,22:B1", &()).unwrap();
        for text in ["1x26x22x6x14", "01x26x06x14x22", "1x26"] {
            assert_eq!(write_move(read_move(&position, text).unwrap()), "1x26x6x14x22");
        }
        assert!(read_move(&position, "1x26x6x14").is_err());
    }
}
