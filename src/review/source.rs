//! Opens a file of any format, and tells which game it holds.

use std::io::{self, Cursor, Read};

use trilude_core::record::RecordError;
use trilude_core::record::sgf::Trees;
use trilude_core::text::{self, Charset, Encoding};
use trilude_gomoku::Rule;
use trilude_gomoku::library::renlib;

use super::format::Format;
use super::saved::{self, Saved};
use crate::Error;
use crate::games::GameName;

/// How much of a file is looked at to tell its format.
const SAMPLE_BYTES: u64 = 64 << 10;

pub(super) type Input<'a> = Box<dyn Read + Send + 'a>;

/// What is known of a file besides its bytes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hints {
    /// Its extension shows the format.
    pub name: Option<String>,
    pub format: Option<Format>,
    /// For text that is not UTF-8 and does not say what it is.
    pub encoding: Option<String>,
    /// For gomoku games that name none.
    pub rule: Option<Rule>,
}

/// Why no game of a file can be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum OpenError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Encoding(#[from] Error),
    #[error("this is no game record of a known format")]
    UnknownFormat,
    #[error("this is no saved game that can be read: {0}")]
    Saved(String),
}

/// A file whose format and game are known. [`super::Recorded::read`] gives its records.
pub(crate) struct Source<'a> {
    pub format: Format,
    pub game: GameName,
    /// Keep a clone: once the records are read, it knows whether any text was lost.
    pub charset: Charset,
    pub(super) rule: Option<Rule>,
    /// The whole of a file of [`Format::Saved`].
    pub(super) saved: Option<Saved>,
    /// Whether all the text is in one encoding, whatever it says of itself.
    is_uniform: bool,
    input: Input<'a>,
}

impl<'a> Source<'a> {
    pub fn open(mut input: impl Read + Send + 'a, hints: &Hints) -> Result<Self, OpenError> {
        let given = hints.encoding.as_deref().map(text::encoding).transpose()?;
        let mut sample = Vec::new();
        input.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
        let start = given.unwrap_or(text::UTF_8).decode(&sample).0.into_owned();
        let format = hints.format.or_else(|| Format::of_magic(&sample));
        let format = format.or_else(|| Format::of_name(hints.name.as_ref()?));
        let format = format.or_else(|| Format::of_text(&start)).ok_or(OpenError::UnknownFormat)?;
        let is_uniform = Encoding::for_bom(&sample).is_some()
            || given.is_some_and(|given| !given.is_ascii_compatible());
        let declared = if format == Format::Rif { xml_encoding(&start) } else { None };
        let charset = Charset::new(declared.or(given));
        let mut input: Input = Box::new(Cursor::new(sample).chain(input));
        let mut saved = None;
        let game = match format {
            Format::Pdn => GameName::Checkers,
            Format::Sgf if is_backgammon(&start) => GameName::Backgammon,
            Format::Psq
            | Format::Rec
            | Format::Sgf
            | Format::Lib
            | Format::Pos
            | Format::Bdt
            | Format::Rif
            | Format::PlayOk => GameName::Gomoku,
            Format::Mat | Format::Xg | Format::Xgp | Format::Bgf => GameName::Backgammon,
            Format::Saved => {
                let text =
                    io::read_to_string(charset.reader(input.by_ref().take(saved::MAX_BYTES)))?;
                let parsed =
                    Saved::parse(&text).map_err(|error| OpenError::Saved(error.to_string()))?;
                let name = &saved.insert(parsed).game;
                GameName::named(name)
                    .ok_or_else(|| OpenError::Saved(format!("its game is {name:?}")))?
            }
        };
        Ok(Self { format, game, charset, rule: hints.rule, saved, is_uniform, input })
    }

    /// The file as RenLib's library.
    pub(super) fn renlib(self) -> Result<renlib::File, RecordError> {
        renlib::read(self.input, &self.charset)
    }

    /// The file as it is.
    pub(super) fn bytes(self) -> Input<'a> {
        self.input
    }

    /// The file as UTF-8.
    pub(super) fn text(self) -> Input<'a> {
        Box::new(self.charset.reader(self.input))
    }

    /// The file as SGF, in which each game may name its own encoding.
    pub(super) fn trees(self) -> Trees<Input<'a>> {
        if self.is_uniform {
            Trees::new(self.text()).decoded()
        } else {
            Trees::new(self.input).with_charset(self.charset)
        }
    }
}

/// The encoding that an XML declaration names, unless that is the default.
fn xml_encoding(start: &str) -> Option<&'static Encoding> {
    let (declaration, _) = start.trim_start().strip_prefix("<?xml")?.split_once("?>")?;
    let name = declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)?;
    text::encoding(name).ok().map(Encoding::output_encoding).filter(|&named| named != text::UTF_8)
}

/// Whether the first game of an SGF file is of type 6.
fn is_backgammon(start: &str) -> bool {
    let kind = start.split_once("GM[").and_then(|(_, rest)| rest.split_once(']'));
    kind.is_some_and(|(kind, _)| kind.trim() == "6")
}
