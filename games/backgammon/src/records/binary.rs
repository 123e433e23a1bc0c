//! What the readers of binary files share.

use std::io::Read;

use super::replay::Record;
use trilude_core::record::RecordError;

/// The most bytes in a binary file, and in anything that is inflated from one. A 25-point match
/// inflates to about 6 MB.
pub const MAX_BYTES: usize = 64 << 20;

/// The games of a file. A bad game is one error, and a damaged file is one error in all.
pub(super) type Games = Vec<Result<Record, RecordError>>;

/// All that `source` gives, up to [`MAX_BYTES`]. `what` names it in errors.
pub(super) fn take_all(source: impl Read, what: &str) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(0..=MAX_BYTES) => Ok(bytes),
        Ok(_) => Err(format!("{what} is larger than the limit of {} MiB", MAX_BYTES >> 20)),
        Err(error) => Err(format!("{what} is damaged or cut short: {error}")),
    }
}

/// Reads a whole file and hands it to `parse`.
pub(super) fn games(
    input: impl Read,
    parse: impl FnOnce(&[u8]) -> Result<Vec<Result<Record, String>>, String>,
) -> Games {
    let games = take_all(input, "the file").and_then(|bytes| parse(&bytes));
    let games = games.unwrap_or_else(|reason| vec![Err(reason)]);
    games.into_iter().map(|game| game.map_err(|reason| RecordError::new(0, reason))).collect()
}
