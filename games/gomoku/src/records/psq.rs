//! Piskvork's two formats. In psq, a heading is followed by `x,y,milliseconds` for each move and
//! then the players' names. In rec there is no heading, the names come first, and x and y count
//! from 0.

use std::io::Read;

use super::{FREESTYLE_FIRST, Record, Replay, under_some_rule};
use crate::{Move, Position, Rule, Rules};
use trilude_core::record::{RecordError, Scanner, one_line};
use trilude_core::{Game, Outcome};

const HEADING: &str = "Piskvorky";
/// The line that follows the names when no engine failed.
const NO_ERROR: &str = "-1";
/// The side of the board in a rec file, which cannot name another.
pub const REC_SIZE: u8 = 20;

/// The games of a psq or rec file: one, unless psq files were joined. A bad game is one error.
pub struct Reader<R> {
    scanner: Scanner<R>,
    rule: Option<Rule>,
}

/// A line that is not blank.
struct Row {
    line: u64,
    text: String,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    /// x and y as they are written, and the milliseconds.
    Move([i64; 2], u32),
    Malformed,
    /// Gomocup's archives end with a line such as `1,Renju`.
    League(Option<Rule>),
    ErrorCode,
    Name,
}

impl<R: Read> Reader<R> {
    /// `rule` is for games that name none.
    pub fn new(reader: R, rule: impl Into<Option<Rule>>) -> Self {
        Self { scanner: Scanner::new(reader), rule: rule.into() }
    }

    /// The rows up to the next heading.
    fn rows(&mut self) -> Vec<Row> {
        let row = || {
            self.scanner.skip_space();
            let line = self.scanner.line();
            let text = if self.scanner.sees(HEADING) { None } else { self.scanner.rest_of_line() }?;
            Some(Row { line, kind: Kind::of(&text), text })
        };
        std::iter::from_fn(row).collect()
    }

    fn psq(&mut self, line: u64, heading: &str) -> Result<Record, RecordError> {
        let rows = self.rows();
        let [width, height, ref rest @ ..] = numbers_in(heading)[..] else {
            return Err(RecordError::unexpected(line, heading, "Piskvorky 15x15, 11:11, 0"));
        };
        let rules = Rules::new(Rule::default(), width, height);
        let rules = rules.map_err(|error| RecordError::new(line, error))?;
        let mut record = self.game(&rows, rules, 1)?;
        record.players = names(&rows);
        // The heading ends with which of the two players began.
        if matches!(rest, [_, _, 1]) {
            record.players.reverse();
        }
        Ok(Record { line, ..record })
    }

    /// `None` unless two names stand above moves.
    fn rec(&self, rows: &[Row]) -> Option<Result<Record, RecordError>> {
        let (above, moves) = rows.split_at(rows.iter().position(Row::is_move)?);
        let named: &[Row; 2] = above.last_chunk()?;
        let rules = Rules { width: REC_SIZE, height: REC_SIZE, ..Rules::default() };
        let players = named.each_ref().map(|row| row.text.trim().to_owned());
        Some(self.game(moves, rules, 0).map(|record| Record {
            players,
            line: named[0].line,
            ..record
        }))
    }

    /// `rows` start with the moves, whose coordinates count from `origin`.
    fn game(&self, rows: &[Row], rules: Rules, origin: u8) -> Result<Record, RecordError> {
        let (moves, others) = rows.split_at(rows.iter().take_while(|row| row.is_move()).count());
        // Leaving out a mistyped move would swap the colours of all that follow.
        let malformed = others.iter().find(|row| matches!(row.kind, Kind::Malformed));
        if let Some(row) = others.iter().find(|row| row.is_move()).and(others.first()).or(malformed)
        {
            return Err(row.refusal(rules, origin));
        }
        let league = others.iter().rev().find_map(|row| match row.kind {
            Kind::League(rule) => rule,
            _ => None,
        });
        under_some_rule(league.or(self.rule), &FREESTYLE_FIRST, |rule| {
            replay(moves, Rules { rule, ..rules }, origin, !others.is_empty())
        })
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        let above = self.rows();
        self.scanner.start_game();
        let line = self.scanner.line();
        let game = match self.scanner.rest_of_line() {
            Some(heading) => Some(self.psq(line, &heading)),
            None => self.rec(&above),
        };
        self.scanner.take_failure().map(Err).or(game)
    }
}

