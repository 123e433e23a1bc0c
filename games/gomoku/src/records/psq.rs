//! Piskvork's psq: a heading, `x,y,milliseconds` for each move, then the players' names.

use std::io::Read;

use super::{Record, Replay};
use crate::{Move, Position, Rule, Rules};
use trilude_core::Game;
use trilude_core::record::{RecordError, Scanner, one_line};

const HEADING: &str = "Piskvorky";
/// The line that follows the names when no engine failed.
const NO_ERROR: &str = "-1";

/// The games of a psq file: one, unless files were joined. A bad game is one error.
pub struct Reader<R> {
    scanner: Scanner<R>,
    rule: Rule,
}

impl<R: Read> Reader<R> {
    /// `rule` is for games that name none.
    pub fn new(reader: R, rule: Rule) -> Self {
        Self { scanner: Scanner::new(reader), rule }
    }

    /// The next line that is not blank, and its number, unless it starts a game.
    fn row(&mut self) -> Option<(u64, String)> {
        self.scanner.skip_space();
        let line = self.scanner.line();
        if self.scanner.sees(HEADING) { None } else { Some((line, self.scanner.rest_of_line()?)) }
    }

    fn game(&mut self, line: u64, heading: &str) -> Result<Record, RecordError> {
        let [width, height, ref rest @ ..] = numbers_in(heading)[..] else {
            return Err(RecordError::unexpected(line, heading, "Piskvorky 15x15, 11:11, 0"));
        };
        let mut rules =
            Rules::new(self.rule, width, height).map_err(|error| RecordError::new(line, error))?;
        let mut moves = Vec::new();
        let mut names = Vec::new();
        let mut first_other: Option<(u64, String)> = None;
        while let Some((line, row)) = self.row() {
            match Row::read(&row, rules).ok_or_else(|| bad_move(line, &row, rules))? {
                Row::Move(mv, millis) => {
                    // Leaving out a mistyped move would swap the colours of all that follow.
                    if let Some((line, row)) = first_other {
                        return Err(bad_move(line, &row, rules));
                    }
                    moves.push((line, mv, millis));
                    continue;
                }
                Row::League(rule) => rules.rule = rule.unwrap_or(rules.rule),
                Row::Name if names.len() < 2 => names.push(row.trim().to_owned()),
                Row::Name | Row::ErrorCode => {}
            }
            first_other.get_or_insert((line, row));
        }
        let mut record = Record { line, ..Record::new(Position::start(&rules)) };
        for (player, name) in record.players.iter_mut().zip(names) {
            *player = name;
        }
        // The heading ends with which of the two players began.
        if matches!(rest, [_, _, 1]) {
            record.players.reverse();
        }
        let mut replay = Replay::new(record.start.clone());
        for (index, (line, mv, millis)) in moves.into_iter().enumerate() {
            replay.play(mv, line)?;
            replay.variation.steps[index].millis = millis;
        }
        record.result = replay.foul.or(replay.position.outcome());
        record.main = replay.variation;
        Ok(record)
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.row().is_some() {}
        self.scanner.start_game();
        let line = self.scanner.line();
        let game = self.scanner.rest_of_line().map(|heading| self.game(line, &heading));
        self.scanner.take_failure().map(Err).or(game)
    }
}

enum Row {
    Move(Move, u32),
    /// Gomocup's archives end with a line such as `1,Renju`.
    League(Option<Rule>),
    ErrorCode,
    Name,
}

impl Row {
    /// `None` for a move that is off the board or malformed.
    fn read(row: &str, rules: Rules) -> Option<Self> {
        let is_separator = |c: char| c.is_whitespace() || c == ',' || c == ';';
        let fields: Vec<_> = row.split(is_separator).filter(|field| !field.is_empty()).collect();
        let is_number = |field: &str| field.parse::<i64>().is_ok();
        let coordinate = |field: &str, size: u8| {
            field.parse::<u8>().ok()?.checked_sub(1).filter(|&index| index < size)
        };
        Some(match fields[..] {
            [code] if is_number(code) => Self::ErrorCode,
            [x, y, ref time @ ..] if is_number(x) && is_number(y) && time.len() <= 1 => {
                let mv = Move::at(coordinate(x, rules.width)?, coordinate(y, rules.height)?);
                Self::Move(mv, time.first().and_then(|time| time.parse().ok()).unwrap_or(0))
            }
            [number, league] if is_number(number) && row.contains(',') => {
                let name = league.trim_end_matches(|c: char| !c.is_alphabetic());
                Self::League(name.parse().ok())
            }
            [x, _, _, ..] if is_number(x) && row.contains(',') => return None,
            _ => Self::Name,
        })
    }
}

fn bad_move(line: u64, row: &str, Rules { width, height, .. }: Rules) -> RecordError {
    let expected = format!("x,y,time with x from 1 to {width} and y from 1 to {height}");
    RecordError::unexpected(line, row, &expected)
}

fn numbers_in(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

/// One game's main line, as a whole file. `None` if the game has set-up stones or a pass, for
/// which psq has no words. It has no room for comments or a result either.
pub fn write(record: &Record) -> Option<String> {
    let Rules { rule, width, height, .. } = record.start.rules();
    let opening = record.start.record()?.map(|mv| (mv, 0));
    let mut text = format!("{HEADING} {width}x{height}, 11:11, 0\r\n");
    for (mv, millis) in opening.chain(record.main.steps.iter().map(|step| (step.mv, step.millis))) {
        if mv.is_pass() {
            return None;
        }
        text += &format!("{},{},{millis}\r\n", mv.x() + 1, mv.y() + 1);
    }
    for (name, colour) in record.players.iter().zip(Position::SIDES) {
        let name = one_line(name);
        // A name must not read as a move, a code or a heading.
        text += &match name.trim() {
            "" => format!("{colour}\r\n"),
            name if name.starts_with(char::is_alphabetic) && !is_heading(name) => {
                format!("{name}\r\n")
            }
            name => format!("'{name}'\r\n"),
        };
    }
    Some(format!("{text}{NO_ERROR}\r\n0,{rule}\r\n"))
}

fn is_heading(text: &str) -> bool {
    text.get(..HEADING.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADING))
}
