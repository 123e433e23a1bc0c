//! The engine as self-play and duels use it.

use std::path::Path;

use anyhow::Result;
use trilude_checkers::Engine;
use trilude_checkers::board::Board;
use trilude_checkers::endgame::Wdl;
use trilude_core::Engine as _;

use crate::pool;

/// A small table is quick to clear between games and stays in the processor's cache.
const HASH_MIB: &str = "1";
/// Searches use no larger tables than these. A net that never has to win an ending by itself
/// does not learn how.
pub const SEARCH_PIECES: u32 = 4;
/// Enough for all the six-piece positions that games reach,
const TABLE_CACHE_MIB: usize = 2048;
/// but the threads together take no more than this.
const ALL_TABLE_CACHES_MIB: usize = 8192;

pub fn engine(tables: Option<&Path>) -> Result<Engine> {
    let mut engine = Engine::default();
    engine.set_option("Hash", HASH_MIB)?;
    engine.set_option("TablePieces", &SEARCH_PIECES.to_string())?;
    if let Some(tables) = tables {
        let cache = TABLE_CACHE_MIB.min(ALL_TABLE_CACHES_MIB.div_ceil(pool::threads()));
        engine.set_option("TableCache", &cache.to_string())?;
        engine.set_option("Tables", &tables.to_string_lossy())?;
    }
    Ok(engine)
}

/// What the engine's tables say that the side to move scores: 0, 0.5 or 1.
pub fn table_result(engine: &Engine, board: &Board) -> Option<f32> {
    let tables = engine.tables();
    let wdl = (board.piece_count() <= tables.max_pieces()).then(|| tables.wdl(board).ok())??;
    Some(match wdl {
        Wdl::Loss => 0.0,
        Wdl::Draw => 0.5,
        Wdl::Win => 1.0,
    })
}
