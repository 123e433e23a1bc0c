//! SGF's trees of nodes and properties. It knows nothing of the rules.

use std::io::Read;

use trilude_core::record::{MAX_NESTING, MAX_TAGS, RecordError, Scanner, Tags};

/// Properties that only a game's first node has.
const ROOT_PROPERTIES: [&[u8]; 5] = [b"FF[", b"GM[", b"SZ[", b"CA[", b"AP["];
/// How far past a `(` to look for what it opens.
const LOOK_AHEAD: usize = 24;

pub(super) struct Node {
    pub line: u64,
    /// A property with several values is listed once for each.
    pub properties: Tags,
}

/// One or more nodes, and the ways to go on from the last. The first way is the main one.
pub(super) struct Tree {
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
pub(super) struct Trees<R> {
    scanner: Scanner<R>,
    /// After a fault, a plain `(;` may only be a variation of the broken game.
    wanted: Opening,
}

impl<R: Read> Trees<R> {
    pub fn new(reader: R) -> Self {
        Self { scanner: Scanner::new(reader), wanted: Opening::Tree }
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

    fn value(&mut self) -> Result<String, RecordError> {
        let line = self.scanner.line();
        let mut value = String::new();
        self.scanner.advance();
        loop {
            value += &self.scanner.take_while(|byte| byte != b']' && byte != b'\\');
            match (self.scanner.advance(), self.scanner.peek()) {
                (Some(b']'), _) => return Ok(value),
                (None, _) => return Err(RecordError::new(line, "this [ is never closed")),
                (_, Some(b'\n')) => _ = self.scanner.advance(),
                (_, Some(b']' | b'\\')) => value.extend(self.scanner.advance().map(char::from)),
                _ => {}
            }
        }
    }

    fn unexpected(&mut self, expected: &str) -> RecordError {
        let line = self.scanner.line();
        let found = String::from_utf8_lossy(self.scanner.ahead(LOOK_AHEAD));
        RecordError::unexpected(line, found.lines().next().unwrap_or_default(), expected)
    }
}

impl<R: Read> Iterator for Trees<R> {
    type Item = Result<Tree, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.scanner.start_game();
        while self.opening() < self.wanted && self.scanner.advance().is_some() {}
        let tree = self.scanner.peek().map(|_| self.tree(0));
        self.wanted = if matches!(tree, Some(Err(_))) { Opening::Game } else { Opening::Tree };
        self.scanner.take_failure().map(Err).or(tree)
    }
}
