//! Reads PDN games one at a time, checking every move.

use std::collections::VecDeque;
use std::io::Read;

use super::lexer::{Lexer, Token};
use super::{ONLY_MOVE, OPENING_TAG, Record, TIME_COMMAND, result};
use crate::{Move, Position};
use trilude_core::record::{MAX_NESTING, MAX_TAGS, RecordError, Step, Tags, Variation, append};
use trilude_core::{Error, Game};

const ENGLISH_GAME_TYPE: &str = "21";
/// How many tokens after an ambiguous capture may show which way it went.
const HINDSIGHT: usize = 64;

/// The games of a PDN file. A bad game is one error, and the next game follows it.
pub struct Reader<R> {
    lexer: Lexer<R>,
    /// Read ahead of need, and put back.
    pending: VecDeque<(u64, Token)>,
    /// How many variations are open.
    depth: usize,
    /// What ended the present game's moves: a result, `*`, or nothing.
    end: Option<&'static str>,
    /// The line of the last token of the present game's moves.
    last_line: u64,
    /// The line of the present game's first `*` that might as well have ended it.
    doubtful_star: Option<u64>,
}

/// What stands before a game's moves.
#[derive(Default)]
struct Header {
    line: Option<u64>,
    tags: Tags,
    comment: String,
    fen_line: u64,
    fault: Option<RecordError>,
}

impl<R: Read> Reader<R> {
    pub fn new(reader: R) -> Self {
        let (lexer, pending) = (Lexer::new(reader), VecDeque::new());
        Self { lexer, pending, depth: 0, end: None, last_line: 0, doubtful_star: None }
    }

    fn token(&mut self) -> Option<(u64, Token)> {
        self.pending.pop_front().or_else(|| self.lexer.token())
    }

    /// Reads ahead through the comments and plain text that stand between games. Returns whether
    /// the file ends with them.
    fn gather_remarks(&mut self) -> bool {
        let is_remark = |(_, token): &(u64, Token)| {
            matches!(token, Token::Comment(_) | Token::Title(_) | Token::Word(_))
        };
        if !self.pending.iter().all(is_remark) {
            return false;
        }
        loop {
            match self.pending.back().map(|(_, token)| token) {
                Some(Token::Word(word)) => {
                    let rest = self.lexer.scanner.take_while(|byte| !b"\n[{".contains(&byte));
                    let title = Token::Title(format!("{word}{rest}"));
                    let line = self.pending.pop_back().map_or(0, |(line, _)| line);
                    self.pending.push_back((line, title));
                }
                None | Some(Token::Comment(_) | Token::Title(_)) => {}
                Some(_) => return false,
            }
            let Some(token) = self.lexer.token() else { return true };
            self.pending.push_back(token);
        }
    }

    fn header(&mut self) -> Header {
        let mut header = Header::default();
        self.gather_remarks();
        while let Some((line, token)) = self.token() {
            match token {
                Token::Comment(text) | Token::Title(text) => append(&mut header.comment, &text),
                Token::Tag { name, value } if header.tags.get(&name).is_none() => {
                    header.line.get_or_insert(line);
                    if name.eq_ignore_ascii_case("FEN") {
                        header.fen_line = line;
                    }
                    if header.tags.is_full() {
                        header.fault.get_or_insert(RecordError::limit(line, MAX_TAGS, "tags"));
                    } else {
                        header.tags.push(&name, value);
                    }
                }
                Token::Broken(reason) => {
                    header.line.get_or_insert(line);
                    header.fault.get_or_insert(RecordError::new(line, reason));
                }
                // The moves; or a tag given twice, which starts the game after one with no moves.
                token => {
                    header.line.get_or_insert(line);
                    self.pending.push_front((line, token));
                    break;
                }
            }
        }
        header
    }

