//! The three drafts of UBGI, and GNU Backgammon's external player.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;

use crate::support::run::trilude;
use crate::support::session::Session;

/// Only 24/22 8/2 is legal.
const FORCED: &str = "XGID=----b-M-A-------b-cdd---A-:0:0:1:62:0:0:0:0:10";
/// One man each, on the five point and the ace point: a double and a drop.
const LAST_ROLL: &str = "XGID=-----A------------------a-:0:0:1:00:0:0:0:0:10";

fn steps(play: &str) -> Vec<&str> {
    let mut steps: Vec<_> = play.split(' ').filter(|word| word.contains('/')).collect();
    steps.sort();
    steps
}

#[test]
fn the_first_draft_gets_bare_answers() {
    let mut engine = Session::start(&[]);
    engine.ask("ubgi", "readyok");
    let mut answer = |position: &str| engine.ask(position, "");
    assert_eq!(steps(&answer(FORCED)), ["24/22", "8/2"]);
    assert_eq!(answer(LAST_ROLL), "double");
    assert_eq!(answer(&LAST_ROLL.replace(":00:", ":D:")), "drop");
    assert_eq!(answer("XGID=------N------------bbbbbbA:0:0:1:31:0:0:0:0:10"), "");
    assert_eq!(answer("XGID=nonsense"), "sorry");
}

#[test]
fn the_later_drafts_build_a_position_and_have_their_own_error_codes() {
    let mut engine = Session::start(&["engine", "--protocol", "ubgi"]);
    engine.send("setoption name Variant value backgammon");
    engine.send("position gnubgid 4HPwATDgc/ABMA");
    assert!(engine.ask("go role chequer", "").starts_with("error missing_context"));
    engine.send("dice 3 1");
    assert!(engine.ask("dice 3 7", "").starts_with("error bad_argument"));
    assert!(engine.ask("position gnubgid 4HP", "").starts_with("error bad_argument"));
    assert_eq!(steps(&engine.ask("go role chequer", "bestmove")), ["6/5", "8/5"]);

    engine.send("set engine.ply 1");
    assert_eq!(engine.ask("get engine.ply", ""), "value engine.ply 1");
    assert!(engine.ask("fly", "").starts_with("error bad_command"));
    engine.send(&format!("position xgid {LAST_ROLL}"));
    assert_eq!(engine.ask("go cube", "best"), "bestcube double");
    engine.send("newsession type match length 5");
    engine.send("setscore 0 4");
    assert_eq!(engine.ask("go cube", "best"), "bestcube nodouble", "the Crawford game");
    engine.send("setscore 1 4");
    assert_eq!(engine.ask("go cube", "best"), "bestcube double");
}

#[test]
fn a_variant_brings_its_start_and_outlasts_a_new_session() {
    let mut engine = Session::start(&["engine", "--protocol", "ubgi"]);
    engine.send("set engine.level roller\nset engine.level expert\nset game.variant hypergammon");
    engine.send("newsession type match length 3\nnewgame\ndice 6 5\ngo");
    let lines = engine.until("bestmove");
    assert!(!lines.concat().contains("error"), "{lines:?}");
    assert!(steps(lines.last().unwrap()).last().unwrap().starts_with('2'), "{lines:?}");
    engine.send("position gnubgid 4HPwATDgc/ABMA");
    assert!(engine.ask("dice 3 1\ngo", "").contains("in hypergammon may have at most 3"));
}

#[test]
fn trials_are_a_rollout_that_repeats_with_its_seed_and_stops_when_told() {
    let mut engine = Session::start(&["engine", "--protocol", "ubgi"]);
    let mut roll_out = |seed, position, role| {
        engine.send(&format!("setoption name Seed value {seed}\nposition xgid {position}"));
        engine.send(&format!("go role {role} depth 1 trials 6"));
        let lines = engine.until("best");
        let [.., info, answer] = &lines[..] else { panic!("{lines:?}") };
        let equity = info.split_once(" eq ").unwrap().1.strip_suffix(" string rollout").unwrap();
        (equity.to_owned(), answer.clone())
    };
    let opening = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10";
    let first = roll_out(1, opening, "chequer");
    assert!(
        first == roll_out(1, opening, "chequer") && first.0 != roll_out(2, opening, "chequer").0
    );
    let won_race = "XGID=-BBBCCB--A--eee-----------:0:0:1:D:0:0:0:0:10";
    assert_eq!(roll_out(1, won_race, "cube").1, "bestcube drop");

    engine.send(&format!("position xgid {opening}"));
    engine.ask("go role chequer depth 1 trials 6000", "info");
    assert!(engine.ask("stop", "best").starts_with("bestmove"));
}

#[test]
fn a_deterministic_engine_counts_nodes_in_place_of_time() {
    let mut engine = Session::start(&[]);
    engine.ask("ubgi", "option name Deterministic type check");
    engine.send("setoption name Deterministic value true\nsetoption name Threads value 2");
    engine.send("position gnubgid 4HPwATDgc/ABMA\ndice 4 3");
    engine.ask("isready", "readyok");
    let mut search = |limit| {
        engine.send(&format!("go role chequer {limit}"));
        let lines = engine.until("bestmove").join(" ");
        let lines = &lines[lines.find("info").unwrap()..];
        let untimed = lines.split("time_ms ").map(|part| part.trim_start_matches(char::is_numeric));
        untimed.collect::<String>()
    };
    let first = search("movetime 400");
    assert!(first.contains("depth 2"), "{first}");
    assert_eq!([search("nodes 20000"), search("movetime 400")], [&*first; 2]);
}

#[test]
fn the_gnubg_listener_answers_one_line_a_board_on_loopback() {
    let args = ["engine", "--protocol", "gnubg", "--listen", "0", "--depth", "1"];
    let mut child = trilude().args(args).stderr(Stdio::piped()).spawn().unwrap();
    let banner = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let start = "0:-2:0:0:0:0:5:0:3:0:0:0:-5:5:0:0:0:-3:0:-5:0:0:0:0:2:0";
    let board =
        |turn| format!("board:a:b:7:1:3:{start}:{turn}:1:3:1:3:1:1:1:0:1:-1:0:25:0:0:0:0:0:0:0:1");
    // Each line on a connection of its own: the listener outlives them.
    let replies = [board(1), "board:a:b".into(), board(-1)].map(|line| {
        let port: u16 = banner.strip_prefix("listening on 127.0.0.1:")?.parse().ok()?;
        let mut stream = TcpStream::connect(("127.0.0.1", port)).ok()?;
        write!(stream, "{line}\n\0").ok()?;
        BufReader::new(stream).lines().next()?.ok()
    });
    child.kill().unwrap();
    child.wait().unwrap();
    let [first, refusal, second] = replies.map(Option::unwrap);
    assert_eq!([steps(&first), steps(&second)], [["6/5", "8/5"]; 2]);
    assert!(refusal.starts_with("Error: expected 52 fields"), "{refusal}");
}
