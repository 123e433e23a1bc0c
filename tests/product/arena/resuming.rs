//! Kills, resumption and shards.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use super::{OWN_PAIR, arguments, fake, journal, play, read, refusal, text_of, untimed_pdn};
use crate::released;
use crate::support::run::{run, trilude};

fn event() -> String {
    format!("checkers {OWN_PAIR} --games 12 --seed 3")
}

pub fn start(flags: &str, rest: &[&str]) -> Child {
    let mut command = trilude();
    command.args(arguments(flags, rest)).arg("--json").stdout(Stdio::piped()).stderr(Stdio::null());
    command.spawn().unwrap()
}

pub fn wait_until(what: &str, is_so: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !is_so() {
        assert!(Instant::now() < deadline, "never: {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

fn assert_same_event(a: &Path, b: &Path) {
    assert_eq!(journal(a), journal(b));
    assert_eq!(untimed_pdn(a), untimed_pdn(b));
}

#[test]
fn killed_torn_and_sharded_runs_all_come_to_the_plain_one() {
    let dir = tempfile::tempdir().unwrap();
    let [plain, killed, merged, one, two] =
        ["plain", "killed", "merged", "1", "2"].map(|name| dir.path().join(name));
    let (_, summary) = play(&event(), &["--out", text_of(&plain)]);

    let mut runner = start(&event(), &["--out", text_of(&killed), "--concurrency", "3"]);
    let mut games = BufReader::new(runner.stdout.take().unwrap()).lines();
    games.nth(2).unwrap().unwrap();
    runner.kill().unwrap();
    runner.wait().unwrap();
    let written = read(&killed, "games.jsonl");
    fs::write(killed.join("games.jsonl"), &written[..written.len() - 20]).unwrap();
    // The seed is on record, so it need not be given again.
    let (rest, resumed) = play(&event().replace("--seed 3", ""), &["--out", text_of(&killed)]);
    assert!((1..=10).contains(&rest.len()));
    assert_eq!(resumed["pentanomial"], summary["pentanomial"]);
    assert_same_event(&plain, &killed);

    play(&event(), &["--shard", "1/2", "--out", text_of(&one)]);
    assert!(refusal("--merge", &[text_of(&one)]).1.contains("is shard 1/2"));
    play(&event(), &["--shard", "2/2", "--out", text_of(&two)]);
    for _ in 0..2 {
        let (_, joined) =
            play("--merge", &[text_of(&two), text_of(&one), "--out", text_of(&merged)]);
        assert_eq!(joined["pentanomial"], summary["pentanomial"]);
        assert_same_event(&plain, &merged);
    }
    assert!(refusal("--merge", &[text_of(&one), text_of(&one)]).1.contains("twice"));
}

#[test]
fn the_releases_match_folders_merge_and_resume() {
    for (game, draws) in [("checkers", 2), ("gomoku", 0), ("backgammon", 0)] {
        let (folder, stored) = released::copy(&format!("match-{game}"));
        let (dir, out) = (Path::new(&stored), folder.path().join("merged"));
        let (_, merged) = play("--merge", &[&stored, "--out", text_of(&out)]);
        assert_eq!([&merged["games"], &merged["draws"], &merged["builds"]], [2, draws, 1]);

        let flags = format!("{game} --engine self --engine self --games 2 --nodes 300 --out");
        let resume = || {
            let output = run(&arguments(&flags, &[&stored]), "");
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
        };
        let said = resume().concat();
        assert!(said.contains("2 of 2 games") && !said.contains("build"), "none is left: {said}");

        let games = read(dir, "games.jsonl");
        let first_game = games.split_inclusive('\n').next().unwrap();
        fs::write(dir.join("games.jsonl"), first_game).unwrap();
        let [results, warnings] = resume();
        assert!(warnings.contains("warning: another build of Trilude played"), "{warnings}");
        assert!(results.contains("2 of 2 games") && results.contains("2 different builds"));
        assert!(read(dir, "games.jsonl").starts_with(first_game), "{game}");

        // The records are written whole from the journal, as a merge writes them.
        let again = folder.path().join("again");
        assert_eq!(play("--merge", &[&stored, "--out", text_of(&again)]).1["builds"], 2);
        for file in ["games.pdn", "games.sgf", "session-1-2.mat"] {
            assert_eq!(fs::read(dir.join(file)).ok(), fs::read(again.join(file)).ok());
        }
    }
}

#[test]
fn a_swiss_event_resumes_within_a_round_to_the_same_end() {
    let dir = tempfile::tempdir().unwrap();
    let [whole, merged] = ["whole", "merged"].map(|name| dir.path().join(name));
    let flags = format!(
        "gomoku --size 9 --swiss 3 --seed 2 {OWN_PAIR} --engine self --engine self --engine self \
         --set 3.nodes=5 --set 4.nodes=60 --concurrency 2 --out"
    );
    let (games, summary) = play(&flags, &[text_of(&whole)]);
    let mut met: Vec<_> = games.iter().map(|game| game["engines"].to_string()).collect();
    assert_eq!(met[..4], ["[0,2]", "[2,0]", "[3,1]", "[1,3]"]);
    met.sort();
    met.dedup();
    assert_eq!(met.len(), 12);
    let places = summary["swiss"]["places"].as_array().unwrap();
    let points: Vec<_> = places.iter().map(|place| place["points"].as_f64().unwrap()).collect();
    assert!(points.is_sorted_by(|a, b| a >= b));
    assert_eq!(points.iter().sum::<f64>(), 12.0 + 3.0 * 2.0, "the games and three byes");

    let before = journal(&whole);
    let kept: String = read(&whole, "games.jsonl").split_inclusive('\n').take(7).collect();
    fs::write(whole.join("games.jsonl"), kept).unwrap();
    let (rest, resumed) = play(&flags, &[text_of(&whole)]);
    assert_eq!((rest.len(), &resumed["swiss"], journal(&whole)), (5, &summary["swiss"], before));
    let (_, joined) = play("--merge", &[text_of(&whole), "--out", text_of(&merged)]);
    assert_eq!(joined["swiss"], summary["swiss"]);
    assert!(refusal(&flags, &[text_of(&merged), "--shard", "1/2"]).1.contains("has no shards"));
    assert!(refusal(&flags, &[text_of(&merged), "--swiss", "6"]).1.contains("1 to 5 rounds"));
}

#[test]
fn a_changed_or_damaged_event_is_refused_and_left_as_it_is() {
    let dir = tempfile::tempdir().unwrap();
    let (out, script) = (dir.path().join("out"), dir.path().join("weights.py"));
    fs::write(&script, "old").unwrap();
    let engine = format!("{} {}", fake::spec("uci", "sound"), shell_words::quote(text_of(&script)));
    let rest = ["--engine", &engine, "--engine", &engine, "--out", text_of(&out)];
    let flags = "checkers --games 2 --nodes 1";
    play(flags, &rest);
    let before = read(&out, "games.jsonl");

    assert!(
        refusal("checkers --games 2 --nodes 2", &rest)
            .1
            .contains("engines 1 limits nodes was 1 and is now 2")
    );
    assert!(refusal("checkers --games 2 --nodes 1 --seed 1", &rest).1.contains("seed was"));
    fs::write(&script, "new").unwrap();
    assert!(refusal(flags, &rest).1.contains("engine checksums"));
    fs::write(&script, "old").unwrap();
    assert_eq!(read(&out, "games.jsonl"), before);
    assert_eq!(play(flags, &rest).0.len(), 0);

    let first = before.lines().next().unwrap();
    for damaged in
        [format!("{first}\n{first}\n"), format!("{first}\n{{\n"), format!("{first}\nnull\n")]
    {
        fs::write(out.join("games.jsonl"), damaged).unwrap();
        assert!(refusal(flags, &rest).1.contains("damaged at line 2"));
    }
}

/// Starts a match whose engine hangs with a child of its own, and ends the runner with `end`.
#[cfg(unix)]
fn no_child_outlives(end: impl FnOnce(&mut Child)) -> Child {
    let dir = tempfile::tempdir().unwrap();
    let (held, out) = (dir.path().join("held"), dir.path().join("out"));
    File::create(&held).unwrap();
    let (breeder, sound) =
        (fake::spec("uci", &format!("breed:{}", text_of(&held))), fake::spec("uci", "sound"));
    let rest = ["--engine", &breeder, "--engine", &sound, "--out", text_of(&out)];
    let mut runner = start("checkers --nodes 1", &rest);
    wait_until("the engine has a child", || held.metadata().unwrap().len() > 0);
    let is_free = || File::open(&held).unwrap().try_lock().is_ok();
    assert!(!is_free());
    assert!(refusal("checkers --nodes 1", &rest).1.contains("another match is running"));
    end(&mut runner);
    runner.wait().unwrap();
    wait_until("the engine and its child are gone", is_free);
    assert_eq!(read(&out, "games.jsonl"), "", "an unfinished game is no forfeit");
    runner
}

#[cfg(unix)]
#[test]
fn no_child_outlives_a_killed_runner() {
    assert_eq!(no_child_outlives(|runner| runner.kill().unwrap()).wait().unwrap().code(), None);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_the_event_at_once_with_its_standings() {
    use rustix::process::{Pid, Signal, kill_process};
    let runner =
        no_child_outlives(|runner| kill_process(Pid::from_child(runner), Signal::INT).unwrap());
    let output = runner.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stdout).unwrap().contains("\"finished\":false"));
}

#[cfg(unix)]
#[test]
fn a_suspended_runner_blames_no_engine() {
    use rustix::process::{Pid, Signal, kill_process};
    let dir = tempfile::tempdir().unwrap();
    let log = dir.path().join("wire.log");
    File::create(&log).unwrap();
    let engine = fake::spec("uci", "slow:300");
    let flags = "checkers --games 1 --max-plies 1 --time 1s --margin 1s --log";
    let runner = start(flags, &[text_of(&log), "--engine", &engine, "--engine", &engine]);
    wait_until("a search begins", || read(dir.path(), "wire.log").contains("<- go"));
    kill_process(Pid::from_child(&runner), Signal::STOP).unwrap();
    std::thread::sleep(Duration::from_millis(3200));
    kill_process(Pid::from_child(&runner), Signal::CONT).unwrap();
    let output = String::from_utf8(runner.wait_with_output().unwrap().stdout).unwrap();
    assert!(output.contains("\"forfeit\":null"), "{output}");
}
