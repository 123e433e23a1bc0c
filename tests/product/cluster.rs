//! The jobs that `trilude cluster` writes, run task by task as a scheduler might run them.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;

use serde::Deserialize;

use crate::support::run::{run, trilude};

#[derive(Deserialize)]
struct Job {
    task: Vec<Task>,
}

#[derive(Deserialize)]
struct Task {
    id: usize,
    command: Vec<String>,
    deps: Vec<usize>,
}

fn output(command: &mut Command, folder: &Path) -> String {
    let output = command.current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn alone(folder: &Path, words: &str) -> String {
    output(trilude().args(words.split(' ')), folder)
}

/// Always runs the last task that is ready, and returns each task's output in that order.
fn on_a_cluster(folder: &Path, words: &str) -> Vec<String> {
    let job = alone(folder, &format!("cluster --shards 3 -- {words}"));
    let mut tasks = toml::from_str::<Job>(&job).unwrap().task;
    let (mut done, mut outputs) = (Vec::new(), Vec::new());
    while !tasks.is_empty() {
        let ready = tasks.iter().rposition(|task| task.deps.iter().all(|id| done.contains(id)));
        let Task { id, command, .. } = tasks.remove(ready.unwrap());
        outputs.push(output(Command::new(&command[0]).args(&command[1..]), folder));
        done.push(id);
    }
    outputs
}

fn files(folder: &Path) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let entries = folder.read_dir().unwrap().map(Result::unwrap);
    entries.map(|entry| (entry.file_name(), std::fs::read(entry.path()).unwrap())).collect()
}

#[test]
fn each_task_of_a_table_build_makes_one_slice_of_the_same_tables() {
    let folder = tempfile::tempdir().unwrap();
    let outputs = on_a_cluster(folder.path(), "checkers tables build --pieces 3 --tables spread");
    assert!(outputs.iter().all(|output| output.starts_with("Built 1 slices")), "{outputs:?}");
    alone(folder.path(), "checkers tables build --pieces 3 --tables whole");
    let tables = |name| files(&folder.path().join(name).join("checkers"));
    assert_eq!(tables("spread"), tables("whole"));
}

#[test]
fn a_match_merges_to_the_games_of_one_machine() {
    let folder = tempfile::tempdir().unwrap();
    let event = "match checkers --engine self --engine self --nodes 50 --games 8 --seed 4 --out";
    assert_eq!(on_a_cluster(folder.path(), &format!("{event} spread")).len(), 4);
    alone(folder.path(), &format!("{event} whole"));
    let games = |name| crate::arena::untimed_pdn(&folder.path().join(name));
    assert_eq!(games("spread"), games("whole"));
}

#[test]
fn a_rollout_merges_to_the_result_of_one_machine() {
    let folder = tempfile::tempdir().unwrap();
    let rollout = "backgammon rollout 43D-65R-55 --trials 12 --truncate 2 --top 2 --json";
    assert_eq!(on_a_cluster(folder.path(), rollout).pop().unwrap(), alone(folder.path(), rollout));
}

#[test]
fn self_play_gets_a_shard_and_a_file_for_each_task() {
    let words = "cluster --shards 2 --program train-checkers -- play {}.samples";
    let job: Job = toml::from_str(&alone(Path::new("."), words)).unwrap();
    assert_eq!(job.task[1].command, ["train-checkers", "play", "2.samples", "--shard=2/2"]);
}

#[test]
fn what_cannot_be_split_is_bad_usage() {
    for (words, cause) in [
        ("checkers perft 3", "only the work of"),
        ("checkers tables stats", "only the work of"),
        ("match checkers --engine self --engine self --nodes 9 --out x", "needs --seed"),
    ] {
        let output =
            run(&["cluster", "--"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(), "");
        assert_eq!(output.status.code(), Some(2), "{words}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{words}");
    }
}

#[test]
fn flags_that_the_work_cannot_use_are_named() {
    for (words, flag) in [
        ("--shards 2 -- checkers tables build --pieces 2", "--shards"),
        ("--parts p --program train-checkers -- play", "--parts"),
        ("--tables t --program train-checkers -- play", "--tables"),
        ("--json --shards 2 --program train-checkers -- play", "--json"),
    ] {
        let output = run(&["cluster"].into_iter().chain(words.split(' ')).collect::<Vec<_>>(), "");
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(said.starts_with(&format!("warning: {flag} cannot apply")), "{said}");
        assert!(output.status.success() && said.lines().count() == 1, "{said}");
    }
}
