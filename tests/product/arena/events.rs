//! Formats, pairs, adjudication, statistics and what an event leaves behind.

use std::fs;

use serde_json::{Value, json};

use super::{OWN_PAIR, fake, journal, moves, play, read, refusal, text_of};
use crate::support::run::json_lines;

#[test]
fn each_opening_is_played_from_both_sides_in_the_files_order() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("openings.txt");
    fs::write(&file, "\u{feff}9-13 21-17\r\n12-16 24-20\r\n").unwrap();
    let (games, summary) =
        play(&format!("checkers {OWN_PAIR} --games 5 --openings"), &[text_of(&file)]);
    let starts: Vec<_> = games
        .iter()
        .map(|game| (moves(game, 0)[0], game["engines"][0].as_u64().unwrap()))
        .collect();
    assert_eq!(starts, [("9-13", 0), ("9-13", 1), ("12-16", 0), ("12-16", 1), ("9-13", 0)]);
    let counted: u64 =
        ["wins", "draws", "losses"].iter().map(|key| summary[key].as_u64().unwrap()).sum();
    assert_eq!(counted, 5);
}

#[test]
fn the_built_in_openings_differ() {
    for game in [
        "checkers",
        "gomoku",
        "gomoku --rule standard",
        "gomoku --rule renju",
        "gomoku --rule caro",
    ] {
        let (games, _) = play(&format!("{game} {OWN_PAIR} --games 4 --max-plies 1"), &[]);
        let opening = |nth: usize| moves(&games[nth], 0).split_last().unwrap().1.to_vec();
        assert!(
            opening(0).len() >= 3 && opening(0) == opening(1) && opening(0) != opening(2),
            "{game}"
        );
    }
}

#[test]
fn generated_openings_pass_the_engines_own_screen() {
    let args = ["openings", "checkers", "--count", "3", "--nodes", "2000", "--within", "20"];
    let lines = json_lines(&args, "");
    assert_eq!(lines.len(), 3);
    for line in lines {
        use trilude::{Engine, Game, Limits, Request, checkers};
        let mut position = checkers::Position::start(&());
        line["opening"]
            .as_str()
            .unwrap()
            .split(' ')
            .for_each(|mv| _ = position.play_text(mv).unwrap());
        let mut engine = checkers::Engine::default();
        engine.set_option("Hash", "2").unwrap();
        let analysis = engine.analyse(&position, &Request::new(Limits::nodes(2000)));
        assert!(analysis.lines[0].score.centi().abs() <= 20);
    }
}

#[test]
fn both_games_of_a_backgammon_pair_have_the_same_dice() {
    let flags = "backgammon --games 4 --depth 1 --cubeless --seed 5 --engine self --engine";
    let (games, summary) = play(flags, &[&fake::spec("uci", "sound")]);
    let dice = |game: &Value| -> Vec<String> {
        let throws = moves(game, 0).into_iter().filter(|mv| mv.parse::<u8>().is_ok());
        throws.take(15).map(str::to_owned).collect()
    };
    assert!(dice(&games[0]) == dice(&games[1]) && dice(&games[0]) != dice(&games[2]));
    assert_ne!(moves(&games[0], 0), moves(&games[1], 0));
    let gain = |game: &Value| {
        let won = (game["result"] == "1-0") == (game["engines"][0] == 0);
        game["points"].as_f64().unwrap() * if won { 1.0 } else { -1.0 }
    };
    assert_eq!(summary["points_per_game"], games.iter().map(gain).sum::<f64>() / 4.0);
}

#[test]
fn a_backgammon_match_is_played_to_its_length_and_counts_as_one_game() {
    let dir = tempfile::tempdir().unwrap();
    let flags =
        "backgammon --match 5 --games 2 --depth 1 --seed 1 --engine self --engine self --out";
    let (games, summary) = play(flags, &[text_of(dir.path())]);
    // The same player with the same dice: the seat that wins, wins both times.
    assert_eq!([&summary["wins"], &summary["losses"]], [1, 1]);
    let played = games[0]["played"].as_array().unwrap();
    let points = |result: &Value| -> u64 {
        played
            .iter()
            .filter(|game| game["result"] == *result)
            .map(|game| game["points"].as_u64().unwrap())
            .sum()
    };
    let lost = if games[0]["result"] == "1-0" { "0-1" } else { "1-0" };
    assert!(points(&games[0]["result"]) >= 5 && points(&lost.into()) < 5);
    assert_eq!(read(dir.path(), "match-00001.mat").matches(" Game ").count(), played.len());
}

#[test]
fn the_sequential_test_stops_itself_either_way() {
    let sound = fake::spec("uci", "sound");
    let (_, summary) = play(
        "checkers --nodes 1 --sprt 0,100 --concurrency 2",
        &["--engine", &sound, "--engine", &sound],
    );
    assert_eq!(summary["sprt"]["accepted"], "H0");
    let (games, summary) = play(
        "checkers --nodes 300 --option Hash=1 --sprt -50,150 --engine self --engine self --set 2.option.Level=beginner --set 2.nodes=1 --seed 1",
        &[],
    );
    assert_eq!(summary["sprt"]["accepted"], "H1");
    assert!(games.len() < 100 && summary["games"] == games.len());
}

#[test]
fn games_are_adjudicated_by_tables_and_by_scores() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("endings.txt");
    fs::write(&file, "B:WK32:BK1,K2\n").unwrap();
    let (games, _) = play(
        &format!("checkers {OWN_PAIR} --games 1 --adjudicate-tables --openings"),
        &[text_of(&file)],
    );
    assert_eq!([&games[0]["result"], &games[0]["reason"]], ["1-0", "endgame tables"]);

    let engines =
        ["--engine", &fake::spec("uci", "score:-500"), "--engine", &fake::spec("uci", "score:500")];
    let (games, summary) =
        play("checkers --games 2 --nodes 1 --win-score 500 --score-moves 2", &engines);
    assert_eq!(summary["losses"], 2);
    assert_eq!(games[0]["reason"], "adjudicated on scores");
}

const EVENT: &str = r#"
game = "gomoku"
size = 9
games = 2
nodes = 50
options = { Hash = 1 }

[[engine]]
spec = "self"
name = '<script>alert("A")</script> ] \'

[[engine]]
spec = "self"
name = "B"
nodes = 5

[[engine]]
spec = "self"
options.Level = "beginner"
"#;

#[test]
fn a_file_describes_a_round_robin_and_flags_take_precedence() {
    let dir = tempfile::tempdir().unwrap();
    let (file, out) = (dir.path().join("event.toml"), dir.path().join("out"));
    fs::write(&file, EVENT).unwrap();
    let pairings =
        |games: &[Value]| json!(games.iter().map(|game| &game["engines"]).collect::<Vec<_>>());

    let (games, summary) = play("--config", &[text_of(&file), "--out", text_of(&out)]);
    assert_eq!(pairings(&games), json!([[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]));
    assert_eq!(summary["engines"][2]["name"], "Trilude");
    assert_eq!(journal(&out).len(), 6);
    let report = read(&out, "report.html");
    assert!(report.contains("\\u003cscript>"), "the name is in the page's data, as text");
    let sgf = sgf_parse::parse(&read(&out, "games.sgf")).unwrap();
    assert_eq!(sgf.len(), 6);

    let (games, _) = play("--gauntlet --games 1 --config", &[text_of(&file)]);
    assert_eq!(pairings(&games), json!([[0, 1], [0, 2]]));

    fs::write(&file, EVENT.replace("games", "gmaes")).unwrap();
    assert!(refusal("--config", &[text_of(&file)]).1.contains("no setting \"gmaes\""));
}
