//! The backgammon match report, and `trilude study`.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::support::run::{json, json_lines, run, text};

/// Ann misplays an opening 31, and Bob passes her wild double. Then Bob wins the match.
const MATCH: &str = "; [EventDate \"2026.03.02\"]\n3 point match
Game 1\nAnn : 0  Bob : 0\n1) 31: 24/20  42: 8/4 6/4\n2) Doubles => 2  Drops
Game 2\nAnn : 1  Bob : 0\n1) 61: 13/7 8/7  31: 8/5 6/5\n2) Losses 3 points\n";

/// Two men on the two point bear off 26 times in 36, and the opponent never misses.
const LAST_ROLL: &str = "0 point match\nGame 1\nAnn : 0  Cy : 0
; [XGID \"XGID=--B---------------------a-:0:0:1:00:0:0:0:0:10\"]\n1) 65: 2/0 2/0\n";

fn file(folder: &Path, name: &str, contents: &str) -> String {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, contents).unwrap();
    path.to_str().unwrap().into()
}

fn summaries(contents: &str, flags: &[&str]) -> Vec<Value> {
    let folder = tempfile::tempdir().unwrap();
    json_lines(
        &[&["review", &file(folder.path(), "a.mat", contents), "--summary"], flags].concat(),
        "",
    )
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, margin: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < margin, "{found} is not {expected}");
}

#[test]
fn luck_and_a_missed_double_are_exact_on_the_last_roll() {
    let report = &summaries(LAST_ROLL, &[])[0];
    assert_near(&report["luck"][0], 20.0 / 36.0, 0.001);
    assert_near(&report["luck_adjusted"][1], -16.0 / 36.0, 0.001);
    assert_near(&report["cube_pr"][0], 500.0 * 16.0 / 36.0, 0.1);
    assert_eq!(report["checker_pr"], json!([null, null]));
    assert_eq!(
        (&report["missed_doubles"], &report["result"]),
        (&json!([1, 0]), &json!([1.0, -1.0]))
    );
}

#[test]
fn each_match_has_one_line_with_its_games_errors_and_chances() {
    let reports = summaries(&format!("{MATCH}{LAST_ROLL}{MATCH}"), &["--depth", "2"]);
    let [report, _, again] = &reports[..] else { panic!("{reports:?}") };
    assert_eq!(report, again);
    for (key, value) in [
        ("score", json!([1, 3])),
        ("result", json!([0.0, 1.0])),
        ("checker_decisions", json!([2, 2])),
        ("blunders", json!([2, 1])),
        ("wrong_doubles", json!([1, 0])),
        ("wrong_passes", json!([0, 1])),
    ] {
        assert_eq!(report[key], value, "{key}");
    }
    let first = &report["games"][0];
    let mistake = &first["mistakes"][0];
    assert_eq!(mistake["position"], "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:3:10");
    assert_eq!(mistake["candidates"][0]["move"], "8/5 6/5");
    let chances: Vec<_> = first["chances"]
        .as_array()
        .unwrap()
        .iter()
        .map(|at| at["value"].as_f64().unwrap())
        .collect();
    assert!(chances[0] < 0.5 && chances[3] < chances[2], "{chances:?}");
    assert_near(&first["result"][0], 0.6, 0.02);
    assert_eq!(chances[4], chances[5]);
    let lenient = &summaries(MATCH, &["--depth", "2", "--error", "1"])[0];
    assert_eq!((&lenient["errors"], &lenient["pr"]), (&json!([0, 1]), &report["pr"]));
}

#[test]
fn an_error_gets_the_second_look_and_sgf_keeps_the_analysis() {
    let folder = tempfile::tempdir().unwrap();
    let game = "1 point match\nGame 1\nA : 0  B : 0\n1) 31: 24/20";
    let (input, out) = (file(folder.path(), "a.mat", game), file(folder.path(), "a.sgf", ""));
    let own = json(&["review", &input, "--summary", "--out", &out]);
    let candidates = own["games"][0]["mistakes"][0]["candidates"].as_array().unwrap();
    let levels: Vec<_> = [0, 1, 2, 9].map(|nth| candidates[nth]["level"].as_str().unwrap()).into();
    assert_eq!(
        (levels, &candidates[1]["move"]),
        (vec!["Roller", "Roller", "3-ply", "1-ply"], &json!("24/20"))
    );
    let stored = json(&["review", &out, "--summary", "--no-analysis"]);
    assert_near(&stored["pr"][0], own["pr"][0].as_f64().unwrap(), 0.002);
    assert_near(&stored["luck"][0], own["luck"][0].as_f64().unwrap(), 0.0002);
    let report = text(&["review", &out, "--report", "--no-analysis"], "");
    assert!(
        report.contains("analysed by Trilude") && report.contains("1. Roller      8/5 6/5"),
        "{report}"
    );
}

