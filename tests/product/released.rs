//! What a release stored still opens, whole. The files in `tests/fixtures/v1` were written by
//! d568cb7, and are never rewritten.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::run::{json, text};

const GAMES: [&str; 3] = ["checkers", "gomoku", "backgammon"];

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/v1").join(name)
}

/// A copy of a stored file or flat folder, which a command may write to, and its path.
pub fn copy(name: &str) -> (TempDir, String) {
    let (from, folder) = (fixture(name), TempDir::new().unwrap());
    let to = folder.path().join(name);
    if from.is_dir() {
        fs::create_dir(&to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    } else {
        fs::copy(from, &to).unwrap();
    }
    (folder, to.display().to_string())
}

/// The counts change only with an engine's play, and so only on a match result.
#[test]
fn bench_searches_the_same_nodes() {
    let nodes = GAMES.map(|game| json(&["bench", game])["nodes"].clone());
    assert_eq!(nodes, [299_039, 28_070, 139_553]);
}

#[test]
fn tables_pass_their_checks() {
    let tables = fixture("tables").display().to_string();
    let verify = |game| json(&[game, "tables", "verify", "--tables", &tables]);
    assert_eq!(verify("checkers"), json!({"slices": 2, "with_mtc": 2, "faults": []}));
    assert_eq!(verify("backgammon"), json!({"table": "gammon-06", "ok": true, "checked": 1026}));
}

#[test]
fn a_book_keeps_its_moves_and_scores() {
    let fen = "B:W18,19,21,23,24,26,29,30,31,32:B1,2,3,4,6,7,9,10,11,12";
    let book = fixture("small.book").display().to_string();
    let shown = json(&["checkers", "book", "show", fen, "--book", &book]);
    assert_eq!(shown["positions"], 3);
    assert_eq!(shown["moves"][1], json!({"move": "9-13", "score": 17, "pv": ["9-13", "32-28"]}));
}

#[test]
fn match_folders_merge() {
    for (game, draws) in GAMES.into_iter().zip([2, 0, 0]) {
        let (folder, stored) = copy(&format!("match-{game}"));
        let out = folder.path().join("merged").display().to_string();
        let merged = json(&["match", "--merge", &stored, "--out", &out]);
        assert_eq!([&merged["games"], &merged["draws"]], [2, draws], "{game}");
    }
}

#[test]
fn a_rollout_state_reports_its_result() {
    let (_folder, state) = copy("rollout.json");
    let rollout = "backgammon rollout 21 --top 2 --trials 36 --truncate 3 --state".split(' ');
    let result = json(&rollout.chain([&*state]).collect::<Vec<_>>());
    let figures = ["move", "trials", "equity"].map(|key| result[key].clone());
    assert_eq!(figures, [json!("24/23 13/11"), json!(36), Value::from(0.00977)]);
}

#[test]
fn saved_games_go_on_where_they_stopped() {
    let ends = [
        "B:W18,21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,15\n",
        " a b c d e f g h i j k l m\nh8g7\n",
        "XGID=-a---BD-B--aeE---c-e----B-:0:0:1:00:0:0:0:5:10\n",
    ];
    for (game, end) in GAMES.into_iter().zip(ends) {
        let (_folder, saved) = copy(&format!("{game}-game.json"));
        let screen = text(&[game, "play", "--save", &saved], "quit\n");
        assert!(screen.contains(end), "{screen}");
    }
}
