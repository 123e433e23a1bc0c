//! `trilude convert`.

use std::fs;

use serde_json::json;

use crate::support::run::{json, run};

const GAME: &str =
    "(;SZ[15]EV[Club]PB[Ann]PW[Bob]RE[W+R];B[hh]C[12ms Centre](;W[ia];B[ao])(;W[gg]))";

fn folder_with(name: &str, contents: &[u8]) -> (impl Fn(&str) -> String + use<>, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = move |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path(name), contents).unwrap();
    let file = path(name);
    (path, file)
}

#[test]
fn every_gomoku_format_keeps_the_moves_and_says_what_it_loses() {
    let (path, file) = folder_with("in.sgf", GAME.as_bytes());
    for (name, lost) in [
        ("out.sgf", ""),
        ("out.psq", "comments, results, variations, the tags EV"),
        ("out.bdt", "comments, times, variations, the rule freestyle"),
        ("out.lib", "players' names, results, times, the rule freestyle, the tags EV"),
        (
            "out.pos",
            "comments, players' names, results, times, variations, the rule freestyle, the tags EV",
        ),
    ] {
        let output = run(&["convert", &file, &path(name)], "");
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(said.split_once("cannot hold ").map_or(&*said, |(_, rest)| rest).trim(), lost);
        assert_eq!(
            json(&["review", &path(name), "--no-analysis"])["position"],
            "h8i15a1",
            "{name}"
        );
    }
    let (path, file) = folder_with("in.txt", b"Ann\r\nBob\r\n0,19,5\r\n");
    json(&["convert", &file, &path("out.psq")]);
    assert_eq!(json(&["convert", &path("out.psq"), &path("out.rec")])["lost"], json!([]));
    assert_eq!(fs::read(path("out.rec")).unwrap(), fs::read(file).unwrap());
}

#[test]
fn a_library_keeps_its_encoding() {
    let (path, file) = folder_with("in.lib", b"\x78\x48\xba\xda\0\0");
    assert!(!run(&["convert", &file, &path("out.lib")], "").status.success());
    for name in ["out.lib", "out.sgf"] {
        json(&["convert", &file, &path(name), "--encoding", "gbk"]);
    }
    assert!(fs::read(path("out.lib")).unwrap().ends_with(b"\x78\x48\xba\xda\0\0"));
    assert!(fs::read_to_string(path("out.sgf")).unwrap().contains("C[黑]"));
}

#[test]
fn saved_games_become_records() {
    for (game, name, piece) in [
        ("checkers", "a.pdn", "1. 11-15 22-18"),
        ("backgammon", "a.mat", "31: 8/5 6/5"),
        ("backgammon", "a.sgf", "GM[6]"),
    ] {
        let (path, _) = folder_with("empty", b"");
        let file = format!("{}/tests/fixtures/v1/{game}-game.json", env!("CARGO_MANIFEST_DIR"));
        assert_eq!(json(&["convert", &file, &path(name)])["lost"], json!([]));
        assert!(fs::read_to_string(path(name)).unwrap().contains(piece));
    }
}

#[test]
fn what_cannot_be_written_is_refused_and_leaves_no_file() {
    let (path, file) = folder_with("in.sgf", format!("{GAME}\n(;AB[aa][bb])").as_bytes());
    for (name, flags, cause) in [
        ("out.pdn", &[][..], "gomoku is written as .sgf, .psq"),
        ("out.psq", &[], "line 2: .psq holds only games with no passes or set-up stones"),
        ("out.pos", &[], "only one game"),
        ("out.rec", &["--game", "1"], "20x20"),
        ("out.sgf", &["--game", "3"], "no game 3"),
    ] {
        let output = run(&[&["convert", &file, &path(name)], flags].concat(), "");
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(!output.status.success() && said.contains(cause), "{said}");
        assert!(!fs::exists(path(name)).unwrap());
    }
    assert_eq!(json(&["convert", &file, &path("out.pos"), "--game", "1"])["games"], 1);
    assert!(!run(&["convert", &file, &file], "").status.success());
}

#[cfg(unix)]
#[test]
fn an_output_may_be_a_link_or_stdout() {
    let (path, file) = folder_with("in.pdn", b"11-15 *");
    std::os::unix::fs::symlink("real.pdn", path("link.pdn")).unwrap();
    json(&["review", &file, "--no-analysis", "--out", &path("link.pdn")]);
    let output = run(&["convert", &file, "/dev/stdout", "--to", "pdn"], "");
    assert_eq!(output.stdout, fs::read(path("real.pdn")).unwrap());
}
