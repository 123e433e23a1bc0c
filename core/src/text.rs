//! Opening users' text files.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use encoding_rs::Decoder;
pub use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::Error;

/// Windows' names for the encodings that the web knows by others.
const CODE_PAGES: [(&str, &str); 4] =
    [("cp932", "shift_jis"), ("cp936", "gbk"), ("cp949", "euc-kr"), ("cp950", "big5")];

/// Streams a text file as UTF-8, honouring a byte-order mark. Bad bytes become U+FFFD.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build(File::open(path)?);
    Ok(BufReader::new(decoded))
}

/// Reads a whole text file as [`open`] does, refusing one of more than `max_bytes`.
pub fn read(path: &Path, max_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > max_bytes {
        let message = format!("the file is larger than the limit of {max_bytes} bytes");
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, message));
    }
    String::from_utf8(bytes).map_err(io::Error::other)
}

/// The encoding with this name, such as `latin1`, `gbk` or `shift_jis`.
pub fn encoding(name: &str) -> Result<&'static Encoding, Error> {
    let page = CODE_PAGES.iter().find(|(page, _)| page.eq_ignore_ascii_case(name.trim()));
    let label = page.map_or(name, |(_, label)| label);
    let find = |label: &str| Encoding::for_label_no_replacement(label.as_bytes());
    find(label).or_else(|| find(&label.replace(['-', '_'], ""))).ok_or_else(|| {
        Error::setting(name, "expected an encoding such as latin1, windows-1251, gbk or shift_jis")
    })
}

/// How to decode one file where it does not say, and whether that has worked. Nothing is guessed:
/// the default is UTF-8. Clones share their account of damage.
#[derive(Clone, Debug, Default)]
pub struct Charset {
    given: Option<&'static Encoding>,
    damage: Arc<OnceLock<String>>,
}

impl Charset {
    pub fn new(given: Option<&'static Encoding>) -> Self {
        Self { given, damage: Arc::default() }
    }

    /// The encoding that the user named.
    pub fn given(&self) -> Option<&'static Encoding> {
        self.given
    }

    /// The first place, so far, at which bytes could not be decoded and became U+FFFD.
    pub fn damage(&self) -> Option<&str> {
        self.damage.get().map(String::as_str)
    }

    /// Notes that the text at `place` is not in `encoding`.
    pub fn note_damage(&self, place: impl std::fmt::Display, encoding: &'static Encoding) {
        self.damage.get_or_init(|| format!("the text at {place} is not {}", encoding.name()));
    }

    /// Decodes a piece of text that starts at byte `offset` of a binary file.
    pub fn decode(&self, bytes: &[u8], offset: usize) -> String {
        let encoding = self.given.unwrap_or(UTF_8);
        let (text, is_damaged) = encoding.decode_without_bom_handling(bytes);
        if is_damaged {
            self.note_damage(format_args!("byte {offset}"), encoding);
        }
        text.into_owned()
    }

    /// Streams a text as UTF-8. A byte-order mark counts before the given encoding.
    pub fn reader<R: Read>(&self, source: R) -> Decoded<R> {
        let decoder = Some(self.given.unwrap_or(UTF_8).new_decoder());
        let source = BufReader::new(source);
        Decoded { source, decoder, text: Cursor::default(), line: 1, charset: self.clone() }
    }
}

/// See [`Charset::reader`].
pub struct Decoded<R> {
    source: BufReader<R>,
    /// `None` once the source has ended.
    decoder: Option<Decoder>,
    text: Cursor<String>,
    /// The line on which the next piece of text starts.
    line: usize,
    charset: Charset,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.fill_buf()?.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = self.source.fill_buf()?;
            let is_last = bytes.is_empty();
            let room = decoder.max_utf8_buffer_length(bytes.len()).expect("a buffer is small");
            let mut text = String::with_capacity(room);
            let (_, length, is_damaged) = decoder.decode_to_string(bytes, &mut text, is_last);
            self.source.consume(length);
            if is_damaged {
                let sound = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
                let line = self.line + sound.matches('\n').count();
                self.charset.note_damage(format_args!("line {line}"), decoder.encoding());
            }
            self.line += text.matches('\n').count();
            self.text = Cursor::new(text);
            self.decoder.take_if(|_| is_last);
        }
        self.text.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(name: Option<&str>, bytes: &[u8]) -> (String, Option<String>) {
        let charset = Charset::new(name.map(|name| encoding(name).unwrap()));
        let text = io::read_to_string(charset.reader(bytes)).unwrap();
        (text, charset.damage().map(str::to_owned))
    }

    #[test]
    fn damage_is_placed_and_an_encoding_mends_it() {
        let damage = Some("the text at line 2 is not UTF-8".into());
        assert_eq!(decoded(None, b"a\nS\xfcd"), ("a\nS\u{fffd}d".into(), damage));
        assert_eq!(decoded(Some("Latin-1"), b"a\nS\xfcd"), ("a\nSüd".into(), None));
        assert_eq!(decoded(Some("cp936"), "\u{feff}Süd".as_bytes()), ("Süd".into(), None));
        assert!(encoding("klingon").is_err());
    }

    #[test]
    fn sound_text_of_any_length_is_not_damaged() {
        let text = "\u{fffd}高".repeat(10_000);
        assert_eq!(decoded(None, text.as_bytes()), (text, None));
    }
}
