//! Reads the games of a .mat file one at a time, each under its match's heading.

use std::io::Read;

use super::rows::Rows;
use super::syntax::{self, Cell, Entry, START_TAG, Verb};
use crate::position::Position;
use crate::records::replay::{Record, variant};
use crate::stakes::{Rules, Stakes};
use trilude_core::Side;
use trilude_core::record::{MAX_TAGS, RecordError, Scanner, Tags, append};

/// Every game gets a copy of its match's tags, so a longer one is kept as a comment instead.
const LONGEST_TAG: usize = 1024;

/// A line of the file and its number.
type Row = (u64, String);

/// The games of one or more matches. A bad game is one error, and the next game follows it.
pub struct Reader<R> {
    scanner: Scanner<R>,
    /// Read ahead of need, and put back.
    pending: Option<Row>,
    heading: Heading,
    /// What has been read of the next match's heading.
    next_heading: Heading,
}

/// What stands above a match, and what its earlier games have shown.
#[derive(Default)]
struct Heading {
    tags: Tags,
    comment: String,
    length: Option<u32>,
    last_score: Option<[u32; 2]>,
    /// The most doubles that have answered one another: 2 with a beaver, 3 with a raccoon.
    most_doubles: usize,
}

impl Heading {
    fn note(&mut self, text: &str) {
        match syntax::tag(text).filter(|_| text.len() <= LONGEST_TAG) {
            Some((name, value)) if !self.tags.is_full() => self.tags.push(name, value),
            _ => append(&mut self.comment, text),
        }
    }

    fn switch(&self, name: &str) -> Option<bool> {
        Some(self.tags.get(name)?.eq_ignore_ascii_case("on"))
    }
}

impl<R: Read> Reader<R> {
    pub fn new(reader: R) -> Self {
        let (heading, next_heading) = Default::default();
        Self { scanner: Scanner::new(reader), pending: None, heading, next_heading }
    }

    /// The next line that is not blank.
    fn row(&mut self) -> Option<Row> {
        while self.pending.is_none() {
            let line = self.scanner.line();
            let text = self.scanner.rest_of_line()?.replace(['\u{feff}', '\u{1a}'], "");
            self.pending = (!text.trim().is_empty()).then_some((line, text));
        }
        self.pending.take()
    }

    /// Reads up to the next game, and returns the line of its heading.
    fn find_game(&mut self) -> Option<u64> {
        loop {
            let (line, text) = self.row()?;
            if syntax::is_game_heading(&text) {
                return Some(line);
            } else if let Some(length) = syntax::match_length(&text) {
                self.heading = std::mem::take(&mut self.next_heading);
                self.heading.length = Some(length);
            } else {
                self.next_heading.note(syntax::comment(&text).unwrap_or(&text));
            }
        }
    }

    /// A game's lines. The first, which names the players, may look like anything.
    fn game_rows(&mut self) -> Vec<Row> {
        let mut rows: Vec<Row> = Vec::new();
        while let Some((line, text)) = self.row() {
            let tag = syntax::comment(&text).and_then(syntax::tag);
            let ends = syntax::is_game_heading(&text)
                || syntax::match_length(&text).is_some()
                || tag.is_some_and(|(name, _)| name != START_TAG);
            if ends && !(rows.is_empty() && syntax::score(&text).is_some()) {
                self.pending = Some((line, text));
                break;
            }
            rows.push((line, text));
        }
        rows
    }

