//! RenjuNet's .rif: XML, in which games refer to players, tournaments and rules by their `id`.

use std::collections::HashMap;
use std::io::Read;

use quick_xml::events::{BytesStart, Event};
use trilude_core::Side;
use trilude_core::record::{MAX_TAGS, RecordError, Tags, stated};

use super::{OPENING_RULE, RENJU_FIRST, Record, note_offers, note_swap, played, read_whole};
use crate::{Move, Rule, Rules};

/// The `category` of the rules under which gomoku is played.
const GOMOKU_CATEGORY: &str = "2";
const GOMOKU_FIRST: [Rule; 2] = [Rule::Standard, Rule::Freestyle];
/// The elements that a game refers to, and those that it contains.
const TABLES: [&str; 3] = ["player", "tournament", "rule"];
const TEXTS: [&str; 2] = ["move", "info"];

/// The attributes of a game, and the texts within it.
struct Entry {
    line: u64,
    fields: Tags,
}

#[derive(Default)]
struct Database {
    /// By the element's name and its `id`.
    tables: HashMap<(&'static str, String), Tags>,
    games: Vec<Entry>,
}

/// The games of a file in UTF-8. A bad game is one error. Bad XML is an error after the games
/// before it. `rule` is for games that name none.
pub fn read(
    input: impl Read,
    rule: Option<Rule>,
) -> impl Iterator<Item = Result<Record, RecordError>> {
    let mut database = Database::default();
    let failure =
        read_whole(input).and_then(|bytes| database.fill(&String::from_utf8_lossy(&bytes)));
    let games = std::mem::take(&mut database.games).into_iter();
    games.map(move |entry| database.game(&entry, rule)).chain(failure.err().map(Err))
}

impl Database {
    fn fill(&mut self, text: &str) -> Result<(), RecordError> {
        let mut xml = quick_xml::Reader::from_str(text);
        let (mut line, mut counted, mut depth) = (1, 0, 0_usize);
        let (mut game, mut field) = (None::<Entry>, None);
        loop {
            let at = (xml.buffer_position() as usize).min(text.len());
            line +=
                text.as_bytes()[counted..at].iter().filter(|&&byte| byte == b'\n').count() as u64;
            counted = at;
            let refuse = |error| RecordError::new(line, format!("bad XML: {error}"));
            let event = xml.read_event().map_err(refuse)?;
            match &event {
                Event::Start(element) | Event::Empty(element) => {
                    let is_open = matches!(event, Event::Start(_));
                    let named = |names: &[&'static str]| {
                        names
                            .iter()
                            .copied()
                            .find(|name| element.name().as_ref() == name.as_bytes())
                    };
                    depth += usize::from(is_open);
                    field = named(&TEXTS).filter(|_| is_open);
                    if let Some(table) = named(&TABLES) {
                        let fields = attributes(element).map_err(refuse)?;
                        self.tables
                            .insert((table, fields.get("id").unwrap_or_default().into()), fields);
                    } else if named(&["game"]).is_some() {
                        game = Some(Entry { line, fields: attributes(element).map_err(refuse)? });
                        self.games.extend(game.take_if(|_| !is_open));
                    }
                }
                Event::Text(content) => {
                    if let (Some(game), Some(name)) = (&mut game, field) {
                        // A bare & in a remark is no reason to lose the games after it.
                        game.fields.push(
                            name,
                            content.unescape().unwrap_or_else(|_| String::from_utf8_lossy(content)),
                        );
                    }
                }
                Event::CData(content) => {
                    if let (Some(game), Some(name)) = (&mut game, field) {
                        game.fields.push(name, String::from_utf8_lossy(content));
                    }
                }
                Event::End(element) => {
                    (depth, field) = (depth.saturating_sub(1), None);
                    self.games.extend(game.take_if(|_| element.name().as_ref() == b"game"));
                }
                Event::Eof if depth > 0 => {
                    return Err(RecordError::new(line, "the file is cut short"));
                }
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn game(
        &self,
        Entry { line, fields }: &Entry,
        given: Option<Rule>,
    ) -> Result<Record, RecordError> {
        let joined = |field, table, name| {
            self.tables.get(&(table, fields.get(field)?.to_owned()))?.get(name)
        };
        let text = |wanted| {
            let pieces = fields.iter().filter(|&(name, _)| name == wanted);
            pieces.map(|(_, piece)| piece).collect::<Vec<_>>().join(" ")
        };
        let moves = points(&text("move")).map_err(|error| RecordError::new(*line, error))?;
        let category = joined("rule", "rule", "category");
        let likely: &[_] =
            if category == Some(GOMOKU_CATEGORY) { &GOMOKU_FIRST } else { &RENJU_FIRST };
        let mut record =
            played(&moves, Rules::default(), given.filter(|_| category.is_none()), likely, *line)?;
        record.players = ["black", "white"].map(|colour| {
            let names =
                ["name", "surname"].map(|name| joined(colour, "player", name).unwrap_or_default());
            names.join(" ").trim().to_owned()
        });
        record.result = match fields.get("bresult") {
            Some("1") => Some(stated(Some(Side::First), 1)),
            Some("0") => Some(stated(Some(Side::Second), 1)),
            Some("0.5") => Some(stated(None, 0)),
            _ => None,
        };
        for (property, value) in [
            ("EV", joined("tournament", "tournament", "name")),
            (
                "DT",
                joined("tournament", "tournament", "start").or(joined(
                    "tournament",
                    "tournament",
                    "year",
                )),
            ),
            ("RO", fields.get("round")),
            ("GN", fields.get("id")),
            (OPENING_RULE, joined("rule", "rule", "name")),
        ] {
            value
                .into_iter()
                .filter(|value| !value.is_empty())
                .for_each(|value| record.tags.push(property, value));
        }
        record.main.comment = text("info").trim().into();
        // A letter for each chance to swap: from stone 1 under Taraguchi's rule, else from stone 3.
        let swaps = fields.get("swap").unwrap_or_default();
        for (stones, swap) in (if swaps.len() > 2 { 1..=5 } else { 3..=4 }).zip(swaps.chars()) {
            note_swap(&mut record, stones, matches!(swap, 'R' | 'r' | '+'));
        }
        note_offers(
            &mut record,
            &points(fields.get("alt").unwrap_or_default()).unwrap_or_default(),
        );
        Ok(record)
    }
}

fn attributes(element: &BytesStart) -> Result<Tags, quick_xml::Error> {
    let mut tags = Tags::default();
    for attribute in element.attributes().take(MAX_TAGS) {
        let attribute = attribute?;
        let value = attribute
            .unescape_value()
            .unwrap_or_else(|_| String::from_utf8_lossy(&attribute.value));
        tags.push(&String::from_utf8_lossy(attribute.key.as_ref()), value);
    }
    Ok(tags)
}

fn points(text: &str) -> Result<Vec<Move>, trilude_core::Error> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    words
        .map(|word| if word.trim_matches('-').is_empty() { Ok(Move::PASS) } else { word.parse() })
        .collect()
}
