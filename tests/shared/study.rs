//! Files of eXtreme Gammon, BGBlitz and GNU Backgammon, beside their .mat twins.

use std::fs::File;

use serde_json::{Value, json};
use trilude_backgammon::records::{Reader, Record, bgf, sgf, xg};
use trilude_core::Game;

use crate::data;
use crate::run::json;

fn games(name: &str) -> Vec<Record> {
    let file = File::open(data::path(&format!("backgammon/{name}"))).unwrap();
    let games = match name.rsplit('.').next() {
        Some("xg") => xg::read(file),
        Some("bgf") => bgf::read(file),
        Some("sgf") => sgf::Reader::new(file).collect(),
        _ => Reader::new(file).collect(),
    };
    games.into_iter().map(Result::unwrap).collect()
}

fn gist(game: &Record) -> Value {
    let moves: Vec<_> = game.main.moves().collect();
    let result = game.result.map(|result| (result.winner.unwrap().index(), result.points));
    json!([game.players, game.start.to_string(), game.start.format_line(&moves), result])
}

fn stored(name: &str) -> Value {
    let path = data::path(&format!("backgammon/files/{name}"));
    json(&["review", path.to_str().unwrap(), "--summary", "--no-analysis"])
}

#[track_caller]
fn assert_near(found: &Value, expected: [f64; 2], margin: f64) {
    let is_near = |side: usize| (found[side].as_f64().unwrap() - expected[side]).abs() <= margin;
    assert!(is_near(0) && is_near(1), "{found} is not {expected:?}");
}

#[test]
fn each_sample_has_the_games_of_its_twin() {
    for (sample, twin, count) in [
        ("files/match5.xg", "files/match5.mat", 3),
        ("files/match5.bgf", "files/match5.mat", 3),
        ("files/money.xg", "files/money.mat", 3),
        ("files/gnubg_01_games1-2.sgf", "mat/gnubg_01.mat", 2),
    ] {
        let read: Vec<_> = games(sample).iter().map(gist).collect();
        assert_eq!(read, games(twin)[..count].iter().map(gist).collect::<Vec<_>>(), "{sample}");
    }
}

#[test]
fn stored_analysis_gives_the_figures_of_the_index() {
    let rows = data::rows("backgammon/files/index.tsv");
    for name in ["match5.xg", "money.xg"] {
        let row = rows.iter().find(|row| row["file"] == name).unwrap();
        let expected = |label: &str| {
            let mut facts = row["expected (player 1 first)"].split("; ");
            let pair = facts.find_map(|fact| fact.strip_prefix(label)?.split_once(", ")).unwrap();
            [pair.0, pair.1].map(|number| number.trim().parse().unwrap())
        };
        let report = stored(name);
        assert_near(&report["checker_decisions"], expected("counted plays"), 0.0);
        assert_near(&report["decisions"], expected("decisions"), 0.0);
        assert_near(&report["equity_lost"], expected("loss"), 0.0006);
        assert_near(&report["pr"], expected("PR"), 0.006);
        assert_near(&report["luck"], expected("luck"), 0.0006);
    }
}

#[test]
fn bgblitz_analysis_gives_the_sums_that_its_file_states() {
    assert_near(&stored("match5.bgf")["equity_lost"], [0.4783 + 0.2735, 0.2688 + 0.5077], 0.001);
}

#[test]
fn every_real_match_comes_back_from_sgf() {
    for entry in std::fs::read_dir(data::path("backgammon/mat")).unwrap() {
        let read = games(&format!("mat/{}", entry.unwrap().file_name().display()));
        let mut writer = sgf::Writer::default();
        let text: String = read.iter().map(|game| writer.write(game)).collect();
        let again: Vec<_> = sgf::Reader::new(text.as_bytes()).map(Result::unwrap).collect();
        // SGF has no limit for the cube, which is the last field of the start.
        let gists = |games: &[Record]| -> Vec<_> {
            let unlimited = |mut gist: Value| {
                gist[1] = gist[1].as_str().unwrap().rsplit_once(':').unwrap().0.into();
                gist
            };
            games.iter().map(gist).map(unlimited).collect()
        };
        assert_eq!(gists(&again), gists(&read));
    }
}
