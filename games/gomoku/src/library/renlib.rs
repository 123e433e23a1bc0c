//! RenLib's .lib: a header, and then the tree in preorder.
//!
//! A node is a point and a byte of flags, perhaps two more bytes of flags, its comment and its
//! board text. Texts end with NUL and are padded to an even length; they name no encoding.

use std::io::Read;

use trilude_core::record::RecordError;
use trilude_core::text::{Charset, Encoding};

use super::tree::{Library, Note};
use crate::records::read_whole;
use crate::{Move, Rule, Rules};

/// How a file starts, unless it is very old.
pub const MAGIC: &[u8] = b"\xffRenLib\xff";
/// The only side that the board can have.
pub const SIZE: u8 = 15;
const HEADER_BYTES: usize = 20;
/// The newest, and the one that is written.
const VERSION: [u8; 2] = [3, 4];
/// h8, with which a file that has no header starts.
const CENTRE: u8 = 0x78;

const HAS_SIBLING: u8 = 0x80;
const IS_LEAF: u8 = 0x40;
const HAS_OLD_COMMENT: u8 = 0x20;
const IS_MARKED: u8 = 0x10;
const HAS_COMMENT: u8 = 0x08;
const IS_START: u8 = 0x04;
const IS_LABEL: u8 = 0x02;
const IS_EXTENDED: u8 = 0x01;
/// In the second byte of the extension.
const HAS_BOARD_TEXT: u8 = 0x01;
/// Parts a comment's title from its body.
const TITLE_END: char = '\u{8}';

/// What a .lib file holds.
pub struct File {
    pub library: Library,
    /// Major and minor; `None` if the file has no header.
    pub version: Option<[u8; 2]>,
    pub warnings: Vec<String>,
}

/// The rules of every library that is read or written.
pub fn rules() -> Rules {
    Rules { rule: Rule::Renju, width: SIZE, height: SIZE, ..Rules::default() }
}

pub fn read(input: impl Read, charset: &Charset) -> Result<File, RecordError> {
    let bytes = read_whole(input)?;
    let version = match bytes.strip_prefix(MAGIC) {
        Some(&[major, minor, ..]) if [major, minor] > VERSION => {
            let reason =
                format!("its RenLib version is {major}.{minor}, and 3.4 is the last known");
            return Err(RecordError::new(0, reason));
        }
        Some(&[major, minor, ..]) if bytes.len() >= HEADER_BYTES => Some([major, minor]),
        None if bytes.first() == Some(&CENTRE) => None,
        _ => return Err(RecordError::new(0, "it does not start with RenLib's header")),
    };
    let start = version.map_or(0, |_| HEADER_BYTES);
    let mut cursor = Cursor { bytes: &bytes, at: start, charset };
    let mut library = Library::new(rules());
    // The parents of the nodes whose siblings are still to come.
    let mut forks = Vec::new();
    let mut parent = Library::ROOT;
    // Real files may end with one stray byte.
    while let (at, Some([point, flags])) = (cursor.at, cursor.pair()) {
        let refuse = |reason: &str| RecordError::new(0, format!("byte {at}: {reason}"));
        let node = match point {
            0 if at == start => Library::ROOT,
            _ => {
                let mv = decode(point).ok_or_else(|| refuse("this is no point of the board"))?;
                library.add(parent, mv).map_err(|error| refuse(&error.reason))?
            }
        };
        let note = cursor.note(flags).ok_or_else(|| refuse("the file ends within this move"))?;
        library.annotate(node, note);
        if flags & HAS_SIBLING != 0 && node != Library::ROOT {
            forks.push(parent);
        }
        parent = if flags & IS_LEAF == 0 { node } else { forks.pop().unwrap_or(node) };
    }
    let is_cut = !forks.is_empty() || library.first_child(parent).is_some();
    let warning = "The file promises more moves than it has, and may have been cut short.";
    Ok(File { library, version, warnings: is_cut.then(|| warning.into()).into_iter().collect() })
}

fn decode(point: u8) -> Option<Move> {
    let (row, column) = (point / 16, point % 16);
    match point {
        0 => Some(Move::PASS),
        _ => (row < SIZE && column > 0).then(|| Move::at(column - 1, SIZE - 1 - row)),
    }
}

