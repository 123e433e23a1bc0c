//! The loaders of table files, books, match equities and nets, as the first byte chooses.
//! Checksums would stop nearly every input, so they are made good.
#![no_main]

use std::io::{Seek, Write};
use std::path::Path;
use std::sync::LazyLock;

use tempfile::NamedTempFile;
use trilude_backgammon::engine::cube::MatchEquities;
use trilude_backgammon::engine::eval::{self, Nets};
use trilude_checkers::board::Board;
use trilude_checkers::book::Book;
use trilude_checkers::eval::{Network, network};
use trilude_core::sealed;
use trilude_gomoku::net::{self, Net};
use trilude_nn::file::NetFormat;
use trilude_tables::coded::CodedTable;
use trilude_tables::entropy::Coder;
use trilude_tables::{Format, Table, Writer};

const FORMAT: Format = Format { kind: *b"FUZZ", version: 1 };
/// A table ends with two lengths, the checksum of its index, and a mark.
const TRAILER_BYTES: usize = 16;
const ENTRY_BYTES: usize = 8;
/// Larger nets cost time and reach no more code.
const MOST_WEIGHTS: usize = 10_000;

/// For the loaders that take a path.
fn in_a_file(bytes: &[u8]) -> &'static Path {
    static FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());
    let mut file = FILE.as_file();
    file.rewind().and_then(|()| file.write_all(bytes)).unwrap();
    file.set_len(bytes.len() as u64).unwrap();
    FILE.path()
}

fn read_table(bytes: Vec<u8>) {
    let Ok(table) = Table::from_bytes("input", bytes, FORMAT) else { return };
    table.verify().ok();
    let Ok(table) = CodedTable::new(table) else { return };
    table.metadata();
    for block in 0..table.block_count().min(2) {
        let bits = |mut decoder: trilude_tables::entropy::Decoder| {
            (0..64)
                .fold(0, |context, _| 2 * context % 16 + usize::from(decoder.code(context, false)))
        };
        table.decode(block, bits).ok();
    }
}

/// A table of these pieces: the metadata, and then blocks. One of odd length claims to be
/// compressed. `flips` damage the index and the trailer, whose checksum is then mended.
fn table(flips: &[u8], pieces: &[&[u8]]) -> Vec<u8> {
    let [metadata, blocks @ ..] = pieces else { return Vec::new() };
    let mut writer = Writer::new(Vec::new(), FORMAT).unwrap();
    blocks.iter().for_each(|block| writer.push(block).unwrap());
    let mut bytes = writer.finish(metadata).unwrap();
    let trailer = bytes.len() - TRAILER_BYTES;
    let index = trailer - metadata.len() - ENTRY_BYTES * blocks.len();
    for (nth, block) in blocks.iter().enumerate() {
        bytes[index + nth * ENTRY_BYTES + 3] |= (block.len() as u8) << 7;
    }
    bytes[index..].iter_mut().zip(flips).for_each(|(byte, flips)| *byte ^= flips);
    let checksum = crc32fast::hash(&bytes[index..trailer + 8]);
    bytes[trailer + 8..trailer + 12].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

/// A net whose sizes are the first bytes, in steps, and whose weights repeat the rest. A net that
/// would be large gets none, and is refused for that.
fn net<const N: usize>(format: &NetFormat<N>, bytes: &[u8]) -> Vec<u8> {
    let Some((steps, rest)) = bytes.split_first_chunk::<N>() else { return Vec::new() };
    let shape = std::array::from_fn(|nth| format.sizes[nth].step * usize::from(steps[nth]));
    let weights = rest.as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair)).cycle();
    let count = if shape.contains(&0) { 0 } else { (format.count)(shape) };
    format.write(shape, weights.take(if count <= MOST_WEIGHTS { count } else { 0 }))
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, bytes)) = bytes.split_first() else { return };
    let sealed = |magic, version| sealed::Format { name: "input", magic, version }.seal(bytes);
    match choice % 8 {
        0 => read_table(bytes.to_vec()),
        1 | 2 => {
            let pieces: Vec<_> = bytes.split(|&byte| byte == b'|').collect();
            read_table(table(pieces[0], &pieces[1..]));
        }
        3 => {
            if let Ok(book) = Book::load(in_a_file(&sealed(*b"TRCB", 1))) {
                book.lines(&Board::START);
                book.to_bytes();
            }
        }
        4 => _ = MatchEquities::open(in_a_file(bytes)),
        5 => {
            let version = 1 + u32::from(choice / 8 % 4);
            Network::from_bytes(&sealed(network::FORMAT.magic, version)).ok();
            Net::from_bytes(&sealed(net::file::FORMAT.magic, version)).ok();
            Nets::from_bytes(&sealed(eval::FORMAT.magic, version)).ok();
        }
        6 => _ = Network::from_bytes(&net(&network::FORMAT, bytes)),
        _ => {
            Net::from_bytes(&net(&net::file::FORMAT, bytes)).ok();
            Nets::from_bytes(&net(&eval::FORMAT, bytes)).ok();
        }
    }
});
