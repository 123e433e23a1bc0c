//! The kinds of line in a .mat file. It knows nothing of the rules.

use trilude_core::Side;

/// Within a game, this tag gives a start other than the opening position.
pub(super) const START_TAG: &str = "XGID";
/// After a row's number, these tie a comment to the row's left or right cell.
pub(super) const POINTERS: [&str; 2] = ["<", ">"];
/// A cell that stands alone is the right-hand player's if it starts beyond this column.
const MIDDLE_COLUMN: usize = 18;
const TAB_COLUMNS: usize = 8;
/// What a cell starts with, unless it is a throw.
const KEYWORDS: [(&str, Verb); 11] = [
    ("double", Verb::Double),
    ("redouble", Verb::Double),
    ("take", Verb::Take),
    ("accept", Verb::Take),
    ("drop", Verb::Drop),
    ("pass", Verb::Drop),
    ("beaver", Verb::Beaver),
    ("raccoon", Verb::Beaver),
    ("win", Verb::Win),
    ("los", Verb::Resign),
    ("resign", Verb::Resign),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verb {
    Throw(u8, u8),
    Double,
    Take,
    Drop,
    Beaver,
    Win,
    Resign,
}

/// What one player did in one row.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Cell<'a> {
    /// [`Side::First`] for the left column.
    pub side: Side,
    pub verb: Verb,
    /// What follows the dice or the keyword.
    pub rest: &'a str,
}

/// A line within a game.
pub(super) enum Entry<'a> {
    Cells(Vec<Cell<'a>>),
    Comment(&'a str),
}

impl Entry<'_> {
    pub fn cells(&self) -> &[Cell<'_>] {
        if let Self::Cells(cells) = self { cells } else { &[] }
    }
}

/// The text of a `;` or `#` line.
pub(super) fn comment(line: &str) -> Option<&str> {
    line.trim().strip_prefix([';', '#']).map(str::trim)
}

/// The name and value in a comment such as `[Player 1 "North"]`.
pub(super) fn tag(comment: &str) -> Option<(&str, &str)> {
    let (name, value) = comment.strip_prefix('[')?.strip_suffix("\"]")?.split_once('"')?;
    Some((name.trim(), value))
}

/// The length in `7 point match`; 0 for money.
pub(super) fn match_length(line: &str) -> Option<u32> {
    let mut words = line.split([' ', '\t', '-']).filter(|word| !word.is_empty());
    let length = words.next()?.parse().ok()?;
    (starts_with(words.next()?, "point") && starts_with(words.next()?, "match")).then_some(length)
}

pub(super) fn is_game_heading(line: &str) -> bool {
    let mut words = line.split_whitespace();
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("game"))
        && words.next().is_some_and(|number| number.parse::<u64>().is_ok())
        && words.next().is_none()
}

/// The players and their points in `North : 0    South : 2`.
pub(super) fn score(line: &str) -> Option<([&str; 2], [u32; 2])> {
    let (names, right_points) = line.rsplit_once(':')?;
    let right_points = right_points.trim().parse().ok()?;
    names.match_indices(':').find_map(|(colon, _)| {
        let rest = names[colon + 1..].trim_start();
        let (points, right) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let points = points.parse().ok().filter(|_| right.starts_with(char::is_whitespace))?;
        Some(([names[..colon].trim(), right.trim()], [points, right_points]))
    })
}

/// The cells of a row such as `3) 61: 13/7 8/7   Doubles => 2`; `None` if it is no such row.
///
/// Programs start the right column at different places, and a long left cell can touch it, so
/// cells are found by how they begin.
pub(super) fn cells(row: &str) -> Option<Vec<Cell<'_>>> {
    let mut starts = row.char_indices().filter_map(|(at, _)| Some((at, cell_start(row, at)?)));
    let (first, second) = (starts.next(), starts.next());
    let number = &row[..first.map_or(row.len(), |(at, _)| at)];
    let is_numbering = |c: char| c.is_whitespace() || c.is_ascii_digit() || matches!(c, ')' | '.');
    if starts.next().is_some() || !number.chars().all(is_numbering) {
        return None;
    }
    let cell = |side, (at, (verb, length)): (usize, (Verb, usize)), end: usize| {
        Some(Cell { side, verb, rest: row.get(at + length..end)?.trim() })
    };
    Some(match (first, second) {
        (Some(left), Some(right)) => {
            vec![cell(Side::First, left, right.0)?, cell(Side::Second, right, row.len())?]
        }
        (Some(lone), None) => {
            let column: usize =
                number.chars().map(|c| if c == '\t' { TAB_COLUMNS } else { 1 }).sum();
            let side = if column > MIDDLE_COLUMN { Side::Second } else { Side::First };
            vec![cell(side, lone, row.len())?]
        }
        (None, _) => Vec::new(),
    })
}

/// The verb of a cell that starts at byte `at`, and the length of the word that names it.
fn cell_start(row: &str, at: usize) -> Option<(Verb, usize)> {
    let rest = &row[at..];
    if let [a @ b'0'..=b'9', b @ b'0'..=b'9', b':', ..] = rest.as_bytes() {
        return Some((Verb::Throw(a - b'0', b - b'0'), 3));
    }
    if row[..at].ends_with(char::is_alphabetic) {
        return None;
    }
    let (_, verb) = KEYWORDS.into_iter().find(|(keyword, _)| starts_with(rest, keyword))?;
    Some((verb, rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len())))
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|head| head.eq_ignore_ascii_case(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_that_touch_are_told_apart() {
        let cells = cells(" 19) 11: 13/12 13/12 13/12 13/1261: 13/7 8/7").unwrap();
        let parts: Vec<_> = cells.iter().map(|cell| (cell.side, cell.verb, cell.rest)).collect();
        let left = (Side::First, Verb::Throw(1, 1), "13/12 13/12 13/12 13/12");
        assert_eq!(parts, [left, (Side::Second, Verb::Throw(6, 1), "13/7 8/7")]);
    }

    #[test]
    fn names_may_hold_spaces_digits_and_colons() {
        let line = " Agent 7: x : 10     Léa: B 2 : 3";
        assert_eq!(score(line), Some((["Agent 7: x", "Léa: B 2"], [10, 3])));
    }
}
