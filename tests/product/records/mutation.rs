//! Damaged input never makes a reader panic or hang, and what is read can be written back.

use trilude_core::job::derive_seed;

use crate::round_trip as records;

use super::{Rewriter, library, mat, pdn, psq, renju, sgf};

const TRIALS: u64 = 2000;
const SPLINTERS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "\"",
    "\\",
    ";",
    ":",
    "*",
    "%",
    "$",
    "/",
    "-",
    "x",
    ",",
    "\n",
    "\r",
    " ",
    "\0",
    "é",
    "\u{feff}",
    "0",
    "9",
    "99999999999999999999",
    "4294967295",
    "(;",
    "Game 1\n",
    "[Event \"",
    "Piskvorky",
    " Wins ",
    " Takes",
    " Doubles",
    "AB[aa:vv]",
    "1-0",
];

fn mutated(sample: &[u8], seed: u64) -> Vec<u8> {
    let mut draws = (0..).map(|index| derive_seed(seed, index) as usize);
    let mut below = |bound: usize| draws.next().unwrap() % bound;
    let mut bytes = sample.repeat(2);
    for _ in 0..=below(4) {
        let at = below(bytes.len() + 1);
        let span = at..bytes.len().min(at + below(12));
        let (removed, added) = match below(5) {
            0 => (span, Vec::new()),
            1 => (at..at, bytes[span].repeat(1 + below(3))),
            2 => (at..bytes.len().min(at + 1), vec![below(256) as u8]),
            3 => (span, SPLINTERS[below(SPLINTERS.len())].into()),
            _ => (at..at, SPLINTERS[below(SPLINTERS.len())].into()),
        };
        bytes.splice(removed, added);
    }
    if below(8) == 0 {
        bytes.truncate(below(bytes.len() + 1));
    }
    bytes
}

fn survives(rewrite: Rewriter, sample: impl AsRef<[u8]>) {
    let (mut games, mut errors) = (0, 0);
    for seed in 0..TRIALS {
        let input = mutated(sample.as_ref(), seed);
        let read = std::panic::catch_unwind(|| rewrite(&input));
        let read = read.unwrap_or_else(|_| panic!("on {:?}", String::from_utf8_lossy(&input)));
        (games, errors) = (games + read.games, errors + read.errors.len());
    }
    assert!(games.min(errors) as u64 > TRIALS / 20, "{games} games and {errors} errors");
}

#[test]
fn damaged_pdn() {
    survives(
        records::pdn,
        format!("{}[FEN \"B:W6,7,14,15:BK2\"] 2x9x18x11x2 1-0\n", pdn::ANNOTATED),
    );
}

#[test]
fn damaged_sgf() {
    survives(records::sgf, format!("{}(;SZ[9:7]AB[aa:ba]AW[cc]PL[B];B[dd])", sgf::ANNOTATED));
}

#[test]
fn damaged_psq() {
    survives(records::psq, psq::GAME);
}

#[test]
fn damaged_mat() {
    survives(records::mat, mat::MATCH);
}

#[test]
fn damaged_renju_files() {
    survives(records::bdt, renju::BDT);
    survives(records::playok, renju::PLAYOK);
    survives(records::rif, renju::RIF);
    survives(records::lib, &library::LIB[22..36]);
}