#[test]
fn forum_text_holds_the_answer_unless_it_is_a_quiz() {
    let forum = |flags: &[&str]| {
        text(&[&["backgammon", "forum", "--B---------------------a-"], flags].concat(), "")
    };
    assert!(forum(&[]).contains("Double/Take:     +0.889\n"), "{}", forum(&[]));
    assert!(forum(&["--no-analysis"]).ends_with("X on roll, cube action\n"));
}

#[test]
fn a_folder_is_analysed_once_and_added_up() {
    let (folder, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (path, kept) = (folder.path().to_str().unwrap(), cache.path().to_str().unwrap());
    file(folder.path(), "a.mat", MATCH);
    file(folder.path(), "copy.TXT", &MATCH.replace('\n', "\r\n"));
    file(
        folder.path(),
        "old/b.mat",
        &format!("; [EventDate \"2025.12.31\"]\n{}", LAST_ROLL.replace("Ann", "ANN")),
    );
    file(folder.path(), "notes.txt", "Play more matches.");
    file(folder.path(), "bad.xg", "RGMH");
    let study = |flags: &[&str]| json(&[&["study", path, "--cache", kept], flags].concat());

    let first = study(&["--depth", "1"]);
    let column = |list: &str, key: &str| -> Value {
        first[list].as_array().unwrap().iter().map(|row| row[key].clone()).collect()
    };
    assert_eq!((&first["player"], &first["analysed_games"]), (&json!("Ann"), &json!(3)));
    assert_eq!(
        (column("matches", "opponent"), column("matches", "won")),
        (json!(["Cy", "Bob"]), json!([true, false]))
    );
    assert_eq!(column("by_position", "decisions"), json!([3, 0, 0, 0, 0, 0, 1]));
    assert_eq!(column("by_decision", "errors"), json!([1, 1, 1, 0, 0, 0]));
    let losses: Vec<f64> = serde_json::from_value(column("quiz", "loss")).unwrap();
    assert!(losses.len() == 3 && losses.is_sorted_by(|a, b| a >= b), "{losses:?}");
    assert_eq!(first["matches"][1]["running_pr"], first["pr"]);
    assert_eq!(first["matches"][1]["pr"], summaries(MATCH, &["--depth", "1"])[0]["pr"][0]);
    assert!(first["warnings"][0].as_str().unwrap().starts_with("bad.xg"), "{}", first["warnings"]);

    fs::rename(folder.path().join("a.mat"), folder.path().join("b.mat")).unwrap();
    let second = study(&["--depth", "1", "--threads", "1"]);
    assert_eq!(
        (&second["analysed_games"], &second["by_position"]),
        (&json!(0), &first["by_position"])
    );
    let one = fs::read_dir(kept).unwrap().next().unwrap().unwrap().path();
    fs::write(&one, &fs::read(&one).unwrap()[..40]).unwrap();
    assert_eq!(study(&["--depth", "1"])["analysed_games"], 1);
    assert_eq!(study(&["--depth", "2", "--player", "bob"])["analysed_games"], 2);

    let unknown = run(&["study", path, "--player", "Di"], "");
    assert!(
        !unknown.status.success()
            && String::from_utf8_lossy(&unknown.stderr).contains("Ann, Bob, Cy")
    );
}

#[test]
fn a_file_without_matches_is_summed_up_in_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let games =
        "[Black \"Ann\"]\n1. 11-15 23-19 2. 15-18 22x15 0-1\n\n[White \"Ann\"]\n1. 11-15 *\n";
    let path = file(folder.path(), "a.pdn", games);
    let lines = json_lines(&["review", &path, "--summary", "--nodes", "2000"], "");
    let [summary] = &lines[..] else { panic!("{lines:?}") };
    assert_eq!(summary["results"], json!({ "*": 1, "0-1": 1 }));
    assert_eq!(summary["players"], json!(["Ann", "Black", "White"]));
    let faults = |nth: usize| {
        summary["mistakes"][nth].as_u64().unwrap() + summary["blunders"][nth].as_u64().unwrap()
    };
    assert_eq!([0, 1, 2].map(faults), [1, 0, 0]);
}

#[test]
fn variants_and_raccoons_go_through_sgf_and_mat() {
    let raccoon = "1) 21: 24/21  Doubles => 2\n2) Beavers => 4  Raccoons => 8\n3) ";
    for (variation, rest, end, points) in [
        ("NackGammon", "Takes  21: 23/20", "-ba--aD-C---dD---c-d-A-BA-:3:1:1:00", json!(null)),
        ("hypergammon (3)", "Drops", "-aaa-----------------AAA--:3:1:-1:00", json!(4)),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let game = format!(
            "; [Variation \"{variation}\"]\n0 point match\nGame 1\nA : 0  B : 0\n{raccoon}{rest}"
        );
        let mut path = file(folder.path(), "a.mat", &game);
        for name in ["b.sgf", "c.mat", "d.mat"] {
            let out = file(folder.path(), name, "");
            let read = json(&["review", &path, "--no-analysis", "--out", &out]);
            assert_eq!(read["position"], format!("XGID={end}:0:0:2:0:10"), "{path}");
            assert_eq!(read["points"], points, "{path}");
            path = out;
        }
    }
}
