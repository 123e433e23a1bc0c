//! What the engine knows without searching: its endgame tables and its book.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::score::TABLE_WIN;
use crate::board::{Board, MAX_PIECES};
use crate::book::Book;
use crate::endgame::{Tables, Wdl};
use crate::{Move, Position};
use trilude_core::{Error, Line, OptionSpec, OptionValue, Request};

const DEFAULT_VARIETY: i32 = 4;
/// A search this deep takes about as long as decoding a block of a table.
const LOAD_DEPTH: i32 = 5;
const ALL_PIECES: u32 = 2 * MAX_PIECES;

pub const OPTIONS: [OptionSpec; 6] = [
    OptionSpec::TABLES,
    OptionSpec::number("TableCache", Tables::DEFAULT_CACHE_MIB as i64, 1, 65_536),
    OptionSpec::number("TablePieces", ALL_PIECES as i64, 0, ALL_PIECES as i64),
    OptionSpec::switch("OwnBook", false),
    OptionSpec::text("BookFile"),
    OptionSpec::number("BookVariety", DEFAULT_VARIETY as i64, 0, 100),
];

pub struct Knowledge {
    pub tables: Tables,
    folder: PathBuf,
    cache_mib: usize,
    /// Tables of more pieces than this are not used.
    pub pieces: u32,
    use_book: bool,
    /// The user's book, in place of the built-in one.
    book: Option<Arc<Book>>,
    /// How much worse than the best a book move may score.
    variety: i32,
}

impl Default for Knowledge {
    fn default() -> Self {
        Self {
            tables: Tables::default(),
            folder: PathBuf::new(),
            cache_mib: Tables::DEFAULT_CACHE_MIB,
            pieces: ALL_PIECES,
            use_book: false,
            book: None,
            variety: DEFAULT_VARIETY,
        }
    }
}

impl Knowledge {
    /// Sets one of [`OPTIONS`].
    pub fn apply_option(&mut self, name: &str, value: OptionValue) -> Result<(), Error> {
        match (name, value) {
            ("Tables", OptionValue::Text(folder)) => self.open(folder.into(), self.cache_mib),
            ("TableCache", OptionValue::Number(mib)) => {
                self.open(self.folder.clone(), mib as usize)
            }
            ("TablePieces", OptionValue::Number(pieces)) => self.pieces = pieces as u32,
            ("OwnBook", OptionValue::Switch(on)) => self.use_book = on,
            ("BookFile", OptionValue::Text(path)) if path.is_empty() => self.book = None,
            ("BookFile", OptionValue::Text(path)) => {
                let book =
                    Book::load(Path::new(&path)).map_err(|why| Error::setting(&path, why))?;
                self.book = Some(book.into());
            }
            ("BookVariety", OptionValue::Number(margin)) => self.variety = margin as i32,
            _ => return Err(Error::setting(name, "no such option")),
        }
        Ok(())
    }

    fn open(&mut self, folder: PathBuf, cache_mib: usize) {
        self.tables = Tables::open(&folder, cache_mib);
        (self.folder, self.cache_mib) = (folder, cache_mib);
    }

    /// A book move, unless the request is for analysis.
    pub fn book_line(
        &self,
        board: &Board,
        request: &Request<Move>,
        seed: u64,
    ) -> Option<Line<Move>> {
        let analysing =
            request.lines > 1 || !request.only.is_empty() || request.limits.is_unlimited();
        if !self.use_book || analysing {
            return None;
        }
        self.book.clone().unwrap_or_else(Book::embedded).choose(board, self.variety, seed)
    }

    /// How a search of `position` is to use the tables.
    pub fn prober(&self, position: &Position, timed: bool) -> Prober<'_> {
        // With the root's own material, the tables would give every move that keeps the result
        // the same score, and nothing would lead on.
        let below_root = position.board().piece_count() - 1;
        let pieces = self.pieces.min(self.tables.max_pieces()).min(below_root);
        Prober { tables: &self.tables, pieces, timed }
    }
}

/// The tables as a search sees them.
#[derive(Clone, Copy)]
pub struct Prober<'a> {
    tables: &'a Tables,
    pieces: u32,
    /// On a clock, shallow nodes do without what is not cached. Otherwise searches must repeat exactly.
    timed: bool,
}

impl Prober<'_> {
    pub fn switch_off(&mut self) {
        self.pieces = 0;
    }

    /// The score of a board at this ply with this depth left, if the tables have it.
    #[inline]
    pub fn score(&self, board: &Board, ply: usize, depth: i32) -> Option<i32> {
        if board.piece_count() > self.pieces {
            return None;
        }
        Some(match self.tables.peek(board, depth >= LOAD_DEPTH || !self.timed)? {
            Wdl::Win => TABLE_WIN - ply as i32,
            Wdl::Draw => 0,
            Wdl::Loss => ply as i32 - TABLE_WIN,
        })
    }
}
