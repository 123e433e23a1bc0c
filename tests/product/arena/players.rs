//! Each protocol, and what its engines are told.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::{fake, moves, outside, play, read, refusal, text_of};
use crate::support::run::trilude;

#[test]
fn every_protocol_plays_whole_games() {
    for (game, protocol) in [
        ("checkers", "hub"),
        ("checkers", "ugi"),
        ("gomoku --rule renju --size 11", "gomocup"),
        ("gomoku --rule caro --size 9", "ugi"),
        ("backgammon --cubeless", "ubgi"),
        ("backgammon --match 3", "ubgi"),
        ("backgammon --variant hypergammon --cubeless", "ubgi"),
        ("backgammon --variant nackgammon --raccoons", "ugi"),
    ] {
        let flags = format!("{game} --games 2 --depth 1 --engine self --engine");
        let (games, summary) = play(&flags, &[&outside(protocol)]);
        assert_eq!(summary["games"], 2);
        assert!(
            games.iter().all(|game| game["forfeit"].is_null() && moves(game, 0).len() > 5),
            "{games:?}"
        );
    }
}

#[test]
fn an_engine_may_end_its_lines_with_a_bare_cr() {
    let engine = fake::spec("uci", "cr");
    let flags = "checkers --games 1 --nodes 1 --max-plies 12 --timeout 20s";
    let (games, _) = play(flags, &["--engine", &engine, "--engine", &engine]);
    assert_eq!(games[0]["reason"], "move limit");
}

#[test]
fn the_doubler_is_asked_for_a_raccoon_wherever_its_protocol_can_be() {
    let dir = tempfile::tempdir().unwrap();
    let file = dir.path().join("openings.txt");
    std::fs::write(&file, "XGID=-CCC---------------eee----:0:0:1:D:0:0:2:0:10").unwrap();
    let beaver = fake::spec("uci", "say:bestmove beaver");
    for (doubler, answer) in [("self".into(), "raccoon"), (outside("ubgi"), "roll")] {
        let rest = [text_of(&file), "--engine", &doubler, "--engine", &beaver];
        let (games, _) = play("backgammon --raccoons --games 1 --depth 1 --openings", &rest);
        assert_eq!(moves(&games[0], 0)[..2], ["beaver", answer]);
    }
    let rest = ["--engine", &beaver];
    let (_, said) = refusal("backgammon --variant nackgammon --engine self", &rest);
    assert!(said.contains("no option Variant"), "{said}");
}

#[test]
fn a_gnubg_server_is_an_opponent() {
    let mut server = trilude();
    server.args(["engine", "--protocol", "gnubg", "--listen", "127.0.0.1:0"]);
    let mut server = server.stderr(Stdio::piped()).spawn().unwrap();
    let mut news = BufReader::new(server.stderr.take().unwrap()).lines();
    let line = news.next().unwrap().unwrap();
    let address = line.split(' ').find(|word| word.starts_with("127.0.0.1:")).unwrap();
    let spec = format!("gnubg:{address}");
    let played = std::panic::catch_unwind(|| {
        play("backgammon --games 1 --depth 1 --engine self --engine", &[&spec])
    });
    server.kill().unwrap();
    server.wait().unwrap();
    assert!(played.unwrap().0[0]["forfeit"].is_null());
}

#[test]
fn engines_hear_their_limits_and_never_the_seed() {
    let dir = tempfile::tempdir().unwrap();
    let log = dir.path().join("wire.log");
    let flags = "gomoku --games 1 --max-plies 8 --seed 987654321 --memory 64MiB --margin 60s \
                 --time 20ms --tc 9+0.5 --engine self --set 1.odds=0.5 --set 2.name=brain";
    play(flags, &["--engine", &outside("gomocup"), "--log", text_of(&log)]);
    let log = read(dir.path(), "wire.log");
    for line in [
        "<- setoption name Hash value 32",
        "<- go btime 4500 wtime",
        "binc 250 winc 500 movetime 10",
        "brain#2 <- INFO max_memory 67108864",
        "<- INFO timeout_match 9000",
        "<- INFO timeout_turn 20",
        "<- INFO time_left 9000",
        "brain#2 -> OK",
    ] {
        assert!(log.contains(line), "{line} is not in {log}");
    }
    assert!(!log.contains("987654321"));
}

#[test]
fn swap2_gives_each_player_the_colour_it_chose() {
    // Each script ends by repeating a stone, and so forfeits at a known point.
    for (first, second, black, stones) in [
        ("|0,0 5,5 9,0|0,0", "|SWAP", "second", 3),
        ("|0,0 5,5 9,0|0,0", "|1,7", "first", 4),
        ("|0,0 5,5 9,0|SWAP", "|1,7 2,9|0,0", "first", 5),
        ("|0,0 5,5 9,0|4,4", "|1,7 2,9|0,0", "second", 6),
    ] {
        let engines =
            ["--engine", &fake::spec("gomocup", first), "--engine", &fake::spec("gomocup", second)];
        let (games, _) = play(
            "gomoku --swap2 --games 1 --nodes 1 --set 1.name=first --set 2.name=second",
            &engines,
        );
        assert_eq!(
            (games[0]["names"][0].as_str().unwrap(), moves(&games[0], 0).len()),
            (black, stones)
        );
    }
    let (games, _) = play(
        "gomoku --swap2 --size 9 --games 2 --nodes 50 --engine self --engine self --option Hash=1",
        &[],
    );
    assert!(games.iter().all(|game| game["forfeit"].is_null()), "{games:?}");
}

#[test]
fn a_mistake_in_the_set_up_stops_the_event_and_is_named() {
    for (flags, status, expected) in [
        ("backgammon --variant hypergammon --engine self --engine gnubg:x", 2, "hypergammon"),
        ("checkers --engine self", 2, "2 to 256 engines"),
        ("checkers --engine self --engine gomocup:x", 2, "carries gomoku, not checkers"),
        ("checkers --engine self --engine self --set 3.nodes=1", 2, "there is no engine 3"),
        ("checkers --engine self --engine self --set 2.node=1", 2, "no setting \"node\""),
        ("checkers --engine self --engine self --sprt 5,0", 2, "must rise"),
        ("checkers --engine self --engine self --rule renju", 2, "for gomoku"),
        ("checkers --engine self --engine uci:./no-such-engine", 1, "cannot find"),
        ("checkers --engine self --engine self --option Hsah=1", 1, "no option \"Hsah\""),
        ("checkers --engine self --engine self --option Hash=-1", 1, "refuses its settings"),
        ("checkers --engine self --engine checkerboard:Cargo.toml", 1, "cannot load the library"),
    ] {
        let found = refusal(flags, &[]);
        assert!(found.0 == status && found.1.contains(expected), "{flags}: {found:?}");
    }
}
