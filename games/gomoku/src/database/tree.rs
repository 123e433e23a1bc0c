//! Between entries and a library's tree of moves.

use std::collections::{HashMap, HashSet};

use trilude_core::Game;
use trilude_core::record::RecordError;

use super::entry::Entry;
use super::key::{Key, Place};
use super::positions::successors;
use crate::library::{Library, Note};
use crate::{Position, Rules};

/// The positions of a library with their comments and board text, and how many of its lines were
/// cut at a move that the rules do not allow.
pub fn from_library(library: &Library, rules: Rules) -> (Vec<(Key, Entry)>, usize) {
    let (mut entries, mut cut) = (Vec::new(), 0);
    let mut pending = vec![(Library::ROOT, Position::start(&rules))];
    while let Some((node, position)) = pending.pop() {
        let comment = library.note(node).map(Note::comment).unwrap_or_default();
        let mut entry = Entry { comment, ..Entry::default() };
        for child in library.children(node) {
            let (mv, mut next) = (library.mv(child), position.clone());
            if let Some(note) = library.note(child).filter(|_| mv.is_point()) {
                entry.mark(mv, &note.board_text);
            }
            if !library.is_label(child) {
                match next.play(mv) {
                    Ok(()) => pending.push((child, next)),
                    Err(_) => cut += 1,
                }
            }
        }
        entries.extend(Place::of(&position).map(|place| (place.key.clone(), entry.inward(&place))));
    }
    (entries, cut)
}

/// The tree of all that can be reached from the empty board, and how many positions that is. A
/// position that several lines reach goes on in one of them. A move with no text shows its tag.
pub fn to_library(entries: &[(Key, Entry)], rules: Rules) -> Result<(Library, usize), RecordError> {
    let known: HashMap<_, _> = entries.iter().map(|(key, entry)| (key, entry)).collect();
    let (mut library, mut seen) = (Library::new(rules), HashSet::new());
    let mut pending = vec![(Library::ROOT, Position::start(&rules))];
    while let Some((node, position)) = pending.pop() {
        let Some(place) = Place::of(&position) else { continue };
        let mut entry = known.get(&place.key).map(|&entry| entry.clone()).unwrap_or_default();
        let (title, body) = entry.comment.split_once('\n').unwrap_or((&entry.comment, ""));
        library.annotate(node, Note { title: title.into(), body: body.into(), ..Note::default() });
        if !seen.insert(place.key.clone()) {
            continue;
        }
        let mut siblings = HashSet::new();
        for (mv, key) in successors(&position) {
            let (mark, child) = (entry.marks.remove(&place.inward(mv)), known.get(&key));
            if (mark.is_some() || child.is_some()) && siblings.insert(key) {
                let board_text = mark.or(child.map(|child| child.tag())).unwrap_or_default();
                let (id, mut next) = (library.add(node, mv)?, position.clone());
                library.annotate(
                    id,
                    Note { board_text, is_label: child.is_none(), ..Note::default() },
                );
                pending.extend(child.and(next.play(mv).ok()).map(|()| (id, next)));
            }
        }
    }
    Ok((library, seen.iter().filter(|key| known.contains_key(key)).count()))
}
