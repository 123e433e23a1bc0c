//! PlayOK's text: tags as in PGN, and then what each of the two seats did in turn.
//!
//! Besides a stone that may be `--` for nothing, or the choice of `black` or `white`. The tags and
//! the result name the seats by the colours that they had before any swap.

use std::io::Read;

use trilude_core::Side;
use trilude_core::record::{MAX_TAGS, RecordError, Scanner, Tags, append, stated};

use super::{RENJU_FIRST, Record, note_offers, note_swap, played};
use crate::{Move, Rule, Rules};

/// PlayOK's gomoku is exactly five.
const GOMOKU_FIRST: [Rule; 3] = [Rule::Standard, Rule::Freestyle, Rule::Renju];
const RESULTS: [&str; 4] = ["1-0", "0-1", "1/2-1/2", "*"];
/// The tags that SGF has a name for.
const PROPERTIES: [(&str, &str); 5] =
    [("Event", "EV"), ("Site", "PC"), ("Date", "DT"), ("Round", "RO"), ("TimeControl", "TM")];

/// A word of the moves, and its line.
type Word = (u64, String);

/// The games of a file. A bad game is one error, and the next game follows it.
pub struct Reader<R> {
    scanner: Scanner<R>,
    rule: Option<Rule>,
}

impl<R: Read> Reader<R> {
    /// Without a `rule`, a game in which fifths are offered is renju, and any other standard.
    pub fn new(reader: R, rule: Option<Rule>) -> Self {
        Self { scanner: Scanner::new(reader), rule }
    }

    /// The next game's line, its tags, and its words with their lines. Titles are passed over.
    fn text(&mut self) -> Option<(u64, Tags, Vec<Word>)> {
        let (mut start, mut tags, mut words) = (None, Tags::default(), Vec::<Word>::new());
        loop {
            self.scanner.skip_space();
            let is_over = words.last().is_some_and(|(_, word)| RESULTS.contains(&word.as_str()));
            if is_over || !words.is_empty() && self.scanner.sees("[") {
                break;
            }
            let line = self.scanner.line();
            let Some(row) = self.scanner.rest_of_line() else { break };
            let tag = row
                .strip_prefix('[')
                .and_then(|tag| tag.trim_end().strip_suffix(']')?.split_once('"'));
            if let Some((name, value)) = tag {
                tags.push(name.trim(), value.trim_end().strip_suffix('"').unwrap_or(value));
            } else if !words.is_empty() || row.starts_with("1.") || RESULTS.contains(&row.trim()) {
                let pieces = row.split_whitespace().flat_map(|word| word.split_inclusive('.'));
                let pieces = pieces.filter(|piece| !piece.ends_with('.'));
                words.extend(pieces.map(|word| (line, word.to_ascii_lowercase())));
            } else {
                continue;
            }
            start.get_or_insert(line);
        }
        Some((start?, tags, words))
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.scanner.start_game();
        let game = self.text().map(|(line, tags, words)| game(line, tags, &words, self.rule));
        self.scanner.take_failure().map(Err).or(game)
    }
}

fn game(
    line: u64,
    mut tags: Tags,
    words: &[Word],
    rule: Option<Rule>,
) -> Result<Record, RecordError> {
    if tags.is_full() {
        return Err(RecordError::limit(line, MAX_TAGS - 1, "tags"));
    }
    let (mut moves, mut result) = (Vec::new(), tags.remove("Result"));
    // After how many stones a colour was last chosen, and whether the first seat has White.
    let (mut choice, mut is_swapped) = (None, false);
    let mut last_seat = None;
    for ((line, word), seat) in words.iter().zip([0, 1].into_iter().cycle()) {
        match word.as_str() {
            "--" => {}
            "black" | "white" => {
                (choice, last_seat) = (Some(moves.len()), None);
                is_swapped = (word == "black") == (seat == 1);
            }
            _ if RESULTS.contains(&word.as_str()) => _ = result.get_or_insert(word.clone()),
            _ => {
                moves.push(word.parse::<Move>().map_err(|error| RecordError::new(*line, error))?);
                last_seat = Some(seat);
            }
        }
    }
    // Old renju records list both fifths, and then the one that was kept.
    let has_offers = moves.get(6).is_some_and(|kept| moves[4..6].contains(kept));
    let offers: Vec<_> = if has_offers { moves.drain(4..6).collect() } else { Vec::new() };
    // Who placed the last stone shows the colours best.
    if let Some(seat) = last_seat.filter(|_| choice.is_some() && moves.len() > 5) {
        is_swapped = moves.len() % 2 == seat;
    }
    let size = tags.remove("GameType").and_then(|kind| kind.split(',').nth(1)?.trim().parse().ok());
    let size = size.unwrap_or(Rules::default().width.into());
    let rules =
        Rules::new(Rule::default(), size, size).map_err(|error| RecordError::new(line, error))?;
    let likely = if has_offers { &RENJU_FIRST } else { &GOMOKU_FIRST };
    let mut record = played(&moves, rules, rule, likely, line)?;
    if let Some(stones) = choice {
        note_swap(&mut record, stones, is_swapped);
    }
    note_offers(&mut record, &offers);
    let seats = if is_swapped { [Side::Second, Side::First] } else { Side::BOTH };
    record.result = match result.as_deref() {
        Some("1-0") => Some(stated(Some(seats[0]), 1)),
        Some("0-1") => Some(stated(Some(seats[1]), 1)),
        Some("1/2-1/2") => Some(stated(None, 0)),
        _ => None,
    };
    describe(&mut record, tags, seats);
    Ok(record)
}

/// Gives the record the tags, under SGF's names. `seats` are the colours that the seats ended with.
fn describe(record: &mut Record, mut tags: Tags, seats: [Side; 2]) {
    for (seat, side) in ["Black", "White"].into_iter().zip(seats) {
        record.players[side.index()] = tags.remove(seat).unwrap_or_default();
        if let Some(rating) =
            tags.remove(&format!("{seat}Elo")).or_else(|| tags.remove(&format!("{seat}Rank")))
        {
            record.tags.push(["BR", "WR"][side.index()], rating);
        }
    }
    for (name, property) in PROPERTIES {
        if let Some(value) = tags.remove(name).filter(|value| !["?", "-"].contains(&value.as_str()))
        {
            record.tags.push(property, value);
        }
    }
    let mut rest = String::new();
    tags.iter().for_each(|(name, value)| append(&mut rest, &format!("{name}: {value}.")));
    if !rest.is_empty() {
        record.tags.push("GC", rest);
    }
}
