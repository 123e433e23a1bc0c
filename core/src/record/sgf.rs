//! SGF's trees of nodes and properties. It knows nothing of the rules.

use std::io::Read;

use super::{MAX_NESTING, MAX_TAGS, RecordError, Scanner, Tags};
use crate::text::{self, Charset, Encoding, UTF_8};

/// Properties that only a game's first node has.
const ROOT_PROPERTIES: [&[u8]; 5] = [b"FF[", b"GM[", b"SZ[", b"CA[", b"AP["];
/// How far past a `(` to look for what it opens.
const LOOK_AHEAD: usize = 24;
/// How far into a game's first node to look for `CA`.
const ROOT_BYTES: usize = 64 << 10;

pub struct Node {
    pub line: u64,
    /// A property with several values is listed once for each.
    pub properties: Tags,
}

/// One or more nodes, and the ways to go on from the last. The first way is the main one.
pub struct Tree {
    pub nodes: Vec<Node>,
    pub branches: Vec<Tree>,
}

/// What a `(` opens.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Opening {
    Nothing,
    Tree,
    Game,
}

/// The game trees of a file. Text between them is passed over.
pub struct Trees<R> {
    scanner: Scanner<R>,
    /// After a fault, a plain `(;` may only be a variation of the broken game.
    wanted: Opening,
    charset: Charset,
    /// Whether the stream has been turned into UTF-8 already, whatever `CA` says.
    is_decoded: bool,
    /// That of the present game.
    encoding: &'static Encoding,
}

impl<R: Read> Trees<R> {
    pub fn new(reader: R) -> Self {
        let (scanner, charset) = (Scanner::new(reader), Charset::default());
        Self { scanner, wanted: Opening::Tree, charset, is_decoded: false, encoding: UTF_8 }
    }

    /// Decodes by `charset` the games that have no `CA`, and notes damage there.
    pub fn with_charset(self, charset: Charset) -> Self {
        Self { charset, ..self }
    }

    /// For a stream that has been turned into UTF-8, so that `CA` no longer describes it.
    pub fn decoded(self) -> Self {
        Self { is_decoded: true, ..self }
    }

    /// A warning, if the last game's `CA` has overruled the encoding that was given.
    pub fn overruled(&self) -> Option<String> {
        let given = self.charset.given().filter(|&given| given != self.encoding)?;
        Some(format!(
            "Read as {}, as its CA says, and not as {}.",
            self.encoding.name(),
            given.name()
        ))
    }

