//! Keeps the analysis of each game in a file of its own.
//!
//! A game is known by its start and moves, so it is found again under any file name or format.

use std::io;
use std::path::{Path, PathBuf};

use trilude_backgammon::records::Record;
use trilude_core::job::{derive_seed, write_atomically};
use trilude_core::sealed::Format;

use crate::Game;

/// The body is LZ4 of JSON: the key, and then the note on each move. The version changes with the
/// notes' shape, and with the way in which they are found.
const FORMAT: Format = Format { name: "game analysis", magic: *b"TBGA", version: 1 };

/// The note on each move, as a record's tag holds it.
pub(super) type Notes = Vec<Option<String>>;

/// The place of one game's analysis.
pub(super) struct Slot {
    path: PathBuf,
    key: String,
}

/// A game's start and moves.
pub(super) fn game_text(game: &Record) -> String {
    let moves: Vec<_> = game.main.moves().collect();
    format!("{} {}\n", game.start, game.start.format_line(&moves).join(","))
}

impl Slot {
    /// `signature` tells analysts apart.
    pub fn new(folder: &Path, signature: &str, game: &Record) -> Self {
        let key = format!("{signature} {:?} {}", game.start.stakes(), game_text(game));
        let hash = key.bytes().fold(0, |hash, byte| derive_seed(hash, byte.into()));
        Self { path: folder.join(format!("{hash:016x}.analysis")), key }
    }

    /// `None` also if the file is damaged, or of another version: the game is then analysed again.
    pub fn load(&self) -> Option<Notes> {
        let file = std::fs::read(&self.path).ok()?;
        let json = lz4_flex::decompress_size_prepended(FORMAT.open(&file).ok()?).ok()?;
        let (key, notes): (String, Notes) = serde_json::from_slice(&json).ok()?;
        (key == self.key).then_some(notes)
    }

    pub fn store(&self, notes: &Notes) -> io::Result<()> {
        let json = serde_json::to_vec(&(&self.key, notes))?;
        write_atomically(&self.path, &FORMAT.seal(&lz4_flex::compress_prepend_size(&json)))
    }
}
