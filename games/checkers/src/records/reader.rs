//! Reads PDN games one at a time, checking every move.

use std::collections::VecDeque;
use std::io::Read;

use super::lexer::{Lexer, Token};
use super::{Record, result};
use crate::{Move, Position};
use trilude_core::record::{MAX_NESTING, MAX_TAGS, RecordError, Tags, Variation, append};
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
        Self { lexer: Lexer::new(reader), pending: VecDeque::new(), depth: 0, end: None }
    }

    fn token(&mut self) -> Option<(u64, Token)> {
        self.pending.pop_front().or_else(|| self.lexer.token())
    }

    fn header(&mut self) -> Header {
        let mut header = Header::default();
        while let Some((line, token)) = self.token() {
            match token {
                Token::Comment(text) => append(&mut header.comment, &text),
                // A title above the game.
                Token::Word(word) if header.line.is_none() => {
                    let rest = self.lexer.scanner.take_while(|byte| byte != b'\n' && byte != b'[');
                    append(&mut header.comment, &(word + &rest));
                }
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

    /// The next few moves of the line being read, which stay unread.
    fn sequel(&mut self) -> Vec<String> {
        let (mut moves, mut depth) = (Vec::new(), 0);
        for index in 0..HINDSIGHT {
            if index == self.pending.len() {
                self.pending.extend(self.lexer.token());
            }
            match self.pending.get(index).map(|(_, token)| token) {
                Some(Token::Move(text)) if depth == 0 => moves.push(text.clone()),
                Some(Token::Open) => depth += 1,
                Some(Token::Close) if depth > 0 => depth -= 1,
                Some(Token::Move(_) | Token::Marks(_) | Token::Comment(_)) => {}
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
                (Token::Move(text), _) => {
                    variation.check_room(line)?;
                    position.waive_draw();
                    before.clone_from(&position);
                    let played = self.play(&mut position, &text);
                    variation.push(played.map_err(|error| RecordError::new(line, error))?);
                }
                (Token::Marks(marks), Some(step)) => step.marks += &marks,
                (Token::Comment(text) | Token::Marks(text), _) => variation.remark(&text),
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
        if let (Some(pieces), Some((_, Token::Move(first)))) =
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
        let Header { tags, mut comment, .. } = header;
        append(&mut comment, &main.comment);
        main.comment = comment;
        while let Some(text) = self.closing_comment() {
            main.remark(&text);
        }
        let result = tags.get("Result").and_then(result).or_else(|| result(self.end?));
        let players = ["Black", "White"].map(|name| tags.get(name).unwrap_or_default().to_owned());
        Ok(Record { tags, players, result, start, main, line })
    }

    /// A comment after the result belongs to its game, unless a blank line parts them and another
    /// game follows.
    fn closing_comment(&mut self) -> Option<String> {
        let last_line = self.lexer.scanner.line();
        match self.token()? {
            (line, Token::Comment(text)) if line <= last_line + 1 || self.is_over() => Some(text),
            other => {
                self.pending.push_front(other);
                None
            }
        }
    }

    /// Whether the rest of the file is comments, which stay unread.
    fn is_over(&mut self) -> bool {
        while self.pending.back().is_none_or(|(_, token)| matches!(token, Token::Comment(_))) {
            let Some(token) = self.lexer.token() else { return true };
            self.pending.push_back(token);
        }
        false
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.lexer.scanner.start_game();
        (self.depth, self.end) = (0, None);
        let header = self.header();
        let game = header.line.map(|line| self.game(header, line));
        while self.move_token().is_some() {}
        self.lexer.scanner.take_failure().map(Err).or(game)
    }
}
