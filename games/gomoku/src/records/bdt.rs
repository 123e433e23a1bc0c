//! Renju Base's .bdt: a game a line, as `event=[black,white,result,moves,fifth,swap,comment]`.
//!
//! A move is two hexadecimal digits, its column and its row from 1; `00` is a pass.

use std::io::Read;

use trilude_core::Side;
use trilude_core::record::{RecordError, Scanner, one_line, stated};

use super::{OFFER, RENJU_FIRST, Record, SWAP, note_offers, note_swap, played, unset_moves};
use crate::{Move, Rule, Rules};

const SIZE: u8 = 15;
/// Stands between the event and the rest.
pub const OPENER: &str = "=[";
/// The event of a game that has none.
const NO_EVENT: &str = ",";
/// The letters of the other fifth move, which skip I.
const COLUMNS: &str = "ABCDEFGHJKLMNOP";
/// The players may swap after this many stones.
const SWAP_STONES: usize = 3;

/// The games of a file. A bad game is one error. Lines above the first game are passed over.
pub struct Reader<R> {
    scanner: Scanner<R>,
    rule: Option<Rule>,
    has_begun: bool,
}

impl<R: Read> Reader<R> {
    /// Without a `rule` a game is renju, if its moves allow that.
    pub fn new(reader: R, rule: Option<Rule>) -> Self {
        Self { scanner: Scanner::new(reader), rule, has_begun: false }
    }

    fn row(&mut self) -> Option<(u64, String)> {
        loop {
            self.scanner.skip_space();
            let (line, text) = (self.scanner.line(), self.scanner.rest_of_line()?);
            self.has_begun |= text.contains(OPENER);
            if self.has_begun {
                return Some((line, text));
            }
        }
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.scanner.start_game();
        let game = self.row().map(|(line, text)| game(&text, line, self.rule));
        self.scanner.take_failure().map(Err).or(game)
    }
}

fn game(text: &str, line: u64, rule: Option<Rule>) -> Result<Record, RecordError> {
    let malformed = || RecordError::unexpected(line, text, "event=[black,white,result,moves,,,]");
    let (event, rest) = text.split_once(OPENER).ok_or_else(malformed)?;
    let (fields, _) = rest.rsplit_once(']').ok_or_else(malformed)?;
    let mut fields = fields.splitn(7, ',').map(str::trim);
    let [black, white, result, digits, fifth, swap, comment] = [(); 7].map(|()| fields.next());
    let digits = digits.ok_or_else(malformed)?;
    let moves = digits.as_bytes().chunks(2).map(|pair| {
        let expected = "a move as two digits from 1 to F";
        decode(pair)
            .ok_or_else(|| RecordError::unexpected(line, &String::from_utf8_lossy(pair), expected))
    });
    let moves: Vec<_> = moves.collect::<Result<_, _>>()?;
    let mut record = played(&moves, Rules::default(), rule, &RENJU_FIRST, line)?;
    record.players = [black, white].map(|name| name.unwrap_or_default().to_owned());
    record.result = match result {
        Some("+") => Some(stated(Some(Side::First), 1)),
        Some("-") => Some(stated(Some(Side::Second), 1)),
        Some("=") => Some(stated(None, 0)),
        _ => None,
    };
    if !["", NO_EVENT].contains(&event.trim()) {
        record.tags.push("EV", event.trim());
    }
    record.main.comment = comment.unwrap_or_default().into();
    if let Some(swap) = swap.filter(|swap| ["R", "r", "+", "-"].contains(swap)) {
        note_swap(&mut record, SWAP_STONES, swap != "-");
    }
    if let Some(other) = fifth.and_then(other_fifth) {
        note_offers(&mut record, &[other]);
    }
    Ok(record)
}

fn decode(pair: &[u8]) -> Option<Move> {
    let digit = |index: usize| Some(char::from(*pair.get(index)?).to_digit(16)? as u8);
    match (digit(0)?, digit(1)?) {
        (0, 0) => Some(Move::PASS),
        (x, y) => Some(Move::at(x.checked_sub(1)?, y.checked_sub(1)?)),
    }
}

fn other_fifth(text: &str) -> Option<Move> {
    let (letter, row) = text.split_at_checked(1)?;
    let y = row.parse::<usize>().ok().filter(|row| (1..=SIZE.into()).contains(row))? - 1;
    Move::new(COLUMNS.find(&letter.to_ascii_uppercase())?, y)
}

/// One game's line. `None` on another board than 15x15, or with set-up stones.
pub fn write(record: &Record) -> Option<String> {
    let encode = |mv: &Move| match mv.is_pass() {
        true => "00".into(),
        false => format!("{:X}{:X}", mv.x() + 1, mv.y() + 1),
    };
    let moves: String = unset_moves(record, SIZE)?.iter().map(encode).collect();
    let plain = |text: &str| one_line(text).replace('[', "(").replace(']', ")");
    let event = record.tags.get("EV").map_or(NO_EVENT.into(), plain);
    let [black, white] = record.players.each_ref().map(|name| plain(name).replace(',', ";"));
    let result = record
        .result
        .map_or("", |result| result.winner.map_or("=", |side| ["+", "-"][side.index()]));
    let steps = &record.main.steps;
    let other = steps.iter().find_map(|step| {
        let offers = step.tags.iter().filter(|&(name, _)| name == OFFER);
        let mut points = offers.filter_map(|(_, point)| point.parse::<Move>().ok());
        points.find(|&point| point != step.mv && record.start.rules().contains(point))
    });
    let fifth = other.map(|mv| format!("{}{}", &COLUMNS[mv.x().into()..][..1], mv.y() + 1));
    let has_swapped = steps.get(SWAP_STONES - 1).is_some_and(|step| step.tags.get(SWAP).is_some());
    let (fifth, swap) = (fifth.unwrap_or_default(), if has_swapped { "R" } else { "" });
    let comment = plain(&record.main.comment);
    Some(format!("{event}{OPENER}{black},{white},{result},{moves},{fifth},{swap},{comment}]\r\n"))
}
