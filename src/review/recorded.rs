//! Each game's readers and writers, by format.

use std::iter::once;

use trilude_backgammon as backgammon;
use trilude_backgammon::position::Phase;
use trilude_checkers as checkers;
use trilude_core::Plugin;
use trilude_core::record::{Record, RecordError};
use trilude_core::text::Encoding;
use trilude_gomoku as gomoku;
use trilude_gomoku::library::{Library, renlib};
use trilude_gomoku::opening::record::to_stones;
use trilude_gomoku::records::{bdt, playok, pos, psq, rif, sgf};

use super::format::Format;
use super::saved::Saved;
use super::source::Source;
use crate::Game;

/// The games of a file. A bad game is one error, and the next game follows it.
pub(crate) type Records<'a, G> =
    Box<dyn Iterator<Item = Result<Record<G>, RecordError>> + Send + 'a>;

/// Gives the text of each game of a file in turn.
pub(crate) type Writer<G> = Box<dyn FnMut(&Record<G>) -> String + Send>;

/// A game that is kept in files.
pub(crate) trait Recorded: Plugin {
    /// The format that this game's programs all read.
    const FORMAT: Format;

    /// Every format that can be written.
    const WRITTEN: &[Format] = &[Self::FORMAT];

    /// The records of a source whose game is this one.
    fn read(source: Source<'_>) -> Records<'_, Self>;

    /// Writes [`Recorded::FORMAT`].
    fn writer() -> Writer<Self>;

    /// Writes `format`, if it has room for a review's findings.
    fn writer_of(format: Format) -> Option<Writer<Self>> {
        (format == Self::FORMAT).then(Self::writer)
    }

    /// A whole file in one of [`Recorded::WRITTEN`]. `encoding` is for a format that cannot name
    /// its own and whose programs do not expect UTF-8.
    fn write(
        format: Format,
        records: impl Iterator<Item = Record<Self>>,
        _encoding: &'static Encoding,
    ) -> Result<Vec<u8>, RecordError> {
        let mut write = Self::writer_of(format).unwrap_or_else(Self::writer);
        Ok(records.flat_map(|record| write(&record).into_bytes()).collect())
    }

    /// The game of a saved file, or each game of its match.
    fn saved_records(saved: &Saved) -> anyhow::Result<Vec<Record<Self>>> {
        saved.records(|start, _| start)
    }
}

fn read_saved<'a, G: Recorded>(saved: &Saved) -> Records<'a, G> {
    match G::saved_records(saved) {
        Ok(records) => Box::new(records.into_iter().map(Ok)),
        Err(error) => Box::new(once(Err(RecordError::new(0, format!("{error:#}"))))),
    }
}

impl Recorded for checkers::Position {
    const FORMAT: Format = Format::Pdn;

    fn read(source: Source<'_>) -> Records<'_, Self> {
        match &source.saved {
            Some(saved) => read_saved(saved),
            None => Box::new(checkers::records::Reader::new(source.text())),
        }
    }

    fn writer() -> Writer<Self> {
        Box::new(checkers::records::write)
    }
}

impl Recorded for gomoku::Position {
    const FORMAT: Format = Format::Sgf;
    const WRITTEN: &[Format] =
        &[Format::Sgf, Format::Psq, Format::Rec, Format::Lib, Format::Pos, Format::Bdt];

    fn read(source: Source<'_>) -> Records<'_, Self> {
        let rule = source.rule;
        match (&source.saved, source.format) {
            (Some(saved), _) => read_saved(saved),
            (_, Format::Psq | Format::Rec) => Box::new(psq::Reader::new(source.text(), rule)),
            (_, Format::Bdt) => Box::new(bdt::Reader::new(source.text(), rule)),
            (_, Format::PlayOk) => Box::new(playok::Reader::new(source.text(), rule)),
            (_, Format::Rif) => Box::new(rif::read(source.text(), rule)),
            (_, Format::Pos) => Box::new(once(pos::read(source.bytes(), rule))),
            (_, Format::Lib) => Box::new(once(source.renlib().map(|file| {
                let mut record = file.library.to_record(rule);
                record.warnings.extend(file.warnings);
                record
            }))),
            _ => Box::new(sgf::Reader::of_trees(source.trees(), rule)),
        }
    }

    fn writer() -> Writer<Self> {
        Box::new(sgf::write)
    }

    fn saved_records(saved: &Saved) -> anyhow::Result<Vec<Record<Self>>> {
        Ok(saved.records(|start, _| start)?.into_iter().map(to_stones).collect())
    }

    fn write(
        format: Format,
        records: impl Iterator<Item = Record<Self>>,
        encoding: &'static Encoding,
    ) -> Result<Vec<u8>, RecordError> {
        let mut bytes = Vec::new();
        let mut library = Library::new(renlib::rules());
        for (index, record) in records.enumerate() {
            let refuse =
                |what: &str| RecordError::new(record.line, format!(".{format} holds only {what}"));
            let (game, needs) = match format {
                Format::Rec | Format::Pos if index > 0 => return Err(refuse("one game")),
                Format::Lib => {
                    library.add_record(&record)?;
                    continue;
                }
                Format::Psq => {
                    (psq::write(&record).map(Vec::from), "games with no passes or set-up stones")
                }
                Format::Rec => (
                    psq::write_rec(&record).map(Vec::from),
                    "moves on 20x20, with no passes or set-up stones",
                ),
                Format::Pos => (pos::write(&record), "games on 15x15 with no set-up stones"),
                Format::Bdt => {
                    (bdt::write(&record).map(Vec::from), "games on 15x15 with no set-up stones")
                }
                _ => (Some(sgf::write(&record).into()), ""),
            };
            bytes.extend(game.ok_or_else(|| refuse(needs))?);
        }
        if format == Format::Lib { renlib::write(&library, encoding) } else { Ok(bytes) }
    }
}

impl Recorded for backgammon::Position {
    const FORMAT: Format = Format::Mat;
    const WRITTEN: &[Format] = &[Format::Mat, Format::Sgf];

    fn read(source: Source<'_>) -> Records<'_, Self> {
        use backgammon::records::{Reader, bgf, sgf, xg};
        match (&source.saved, source.format) {
            (Some(saved), _) => read_saved(saved),
            (_, Format::Xg | Format::Xgp) => Box::new(xg::read(source.bytes()).into_iter()),
            (_, Format::Bgf) => Box::new(bgf::read(source.bytes()).into_iter()),
            (_, Format::Sgf) => Box::new(sgf::Reader::of_trees(source.trees())),
            _ => Box::new(Reader::new(source.text())),
        }
    }

    fn writer() -> Writer<Self> {
        let mut writer = backgammon::records::Writer::default();
        Box::new(move |record| writer.write(record))
    }

    fn writer_of(format: Format) -> Option<Writer<Self>> {
        let mut sgf = backgammon::records::sgf::Writer::default();
        match format {
            Format::Mat => Some(Self::writer()),
            Format::Sgf => Some(Box::new(move |record| sgf.write(record))),
            _ => None,
        }
    }

    /// The opening throw decides who starts.
    fn saved_records(saved: &Saved) -> anyhow::Result<Vec<Record<Self>>> {
        saved.records(|start: Self, after| match start.phase() {
            Phase::Opening => Self::opening(start.stakes(), after.turn()),
            _ => start,
        })
    }
}
