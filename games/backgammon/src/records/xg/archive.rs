//! The container: a header, a thumbnail, and an archive that is read from its end.

use flate2::read::ZlibDecoder;

use crate::records::binary::take_all;

/// What every file starts with.
pub const MAGIC: &[u8] = b"RGMH";
const TRAILER_BYTES: usize = 36;
const INDEX_ENTRY_BYTES: usize = 532;

/// The members that are of use.
pub(super) struct Members {
    pub entries: Vec<u8>,
    pub comments: Vec<u8>,
}

pub(super) fn open(file: &[u8]) -> Result<Members, String> {
    if !file.starts_with(MAGIC) {
        return Err("this is not a file of eXtreme Gammon: it does not start with RGMH".into());
    }
    if let Some((members, index)) = index(file)
        && let Some(entries) = member(members, &index, "temp.xg")
    {
        let comments = member(members, &index, "temp.xgc").transpose()?;
        return Ok(Members { entries: entries?, comments: comments.unwrap_or_default() });
    }
    // Some programs leave a wrong index behind. The match is always the first member.
    let start = || size_at(file, 8)?.checked_add(size_at(file, 20)?);
    let first = start().and_then(|start| file.get(start..)).ok_or("the file is cut short")?;
    let entries = take_all(ZlibDecoder::new(first), "the match in the file")?;
    Ok(Members { entries, comments: Vec::new() })
}

fn size_at(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

/// The members' bytes, and the index of them.
fn index(file: &[u8]) -> Option<(&[u8], Vec<u8>)> {
    let split_end = |bytes, length| <[u8]>::split_at_checked(bytes, bytes_left(bytes, length)?);
    let (rest, trailer) = split_end(file, TRAILER_BYTES)?;
    let (rest, index) = split_end(rest, size_at(trailer, 12)?)?;
    let (_, members) = split_end(rest, size_at(trailer, 16)?)?;
    let is_packed = size_at(trailer, 20)? != 0;
    let index = if is_packed { take_all(ZlibDecoder::new(index), "").ok()? } else { index.into() };
    Some((members, index))
}

fn bytes_left(bytes: &[u8], taken: usize) -> Option<usize> {
    bytes.len().checked_sub(taken)
}

fn member(members: &[u8], index: &[u8], name: &str) -> Option<Result<Vec<u8>, String>> {
    let is_named = |entry: &&[u8]| entry[1..=usize::from(entry[0])] == *name.as_bytes();
    let entry = index.chunks_exact(INDEX_ENTRY_BYTES).find(is_named)?;
    let stored = members.get(size_at(entry, 520)?..)?.get(..size_at(entry, 516)?)?;
    let what = format!("the file's part {name}");
    Some(if entry[528] == 0 {
        take_all(ZlibDecoder::new(stored), &what)
    } else {
        Ok(stored.into())
    })
}
