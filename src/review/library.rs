//! Any gomoku file as a library.

use trilude_core::record::RecordError;
use trilude_gomoku::Position;
use trilude_gomoku::library::Library;

use super::format::Format;
use super::recorded::Recorded;
use super::source::Source;
use crate::games::GameName;

/// A library, and what was met on the way to it.
pub(crate) struct Gathered {
    pub library: Library,
    /// RenLib's major and minor version, if the file has one.
    pub version: Option<[u8; 2]>,
    pub warnings: Vec<String>,
    /// The games that are left out, each with its number in the file.
    pub refused: Vec<(u64, RecordError)>,
}

/// A .lib file as it is, or else the games of a file in one tree, on the board of the first.
pub(crate) fn gather(source: Source) -> Result<Gathered, RecordError> {
    if source.game != GameName::Gomoku {
        return Err(RecordError::new(0, format!("it holds {}, not gomoku", source.game.name())));
    } else if source.format == Format::Lib {
        let file = source.renlib()?;
        let (library, version, warnings) = (file.library, file.version, file.warnings);
        return Ok(Gathered { library, version, warnings, refused: Vec::new() });
    }
    let (mut library, mut refused) = (None, Vec::new());
    for (number, game) in (1..).zip(Position::read(source)) {
        let added = game.and_then(|record| {
            library.get_or_insert_with(|| Library::new(record.start.rules())).add_record(&record)
        });
        refused.extend(added.err().map(|error| (number, error)));
    }
    match (library, refused.first()) {
        (Some(library), _) => {
            Ok(Gathered { library, version: None, warnings: Vec::new(), refused })
        }
        (None, Some((_, error))) => Err(error.clone()),
        (None, None) => Err(RecordError::new(0, "there is no game in it")),
    }
}
