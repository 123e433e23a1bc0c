//! Round trips through the record readers, shared by the tests and the fuzzer.
//!
//! Each function reads any bytes and writes the good games out again. It panics if what it wrote
//! does not read back as the same games.

use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_core::Game;
use trilude_core::record::{Record, RecordError};
use trilude_core::text::{Charset, UTF_8};
use trilude_gomoku as gomoku;
use trilude_gomoku::library::{Library, renlib};

/// What became of some input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rewritten {
    /// The good games.
    pub text: String,
    pub games: usize,
    /// One for each bad game.
    pub errors: Vec<String>,
}

type Games<G> = Vec<Result<Record<G>, RecordError>>;

pub fn pdn(bytes: &[u8]) -> Rewritten {
    let read = |bytes: &[u8]| checkers::records::Reader::new(bytes).collect();
    rewrite(read(bytes), checkers::records::write, read)
}

pub fn sgf(bytes: &[u8]) -> Rewritten {
    let read = |bytes: &[u8]| gomoku::records::sgf::Reader::new(bytes, None).collect();
    rewrite(read(bytes), gomoku::records::sgf::write, read)
}

pub fn psq(bytes: &[u8]) -> Rewritten {
    // The writer has no way to state a forfeit.
    let unstated = |game: Result<_, _>| Ok(Record { result: None, ..game? });
    let read =
        |bytes: &[u8]| gomoku::records::psq::Reader::new(bytes, None).map(unstated).collect();
    let write = |record: &_| gomoku::records::psq::write(record).expect("it was read from psq");
    rewrite(read(bytes), write, read)
}

pub fn mat(bytes: &[u8]) -> Rewritten {
    let read = |bytes: &[u8]| backgammon::records::Reader::new(bytes).collect();
    let games: Games<_> = read(bytes);
    let mut writer = backgammon::records::Writer::default();
    let text = games.iter().flatten().map(|record| writer.write(record)).collect();
    // Each game is checked as a match of its own: with a game left out, the next one's score
    // may make it the Crawford game.
    Rewritten { text, ..rewrite(games, |record| backgammon::records::write(record, 1), read) }
}

fn rewrite<G: Game>(
    games: Games<G>,
    write: impl FnMut(&Record<G>) -> String,
    read: impl Fn(&[u8]) -> Games<G>,
) -> Rewritten {
    let errors = games.iter().filter_map(|game| Some(game.as_ref().err()?.to_string())).collect();
    let good: Vec<_> = games.into_iter().flatten().collect();
    let text: String = good.iter().map(write).collect();
    let gist = |record: &Record<G>| {
        let moves: Vec<_> = record.main.moves().collect();
        (record.start.format_line(&moves), record.result.map(|result| result.winner))
    };
    let again: Vec<_> = read(text.as_bytes()).into_iter().map(|game| Ok(gist(&game?))).collect();
    let expected: Vec<Result<_, RecordError>> = good.iter().map(|game| Ok(gist(game))).collect();
    assert_eq!(again, expected, "written as:\n{text}");
    Rewritten { text, games: good.len(), errors }
}

pub fn bdt(bytes: &[u8]) -> Rewritten {
    let read = |bytes: &[u8]| gomoku::records::bdt::Reader::new(bytes, None).collect();
    let write = |record: &_| gomoku::records::bdt::write(record).expect("it was read from .bdt");
    rewrite(read(bytes), write, read)
}

pub fn playok(bytes: &[u8]) -> Rewritten {
    as_sgf(gomoku::records::playok::Reader::new(bytes, None).collect())
}

pub fn rif(bytes: &[u8]) -> Rewritten {
    as_sgf(gomoku::records::rif::read(bytes, None).collect())
}

pub fn pos(bytes: &[u8]) -> Rewritten {
    as_sgf(vec![gomoku::records::pos::read(bytes, None)])
}

/// Also checks that the library, written as .lib, reads back with the same tree and notes.
pub fn lib(bytes: &[u8]) -> Rewritten {
    let read = |bytes: &[u8]| renlib::read(bytes, &Charset::default()).map(|file| file.library);
    let library = read(bytes);
    if let Ok(library) = &library {
        let nodes = |library: &Library| {
            let note = |node| library.note(node).cloned().unwrap_or_default();
            let describe = |node| (library.depth(node), library.mv(node), note(node));
            library.preorder().map(describe).collect::<Vec<_>>()
        };
        let again = read(&renlib::write(library, UTF_8).unwrap()).unwrap();
        assert_eq!(nodes(&again), nodes(library));
    }
    as_sgf(vec![library.map(|library| library.to_record(None))])
}

fn as_sgf(games: Games<gomoku::Position>) -> Rewritten {
    let read = |bytes: &[u8]| gomoku::records::sgf::Reader::new(bytes, None).collect();
    rewrite(games, gomoku::records::sgf::write, read)
}
