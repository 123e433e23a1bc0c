//! The loaders of nets, books, match equities and tables. Checksums would stop nearly every input,
//! so they are made good, and the decoders behind them are reached.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use trilude_backgammon::engine::eval::Nets;
use trilude_backgammon::race;
use trilude_checkers::endgame::build::{Job, Resources, build};
use trilude_checkers::endgame::{Slice, Tables};
use trilude_core::sealed::Format as Sealed;
use trilude::{Engine, Game};
use trilude_tables::{Format, Table, Writer};

const SLICE: &str = "0m3k-0m2k";
const ENDING: &str = "B:WK22,K31:BK1,K7,K11";
const BEAR_OFF: &str = "XGID=-BBAAA-------------aaaabb-:0:0:1:00:0:0:0:0:10";
const FILES: [(&str, [u8; 4]); 3] = [
    ("checkers/0m3k-0m2k.wdl", *b"CWDL"),
    ("checkers/0m3k-0m2k.mtc", *b"CMTC"),
    ("backgammon/two-sided-07.tbl", *b"RACE"),
];

const RACES: usize = 2;

static FOLDER: LazyLock<tempfile::TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
/// Each of [`FILES`], as it was built.
static SOUND: LazyLock<[Vec<u8>; 3]> = LazyLock::new(|| {
    let slices = SLICE.parse::<Slice>().unwrap().with_needs();
    let jobs: Vec<_> = slices.into_iter().map(Job::new).collect();
    let resources = Resources { threads: 1, memory: 1 << 30 };
    build(&FOLDER.path().join("checkers"), &jobs, resources, &|_, _| {}).unwrap();
    race::build::build(FOLDER.path(), race::slice::Kind::TwoSided, 7, &mut |_| {}).unwrap();
    FILES.map(|(name, _)| fs::read(FOLDER.path().join(name)).unwrap())
});

/// A sound table, with `patch` laid over the start of its metadata, or of every block.
fn damage(file: usize, in_metadata: bool, patch: &[u8]) -> Vec<u8> {
    let format = Format { kind: FILES[file].1, version: 1 };
    let table = Table::from_bytes("sound", SOUND[file].clone(), format).unwrap();
    let patched = |bytes: &[u8], applies: bool| -> Vec<u8> {
        let patch = patch.iter().filter(|_| applies).chain(std::iter::repeat(&0));
        bytes.iter().zip(patch).map(|(byte, flips)| byte ^ flips).collect()
    };
    let mut writer = Writer::new(Vec::new(), format).unwrap();
    for number in 0..table.block_count() {
        writer.push(&patched(&table.block(number).unwrap(), !in_metadata)).unwrap();
    }
    writer.finish(&patched(table.metadata(), in_metadata)).unwrap()
}

/// Probes the folder while one of its files holds `damaged`.
fn probe(file: usize, damaged: &[u8]) {
    let (sound, folder) = (&SOUND[file], FOLDER.path());
    let path = folder.join(FILES[file].0);
    fs::write(&path, damaged).unwrap();
    if file == RACES {
        let position = trilude::backgammon::Position::parse(BEAR_OFF, &Default::default()).unwrap();
        race::Tables::open(folder).no_double(position.board());
    } else {
        Tables::open(folder, 1).value(&ENDING.parse().unwrap()).ok();
        fs::write(&path, sound).unwrap();
    }
}

fn load_as_option<E: Engine>(option: &str, bytes: &[u8]) {
    let path = FOLDER.path().join("file");
    fs::write(&path, bytes).unwrap();
    E::default().set_option(option, path.to_str().unwrap()).ok();
}

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, bytes) = (usize::from(input.0), input.1);
    let sealed = |magic: &[u8; 4]| Sealed { name: "input", magic: *magic, version: 1 }.seal(bytes);
    match choice {
        0..3 => probe(choice, bytes),
        // The bear-off table is large, so it gets few of the inputs.
        3 => probe(RACES, &damage(RACES, bytes.len() % 2 == 0, bytes)),
        4..100 => probe(choice % 2, &damage(choice % 2, choice % 4 < 2, bytes)),
        100..150 => load_as_option::<trilude::checkers::Engine>("BookFile", &sealed(b"TRCB")),
        150..200 => load_as_option::<trilude::backgammon::Engine>("MatchEquityTable", bytes),
        _ => {
            trilude_checkers::eval::Network::from_bytes(&sealed(b"TRCN")).ok();
            trilude_gomoku::net::Net::from_bytes(&sealed(b"TRGN")).ok();
            Nets::from_bytes(&sealed(b"TBGN")).ok();
        }
    }
});
