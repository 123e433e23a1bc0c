//! Nackgammon, hypergammon and raccoons.

use std::fs;

use trilude::backgammon::{self, Engine, Position, Rules, Variant};
use trilude::{Engine as _, Game, Limits, Request, Side};
use trilude_backgammon::hypergammon::{Table, build, path};
use trilude_backgammon::position::Action;
use trilude_core::with;

use crate::support::run::{json, run};

#[test]
fn each_variant_begins_where_gnubg_begins_it() {
    for (variant, id) in [("nackgammon", "4Dl4ADbgOXgANg"), ("hypergammon", "AACgAgAAKgAAAA")] {
        let shown = json(&["backgammon", "show", "startpos", "--variant", variant]);
        assert!(shown["gnu_id"].as_str().unwrap().starts_with(id), "{shown}");
        let rules = with!(Rules::default(), variant = variant.parse().unwrap());
        assert_eq!(Position::parse(id, &rules).unwrap(), Position::start(&rules));
    }
}

#[test]
fn hypergammon_has_three_men_and_counts_its_gammons_by_them() {
    let rules = with!(Rules::default(), variant = Variant::Hypergammon);
    for (men, off, points) in [
        ("-A-----------------bb-----", 0, None),
        ("-A-----------------ba-----", 0, Some(2)),
        ("-A-----------------aa-----", 1, Some(1)),
        ("-Aa----------------aa-----", 0, Some(3)),
    ] {
        let Ok(mut position) = Position::parse(&format!("{men}:0:0:1:21:0:0:0:0:10"), &rules)
        else {
            assert_eq!(points, None, "{men}");
            continue;
        };
        assert_eq!(backgammon::men(&position, Side::Second)[0], off);
        position.play_text("1/off").unwrap();
        assert_eq!(position.outcome().map(|outcome| outcome.points), points, "{men}");
    }
}

#[test]
fn hypergammon_without_its_table_says_how_to_build_it() {
    let output = run(&["backgammon", "best", "31", "--variant", "hypergammon", "--depth=1"], "");
    assert!(output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("tables build --hypergammon"));
}

#[test]
fn a_table_is_the_same_on_any_threads_and_after_an_interruption() {
    let [whole, parts] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    build(whole.path(), 1, 1, &mut |_| true).unwrap();
    build(parts.path(), 1, 2, &mut |sweep| sweep.number < 3).unwrap();
    assert!(!path(parts.path(), 1).exists());
    build(parts.path(), 1, 2, &mut |sweep| sweep.number > 3).unwrap();
    assert!(fs::read(path(whole.path(), 1)).unwrap() == fs::read(path(parts.path(), 1)).unwrap());
}

#[test]
fn the_table_of_two_men_agrees_with_the_rules() {
    let folder = tempfile::tempdir().unwrap();
    let tables = ["backgammon", "tables", "--tables", folder.path().to_str().unwrap()];
    json(&[&tables[..], &["build", "--hypergammon", "2"]].concat());
    let verified = json(&[&tables[..], &["verify"]].concat());
    assert!(verified["checked"].as_u64().unwrap() > 10_000, "{verified}");
}

#[test]
fn a_table_that_has_not_settled_fails_its_check() {
    let folder = tempfile::tempdir().unwrap();
    build(folder.path(), 1, 1, &mut |_| false).unwrap();
    let state = Table::open(&path(folder.path(), 1).with_extension("state"), 1).unwrap();
    assert!(state.verify().unwrap_err().to_string().contains("is wrong"));
}

#[test]
fn a_wrong_beaver_is_raccooned_and_the_cube_stays_with_the_taker() {
    let answer = |men: &str, raccoons| {
        let rules = with!(Rules::default(), beavers = true, raccoons);
        let mut position = Position::parse(men, &rules).unwrap();
        position.play_text("double").unwrap();
        position.play_text("beaver").unwrap();
        let best =
            Engine::default().analyse(&position, &Request::new(Limits::depth(2))).best_move();
        best.inspect(|&mv| position.play(mv).unwrap());
        (best.map(|mv| mv.0), position.stakes().cube, position.stakes().cube_owner)
    };
    let (favourite, underdog) = ("--A--A------------------a-", "------B-----------------a-");
    assert_eq!(answer(favourite, true), (Some(Action::Raccoon), 8, Some(Side::Second)));
    assert_eq!(answer(underdog, true), (Some(Action::Roll), 4, Some(Side::Second)));
    assert_eq!(answer(favourite, false), (None, 4, Some(Side::Second)));
}
