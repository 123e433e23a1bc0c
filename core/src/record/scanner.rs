//! Reads a stream byte by byte, counting lines and keeping each game within its size limit.

use std::io::Read;

use super::{MAX_GAME_BYTES, RecordError};

const CHUNK_BYTES: u64 = 16 << 10;

/// A cursor in a stream of UTF-8. LF, CRLF and CR all read as `\n`.
///
/// A read error or an oversized game looks like the end of the stream, so that a parser needs no
/// second way to stop; [`Scanner::take_failure`] tells them apart.
pub struct Scanner<R> {
    reader: Option<R>,
    buffer: Vec<u8>,
    cursor: usize,
    line: u64,
    game_line: u64,
    game_bytes: usize,
    failure: Option<RecordError>,
}

impl<R: Read> Scanner<R> {
    pub fn new(reader: R) -> Self {
        Self {
            reader: Some(reader),
            buffer: Vec::new(),
            cursor: 0,
            line: 1,
            game_line: 1,
            game_bytes: 0,
            failure: None,
        }
    }

    /// The line that the next byte is on.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Starts counting towards [`MAX_GAME_BYTES`] afresh.
    pub fn start_game(&mut self) {
        (self.game_line, self.game_bytes) = (self.line, 0);
    }

    /// What cut the stream short, if anything did. It is reported once.
    pub fn take_failure(&mut self) -> Option<RecordError> {
        self.failure.take()
    }

    /// The next `count` bytes as they are in the stream, or all that are left.
    pub fn ahead(&mut self, count: usize) -> &[u8] {
        while self.buffer.len() - self.cursor < count && self.reader.is_some() {
            self.refill();
        }
        &self.buffer[self.cursor..self.buffer.len().min(self.cursor + count)]
    }

    pub fn peek(&mut self) -> Option<u8> {
        self.ahead(1).first().map(|&byte| if byte == b'\r' { b'\n' } else { byte })
    }

    pub fn advance(&mut self) -> Option<u8> {
        let byte = self.peek()?;
        let length = if self.ahead(2) == b"\r\n" { 2 } else { 1 };
        self.cursor = self.buffer.len().min(self.cursor + length);
        self.game_bytes += length;
        self.line += u64::from(byte == b'\n');
        if self.game_bytes > MAX_GAME_BYTES {
            let what = "bytes in one game; the rest of the file is not read";
            self.fail(RecordError::limit(self.game_line, MAX_GAME_BYTES, what));
        }
        Some(byte)
    }

    /// Whether `text`, in any letter case, comes next.
    pub fn sees(&mut self, text: &str) -> bool {
        self.ahead(text.len()).eq_ignore_ascii_case(text.as_bytes())
    }

    /// Passes `text` if it comes next.
    pub fn eat(&mut self, text: &str) -> bool {
        self.sees(text) && text.bytes().all(|_| self.advance().is_some())
    }

    pub fn take_while(&mut self, mut wanted: impl FnMut(u8) -> bool) -> String {
        let mut bytes = Vec::new();
        while self.peek().is_some_and(&mut wanted) {
            bytes.extend(self.advance());
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Passes white space, with the no-break spaces of pasted text and the byte-order marks and
    /// end-of-file characters of joined files.
    pub fn skip_space(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\n' | b'\x0c' | b'\x1a') => _ = self.advance(),
                Some(0x80..) if self.eat("\u{a0}") || self.eat("\u{feff}") => {}
                _ => return,
            }
        }
    }

    /// The rest of this line, without its end. `None` at the end of the stream.
    pub fn rest_of_line(&mut self) -> Option<String> {
        self.peek()?;
        let text = self.take_while(|byte| byte != b'\n');
        self.advance();
        Some(text)
    }

    fn refill(&mut self) {
        let Some(reader) = &mut self.reader else { return };
        self.buffer.drain(..self.cursor);
        self.cursor = 0;
        match reader.take(CHUNK_BYTES).read_to_end(&mut self.buffer) {
            Ok(0) => self.reader = None,
            Ok(_) => {}
            Err(error) => self.fail(RecordError::new(self.line, error)),
        }
    }

    fn fail(&mut self, failure: RecordError) {
        self.failure = Some(failure);
        self.reader = None;
        self.cursor = self.buffer.len();
    }
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn every_kind_of_line_end_counts_once() {
        let mut scanner = Scanner::new(b"a\r".chain(&b"\nb\rc\n\nd"[..]));
        let lines: Vec<_> = std::iter::from_fn(|| scanner.rest_of_line()).collect();
        assert_eq!(lines, ["a", "b", "c", "", "d"]);
        assert_eq!(scanner.line(), 5);
    }

    #[test]
    fn an_endless_game_ends_the_stream_with_one_failure() {
        let mut scanner = Scanner::new(io::repeat(b' '));
        scanner.skip_space();
        assert!(scanner.take_failure().unwrap().reason.contains("limit"));
        assert_eq!((scanner.peek(), scanner.take_failure()), (None, None));
    }
}
