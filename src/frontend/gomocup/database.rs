//! Yixin-Board's questions and edits, put to the analysis database.

use anyhow::{Context as _, Result, bail};
use trilude_gomoku::Position;
use trilude_gomoku::database::{Database, EXACT, Entry, Place, Pruning, label, way_to};
use trilude_protocols::gomocup::database::{Answer, Query, Row};

use crate::Score;
use crate::wire::gomocup::{to_move, to_point};

pub fn is_edit(query: &Query) -> bool {
    !matches!(query, Query::All { .. } | Query::One | Query::Text)
}

/// Without a database nothing is known, and nothing can be edited.
pub fn answer(
    database: Option<&Database>,
    position: &Position,
    query: Query,
) -> Result<Vec<Answer>> {
    let place = Place::of(position).context("the position has no place in a database")?;
    if is_edit(&query) {
        let database = database.context("no database is in use")?;
        edit(database, position, &place, &query)?;
    }
    let entry = database.map(|database| database.get(&place.key)).transpose()?.flatten();
    let known = entry.clone().unwrap_or_default();
    let text = Answer::Text(known.comment.clone());
    Ok(match query {
        Query::Text => vec![text],
        Query::One | Query::Edit { .. } => {
            let label = entry.map_or(0, |entry| entry.label as i8);
            vec![Answer::One { label, row: row(&known) }]
        }
        Query::All { .. } | Query::DeleteAll(_) => {
            let children = database.map(|database| database.children(position)).transpose()?;
            let children = children.unwrap_or_default();
            let empty = position.rules().points().filter(|&point| position.stone(point).is_none());
            let moves = empty.filter_map(|point| {
                let child =
                    children.iter().find(|child| child.mv == point).map(|child| &child.entry);
                let mark = known.marks.get(&place.inward(point));
                (child.is_some() || mark.is_some()).then(|| Answer::Move {
                    at: to_point(point),
                    row: child.map(row).unwrap_or_default(),
                    has_comment: child.is_some_and(|child| !child.comment.is_empty()),
                    text: mark.cloned().unwrap_or_default(),
                })
            });
            let text = (query == Query::All { and_text: true }).then_some(text);
            [Answer::Refresh].into_iter().chain(moves).chain([Answer::Done]).chain(text).collect()
        }
        _ => Vec::new(),
    })
}

fn row(entry: &Entry) -> Row {
    Row { tag: entry.tag(), value: entry.score, depth: entry.depth, bound: entry.bound }
}

fn edit(database: &Database, position: &Position, place: &Place, query: &Query) -> Result<()> {
    let mut entry = database.get(&place.key)?.unwrap_or_default();
    match *query {
        Query::DeleteOne => return Ok(database.set(&place.key, None)?),
        Query::DeleteAll(ref filter) => {
            database.prune(position, pruning(filter)?)?;
            return Ok(());
        }
        Query::Edit { mask, label, value, depth } => {
            if mask & 1 != 0 {
                entry.set_label(label as u8);
            }
            if mask & 2 != 0 {
                (entry.score, entry.bound) = (value, EXACT);
            }
            if mask & 4 != 0 {
                (entry.depth, entry.bound) = (depth, EXACT);
            }
        }
        Query::EditText(ref text) => entry.comment = text.trim().into(),
        Query::EditLabel(point, ref text) => {
            let at = to_move(point).ok().filter(|&at| position.rules().contains(at));
            entry
                .mark(place.inward(at.with_context(|| format!("{point} is off the board"))?), text);
        }
        Query::Best(true) => entry.label = label::FORCED,
        Query::Best(false) if entry.label == label::FORCED => entry.label = label::NONE,
        _ => return Ok(()),
    }
    database.add(way_to(position))?;
    Ok(database.set(&place.key, Some(&entry))?)
}

/// What a filter of `yxdeletedatabaseall` does with each position.
fn pruning(filter: &str) -> Result<impl Fn(&Entry) -> Pruning> {
    let (word, steps) = filter.split_once(' ').unwrap_or((filter, ""));
    let spared = if word.ends_with("recursive") { Pruning::Descend } else { Pruning::Keep };
    let steps = steps.trim().parse::<u32>().ok();
    let is_won = |entry: &Entry| matches!(entry.label, label::WIN | label::LOSS);
    let plies = |entry: &Entry| match entry.move_score()? {
        Score::Win(plies) | Score::Loss(plies) => Some(plies),
        _ => None,
    };
    let is_doomed: Box<dyn Fn(&Entry) -> bool> = match (word.trim_end_matches("recursive"), steps) {
        ("", _) => Box::new(|_| true),
        ("w", _) => Box::new(|entry| entry.label == label::WIN),
        ("l", _) => Box::new(|entry| entry.label == label::LOSS),
        ("wl", _) => Box::new(is_won),
        ("nonwl", _) => Box::new(move |entry| !is_won(entry)),
        ("wlnostep", _) => Box::new(move |entry| is_won(entry) && plies(entry).is_none()),
        ("wlinstep", Some(most)) => Box::new(move |entry| plies(entry).is_some_and(|n| n <= most)),
        _ => bail!("{filter:?} is no filter: they are w, l, wl, nonwl, wlnostep and wlinstep N"),
    };
    Ok(move |entry: &Entry| if is_doomed(entry) { Pruning::Delete } else { spared })
}
