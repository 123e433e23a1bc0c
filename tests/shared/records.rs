//! Every real record is read, and is written back as the same games.

use std::fs;
use std::path::PathBuf;

use crate::round_trip::{self as records, Rewritten};

use crate::data;

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(data::path(folder)).unwrap().map(|entry| entry.unwrap().path());
    let files: Vec<_> = entries.filter(|path| path.is_file()).collect();
    assert!(!files.is_empty(), "{folder} is empty");
    files
}

/// The good games and the errors in all of a folder's files.
fn read_all(folder: &str, rewrite: impl Fn(&[u8]) -> Rewritten) -> (usize, Vec<String>) {
    let (mut games, mut errors) = (0, Vec::new());
    for path in files(folder) {
        let read = rewrite(&fs::read(&path).unwrap());
        games += read.games;
        let name = path.file_name().unwrap().display();
        errors.extend(read.errors.iter().map(|error| format!("{name}, {error}")));
    }
    (games, errors)
}

#[test]
fn checkers_collections_lose_only_their_faulty_games() {
    let (games, errors) = read_all("checkers/pdn", records::pdn);
    let count = |fault: &str| errors.iter().filter(|error| error.contains(fault)).count();
    let faults = ["crowning row", "bridges.pdn, line 124", "tinsley.pdn, line 5588: bad move"];
    assert_eq!((games, errors.len(), faults.map(count)), (1967, 8, [6, 1, 1]), "{errors:#?}");
}

#[test]
fn the_eleven_man_ballots_are_read() {
    let read = records::pdn(&fs::read(data::path("checkers/openings/11_man_english.pdn")).unwrap());
    assert_eq!((read.games, read.errors.len()), (2400, 0));
}

#[test]
fn the_grammars_examples_fail_only_for_being_ten_by_ten() {
    let (games, errors) = read_all("checkers/pdn/syntax", records::pdn);
    let is_rule = |error: &String| error.contains("bad move") || error.contains("bad position");
    assert!(errors.iter().all(is_rule), "{errors:#?}");
    assert_eq!((games, errors.len()), (2, 7), "{errors:#?}");
}

#[test]
fn gomoku_records_are_read() {
    let rewrite =
        |bytes: &[u8]| if bytes[0] == b'(' { records::sgf(bytes) } else { records::psq(bytes) };
    assert_eq!(read_all("gomoku/records", rewrite), (20, Vec::new()));
}

#[test]
fn backgammon_matches_are_read() {
    assert_eq!(read_all("backgammon/mat", records::mat), (175, Vec::new()));
}

#[test]
fn renju_samples_give_the_figures_of_their_index() {
    let trilude = |args: &[&str]| -> serde_json::Value {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_trilude"));
        let output = command.args(args).arg("--json").output().unwrap();
        assert!(output.status.success(), "{args:?}");
        serde_json::Deserializer::from_slice(&output.stdout)
            .into_iter::<serde_json::Value>()
            .map(Result::unwrap)
            .collect()
    };
    for row in data::rows("gomoku/files/index.tsv") {
        let (name, path) = (&row["file"], data::path(&format!("gomoku/files/{}", row["file"])));
        let (bytes, path) = (fs::read(&path).unwrap(), path.to_str().unwrap());
        let games = trilude(&["review", path, "--no-analysis"]);
        let moves: Vec<_> =
            games.as_array().unwrap().iter().map(|game| game["moves"].to_string()).collect();
        let (count, moves) = (moves.len(), moves.join(", "));
        let library = &trilude(&["gomoku", "library", path])[0]["library"];
        let figures = match name.rsplit('.').next().unwrap() {
            "lib" => {
                assert_eq!(records::lib(&bytes).games, 1);
                let keys = ["version", "nodes", "leaves", "depth", "comments"];
                keys.map(|key| format!("{key} {}", library[key]).replace('"', "")).join("; ")
            }
            "pos" => format!("moves {moves}"),
            "bdt" => format!("games {count}; moves {moves}"),
            _ => {
                assert!(records::playok(&bytes).text.contains("B[ii]OF[j7][i7]"));
                let result = games[0]["result"].as_str().unwrap();
                format!(
                    "games {count}; stones {moves}; offered fifths j7, i7; kept i7; result {result}"
                )
            }
        };
        let (_, expected) = row.iter().find(|(column, _)| column.starts_with("expected")).unwrap();
        assert_eq!(&figures, expected, "{name}");
        let first_line: Vec<_> = row["first line"].split(' ').collect();
        assert_eq!(library["first_line"], serde_json::json!(first_line), "{name}");
    }
}
