//! A position in a library or a collection of games, by any order of moves and in any mirror image.

use std::hash::{DefaultHasher, Hash, Hasher};

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::{Value, json};
use trilude_gomoku::Position;
use trilude_gomoku::library::{Continuation, Library, Results};

use crate::api::board::call::Call;
use crate::api::board::files::source;
use crate::api::board::position::Place;
use crate::page::{Shown, index_of};
use crate::review::library::gather;

/// The last file's hash and its tree, since a user asks about one file at every step.
static LAST: Mutex<Option<(u64, Library)>> = Mutex::new(None);

pub(super) fn played(call: &Call) -> Result<Value> {
    let position = &Place::<Position>::of(call)?.position.free();
    let mut hasher = DefaultHasher::new();
    call.request["file"].hash(&mut hasher);
    let mut last = LAST.lock();
    let (_, library) = match last.take().filter(|(hash, _)| *hash == hasher.finish()) {
        Some(kept) => last.insert(kept),
        None => last.insert((hasher.finish(), gather(source(call)?)?.library)),
    };
    let known = library.explore(position);
    let row = |next: &Continuation| {
        let Continuation { mv, twins, is_transposition, notes, results, .. } = next;
        let (Shown { text, path }, Results { games, wins, draws }) =
            (Shown::new(position, *mv), *results);
        json!({
            "move": text,
            "path": path,
            "games": games,
            "results": [wins[0], draws, wins[1]],
            "comment": notes.iter().map(|note| note.comment()).find(|text| !text.is_empty()),
            "label": notes.iter().map(|note| &note.board_text).find(|text| !text.is_empty()),
            "isMarked": notes.iter().any(|note| note.is_marked),
            "isTransposition": is_transposition,
            "twins": twins.iter().map(|&twin| index_of(position, twin)).collect::<Vec<_>>(),
        })
    };
    let moves: Vec<_> = known.moves.iter().map(row).collect();
    Ok(json!({ "comments": known.comments, "moves": moves }))
}
