//! Each game's readers and writers, by format.

use trilude_backgammon as backgammon;
use trilude_backgammon::position::Phase;
use trilude_checkers as checkers;
use trilude_core::Plugin;
use trilude_core::record::{Record, RecordError};
use trilude_gomoku as gomoku;
use trilude_gomoku::records::{psq, sgf};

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
    /// The format that holds all that a record of this game can say.
    const FORMAT: Format;

    /// The records of a source whose game is this one.
    fn read(source: Source<'_>) -> Records<'_, Self>;

    /// Writes [`Recorded::FORMAT`].
    fn writer() -> Writer<Self>;

    /// The game of a saved file, or each game of its match.
    fn saved_records(saved: &Saved) -> anyhow::Result<Vec<Record<Self>>> {
        saved.records(|start, _| start)
    }
}

fn read_saved<'a, G: Recorded>(saved: &Saved) -> Records<'a, G> {
    match G::saved_records(saved) {
        Ok(records) => Box::new(records.into_iter().map(Ok)),
        Err(error) => Box::new([Err(RecordError::new(0, format!("{error:#}")))].into_iter()),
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

    fn read(source: Source<'_>) -> Records<'_, Self> {
        let rule = source.rule;
        match (&source.saved, source.format) {
            (Some(saved), _) => read_saved(saved),
            (_, Format::Psq | Format::Rec) => Box::new(psq::Reader::new(source.text(), rule)),
            _ => Box::new(sgf::Reader::of_trees(source.trees(), rule)),
        }
    }

    fn writer() -> Writer<Self> {
        Box::new(sgf::write)
    }
}

impl Recorded for backgammon::Position {
    const FORMAT: Format = Format::Mat;

    fn read(source: Source<'_>) -> Records<'_, Self> {
        match &source.saved {
            Some(saved) => read_saved(saved),
            None => Box::new(backgammon::records::Reader::new(source.text())),
        }
    }

    fn writer() -> Writer<Self> {
        let mut writer = backgammon::records::Writer::default();
        Box::new(move |record| writer.write(record))
    }

    /// The opening throw decides who starts.
    fn saved_records(saved: &Saved) -> anyhow::Result<Vec<Record<Self>>> {
        saved.records(|start: Self, after| match start.phase() {
            Phase::Opening => Self::opening(start.stakes(), after.turn()),
            _ => start,
        })
    }
}
