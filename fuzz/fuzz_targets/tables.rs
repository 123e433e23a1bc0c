//! Probes of endgame and bear-off tables whose files are sound in form and hold the input. Each
//! decodes whole blocks, so this is far slower than `loaders`.
#![no_main]

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use tempfile::TempDir;
use trilude_backgammon::Position;
use trilude_backgammon::race::{self, Goal, slice};
use trilude_checkers::endgame::{self, Kind, Slice, SliceFile, Tables};
use trilude_core::Game;
use trilude_tables::{Format, Writer};

const SLICE: &str = "0m3k-0m2k";
const ENDING: &str = "B:WK22,K31:BK1,K7,K11";
/// One man on the seven point, which is the first record of that level.
const RACE: &str = "XGID=-------A----------------a-:0:0:1:00:0:0:0:0:10";

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
/// How many blocks a file of [`SLICE`] must have.
static BLOCKS: LazyLock<u32> = LazyLock::new(|| {
    let folder = endgame::folder(FOLDER.path());
    let fits = |&blocks: &u32| {
        write_ending(Kind::Wdl, blocks, &[], &[]);
        SliceFile::open(&folder, SLICE.parse().unwrap(), Kind::Wdl).is_ok()
    };
    (1..10_000).find(fits).expect("some number of blocks fits")
});

fn write<'a>(path: &Path, format: Format, blocks: impl Iterator<Item = &'a [u8]>, metadata: &[u8]) {
    let mut writer = Writer::new(Vec::new(), format).unwrap();
    blocks.for_each(|block| writer.push(block).unwrap());
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, writer.finish(metadata).unwrap()).unwrap();
}

/// All its blocks are alike, and share one model.
fn write_ending(kind: Kind, blocks: u32, block: &[u8], model: &[u8]) {
    let path = kind.path(&endgame::folder(FOLDER.path()), SLICE.parse::<Slice>().unwrap());
    let summary = format!(r#"{{"slice":"{SLICE}","tallies":[]}}"#);
    let metadata = [&1_u32.to_le_bytes(), &blocks.to_le_bytes(), summary.as_bytes()].concat();
    write(
        &path,
        kind.format(),
        std::iter::repeat_n(block, blocks as usize).chain([model]),
        &metadata,
    );
}

fn probe_ending(bytes: &[u8]) {
    let (model, blocks) = bytes.split_at(bytes.len() / 4);
    let model: Vec<_> = model.iter().copied().cycle().take(1 << 12).collect();
    let (wdl, mtc) = blocks.split_at(blocks.len() / 2);
    write_ending(Kind::Wdl, *BLOCKS, wdl, &model);
    write_ending(Kind::Mtc, *BLOCKS, mtc, &model);
    Tables::open(FOLDER.path(), 1).value(&ENDING.parse().unwrap()).ok();
}

fn probe_race(bytes: &[u8]) {
    let kind = slice::Kind::OneSided(Goal::AllOff);
    let slice = slice::Slice { kind, level: 7 };
    let length = slice.records_per_block() * slice.record_bytes();
    let first: Vec<_> = bytes.iter().copied().cycle().take(length).collect();
    let blocks = slice.records().div_ceil(slice.records_per_block());
    let blocks = [&first[..]].into_iter().chain(std::iter::repeat_n(&[][..], blocks - 1));
    let format = Format { kind: *b"RACE", version: 1 };
    write(&slice.path(FOLDER.path()), format, blocks, &[kind.index() as u8, slice.level]);
    let board = Position::parse(RACE, &Default::default()).unwrap().board();
    let tables = race::Tables::open(FOLDER.path());
    tables.probe(board);
    assert!(bytes.is_empty() || tables.take_warnings().is_empty(), "the block must be reached");
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes.split_first() {
        Some((choice, bytes)) if choice % 2 == 0 => probe_ending(bytes),
        Some((_, bytes)) => probe_race(bytes),
        None => {}
    }
});
