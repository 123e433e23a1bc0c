//! `trilude match`, with real engines and with fake ones that misbehave.

mod events;
mod fake;
mod forfeits;
mod players;
mod resuming;
mod watching;
mod wording;

use std::fs;
use std::path::Path;
use std::process::Output;

use serde_json::Value;

use crate::support::run::{json_lines, run};

/// Two copies of our own engine, unequal and quick.
const OWN_PAIR: &str = "--engine self --engine self --nodes 300 --set 2.nodes=20 --option Hash=1";

/// The arguments of a match: the words of `flags`, then `rest` as they are.
fn arguments<'a>(flags: &'a str, rest: &[&'a str]) -> Vec<&'a str> {
    ["match"].into_iter().chain(flags.split_whitespace()).chain(rest.iter().copied()).collect()
}

/// The games and the summary of a match that must succeed.
fn play(flags: &str, rest: &[&str]) -> (Vec<Value>, Value) {
    let mut games = json_lines(&arguments(flags, rest), "");
    let summary = games.pop().unwrap();
    (games, summary)
}

/// The exit status and the error output of a match that must fail.
fn refusal(flags: &str, rest: &[&str]) -> (i32, String) {
    let Output { status, stderr, .. } = run(&arguments(flags, rest), "");
    assert!(!status.success(), "{flags} {rest:?} succeeded");
    (status.code().unwrap(), String::from_utf8(stderr).unwrap())
}

/// Our own binary as an outside engine.
fn outside(protocol: &str) -> String {
    let program = shell_words::quote(env!("CARGO_BIN_EXE_trilude"));
    format!("{protocol}:{program} engine --protocol {protocol}")
}

fn text_of(path: &Path) -> &str {
    path.to_str().unwrap()
}

fn read(dir: &Path, file: &str) -> String {
    fs::read_to_string(dir.join(file)).unwrap()
}

/// A folder's games, without the times, which never repeat.
fn journal(dir: &Path) -> Vec<Value> {
    let parse = |line: &str| {
        let mut game: Value = serde_json::from_str(line).unwrap();
        game["usage"].take();
        game["played"][0]["micros"].take();
        game
    };
    read(dir, "games.jsonl").lines().map(parse).collect()
}

/// A folder's `games.pdn`, without the times.
pub fn untimed_pdn(dir: &Path) -> String {
    let pdn = read(dir, "games.pdn").split_whitespace().collect::<Vec<_>>().join(" ");
    pdn.split("[%emt").map(|part| part.split_once(']').map_or(part, |(_, rest)| rest)).collect()
}

/// The moves of a game, or of the `nth` game of a backgammon match.
fn moves(game: &Value, nth: usize) -> Vec<&str> {
    game["played"][nth]["moves"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap()).collect()
}
