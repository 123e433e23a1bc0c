//! Gathers a manager's lines into commands.

use std::mem;

use super::database::{FileVerb, Query, unquote};
use super::{Command, Owner, ParseError, Point, Stone, numbers, points, quoted, split_word};
use crate::lines::LineTooLong;

/// The most points that one command may list: twice the largest board.
pub const MAX_BLOCK_POINTS: usize = 1000;

/// Yixin-Board's commands that are not served, and are followed by a line with a file's path.
const TAKES_PATH: &[&str] = &[
    "YXHASHDUMP",
    "YXHASHLOAD",
    "YXDBTOPOS",
    "YXDBTOTXT",
    "YXDBTOTXTALL",
    "YXTXTTODB",
    "YXDBSPLIT",
];

/// The longest comment for the database.
const MAX_TEXT_BYTES: usize = 60_000;

/// Reads commands from lines. Each command, however many of its lines are bad, has one result.
#[derive(Debug, Default)]
pub struct Decoder {
    state: State,
}

#[derive(Debug, Default)]
enum State {
    #[default]
    Between,
    /// Inside a list of points: the command so far, or the first fault in it.
    Listing(Result<Command, ParseError>),
    /// Inside the quotes of a comment.
    Quoting(String),
    AwaitingPath(FileVerb),
    SkippingPath,
    SkippingBlock,
}

impl Decoder {
    /// Takes one line and returns what it completes. That is two results only where a command
    /// cuts short a list that lacked its `DONE`.
    pub fn feed(&mut self, line: &str) -> Vec<Result<Command, ParseError>> {
        let (word, rest) = split_word(line);
        if word.is_empty() {
            return Vec::new();
        }
        match mem::take(&mut self.state) {
            State::Between => self.begin(&word, rest).into_iter().collect(),
            State::Quoting(text) => self.quote(text, line).into_iter().collect(),
            State::AwaitingPath(verb) => vec![Ok(Command::DatabaseFile(verb, line.trim().into()))],
            State::SkippingPath => Vec::new(),
            State::SkippingBlock if word == "END" => vec![Ok(Command::End)],
            State::SkippingBlock => {
                if word != "DONE" {
                    self.state = State::SkippingBlock;
                }
                Vec::new()
            }
            State::Listing(list) => match self.begin(&word, rest) {
                Some(Err(ParseError::Unknown(_))) => self.extend(list, line).into_iter().collect(),
                info if word == "INFO" => {
                    self.state = State::Listing(list);
                    info.into_iter().collect()
                }
                next => {
                    let unclosed = ParseError::malformed(line, "DONE to close the list of points");
                    [Err(unclosed)].into_iter().chain(next).collect()
                }
            },
        }
    }

    /// Takes a line that was too long to read. Inside a list it spoils the list.
    pub fn refuse(&mut self, error: LineTooLong) -> Vec<Result<Command, ParseError>> {
        match &mut self.state {
            State::Listing(list) => *list = Err(error.into()),
            _ => return vec![Err(error.into())],
        }
        Vec::new()
    }

    fn begin(&mut self, word: &str, rest: &str) -> Option<Result<Command, ParseError>> {
        if let Some(query) = Query::parse(word, rest) {
            // The points of a query that takes no arguments may follow on its line.
            let is_bare = query.as_ref().is_ok_and(|query| query.to_string() == word);
            let list = query.map(|query| Command::Database(query, Vec::new()));
            return self.extend(list, if is_bare { rest } else { "" });
        }
        if let Some(verb) = FileVerb::named(word) {
            if rest.is_empty() {
                self.state = State::AwaitingPath(verb);
            }
            return (!rest.is_empty()).then(|| Ok(Command::DatabaseFile(verb, rest.into())));
        }
        let list = match word {
            "YXEDITTEXTDATABASE" => {
                return match rest.strip_prefix('"') {
                    Some(line) => self.quote(String::new(), line),
                    None => self.extend(Err(ParseError::malformed(rest, "a text in quotes")), ""),
                };
            }
            "BOARD" => Command::Board(Vec::new()),
            "YXBOARD" => Command::SetBoard(Vec::new()),
            "SWAP2BOARD" => Command::Swap2Board(Vec::new()),
            "YXBLOCK" => Command::Block(Vec::new()),
            "YXBLOCKUNDO" => Command::BlockUndo(Vec::new()),
            "YXSOOSORVSTEP2" => soosorv(2, None),
            "YXSOOSORVSTEP3" => soosorv(3, None),
            "YXSOOSORVSTEP4" | "YXSOOSORVSTEP5" => {
                let (step, (count, rest)) = (4 + u8::from(word.ends_with('5')), split_word(rest));
                let list = count.parse().map(|fifths| soosorv(step, Some(fifths)));
                let bad = |_| ParseError::malformed(&count, "a number of fifths");
                return self.extend(list.map_err(bad), rest);
            }
            "YXSOOSORVSTEP6" => soosorv(6, None),
            _ => {
                self.state = payload_to_skip(word, rest);
                return Some(single_line(word, rest));
            }
        };
        self.extend(Ok(list), rest)
    }

