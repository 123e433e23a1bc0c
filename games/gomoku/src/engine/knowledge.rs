//! What the engine knows before it searches, and what it keeps afterwards.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::{Engine, MOVES_LEFT};
use crate::database::{Child, Database, Entry, Key, Place, book, label, way_to};
use crate::{Move, Position};
use trilude_core::{Analysis, Error, Game, Limits, Line, Progress, Request, Score, Signals, with};

/// A stored move is played at once if a search at this speed could not match its nodes in the time.
const NODES_PER_MILLISECOND: u128 = 500;
/// Held back from a move's time, for the disk.
const WRITING_TIME: Duration = Duration::from_millis(30);

pub struct Knowledge {
    pub database: Option<Database>,
    pub is_read_only: bool,
    pub uses_book: bool,
}

impl Default for Knowledge {
    fn default() -> Self {
        Self { database: None, is_read_only: false, uses_book: true }
    }
}

impl Knowledge {
    /// An empty path closes the database. A refused one changes nothing.
    pub fn open(&mut self, path: &str) -> Result<(), Error> {
        let path = Path::new(path.trim());
        if path.as_os_str().is_empty() {
            self.database = None;
        } else if !self.database.as_ref().is_some_and(|database| database.is_at(path)) {
            self.database =
                Some(Database::open(path).map_err(|why| Error::setting("Database", why))?);
        }
        Ok(())
    }

    /// For an opening's decisions: the score of the move that leads to a position, if it is a
    /// result or was searched deeper than `depth`.
    pub fn move_score(&self, key: impl FnOnce() -> Option<Key>, depth: u32) -> Option<i32> {
        let key = (self.uses_book || self.database.is_some()).then(key)??;
        let stored = self.database.as_ref().and_then(|database| database.get(&key).ok()?);
        let built_in = self.uses_book.then(|| book::get(&key).cloned()).flatten();
        let entry = stored.into_iter().chain(built_in).reduce(Entry::merged)?;
        (entry.is_decided() || i64::from(entry.depth) > i64::from(depth)).then_some(())?;
        Some(entry.move_score()?.centi())
    }
}

/// Whether a search within these limits would look no further than the entry's did.
fn suffices(entry: &Entry, limits: &Limits) -> bool {
    let share = limits.clock.map(|clock| clock.remaining / MOVES_LEFT as u32 + clock.increment);
    let times = limits.move_time.into_iter().chain(share);
    let mut nodes = times
        .map(|time| time.as_millis() * NODES_PER_MILLISECOND)
        .chain(limits.nodes.map(u128::from));
    nodes.any(|nodes| nodes <= entry.nodes.into())
        || limits.depth.is_some_and(|depth| i64::from(depth) <= entry.depth.into())
}

pub(super) fn is_ruled_out(child: &Child) -> bool {
    matches!(child.entry.label, label::LOSS | label::BLOCKED)
}

/// The move that needs no search: a forced one, the quickest win, or one searched well enough.
fn recall(
    database: &Database,
    position: &Position,
    children: &[Child],
    limits: &Limits,
) -> io::Result<Option<Analysis<Move>>> {
    let score = |child: &Child| child.entry.move_score().unwrap_or(Score::Centi(0));
    let certain =
        children.iter().filter(|child| matches!(child.entry.label, label::FORCED | label::WIN));
    let mut chosen =
        certain.max_by_key(|child| (child.entry.label == label::FORCED, score(child).centi()));
    if let Some(place) = Place::of(position).filter(|_| chosen.is_none())
        && let Some(entry) = database.get(&place.key)?.filter(|entry| suffices(entry, limits))
    {
        let is_best =
            |child: &&Child| entry.best == Some(place.inward(child.mv)) && !is_ruled_out(child);
        chosen = children.iter().find(is_best);
    }
    Ok(chosen.map(|child| {
        let (lines, depth) =
            (vec![Line::new(score(child), vec![child.mv])], child.entry.depth.max(0));
        with!(Analysis::default(), lines, depth = depth as u32 + 1, source = Some("database"))
    }))
}

/// Stores a search's moves. With `nodes` it was among all moves, so that it scores the position too.
pub(super) fn remember(
    database: &Database,
    position: &Position,
    analysis: &Analysis<Move>,
    nodes: Option<u64>,
) -> io::Result<()> {
    let lines = analysis.lines.iter().filter(|line| analysis.depth > 0 && line.moves[0].is_point());
    let Some((best, place)) = lines.clone().next().zip(Place::of(position)) else { return Ok(()) };
    let own = nodes.map_or_else(Entry::default, |nodes| Entry {
        best: Some(place.inward(best.moves[0])),
        nodes,
        ..Entry::scored(best.score, analysis.depth)
    });
    let children = lines.filter_map(|line| {
        Some((
            Place::after(position, line.moves[0])?.key,
            Entry::after_move(line.score, analysis.depth),
        ))
    });
    database.add(way_to(position).chain([(place.key, own)]).chain(children))
}

impl Engine {
    /// The database that the option `Database` has opened.
    #[doc(hidden)]
    pub fn database(&self) -> Option<&Database> {
        self.knowledge.database.as_ref()
    }

    /// A search at full strength. It asks the database first, and tells it afterwards.
    pub(super) fn search_knowingly(
        &mut self,
        position: &Position,
        request: &Request<Move>,
        signals: &Signals,
        progress: &mut dyn FnMut(Progress<'_, Move>),
    ) -> Analysis<Move> {
        let Some(database) = self.knowledge.database.clone() else {
            return self.search_fully(position, request, signals, progress);
        };
        let warn = |progress: &mut dyn FnMut(Progress<'_, Move>), error| {
            progress(Progress::Warning(&format!("the database failed: {error}")));
        };
        let mut narrowed = with!(request.clone(), limits = super::started(&request.limits));
        let mut is_among_all = request.only.is_empty();
        if request.lines <= 1 {
            let mut children = database.children(position).unwrap_or_else(|error| {
                warn(progress, error);
                Vec::new()
            });
            children.retain(|child| request.allows(&child.mv));
            match recall(&database, position, &children, &request.limits) {
                Ok(Some(analysis)) => {
                    progress(Progress::Iteration(&analysis));
                    return analysis;
                }
                Ok(None) => {}
                Err(error) => warn(progress, error),
            }
            children.retain(is_ruled_out);
            is_among_all &= children.iter().all(|child| child.entry.label == label::LOSS);
            let mut only = position.moves();
            only.retain(|mv| request.allows(mv) && children.iter().all(|child| child.mv != *mv));
            if !children.is_empty() && !only.is_empty() {
                narrowed.only = only;
            }
        }
        if self.knowledge.is_read_only {
            return self.search_fully(position, &narrowed, signals, progress);
        }
        narrowed.limits.overhead += WRITING_TIME;
        let analysis = self.search_fully(position, &narrowed, signals, progress);
        let nodes = is_among_all.then_some(analysis.nodes);
        remember(&database, position, &analysis, nodes)
            .unwrap_or_else(|error| warn(progress, error));
        analysis
    }
}
