//! What a folder shows of its games, while they are played and afterwards.

use std::fs::{self, File};
use std::time::SystemTime;

use serde_json::json;

use super::resuming::{start, wait_until};
use super::{fake, moves, play, read, text_of};

#[test]
fn each_move_is_kept_with_its_score_and_time() {
    let dir = tempfile::tempdir().unwrap();
    let (openings, out) = (dir.path().join("openings.txt"), dir.path().join("out"));
    fs::write(&openings, "11-15 23-19").unwrap();
    let (scoring, slow) = (fake::spec("uci", "score:35"), fake::spec("uci", "slow:5"));
    let rest =
        [text_of(&openings), "--out", text_of(&out), "--engine", &scoring, "--engine", &slow];
    let (games, _) = play("checkers --games 1 --nodes 1 --max-plies 5 --openings", &rest);
    let game = &games[0]["played"][0];
    assert_eq!(
        [&game["opening"], &game["scores"]],
        [&json!(2), &json!([null, null, 35, null, 35])]
    );
    assert!(game["micros"][1].is_null() && game["micros"][3].as_u64().unwrap() >= 5000);
    let pdn = read(&out, "games.pdn").replace('\n', " ");
    assert!(pdn.contains("[OpeningPlies \"2\"]") && pdn.matches("[%emt").count() == 3, "{pdn}");
    assert_eq!(pdn.matches("score +35").count(), 2, "{pdn}");

    let (shown, summary) = play("--show", &[text_of(&out)]);
    assert_eq!((shown, &summary["state"]), (games, &json!("finished")));
    assert!(!out.join("playing.json").exists());
}

#[test]
fn a_running_event_shows_its_games_in_play_until_its_runner_is_gone() {
    let dir = tempfile::tempdir().unwrap();
    let (sound, hanging) = (fake::spec("uci", "score:7"), fake::spec("uci", "hang"));
    let rest = [text_of(dir.path()), "--engine", &sound, "--engine", &hanging];
    let mut runner = start("checkers --nodes 1 --set 2.name=B --out", &rest);
    let playing = dir.path().join("playing.json");
    wait_until("a move is shown", || {
        fs::read_to_string(&playing).is_ok_and(|text| text.contains(",7]"))
    });
    // As when the runner is in the middle of a line.
    fs::write(dir.path().join("games.jsonl"), "{\"game\":1,").unwrap();
    let (games, summary) = play("--show", &rest[..1]);
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_eq!([&summary["state"], &summary["games"]], [&json!("running"), &json!(0)]);
    let game = &games[0]["playing"];
    assert_eq!([&game["names"][1], &game["opening"]], [&json!("B"), &json!(6)]);
    assert_eq!(moves(&json!({ "played": [game] }), 0).len(), 7);

    let file = File::options().write(true).open(&playing).unwrap();
    file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let (games, summary) = play("--show", &rest[..1]);
    assert_eq!((games.len(), &summary["state"]), (0, &json!("stopped")));
}
