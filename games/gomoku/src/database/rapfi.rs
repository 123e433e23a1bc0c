//! The .db files of Rapfi.

use std::io::{self, BufReader, Read, Write};

use lz4_flex::frame::{FrameDecoder, FrameEncoder, FrameInfo};
use trilude_core::text::Charset;

use super::entry::Entry;
use super::key::{Key, Place};

/// The most records in a file.
pub const MAX_RECORDS: u32 = 100_000_000;
const LZ4_MAGIC: [u8; 4] = [0x04, 0x22, 0x4d, 0x18];
/// The record that says that the texts are UTF-8: its key, and its value.
const ABOUT: [&[u8]; 2] = [&[0; 3], b"\0\0\0\0\0charset=\"UTF-8\""];

fn field(input: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 2];
    input.read_exact(&mut length)?;
    let mut bytes = vec![0; u16::from_le_bytes(length).into()];
    input.read_exact(&mut bytes).map(|()| bytes)
}

/// Reads a file, compressed or not. `charset` is for one that does not say that it is UTF-8.
pub fn read(input: impl Read, charset: &Charset) -> io::Result<Vec<(Key, Entry)>> {
    let damaged = |place: &str, error: io::Error| {
        let is_short = error.kind() == io::ErrorKind::UnexpectedEof;
        let why = if is_short { "the file ends too soon".into() } else { error.to_string() };
        io::Error::other(format!("{place} of Rapfi's .db: {why}"))
    };
    let (mut input, mut head) = (BufReader::new(input), [0; 4]);
    input.read_exact(&mut head).map_err(|error| damaged("the start", error))?;
    let mut input: Box<dyn Read> = if head == LZ4_MAGIC {
        let mut frame = FrameDecoder::new(LZ4_MAGIC.chain(input));
        frame.read_exact(&mut head).map_err(|error| damaged("the start", error))?;
        Box::new(frame)
    } else {
        Box::new(input)
    };
    let count = u32::from_le_bytes(head);
    if count > MAX_RECORDS {
        let why = format!("it counts {count} records, and the limit is {MAX_RECORDS}");
        return Err(damaged("the start", io::Error::other(why)));
    }
    let (mut entries, mut is_utf8, mut offset) = (Vec::new(), false, head.len());
    for number in 1..=count {
        let mut record = || {
            let key = field(&mut input)?;
            let value = if key.is_empty() { Vec::new() } else { field(&mut input)? };
            offset += 4 + key.len() + value.len();
            if key.is_empty() || key == ABOUT[0] {
                is_utf8 |= value.starts_with(ABOUT[1]);
                return Ok(());
            }
            let place = Place::parse(&key).map_err(io::Error::other)?;
            let entry = Entry::from_rapfi(&value, |text| {
                let start = offset - text.len();
                if is_utf8 {
                    String::from_utf8_lossy(text).into()
                } else {
                    charset.decode(text, start)
                }
            });
            entries.push((place.key.clone(), entry.inward(&place)));
            Ok(())
        };
        record().map_err(|error| damaged(&format!("record {number}"), error))?;
    }
    match input.read(&mut head).map_err(|error| damaged("the end", error))? {
        0 => Ok(entries),
        _ => Err(damaged("the end", io::Error::other(format!("more follows its {count} records")))),
    }
}

/// A compressed file, and how many entries it holds: all but those of caro.
pub fn write(entries: &[(Key, Entry)]) -> io::Result<(Vec<u8>, usize)> {
    let known = || entries.iter().filter(|(key, _)| !key.is_caro());
    let checked = FrameInfo::new().content_checksum(true);
    let (mut frame, count) = (FrameEncoder::with_frame_info(checked, Vec::new()), known().count());
    frame.write_all(&(count as u32 + 1).to_le_bytes())?;
    let mut field =
        |bytes: &[u8]| frame.write_all(&[&(bytes.len() as u16).to_le_bytes(), bytes].concat());
    ABOUT.into_iter().try_for_each(&mut field)?;
    for (key, entry) in known() {
        field(&key.0)?;
        field(&entry.to_rapfi())?;
    }
    Ok((frame.finish()?, count))
}