fn encode(mv: Move) -> u8 {
    if mv.is_pass() { 0 } else { 16 * (SIZE - 1 - mv.y()) + mv.x() + 1 }
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
    charset: &'a Charset,
}

impl<'a> Cursor<'a> {
    fn pair(&mut self) -> Option<[u8; 2]> {
        let pair = *self.bytes.get(self.at..)?.first_chunk()?;
        self.at += 2;
        Some(pair)
    }

    /// The bytes up to and with the first that `is_last`. Padding is passed.
    fn until(&mut self, is_last: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.at..)?;
        let length = rest.iter().position(|&byte| is_last(byte))? + 1;
        self.at += length.next_multiple_of(2);
        Some(&rest[..length])
    }

    fn text(&mut self) -> Option<String> {
        let at = self.at;
        let (_, bytes) = self.until(|byte| byte == 0)?.split_last()?;
        Some(self.charset.decode(bytes, at).replace("\r\n", "\n"))
    }

    /// ASCII, whose last character has its top bit set.
    fn old_text(&mut self) -> Option<String> {
        let characters =
            self.until(|byte| !byte.is_ascii())?.iter().map(|byte| char::from(byte & 0x7f));
        Some(
            characters
                .filter(|&character| character != '\0')
                .collect::<String>()
                .replace("\r\n", "\n"),
        )
    }

    fn note(&mut self, flags: u8) -> Option<Note> {
        let has = |flag| flags & flag != 0;
        let [_, extension] = if has(IS_EXTENDED) { self.pair()? } else { [0; 2] };
        let comment = match (has(HAS_OLD_COMMENT), has(HAS_COMMENT)) {
            (true, _) => self.old_text()?,
            (_, true) => self.text()?,
            _ => String::new(),
        };
        let (title, body) = comment.split_once(TITLE_END).unwrap_or((&comment, ""));
        Some(Note {
            title: title.into(),
            body: body.into(),
            board_text: if extension & HAS_BOARD_TEXT != 0 { self.text()? } else { String::new() },
            is_marked: has(IS_MARKED),
            is_start: has(IS_START),
            is_label: has(IS_LABEL),
        })
    }
}

/// A whole file, with its texts in `encoding`. Fails on another board than RenLib's, and on a
/// character that the encoding lacks.
pub fn write(library: &Library, encoding: &'static Encoding) -> Result<Vec<u8>, RecordError> {
    if [library.rules().width, library.rules().height] != [SIZE; 2] {
        return Err(RecordError::new(0, "RenLib's board is 15x15"));
    }
    let mut bytes = [MAGIC, &VERSION].concat();
    bytes.resize(HEADER_BYTES, 0xff);
    let blank = Note::default();
    for node in library.preorder() {
        let note = library.note(node).unwrap_or(&blank);
        let mut comment = note.title.replace(TITLE_END, " ");
        if !note.body.is_empty() {
            comment.push(TITLE_END);
            comment += &note.body;
        }
        let flags = [
            (HAS_SIBLING, library.next_sibling(node).is_some()),
            (IS_LEAF, library.first_child(node).is_none()),
            (IS_MARKED, note.is_marked),
            (HAS_COMMENT, !comment.is_empty()),
            (IS_START, note.is_start),
            (IS_LABEL, note.is_label),
            (IS_EXTENDED, !note.board_text.is_empty()),
        ];
        let flags = flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| flag).sum();
        bytes.extend([encode(library.mv(node)), flags]);
        if flags & IS_EXTENDED != 0 {
            bytes.extend([0, HAS_BOARD_TEXT]);
        }
        for text in [&comment, &note.board_text].into_iter().filter(|text| !text.is_empty()) {
            let text = text.replace('\n', "\r\n").replace('\0', " ");
            let (encoded, _, is_lacking) = encoding.encode(&text);
            if is_lacking {
                let expected = format!("text that {} can hold", encoding.name());
                return Err(RecordError::unexpected(0, &text, &expected));
            }
            bytes.extend_from_slice(&encoded);
            bytes.resize((bytes.len() + 1).next_multiple_of(2), 0);
        }
    }
    Ok(bytes)
}
