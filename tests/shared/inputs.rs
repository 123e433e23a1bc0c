//! Each input that release d568cb7 got wrong gives the result that its index calls right.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::data;

const XGID: &str = "XGID=-b---BD-B---eE---b-d-b--B-:0:0:1:61:2:1:0:7:10";

struct Run {
    is_success: bool,
    answers: Vec<Value>,
    stderr: String,
    out: String,
}

/// Runs a row's command, with more flags.
fn run(file: &str, command: &str, flags: &[&str]) -> Run {
    let (folder, path) = (tempfile::tempdir().unwrap(), data::path(&format!("inputs/{file}")));
    let out = folder.path().join("out").with_extension(path.extension().unwrap());
    let mut trilude = Command::new(env!("CARGO_BIN_EXE_trilude"));
    for word in command.replace("\"$(cat FILE)\"", "TEXT").split(' ') {
        match word {
            "FILE" => trilude.arg(&path),
            "OUT" => trilude.arg(&out),
            "TEXT" => trilude.arg(fs::read_to_string(&path).unwrap().trim_end_matches('\n')),
            _ => trilude.arg(word),
        };
    }
    let output = trilude.args(flags).output().unwrap();
    let stdout = String::from_utf8(output.stdout).unwrap();
    Run {
        is_success: output.status.success(),
        answers: stdout.lines().map(|line| line.parse().unwrap()).collect(),
        stderr: String::from_utf8(output.stderr).unwrap(),
        out: fs::read_to_string(out).unwrap_or_default(),
    }
}

impl Run {
    /// Whether there is one answer, and it has these values.
    fn says(&self, expected: Value) -> bool {
        let fits = |answer: &Value| {
            expected.as_object().unwrap().iter().all(|(key, value)| answer[key] == *value)
        };
        self.is_success && matches!(&self.answers[..], [answer] if fits(answer))
    }

    fn wrote(&self, pieces: &[&str]) -> bool {
        pieces.iter().all(|piece| self.out.replace('\n', "").contains(piece))
    }
}

/// O's men by the numbers that are printed above and below a diagram, most backward last.
fn men_by_printed_numbers(diagram: &str) -> Vec<(u32, usize)> {
    let lines: Vec<_> = diagram.lines().collect();
    let is_numbers = |line: &str| {
        line.split(|c: char| !c.is_ascii_digit()).filter(|n| !n.is_empty()).count() == 12
    };
    let edges: Vec<_> = (0..lines.len()).filter(|&index| is_numbers(lines[index])).collect();
    let middle = edges[0].midpoint(edges[1]);
    let mut men = Vec::new();
    for (edge, half) in [(edges[0], &lines[edges[0]..middle]), (edges[1], &lines[middle..edges[1]])]
    {
        let bytes = lines[edge].as_bytes();
        let ends = (0..bytes.len()).filter(|&at| {
            bytes[at].is_ascii_digit() && !bytes.get(at + 1).is_some_and(u8::is_ascii_digit)
        });
        for end in ends {
            let digits = lines[edge][end.saturating_sub(1)..=end]
                .trim_start_matches(|c: char| !c.is_ascii_digit());
            let count = half
                .iter()
                .filter(|line| {
                    line.get(end.saturating_sub(1)..=end).is_some_and(|cell| cell.contains('O'))
                })
                .count();
            men.extend((count > 0).then(|| (digits.parse().unwrap(), count)));
        }
    }
    men.sort_unstable();
    men
}

fn is_right(file: &str, command: &str) -> bool {
    let got = run(file, command, &[]);
    let won = |players: [&str; 2]| json!({ "players": players, "moves": 9, "result": "1-0" });
    let position = |text: &str| got.says(json!({ "position": text }));
    let ended = |moves, result, points| {
        got.says(json!({ "moves": moves, "result": result, "points": points }))
    };
    match file {
        "sgf-rows.sgf" => position("h15h8a1c13") && got.wrote(&[";B[ha];W[hh];B[ao];W[cc]"]),
        "sgf-gm1.sgf" | "sgf-gm5.sgf" => got.says(won(["North", "South"])),
        "sgf-charset.sgf" => {
            got.says(won(["Nörd", "Süd"])) && got.wrote(&["CA[UTF-8]", "Nörd", "Très bien"])
        }
        "sgf-sjis-backslash.sgf" => got.says(won(["北の代表", "南"])) && got.wrote(&["PW[南]"]),
        "pdn-star-merges.pdn" => got.answers.iter().map(|game| &game["moves"]).eq([2, 2]),
        "pdn-star-out.pdn" => {
            got.says(json!({ "moves": 4 }))
                && got.out.find('*') == Some(got.out.trim_end().len() - 1)
        }
        "pdn-latin1.pdn" => {
            let told = run(file, command, &["--encoding", "latin1"]);
            let is_kept =
                told.says(json!({ "players": ["Nörd", "Süd"] })) && told.wrote(&["Nörd", "Süd"]);
            is_kept && got.stderr.contains("--encoding") && got.out.is_empty()
        }
        "pdn-result-out.pdn" => got.wrote(&["[Result \"1-0\"]"]),
        "pdn-bare-list.txt" => {
            position("B:W17,19,21,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12,15")
        }
        "checkers-ballot.txt" => {
            position("W:W19,21,22,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,9,10,11,12,15")
        }
        "checkers-fen-tag.txt" => position("W:W18,K26:BK3,12"),
        "psq-rec.rec" => {
            got.says(won(["north", "south"])) && position("a10k11b10l12c10m13d10t20e10")
        }
        "psq-standard-overline.psq" => ended(12, "0-1", 1),
        "psq-illegal-last.psq" => ended(5, "1-0", 1),
        "mat-beaver-dropped.mat" => ended(2, "0-1", 2),
        "mat-drops-resigns.mat" => ended(2, "0-1", 1),
        "mat-losses-alone.mat" => ended(3, "1-0", 1),
        "mat-xgid-comment.mat" => {
            got.wrote(&["XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:3:10"])
        }
        "bg-xg-clipboard.txt" | "bg-labelled-ids.txt" => position(XGID),
        "bg-diagram-numbers.txt" => {
            let diagram = got.answers[0]["diagram"].as_str().unwrap();
            men_by_printed_numbers(diagram) == [(4, 2), (6, 4), (8, 2), (13, 5), (24, 2)]
        }
        "bg-flags-ignored.txt" => got.stderr.contains("--match") || got.stderr.contains("--score"),
        _ => panic!("{file} has no check"),
    }
}

#[test]
fn every_input_gives_its_right_result() {
    let rows = data::rows("inputs/index.tsv");
    let wrong = rows.iter().filter(|row| !is_right(&row["file"], &row["command"]));
    assert_eq!(wrong.map(|row| &row["file"]).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(rows.len(), 23);
}
