//! The pieces of a checkers position, and its value in the endgame tables.

use std::path::Path;

use trilude_checkers::endgame::{self, Miss, Wdl};
use trilude_checkers::{Move, Position};
use trilude_core::{Game, Side};

/// A man or a king, and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// From 1 to 32, as in PDN.
    pub square: u8,
    pub side: Side,
    pub is_king: bool,
}

/// The pieces on the board, in the order of their squares.
///
/// ```
/// use trilude::{Game, Side, checkers};
///
/// let pieces = checkers::pieces(&checkers::Position::parse("B:WK32:B1", &())?);
/// let facts: Vec<_> = pieces.iter().map(|piece| (piece.square, piece.side, piece.is_king)).collect();
/// assert_eq!(facts, [(1, Side::First, false), (32, Side::Second, true)]);
/// # Ok::<(), trilude::Error>(())
/// ```
pub fn pieces(position: &Position) -> Vec<Piece> {
    let on = |square| {
        let piece = position.board().piece_at(square)?;
        Some(Piece { square, side: piece.side, is_king: piece.king })
    };
    (1..=32).filter_map(on).collect()
}

/// A result with best play, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TableValue {
    pub wdl: Wdl,
    /// The plies up to and including the next capture or man's move; 0 for a draw. `None` where
    /// the MTC file is absent.
    pub mtc: Option<u32>,
}

impl TableValue {
    fn new(value: endgame::Value) -> Self {
        Self { wdl: value.wdl, mtc: value.mtc }
    }
}

/// What the tables say of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Probe {
    pub value: TableValue,
    /// Whether the 40-move rule would draw the game before the conversion.
    pub is_too_slow: bool,
    /// Each move and its value for the mover, best first. A capture that leads beyond the tables
    /// is left out.
    pub moves: Vec<(Move, TableValue)>,
    /// Best play up to the conversion. Empty where the MTC file is absent.
    pub line: Vec<Move>,
}

/// Why the tables have no answer.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct ProbeError(Miss);

impl ProbeError {
    /// Whether the table has not been built, rather than being damaged.
    pub fn is_absence(&self) -> bool {
        self.0.is_absence()
    }
}

/// Endgame tables. The default is the built-in ones, of up to 4 pieces.
///
/// ```
/// use trilude::checkers::{Position, Tables, Wdl};
/// use trilude::Game;
///
/// let first_position = Position::parse("W:WK23,K27:B12,K28", &())?;
/// let probe = Tables::default().probe(&first_position)?;
/// assert_eq!(probe.value.wdl, Wdl::Win);
/// assert_eq!(probe.moves[0].1, probe.value);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Tables(pub(crate) endgame::Tables);

impl Tables {
    /// The built-in tables, and those that `trilude checkers tables build --tables FOLDER` made.
    pub fn open(folder: impl AsRef<Path>) -> Self {
        Self(endgame::Tables::open(folder.as_ref(), endgame::Tables::DEFAULT_CACHE_MIB))
    }

    /// Looks a position up.
    pub fn probe(&self, position: &Position) -> Result<Probe, ProbeError> {
        self.look_up(position).map_err(ProbeError)
    }

    /// The files that were found damaged since the last call.
    pub fn take_warnings(&self) -> Vec<String> {
        self.0.take_warnings()
    }

    fn look_up(&self, position: &Position) -> Result<Probe, Miss> {
        let (tables, board) = (&self.0, position.board());
        let value = tables.value(board)?;
        let mut moves = position.moves();
        let ranked = match tables.rank(position, &moves) {
            // One capture may win by the tables while another leads beyond them.
            Err(miss) if miss.is_absence() && board.has_capture() => {
                moves.retain(|&mv| tables.wdl(&board.after(mv)).is_ok());
                tables.rank(position, &moves)?
            }
            ranked => ranked?,
        };
        let line = ranked.first().zip(value.mtc).map_or_else(Vec::new, |(best, mtc)| {
            let rest = tables.best_play(board.after(best.mv));
            [best.mv].into_iter().chain(rest).take(mtc.max(1) as usize).collect()
        });
        Ok(Probe {
            value: TableValue::new(value),
            is_too_slow: value.is_too_slow(position),
            moves: ranked.iter().map(|ranked| (ranked.mv, TableValue::new(ranked.value))).collect(),
            line,
        })
    }
}
