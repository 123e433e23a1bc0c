//! Cuts PDN text into tokens. It knows nothing of the rules.

use std::io::Read;

use super::{ONLY_MOVE, ONLY_MOVE_GLYPH};
use trilude_core::record::Scanner;

/// What may end a game, besides `*`. Each must stand as a whole word: `1-10` is a move.
const RESULTS: [&str; 9] = ["1/2-1/2", "½-½", "1/2", "1-0", "0-1", "2-0", "0-2", "1-1", "0-0"];
const SLIDES: [&str; 2] = ["-", "–"];
const JUMPS: [&str; 3] = ["x", ":", "×"];
/// A line that starts so belongs to the next game, even where a comment is still open.
const GAME_STARTS: [&str; 2] = ["[Event \"", "[FEN \""];

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Token {
    Tag {
        name: String,
        value: String,
    },
    /// Its squares joined by `-` or `x`, and the move number that stands before it.
    Move(String, Option<usize>),
    /// `!`, `?`, `(!)` or a glyph such as `$4`.
    Marks(String),
    /// A `*` hard against a move. It marks an only move in books, and ends the game in PDN 3.0.
    Star,
    Comment(String),
    /// A line of plain text between games.
    Title(String),
    Open,
    Close,
    End(&'static str),
    /// Anything else, up to white space.
    Word(String),
    /// A tag or comment that is not well formed, and what is wrong with it.
    Broken(&'static str),
}

pub(super) struct Lexer<R> {
    pub scanner: Scanner<R>,
    /// The last token was a move or its marks, and nothing has come between.
    touches_move: bool,
    /// The move number that has been passed since the last move.
    number: Option<usize>,
}

impl<R: Read> Lexer<R> {
    pub fn new(reader: R) -> Self {
        Self { scanner: Scanner::new(reader), touches_move: false, number: None }
    }

    /// The next token and its line. Move numbers and punctuation between moves are passed over.
    pub fn token(&mut self) -> Option<(u64, Token)> {
        loop {
            let line = self.scanner.line();
            if std::mem::take(&mut self.touches_move)
                && let Some(token) = self.suffix()
            {
                return Some((line, token));
            }
            self.scanner.skip_space();
            let line = self.scanner.line();
            if let Some(token) = self.read()? {
                self.touches_move = matches!(token, Token::Move(..) | Token::Marks(_));
                return Some((line, token));
            }
        }
    }

    /// What is written hard against a move: an only-move star, or a remark that lost its braces.
    fn suffix(&mut self) -> Option<Token> {
        match self.scanner.peek()? {
            b'*' => {
                self.touches_move = self.scanner.eat("*");
                Some(Token::Star)
            }
            byte if byte.is_ascii_alphabetic() => {
                let remark = |byte: u8| byte.is_ascii_alphabetic() || byte == b'.';
                Some(Token::Comment(self.scanner.take_while(remark)))
            }
            _ => None,
        }
    }

    fn read(&mut self) -> Option<Option<Token>> {
        if let Some(result) = self.result() {
            return Some(Some(Token::End(result)));
        }
        let scanner = &mut self.scanner;
        let is_mark = |byte| matches!(byte, b'!' | b'?');
        Some(Some(match scanner.peek()? {
            b'0'..=b'9' => return Some(self.number_or_move()),
            b'.' | b',' | b';' => return scanner.advance().map(|_| None),
            b'[' => self.tag(b']'),
            b'{' => self.comment(),
            b'!' | b'?' => Token::Marks(scanner.take_while(is_mark)),
            b'/' if scanner.sees("/FEN") => self.tag(b'/'),
            _ if scanner.eat("%") => Token::Comment(scanner.take_while(|byte| byte != b'\n')),
            _ if scanner.eat("$") => {
                let glyph = format!(" ${}", scanner.take_while(|byte| byte.is_ascii_digit()));
                Token::Marks(if glyph == ONLY_MOVE_GLYPH { ONLY_MOVE.into() } else { glyph })
            }
            _ if scanner.sees("(!") || scanner.sees("(?") => {
                scanner.advance();
                let marks = scanner.take_while(is_mark);
                scanner.eat(")");
                Token::Marks(format!("({marks})"))
            }
            _ if scanner.eat("(") => Token::Open,
            _ if scanner.eat(")") => Token::Close,
            _ if scanner.eat("*") => Token::End("*"),
            _ if scanner.eat("…") => return Some(None),
            _ => Token::Word(scanner.take_while(|byte| !byte.is_ascii_whitespace())),
        }))
    }

    fn result(&mut self) -> Option<&'static str> {
        let result = RESULTS.into_iter().find(|result| {
            let rest = self.scanner.ahead(result.len() + 1).strip_prefix(result.as_bytes());
            rest.is_some_and(|rest| !rest.iter().any(u8::is_ascii_digit))
        })?;
        self.scanner.eat(result);
        Some(result)
    }

    fn number_or_move(&mut self) -> Option<Token> {
        let scanner = &mut self.scanner;
        let is_blank = |byte| byte == b' ';
        let mut text = scanner.take_while(|byte| byte.is_ascii_digit());
        if scanner.eat(".") {
            self.number = text.parse().ok();
            return None;
        }
        let first_square = text.len();
        loop {
            // Columns are lined up with spaces on either side of the sign: `9 - 14`, `13- 9`.
            if scanner.sees(" - ") || scanner.sees(" x ") {
                scanner.advance();
            }
            if SLIDES.iter().any(|sign| scanner.eat(sign)) {
                text.push('-');
            } else if JUMPS.iter().any(|sign| scanner.eat(sign)) {
                text.push('x');
            } else if text.len() == first_square {
                return Some(Token::Word(text));
            } else {
                return Some(Token::Move(text, self.number.take()));
            }
            scanner.take_while(is_blank);
            text += &scanner.take_while(|byte| byte.is_ascii_digit());
        }
    }

    /// `[Name "value"]`, or the set-up `/FEN "value"/`. A quote that does not end the tag is text.
    fn tag(&mut self, closer: u8) -> Token {
        let scanner = &mut self.scanner;
        let is_blank = |byte| byte == b' ' || byte == b'\t';
        scanner.advance();
        scanner.take_while(is_blank);
        let name = scanner.take_while(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        scanner.take_while(is_blank);
        let mut value = String::new();
        let is_quoted = !name.is_empty() && scanner.eat("\"");
        loop {
            value += &scanner.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            if scanner.eat("\\\"") {
                value.push('"');
            } else if scanner.eat("\\\\") || scanner.eat("\\") {
                value.push('\\');
            } else if scanner.eat("\"") {
                let blanks = scanner.take_while(is_blank);
                if is_quoted && scanner.peek() == Some(closer) {
                    scanner.advance();
                    return Token::Tag { name, value };
                }
                value.push('"');
                value += &blanks;
            } else {
                return Token::Broken("a tag is written [Name \"value\"], on one line");
            }
        }
    }

    fn comment(&mut self) -> Token {
        let scanner = &mut self.scanner;
        let mut text = String::new();
        scanner.advance();
        loop {
            text += &scanner.take_while(|byte| byte != b'}' && byte != b'\n');
            match scanner.advance() {
                Some(b'}') => return Token::Comment(text),
                Some(_) if !GAME_STARTS.iter().any(|start| scanner.sees(start)) => text.push('\n'),
                _ => return Token::Broken("this comment's { is never closed"),
            }
        }
    }
}
