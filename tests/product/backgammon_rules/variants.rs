//! Nackgammon, hypergammon and raccoons.

use std::fs;

use trilude_backgammon::hypergammon::{Table, build, path};

use crate::support::run::json;

#[test]
fn two_men_are_solved_alike_on_any_threads_and_after_an_interruption() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    build(whole.path(), 2, 1, &mut |_| true).unwrap();
    build(parts.path(), 2, 2, &mut |sweep| sweep.number < 3).unwrap();
    assert!(!path(parts.path(), 2).exists());
    build(parts.path(), 2, 2, &mut |sweep| sweep.number > 3).unwrap();
    assert!(fs::read(path(whole.path(), 2)).unwrap() == fs::read(path(parts.path(), 2)).unwrap());
    let tables = whole.path().to_str().unwrap();
    let verified = json(&["backgammon", "tables", "verify", "--tables", tables]);
    assert!(verified["checked"].as_u64().unwrap() > 10_000, "{verified}");
}

#[test]
fn a_table_that_has_not_settled_fails_its_check() {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), 1, 1, &mut |_| false).unwrap();
    let state = Table::open(&path(folder.path(), 1).with_extension("state"), 1).unwrap();
    assert!(state.verify().unwrap_err().to_string().contains("is wrong"));
}
