//! Finds the books and tables that the GUI names, and says what a folder of tables holds.

use std::path::{Path, PathBuf};

use trilude_checkers::Position;
use trilude_checkers::endgame::{self, Kind, MAX_PIECES, Slice, SliceFile};
use trilude_core::Game as _;

const BUILT_IN_PIECES: u8 = 4;
/// The files of Cake's, Kingsrow's and Chinook's tables end in these.
const FOREIGN_EXTENSIONS: [&str; 6] = ["cpr", "cpr1", "cpr_mtc", "idx", "idx1", "idx_mtc"];

/// The GUI's Browse button gives a bare name, for a file among the engines, while its working
/// folder is another.
pub fn book_path(name: &str) -> PathBuf {
    let library = process_path::get_dylib_path().filter(|_| !name.is_empty());
    let beside = library.and_then(|library| Some(library.parent()?.join(name)));
    beside.filter(|book| book.is_file()).unwrap_or_else(|| name.into())
}

/// People point at the files themselves as often as at the folder of all games' tables.
pub fn without_game_folder(folder: &Path) -> &Path {
    let is_inner = folder.ends_with(Position::NAME) && !folder.join(Position::NAME).is_dir();
    folder.parent().filter(|_| is_inner).unwrap_or(folder)
}

pub fn holds_foreign_tables(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|entry| {
        let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
        FOREIGN_EXTENSIONS.iter().any(|&foreign| extension == foreign)
    })
}

/// The answer to the GUI's Check button: which tables of this kind the folder would give.
pub fn check(folder: &Path, kind: Kind) -> String {
    let (name, place) = (format!("{kind:?}").to_uppercase(), folder.display());
    let inner = endgame::folder(without_game_folder(folder));
    let mut slices = endgame::slices_in(&inner);
    slices.retain(|&slice| kind.path(&inner, slice).is_file());
    if let Some(error) = slices.iter().find_map(|&slice| SliceFile::open(&inner, slice, kind).err())
    {
        return format!("A {name} table cannot be used: {error}");
    }
    let Some(largest) = slices.iter().map(|slice| slice.pieces()).max() else {
        let found = if !folder.is_dir() {
            format!("There is no folder {place}.")
        } else if holds_foreign_tables(folder) {
            format!("{place} holds another engine's tables, which Trilude cannot read.")
        } else {
            format!("{place} holds no {name} tables.")
        };
        return format!(
            "{found}\nTables of up to {BUILT_IN_PIECES} pieces are built in, and \
             `trilude checkers tables build` makes larger ones."
        );
    };
    let is_there = |slice: &Slice| slice.pieces() <= BUILT_IN_PIECES || slices.contains(slice);
    let is_whole = |&pieces: &u8| Slice::all(pieces, pieces).iter().all(is_there);
    let whole = (BUILT_IN_PIECES..=MAX_PIECES).take_while(is_whole).last().unwrap_or_default();
    format!(
        "{place} holds {} {name} tables, of up to {largest} pieces.\n\
         With the built-in ones, every position of up to {whole} pieces is covered.",
        slices.len()
    )
}