/// `is_signed` says that the file goes on after the moves, as a referee's does.
fn replay(moves: &[Row], rules: Rules, origin: u8, is_signed: bool) -> Result<Record, RecordError> {
    let mut record = Record::new(Position::start(&rules));
    let mut replay = Replay::new(record.start.clone());
    for (index, row) in moves.iter().enumerate() {
        let Kind::Move([x, y], millis) = row.kind else { continue };
        let from_zero = |value: i64| usize::try_from(value).ok()?.checked_sub(origin.into());
        let mv = from_zero(x).zip(from_zero(y)).and_then(|(x, y)| Move::new(x, y));
        let mv = mv.filter(|&mv| rules.contains(mv));
        // Gomocup's referee records the illegal move by which an engine forfeits.
        let is_illegal = mv.map_or(is_signed, |mv| replay.position.stone(mv).is_some());
        if is_illegal && index + 1 == moves.len() && replay.outcome().is_none() {
            let loser = replay.position.turn();
            let colour = Position::SIDES[loser.index()];
            let note = format!("{colour} forfeits by the illegal move {x},{y}.");
            replay.variation.remark(&note);
            record.warnings.push(note);
            record.result = Some(Outcome::win(!loser, 1, "illegal move"));
        } else {
            replay.play(mv.ok_or_else(|| row.refusal(rules, origin))?, row.line)?;
            replay.variation.steps[index].millis = millis;
        }
    }
    // The referee's own opening takes no time.
    record.opening = replay.variation.steps.iter().position(|step| step.millis > 0).unwrap_or(0);
    Ok(Record { result: record.result.or(replay.outcome()), main: replay.variation, ..record })
}

fn names(rows: &[Row]) -> [String; 2] {
    let mut names = rows.iter().filter(|row| matches!(row.kind, Kind::Name));
    [(); 2].map(|()| names.next().map(|row| row.text.trim().to_owned()).unwrap_or_default())
}

impl Row {
    fn is_move(&self) -> bool {
        matches!(self.kind, Kind::Move(..))
    }

    fn refusal(&self, Rules { width, height, .. }: Rules, origin: u8) -> RecordError {
        let [right, top] = [width, height].map(|side| side - 1 + origin);
        let expected =
            format!("x,y,time with x from {origin} to {right} and y from {origin} to {top}");
        RecordError::unexpected(self.line, &self.text, &expected)
    }
}

impl Kind {
    fn of(row: &str) -> Self {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let fields: Vec<_> = row.split(is_separator).filter(|field| !field.is_empty()).collect();
        let number = |index: usize| fields.get(index)?.parse::<i64>().ok();
        match (number(0), number(1), fields.len()) {
            (Some(_), _, 1) => Self::ErrorCode,
            (Some(x), Some(y), 2 | 3) => {
                Self::Move([x, y], number(2).and_then(|time| time.try_into().ok()).unwrap_or(0))
            }
            (Some(_), _, 2) if row.contains(',') => {
                Self::League(fields[1].trim_end_matches(|c: char| !c.is_alphabetic()).parse().ok())
            }
            (Some(_), ..) if row.contains(',') => Self::Malformed,
            _ => Self::Name,
        }
    }
}

fn numbers_in(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// One game's main line, as a whole file. `None` if the game has set-up stones or a pass, for
/// which psq has no words. It has no room for comments or a result either.
pub fn write(record: &Record) -> Option<String> {
    let Rules { rule, width, height, .. } = record.start.rules();
    let (moves, names) = (move_rows(record, 1)?, name_rows(record));
    Some(format!(
        "{HEADING} {width}x{height}, 11:11, 0\r\n{moves}{names}{NO_ERROR}\r\n0,{rule}\r\n"
    ))
}

/// As [`write`], for rec, which names no rule and has only boards of [`REC_SIZE`].
pub fn write_rec(record: &Record) -> Option<String> {
    let Rules { width, height, .. } = record.start.rules();
    let moves = move_rows(record, 0).filter(|rows| !rows.is_empty())?;
    ([width, height] == [REC_SIZE; 2]).then(|| name_rows(record) + &moves)
}

fn move_rows(record: &Record, origin: u8) -> Option<String> {
    let opening = record.start.record()?.map(|mv| (mv, 0));
    let played = record.main.steps.iter().map(|step| (step.mv, step.millis));
    let row = |(mv, millis): (Move, u32)| {
        (!mv.is_pass()).then(|| format!("{},{},{millis}\r\n", mv.x() + origin, mv.y() + origin))
    };
    opening.chain(played).map(row).collect()
}

fn name_rows(record: &Record) -> String {
    // A name must not read as a move, a code or a heading.
    let row = |(name, colour): (&String, &str)| match one_line(name).trim() {
        "" => format!("{colour}\r\n"),
        name if name.starts_with(char::is_alphabetic) && !is_heading(name) => format!("{name}\r\n"),
        name => format!("'{name}'\r\n"),
    };
    record.players.iter().zip(Position::SIDES).map(row).collect()
}

fn is_heading(text: &str) -> bool {
    text.get(..HEADING.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADING))
}