    /// The next token of this game's moves.
    fn move_token(&mut self) -> Option<(u64, Token)> {
        if self.end.is_some() {
            return None;
        }
        let (line, token) = self.token()?;
        self.last_line = line;
        match token {
            Token::Tag { .. } => {
                self.pending.push_front((line, token));
                self.end = Some("");
                return None;
            }
            Token::End(result) if self.depth == 0 => {
                self.end = Some(result);
                return None;
            }
            Token::Open => self.depth += 1,
            Token::Close => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        Some((line, token))
    }

    /// A token that stays unread: the next one for index 0.
    fn peek(&mut self, index: usize) -> Option<&(u64, Token)> {
        if index == self.pending.len() {
            self.pending.extend(self.lexer.token());
        }
        self.pending.get(index)
    }

    /// Whether a `*` at `line`, hard against the move that led to `position`, ends the game. It
    /// does if what follows is no more of this game, or starts like another.
    fn is_separator(&mut self, position: &Position, line: u64) -> bool {
        let mut index = 0;
        while let Some((_, Token::Comment(_))) = self.peek(index) {
            index += 1;
        }
        match self.peek(index) {
            None | Some((_, Token::Tag { .. })) => true,
            Some((next_line, Token::Word(_))) => *next_line > line,
            Some((next_line, Token::Move(text, number @ (None | Some(1)))))
                if Position::start(&()).parse_move(text).is_ok() =>
            {
                let is_clear = number.is_some() || *next_line > line + 1;
                if is_clear || position.board().parse_move(text).is_err() {
                    return true;
                }
                if *next_line > line {
                    self.doubtful_star.get_or_insert(line);
                }
                false
            }
            Some(_) => false,
        }
    }

    /// The next few moves of the line being read, which stay unread.
    fn sequel(&mut self) -> Vec<String> {
        let (mut moves, mut depth) = (Vec::new(), 0);
        for index in 0..HINDSIGHT {
            match self.peek(index).map(|(_, token)| token) {
                Some(Token::Move(_, Some(1))) if depth == 0 => break,
                Some(Token::Move(text, _)) if depth == 0 => moves.push(text.clone()),
                Some(Token::Open) => depth += 1,
                Some(Token::Close) if depth > 0 => depth -= 1,
                Some(Token::Move(..) | Token::Marks(_) | Token::Star | Token::Comment(_)) => {}
                _ => break,
            }
        }
        moves
    }

    /// Old files give only the ends of a capture that could go two ways. That is accepted where
    /// the moves that follow are legal after just one of them.
    fn play(&mut self, position: &mut Position, text: &str) -> Result<Move, Error> {
        position.play_text(text).or_else(|error| {
            let squares: Vec<_> =
                text.split(['-', 'x']).map(|square| square.parse().ok()).collect();
            let sequel = self.sequel();
            let mut fitting = position.moves();
            fitting.retain(|&mv| {
                let mut next = position.clone();
                squares == [Some(mv.from()), Some(mv.to())]
                    && next.play(mv).is_ok()
                    && sequel.iter().all(|text| next.play_text(text).is_ok())
            });
            let [mv] = fitting[..] else { return Err(error) };
            position.play(mv).map(|()| mv)
        })
    }

    /// Reads moves up to the end of the game, or of the variation that `opened` at that line.
    fn variation(
        &mut self,
        mut position: Position,
        opened: Option<u64>,
    ) -> Result<Variation<Move>, RecordError> {
        let mut variation = Variation::default();
        let mut before = position.clone();
        while let Some((line, token)) = self.move_token() {
            let refuse = |reason: &str| Err(RecordError::new(line, reason));
            match (token, variation.steps.last_mut()) {
                (Token::Move(text, _), _) => {
                    variation.check_room(line)?;
                    position.waive_draw();
                    before.clone_from(&position);
                    let played = self.play(&mut position, &text);
                    variation.push(played.map_err(|error| RecordError::new(line, error))?);
                }
                (Token::Marks(marks), Some(step)) => step.marks += &marks,
                (Token::Star, _) if opened.is_none() && self.is_separator(&position, line) => {
                    self.end = Some("*");
                }
                (Token::Star, Some(step)) => step.marks += ONLY_MOVE,
                (Token::Star, None) => {}
                (Token::Comment(text), Some(step)) => comment_on(step, &text),
                (Token::Comment(text) | Token::Title(text) | Token::Marks(text), _) => {
                    variation.remark(&text);
                }
                (Token::End(result), _) => variation.remark(result),
                (Token::Open, _) if self.depth > MAX_NESTING => {
                    return Err(RecordError::limit(line, MAX_NESTING, "nested variations"));
                }
                (Token::Open, Some(step)) => {
                    step.alternatives.push(self.variation(before.clone(), Some(line))?);
                }
                (Token::Open, None) => {
                    return refuse("a variation must follow the move it replaces");
                }
                (Token::Close, _) if opened.is_some() => {
                    variation.steps.shrink_to_fit();
                    return Ok(variation);
                }
                (Token::Close, _) => return refuse("this ) closes no variation"),
                (Token::Broken(reason), _) => return refuse(reason),
                (Token::Word(text) | Token::Tag { name: text, .. }, _) => {
                    let expected = "a move such as 11-15, or a comment in { }";
                    return Err(RecordError::unexpected(line, &text, expected));
                }
            }
        }
        match opened {
            Some(line) => Err(RecordError::new(line, "this variation's ( is never closed")),
            None => Ok(variation),
        }
    }

    fn start(&self, header: &Header, line: u64) -> Result<Position, RecordError> {
        let game_type = header.tags.get("GameType").and_then(|tag| tag.split(',').next());
        if let Some(other) = game_type.map(str::trim).filter(|&kind| kind != ENGLISH_GAME_TYPE) {
            return Err(RecordError::unexpected(line, other, "GameType 21, English checkers"));
        }
        let Some(fen) = header.tags.get("FEN").filter(|fen| !fen.trim().is_empty()) else {
            return Ok(Position::start(&()));
        };
        let parse = |fen: &str| {
            Position::parse(fen, &()).map_err(|error| RecordError::new(header.fen_line, error))
        };
        // Where the side to move is left open, the first move shows it.
        if let (Some(pieces), Some((_, Token::Move(first, _)))) =
            (fen.strip_prefix('?'), self.pending.front())
            && let Ok(white) = parse(&format!("W{pieces}"))
            && white.parse_move(first).is_ok()
        {
            return Ok(white);
        }
        parse(fen)
    }

    fn game(&mut self, mut header: Header, line: u64) -> Result<Record, RecordError> {
        header.fault.take().map_or(Ok(()), Err)?;
        let start = self.start(&header, line)?;
        let mut main = self.variation(start.clone(), None)?;
        let Header { mut tags, mut comment, .. } = header;
        append(&mut comment, &main.comment);
        main.comment = comment;
        self.closing_comments(&mut main);
        let result = tags.get("Result").and_then(result).or_else(|| result(self.end?));
        let players = ["Black", "White"].map(|name| tags.get(name).unwrap_or_default().to_owned());
        let opening = tags.remove(OPENING_TAG).and_then(|plies| plies.trim().parse().ok());
        let opening = opening.unwrap_or(0).min(main.steps.len());
        let doubt = self.doubtful_star.map(|line| {
            format!("The * on line {line} is read as an only move; to end a game, put a space before it.")
        });
        let warnings = doubt.into_iter().collect();
        Ok(Record { tags, players, result, start, main, opening, line, warnings })
    }

    /// A comment after the result belongs to its game, unless a blank line parts them and another
    /// game follows. All that follows the last game belongs to it.
    fn closing_comments(&mut self, main: &mut Variation<Move>) {
        let mut last_line = self.last_line;
        let is_over = self.gather_remarks();
        while let Some((line, token)) = self.pending.front() {
            match token {
                Token::Comment(text) | Token::Title(text) if is_over => main.remark(text),
                Token::Comment(text) if *line <= last_line + 1 => {
                    last_line = line + text.matches('\n').count() as u64;
                    main.remark(text);
                }
                _ => return,
            }
            self.pending.pop_front();
        }
    }
}

/// Adds a comment to a move, and takes the move's time out of it.
fn comment_on(step: &mut Step<Move>, text: &str) {
    let timed = text.trim_start().strip_prefix(TIME_COMMAND).and_then(|rest| {
        let (time, rest) = rest.split_once(']')?;
        let add = |sum: f64, part: &str| Some(60.0 * sum + part.trim().parse::<f64>().ok()?);
        let millis = (1000.0 * time.split(':').try_fold(0.0, add)?).round() as u32;
        (millis > 0 && step.millis == 0).then_some((millis, rest))
    });
    let (millis, rest) = timed.unwrap_or((step.millis, text));
    step.millis = millis;
    append(&mut step.comment, rest);
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lexer.scanner.start_game();
        (self.depth, self.end, self.doubtful_star) = (0, None, None);
        let header = self.header();
        let game = header.line.map(|line| self.game(header, line));
        // What is left of a bad game.
        while let Some((_, token)) = self.move_token() {
            if token == Token::Star
                && self.depth == 0
                && matches!(self.peek(0), Some((_, Token::Move(_, Some(1)))))
            {
                break;
            }
        }
        self.lexer.scanner.take_failure().map(Err).or(game)
    }
}