    /// The encoding of the game that comes next: its `CA`, else the one that was given. Programs
    /// claim UTF-8 blindly, so a false claim of it yields to the given one too.
    fn next_encoding(&mut self) -> &'static Encoding {
        if self.is_decoded {
            return UTF_8;
        }
        let (ahead, given) = (self.scanner.ahead(ROOT_BYTES), self.charset.given());
        let is_false = |claim| {
            given.is_some()
                && claim == UTF_8
                && str::from_utf8(ahead).is_err_and(|error| error.error_len().is_some())
        };
        // A claim of UTF-16 that can be read as ASCII is false as well.
        let claim = claimed_encoding(ahead).map(Encoding::output_encoding);
        claim.filter(|&claim| !is_false(claim)).or(given).unwrap_or(UTF_8)
    }

    fn opening(&mut self) -> Opening {
        let after = self.scanner.ahead(LOOK_AHEAD).strip_prefix(b"(");
        let node = after.and_then(|after| after.trim_ascii_start().strip_prefix(b";"));
        match node.map(<[u8]>::trim_ascii_start) {
            Some(node) if ROOT_PROPERTIES.iter().any(|name| node.starts_with(name)) => {
                Opening::Game
            }
            Some(_) => Opening::Tree,
            None => Opening::Nothing,
        }
    }

    fn tree(&mut self, depth: usize) -> Result<Tree, RecordError> {
        let line = self.scanner.line();
        if depth > MAX_NESTING {
            return Err(RecordError::limit(line, MAX_NESTING, "nested variations"));
        }
        self.scanner.advance();
        let mut tree = Tree { nodes: Vec::new(), branches: Vec::new() };
        loop {
            self.scanner.skip_space();
            match self.scanner.peek() {
                Some(b';') if tree.branches.is_empty() => tree.nodes.push(self.node()?),
                Some(b'(') if self.opening() == Opening::Game => break,
                Some(b'(') if !tree.nodes.is_empty() => tree.branches.push(self.tree(depth + 1)?),
                Some(b')') if !tree.nodes.is_empty() => {
                    self.scanner.advance();
                    tree.nodes.shrink_to_fit();
                    return Ok(tree);
                }
                Some(_) => return Err(self.unexpected("a node such as ;B[hh], or a variation")),
                None => break,
            }
        }
        Err(RecordError::new(line, "this ( is never closed"))
    }

    fn node(&mut self) -> Result<Node, RecordError> {
        let mut node = Node { line: self.scanner.line(), properties: Tags::default() };
        self.scanner.advance();
        for _ in 0..=MAX_TAGS {
            self.scanner.skip_space();
            let name = self.name();
            if name.is_empty() {
                return Ok(node);
            }
            self.scanner.skip_space();
            if self.scanner.peek() != Some(b'[') {
                return Err(self.unexpected("a value in [ ] after the property's name"));
            }
            while self.scanner.peek() == Some(b'[') {
                node.properties.push(&name, self.value()?);
                self.scanner.skip_space();
            }
        }
        Err(RecordError::limit(node.line, MAX_TAGS, "properties in one node"))
    }

    /// Old files pad names with small letters, as in `AddBlack`; typed ones may have no capitals.
    fn name(&mut self) -> String {
        const LONGEST: usize = 16;
        let word = self.scanner.take_while(|byte| byte.is_ascii_alphabetic());
        let capitals = word.matches(char::is_uppercase).collect::<String>();
        let mut name = if capitals.is_empty() { word.to_ascii_uppercase() } else { capitals };
        name.truncate(LONGEST);
        name
    }

    /// Decodes as it goes, since in Shift JIS, GBK and Big5 a `\` or `]` may be half of a character.
    fn value(&mut self) -> Result<String, RecordError> {
        const ROOM_FOR_A_BYTE: usize = 16;
        let line = self.scanner.line();
        let mut decoder = self.encoding.new_decoder_without_bom_handling();
        let (mut value, mut is_escaped) = (String::new(), false);
        self.scanner.advance();
        while let Some(byte) = self.scanner.advance() {
            let mut room = [0; ROOM_FOR_A_BYTE];
            let (_, _, length, is_damaged) = decoder.decode_to_utf8(&[byte], &mut room, false);
            if is_damaged {
                self.charset.note_damage(format_args!("line {line}"), self.encoding);
            }
            for character in str::from_utf8(&room[..length]).unwrap_or_default().chars() {
                match (std::mem::take(&mut is_escaped), character) {
                    (false, ']') => return Ok(value),
                    (false, '\\') => is_escaped = true,
                    (true, '\n') => {}
                    _ => value.push(character),
                }
            }
        }
        Err(RecordError::new(line, "this [ is never closed"))
    }

    fn unexpected(&mut self, expected: &str) -> RecordError {
        let line = self.scanner.line();
        let found = String::from_utf8_lossy(self.scanner.ahead(LOOK_AHEAD));
        RecordError::unexpected(line, found.lines().next().unwrap_or_default(), expected)
    }
}

/// What `CA` names in the first node of `game`, if that is a known encoding.
fn claimed_encoding(game: &[u8]) -> Option<&'static Encoding> {
    let mut rest = &game[game.iter().position(|&byte| byte == b';')? + 1..];
    loop {
        let open = rest.iter().position(|byte| b"[;()".contains(byte))?;
        let (name, value) = (rest[..open].trim_ascii(), rest[open..].strip_prefix(b"[")?);
        let mut is_escaped = false;
        // After a byte that is not ASCII, a backslash may be half of a character.
        let length = (0..value.len()).position(|at| {
            let is_end = value[at] == b']' && !is_escaped;
            is_escaped =
                !is_escaped && value[at] == b'\\' && value[..at].last().is_none_or(u8::is_ascii);
            is_end
        })?;
        // What is left of a value that seemed to end within a character stands before the name.
        if name.rsplit(|&byte| byte == b']').next()?.trim_ascii().eq_ignore_ascii_case(b"CA") {
            return text::encoding(str::from_utf8(&value[..length]).ok()?).ok();
        }
        rest = &value[length + 1..];
    }
}

impl<R: Read> Iterator for Trees<R> {
    type Item = Result<Tree, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.scanner.start_game();
        while self.opening() < self.wanted && self.scanner.advance().is_some() {}
        self.encoding = self.next_encoding();
        let tree = self.scanner.peek().map(|_| self.tree(0));
        self.wanted = if matches!(tree, Some(Err(_))) { Opening::Game } else { Opening::Tree };
        self.scanner.take_failure().map(Err).or(tree)
    }
}
