//! The commands that all three games have.

use std::io::{self, Write as _};

use serde_json::{Value, json};

use crate::support::run::{json, run, text, trilude};

const BLOCKED: &str = "XGID=------N------------bbbbbbA:0:0:1:31:0:0:0:0:10";

#[test]
fn best_ranks_all_the_moves_that_moves_lists() {
    for (game, position) in [
        ("checkers", "startpos"),
        ("gomoku", "c3c4"),
        ("backgammon", "4HPwATDgc/ABMA:cIkFAAAAAAAA"),
    ] {
        let size: &[&str] = if game == "gomoku" { &["--size", "6"] } else { &[] };
        let best =
            json(&[&[game, "best", position, "--depth", "1", "--top", "all"], size].concat());
        let listed = json(&[&[game, "moves", position], size].concat());
        let top = best["top"].as_array().unwrap();
        let mut ranked: Vec<_> = top.iter().map(|line| line["move"].to_string()).collect();
        let mut legal: Vec<_> =
            listed["moves"].as_array().unwrap().iter().map(Value::to_string).collect();
        ranked.sort();
        legal.sort();
        assert_eq!(ranked, legal);
        assert!(top.is_sorted_by(|a, b| a["score"].as_f64() >= b["score"].as_f64()), "{best}");
        assert_eq!((&best["move"], &best["depth"]), (&best["pv"][0], &json!(1)));
    }
}

#[test]
fn a_position_without_a_move_has_an_answer() {
    for (game, position) in [
        ("checkers", "B:W5,6,10:B1"),
        ("gomoku", "w:a1,a2,a3,a4,a5:c1,c2,c3,c4"),
        ("backgammon", BLOCKED),
    ] {
        assert_eq!(json(&[game, "best", position])["move"], Value::Null);
        assert_eq!(json(&[game, "moves", position])["moves"], json!([]));
    }
}

#[test]
fn a_bad_line_of_a_batch_gets_its_error_and_the_rest_go_on() {
    let output = run(
        &["checkers", "moves", "-", "--json"],
        "\u{feff}B:W26,27:B22\r\n\nB:W33:B1\nB:W5,6,10:B1",
    );
    let stdout = String::from_utf8(output.stdout).unwrap();
    let answers: Vec<Value> = stdout.lines().map(|line| line.parse().unwrap()).collect();
    let [first, bad, last] = &answers[..] else { panic!("{stdout}") };
    assert_eq!([first, last], [&json!({"moves": ["22x31"]}), &json!({"moves": []})]);
    assert!(bad["error"].as_str().unwrap().starts_with("line 3: bad position"));
    assert_eq!(output.status.code(), Some(1));
}

#[test]
fn the_exit_status_tells_bad_usage_from_failure() {
    let status = |args: &[&str]| run(args, "").status.code();
    assert_eq!(status(&["gomoku", "show", "startpos"]), Some(0));
    assert_eq!(status(&["gomoku", "show", "h8h8"]), Some(1));
    assert_eq!(status(&["gomoku", "show", "h8", "--size", "4"]), Some(2));
    assert_eq!(status(&["engine", "--game", "gomoku", "--protocol", "hub"]), Some(2));
}

#[test]
fn bench_counts_the_same_nodes_each_time() {
    let nodes = || {
        let output = text(&["bench", "--depth", "2"], "");
        let words: Vec<_> = output.lines().last().unwrap().split(' ').collect();
        assert_eq!((words.len(), words[1], words[3]), (4, "nodes", "nps"));
        words[0].parse::<u64>().unwrap()
    };
    assert_eq!(nodes(), nodes());
}

#[test]
fn backgammon_flags_fill_in_what_a_position_lacks() {
    let shown = json(&[
        "backgammon",
        "show",
        "4HPwAyDgc8UBMA",
        "--match",
        "7",
        "--score",
        "1-3",
        "--cube",
        "2:o",
    ]);
    assert_eq!(shown["position"], "XGID=-a----E-CAA-fC---c-e----B-:1:-1:1:00:1:3:0:7:10");
}

#[test]
fn show_writes_the_gnu_ids_that_it_reads() {
    let id = "4HPwATDgc/ABMA:cIkFAAAAAAAE";
    assert_eq!(json(&["backgammon", "show", id])["gnu_id"], id);
}

#[test]
fn threats_are_drawn_on_the_diagram() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("threats.svg");
    let open_fours = |command| {
        text(&["gomoku", command, "b:h8,i8,j8:a1,a3,a5", "--svg", path.to_str().unwrap()], "");
        std::fs::read_to_string(&path).unwrap().matches(">D<").count()
    };
    assert_eq!((open_fours("show"), open_fours("threats")), (0, 2));
}

#[test]
fn answers_go_on_when_nobody_reads_stderr() {
    for (args, input, answer) in [
        (&[][..], "XGID=nonsense\n", "sorry"),
        (&["checkers", "moves", "-"], "nonsense\nstartpos\n", "11-15"),
    ] {
        let (stdin, mut typed) = io::pipe().unwrap();
        typed.write_all(input.as_bytes()).unwrap();
        let (reader, stderr) = io::pipe().unwrap();
        drop((typed, reader));
        let output = trilude().args(args).stdin(stdin).stderr(stderr).output().unwrap();
        assert!(String::from_utf8_lossy(&output.stdout).contains(answer), "{args:?}: {output:?}");
    }
}

#[test]
fn a_rule_flag_that_cannot_apply_is_named() {
    let warnings = |position, flags: &str| {
        let args = ["backgammon", "show", position].into_iter().chain(flags.split(' '));
        let output = run(&args.collect::<Vec<_>>(), "");
        assert!(output.status.success());
        let errors = String::from_utf8(output.stderr).unwrap();
        errors.split(' ').filter(|word| word.starts_with("--")).collect::<Vec<_>>().join(" ")
    };
    let money = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10";
    assert_eq!(warnings(money, "--match 5 --score 2-1 --cube 2"), "--match --score --cube");
    assert_eq!(warnings(money, "--match 0 --beavers"), "--beavers");
    assert_eq!(warnings("startpos", "--match 5 --jacoby"), "--jacoby");
    assert_eq!(warnings("startpos", "--post-crawford"), "--post-crawford");
    assert_eq!(warnings("21S-64R", "--match 5 --score 4:1 --post-crawford --cube 2:O"), "");
}
