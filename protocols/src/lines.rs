//! Cuts a byte stream into lines of bounded length.

use std::io::{self, BufRead};

/// The longest line that is read, in bytes. The longest game's move list is far shorter.
pub const MAX_LINE_BYTES: usize = 1 << 20;

/// A line passed [`MAX_LINE_BYTES`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the line is longer than the limit of {MAX_LINE_BYTES} bytes")]
pub struct LineTooLong;

/// The lines of a stream, without surrounding white space, NUL bytes or byte-order marks.
///
/// A line ends in LF, CR, or CRs and an LF, and is given as soon as the first of them arrives.
/// An overlong line is reported as soon as it passes the limit, and the rest of it is skipped
/// unstored. A read error counts as the end of the stream.
pub struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The last line ended in a CR, which more of its ending may follow.
    is_after_cr: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), is_after_cr: false }
    }

    fn is_overlong(&self) -> bool {
        self.buffer.len() > MAX_LINE_BYTES
    }

    /// Fills the buffer up to a line's end or just past the limit. `None` at the end of the stream.
    fn fill(&mut self) -> Option<()> {
        self.buffer.clear();
        while !self.is_overlong() {
            let byte = match self.reader.fill_buf() {
                Ok(&[byte, ..]) => byte,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                _ => return (!self.buffer.is_empty()).then_some(()),
            };
            self.reader.consume(1);
            let was_after_cr = std::mem::replace(&mut self.is_after_cr, byte == b'\r');
            match byte {
                b'\r' | b'\n' if was_after_cr => {}
                b'\r' | b'\n' => break,
                _ => self.buffer.push(byte),
            }
        }
        Some(())
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = Result<String, LineTooLong>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.is_overlong() {
            self.fill()?;
        }
        self.fill()?;
        if self.is_overlong() {
            return Some(Err(LineTooLong));
        }
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '\0' | '\u{feff}');
        Some(Ok(String::from_utf8_lossy(&self.buffer).trim_matches(is_padding).to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn padding_is_dropped_and_bad_bytes_are_replaced() {
        let lines: Vec<_> = Lines::new(&b"\xef\xbb\xbfa\r\n\0b \n\n\xffc"[..]).flatten().collect();
        assert_eq!(lines, ["a", "b", "", "\u{fffd}c"]);
    }

    #[test]
    fn every_line_ending_ends_one_line_and_none_is_waited_out() {
        let text = b"a\rb\r\n\r\nc\r\r\nd\n\ne\r";
        let lines: Vec<_> =
            Lines::new(io::BufReader::with_capacity(1, &text[..])).flatten().collect();
        assert_eq!(lines, ["a", "b", "", "c", "d", "", "e"]);
        let mut unread = &b"a\r\n"[..];
        Lines::new(&mut unread).next();
        assert_eq!(unread, b"\n");
    }

    #[test]
    fn an_overlong_line_is_refused_once_and_the_next_is_read() {
        let longest = "x".repeat(MAX_LINE_BYTES);
        let input = format!("{longest}\n{longest}{longest}{longest}\rnext\n");
        let lines: Vec<_> = Lines::new(input.as_bytes()).collect();
        assert_eq!(lines, [Ok(longest), Err(LineTooLong), Ok("next".into())]);
    }

    #[test]
    fn an_endless_line_is_refused_without_waiting_for_its_end() {
        let mut lines = Lines::new(std::io::BufReader::new(std::io::repeat(b'x')));
        assert_eq!(lines.next(), Some(Err(LineTooLong)));
    }
}
