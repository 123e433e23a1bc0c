//! Opening users' text files.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Streams a text file as UTF-8, honouring a byte-order mark. Bad bytes become U+FFFD.
pub fn open(path: &Path) -> io::Result<impl BufRead + use<>> {
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding_rs::UTF_8))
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