    fn quote(&mut self, mut text: String, line: &str) -> Option<Result<Command, ParseError>> {
        let is_closed = unquote(&mut text, line);
        if text.len() > MAX_TEXT_BYTES {
            self.state = State::SkippingBlock;
            return Some(Err(ParseError::malformed(&text, "a text of at most 60,000 bytes")));
        }
        self.state = if is_closed {
            State::Listing(Ok(Command::Database(Query::EditText(text), Vec::new())))
        } else {
            State::Quoting(text)
        };
        None
    }

    /// Some managers put several points, and `DONE` too, on one line.
    fn extend(
        &mut self,
        list: Result<Command, ParseError>,
        line: &str,
    ) -> Option<Result<Command, ParseError>> {
        let before_done = strip_done(line);
        let list = list.and_then(|list| append(list, before_done.unwrap_or(line)));
        if before_done.is_some() {
            return Some(list);
        }
        self.state = State::Listing(list);
        None
    }
}

fn soosorv(step: u8, fifths: Option<u8>) -> Command {
    Command::SoosorvStep { step, fifths, points: Vec::new() }
}

fn strip_done(line: &str) -> Option<&str> {
    let line = line.trim();
    let (before, last) = line.rsplit_once(char::is_whitespace).unwrap_or(("", line));
    last.eq_ignore_ascii_case("DONE").then_some(before)
}

fn payload_to_skip(word: &str, rest: &str) -> State {
    let takes_block = matches!(word, "YXBLOCKPATH" | "YXBLOCKPATHUNDO");
    if takes_block && strip_done(rest).is_none() {
        State::SkippingBlock
    } else if TAKES_PATH.contains(&word) && rest.is_empty() {
        State::SkippingPath
    } else {
        State::Between
    }
}

fn append(mut list: Command, line: &str) -> Result<Command, ParseError> {
    let bad = |expected| ParseError::malformed(line, expected);
    let length = match &mut list {
        Command::Board(all) | Command::SetBoard(all) => {
            all.extend(stones(line).ok_or_else(|| bad("a stone such as 7,7,1, or DONE"))?);
            all.len()
        }
        Command::Swap2Board(all)
        | Command::Block(all)
        | Command::BlockUndo(all)
        | Command::Database(_, all)
        | Command::SoosorvStep { points: all, .. } => {
            all.extend(points(line).ok_or_else(|| bad("a point such as 7,7, or DONE"))?);
            all.len()
        }
        _ => 0,
    };
    if length > MAX_BLOCK_POINTS { Err(bad("DONE after at most 1000 points")) } else { Ok(list) }
}

/// The stones of a line. A pass, `-1,-1`, places none.
fn stones(line: &str) -> Option<Vec<Stone>> {
    let numbers = numbers::<i16>(line)?;
    let (triples, []) = numbers.as_chunks() else { return None };
    let stone = |&[x, y, owner]: &[i16; 3]| {
        let owners = [Owner::Own, Owner::Opponent, Owner::Dead];
        let owner = owners.into_iter().find(|&known| known as i16 == owner)?;
        Some(Stone { at: Point { x: x.try_into().ok()?, y: y.try_into().ok()? }, owner })
    };
    triples.iter().filter(|triple| !matches!(triple, [-1, -1, _])).map(stone).collect()
}

fn single_line(word: &str, rest: &str) -> Result<Command, ParseError> {
    let bad = |expected| ParseError::malformed(rest, expected);
    let score = || match rest {
        "" => Ok(0),
        _ => rest.parse().map_err(|_| bad("a score")),
    };
    Ok(match word {
        "START" | "RECTSTART" => match numbers(rest).as_deref() {
            Some(&[side]) if word == "START" => Command::Start { width: side, height: side },
            Some(&[columns, rows]) if word == "START" && !rest.contains(',') => {
                Command::YixinStart { columns, rows }
            }
            Some(&[width, height, ..]) => Command::Start { width, height },
            _ => return Err(bad("a board size, as in START 15 or RECTSTART 20,15")),
        },
        "RESTART" => Command::Restart,
        "BEGIN" => Command::Begin,
        "TURN" => Command::Turn(rest.parse()?),
        "TAKEBACK" => Command::Takeback(rest.parse()?),
        "PLAY" => Command::Play(rest.parse()?),
        "INFO" => Command::Info(rest.parse()?),
        "ABOUT" => Command::About,
        "END" => Command::End,
        "STOP" | "YXSTOP" => Command::Stop,
        "YXSHOWFORBID" => Command::ShowForbid,
        "YXSHOWINFO" => Command::ShowInfo,
        "YXHASHCLEAR" => Command::HashClear,
        "YXNBEST" => Command::NBest(rest.parse().map_err(|_| bad("a number of moves"))?),
        "YXSEARCHDEFEND" => Command::SearchDefend,
        "YXBLOCKRESET" => Command::BlockReset,
        "YXBALANCEONE" => Command::BalanceOne(score()?),
        "YXBALANCETWO" => Command::BalanceTwo(score()?),
        "YXSWAP2STEP1" => Command::Swap2Step(1),
        "YXSWAP2STEP2" => Command::Swap2Step(2),
        "YXSWAP2STEP3" => Command::Swap2Step(3),
        "YXSAVEDATABASE" => Command::SaveDatabase,
        "YXSOOSORVSTEP1" => soosorv(1, None),
        _ if word.starts_with("YX") => Command::OtherYixin(quoted(word)),
        _ => return Err(ParseError::Unknown(quoted(word))),
    })
}
