//! Reads a match equity table in GNU Backgammon's XML format.

use std::path::Path;

use roxmltree::{Document, Node, ParsingOptions};

use super::met::MatchEquities;

/// A table for 99 points takes a quarter of this.
const MOST_BYTES: u64 = 1 << 20;
/// The parser recurses into elements, and a table needs four levels.
const DEEPEST: usize = 32;

impl MatchEquities {
    pub fn open(path: &Path) -> Result<Self, String> {
        Self::from_xml(
            &trilude_core::text::read(path, MOST_BYTES).map_err(|error| error.to_string())?,
        )
    }

    pub(super) fn from_xml(text: &str) -> Result<Self, String> {
        if nests_too_deeply(text) {
            return Err(format!("its elements nest more than {DEEPEST} deep"));
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| format!("it is not XML: {error}"))?;
        let root = document.root_element();
        let before = children(root, "pre-crawford-table").next();
        let before_crawford = rows(before.ok_or("it has no pre-crawford-table")?)?;
        let length = before_crawford.len();
        if length == 0 || before_crawford.iter().any(|row| row.len() < length) {
            return Err("its pre-crawford-table is not square".into());
        }
        let after = |player: &str| -> Result<_, String> {
            let is_for = |table: &Node| {
                table.attribute("player").is_none_or(|named| named == "both" || named == player)
            };
            let table = children(root, "post-crawford-table").find(is_for);
            let rows = rows(table.ok_or("it has no post-crawford-table for both players")?)?;
            // The last entry is never read: a player who has won no point has not won a game.
            let row = rows.into_iter().next().filter(|row| row.len() >= length.max(2) - 1);
            let mut row = row.ok_or("its post-crawford-table is too short")?;
            row.resize(length, 0.0);
            Ok(row)
        };
        Ok(Self { before_crawford, after_crawford: [after("0")?, after("1")?] })
    }
}

/// Counts tags, erring towards refusal; an entity could hide more of them.
fn nests_too_deeply(text: &str) -> bool {
    let mut depth = 0usize;
    let mut tags = text.split('<').skip(1).filter(|tag| !tag.starts_with(['!', '?']));
    text.contains("<!ENTITY")
        || tags.any(|tag| {
            depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + 1 };
            depth > DEEPEST
        })
}

fn children<'a, 'x>(node: Node<'a, 'x>, name: &str) -> impl Iterator<Item = Node<'a, 'x>> {
    node.children().filter(move |child| child.has_tag_name(name))
}

fn rows(table: Node) -> Result<Vec<Vec<f64>>, String> {
    if let Some(kind) = table.attribute("type").filter(|&kind| kind != "explicit") {
        return Err(format!("it gives the formula {kind:?}, and only explicit tables are read"));
    }
    children(table, "row").map(|row| children(row, "me").map(chance).collect()).collect()
}

fn chance(entry: Node) -> Result<f64, String> {
    let number = entry.text().and_then(|text| text.trim().parse().ok());
    number.filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(|| {
        let line = entry.document().text_pos_at(entry.range().start).row;
        format!("line {line}: a match equity is a number from 0 to 1")
    })
}