    fn game(&mut self, line: u64, rows: &[Row]) -> Result<Record, RecordError> {
        let Some(((score_line, names), rows)) = rows.split_first() else {
            return Err(RecordError::new(line, "the game is empty"));
        };
        let (players, score) = syntax::score(names).ok_or_else(|| {
            RecordError::unexpected(*score_line, names, "the score, as in North : 0   South : 2")
        })?;
        let last_score = self.heading.last_score.replace(score);
        if self.heading.tags.is_full() {
            return Err(RecordError::limit(line, MAX_TAGS - 1, "tags"));
        }
        let entries = rows.iter().map(entry).collect::<Result<Vec<_>, _>>()?;
        let cells: Vec<_> = entries.iter().flat_map(Entry::cells).collect();
        let stakes = self.stakes(score, last_score, &cells);
        let stakes = stakes.map_err(|reason| RecordError::new(*score_line, reason))?;
        let starter = starter(&entries);
        let rules =
            Rules { variant: stakes.variant, raccoons: stakes.raccoons, ..Rules::default() };
        let mut game = Rows::new(Position::opening(stakes, starter), rules);
        game.replay.record.main.comment = std::mem::take(&mut self.heading.comment);
        for (entry, &(line, _)) in entries.iter().zip(rows) {
            game.follow(entry).map_err(|reason| RecordError::new(line, reason))?;
        }
        let (tags, players) = (self.heading.tags.clone(), players.map(str::to_owned));
        Ok(Record { tags, players, line, ..game.finish() })
    }

    fn stakes(
        &mut self,
        score: [u32; 2],
        last_score: Option<[u32; 2]>,
        cells: &[&Cell],
    ) -> Result<Stakes, String> {
        let heading = &mut self.heading;
        let missing = "no line such as \"7 point match\" stands above the game";
        let match_length = heading.length.ok_or(missing)?;
        let variant = heading.tags.get("Variation").map(variant).transpose()?.unwrap_or_default();
        // Some programs write a beaver as a second double.
        let runs = cells.split(|cell| !matches!(cell.verb, Verb::Double | Verb::Beaver));
        heading.most_doubles = runs.map(<[_]>::len).fold(heading.most_doubles, usize::max);
        // Where the game before is missing, only a double shows that the Crawford game is past.
        let post_crawford = match last_score {
            Some(last) if last.contains(&match_length.wrapping_sub(1)) => true,
            Some(last) if last[0] == score[0] || last[1] == score[1] => false,
            _ => cells.iter().any(|cell| cell.verb == Verb::Double),
        };
        let rules = Rules {
            match_length,
            score,
            post_crawford: post_crawford || heading.switch("Crawford") == Some(false),
            jacoby: heading.switch("Jacoby") == Some(true),
            beavers: heading.most_doubles > 1 || heading.switch("Beaver") == Some(true),
            raccoons: heading.most_doubles > 2 || heading.switch("Raccoon") == Some(true),
            variant,
            ..Rules::default()
        };
        let mut stakes = rules.stakes();
        let limit = heading.tags.get("CubeLimit").and_then(|limit| limit.parse::<u32>().ok());
        stakes.cube_limit =
            limit.filter(|limit| limit.is_power_of_two()).unwrap_or(stakes.cube_limit);
        stakes.checked()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.scanner.start_game();
        let game = self.find_game().map(|line| {
            // What stands between a match's length and a game belongs to that match.
            let Heading { tags, comment, .. } = std::mem::take(&mut self.next_heading);
            append(&mut self.heading.comment, &comment);
            for (name, value) in tags.iter() {
                if self.heading.last_score.is_none() && !self.heading.tags.is_full() {
                    self.heading.tags.supply(name, value);
                }
            }
            let rows = self.game_rows();
            self.game(line, &rows)
        });
        self.scanner.take_failure().map(Err).or(game)
    }
}

fn entry((line, text): &Row) -> Result<Entry<'_>, RecordError> {
    let expected = "a row such as 3) 61: 13/7 8/7   Doubles => 2";
    let entry = syntax::comment(text).map(Entry::Comment);
    let entry = entry.or_else(|| syntax::cells(text).map(Entry::Cells));
    entry.ok_or_else(|| RecordError::unexpected(*line, text.trim(), expected))
}

/// A lone throw with more to follow is the right-hand player's, even if its indent was lost.
fn starter(entries: &[Entry]) -> Side {
    let mut rows = entries.iter().map(Entry::cells).filter(|cells| !cells.is_empty());
    match (rows.next(), rows.next()) {
        (Some([_]), Some([Cell { verb: Verb::Throw(..) | Verb::Double, .. }, ..])) => Side::Second,
        (Some([first, ..]), _) => first.side,
        _ => Side::First,
    }
}
