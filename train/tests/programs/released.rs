//! What the programs of d568cb7 stored opens whole, and their runs go on. The expected figures are
//! those that it prints.

use crate::{BACKGAMMON, CHECKERS, Folder, GOMOKU, after};

#[test]
fn checkers_samples_open_and_a_run_goes_on() {
    let folder = Folder::new(CHECKERS).with("checkers.net", "run/001.net");
    let folder = folder
        .with("checkers.samples", "run/001.samples")
        .with("checkers.samples", "run/002.samples");
    let report = folder.run("fit out run/001.samples --net run/001.net --rate 0 --epochs 1");
    for (label, error) in [("trained error ", 0.10227), ("held out error ", 0.01099)] {
        assert!((after(&report, label) - error).abs() < 2e-5, "{report}");
    }
    let report = folder.run("run run --generations 3 --games 2 --nodes 20");
    assert!(report.starts_with("generation 2\nepoch 1"), "{report}");
    assert_eq!(
        folder.names("run").join(" "),
        "001.net 001.samples 002.net 002.samples 003.net 003.samples"
    );
}

#[test]
fn a_checkers_tuning_opens_and_a_duel_takes_what_it_prints() {
    let folder = Folder::new(CHECKERS).with("checkers.tuning", "state").with("checkers.net", "net");
    let set = folder.run("tune state --pairs 4");
    assert!(set.contains("reduction_history=220,") && set.contains("history_bonus=168,"), "{set}");
    let (set, terms) = (set.trim(), "--net net --base-net net --pairs 2 --nodes 100");
    assert!(
        folder.run(&format!("duel --set {set} --base-set {set} {terms}")).contains(": +0.0 +/-")
    );
}

#[test]
fn gomoku_games_open_and_are_not_played_again() {
    let name = "games/0-000000.games";
    let folder =
        Folder::new(GOMOKU).with("gomoku-games/0-000000.games", name).with("gomoku.net", "net");
    let stored = folder.read(name);
    folder.run("play games --games 100 --nodes 1");
    assert!(folder.read(name) == stored);
    let report = folder.run("fit games --out out --net net --rate 0 --epochs 1");
    assert!(report.ends_with("held out value 0.0603, policy 1.498\n"), "{report}");
}

#[test]
fn a_gomoku_net_grows_and_keeps_its_answers() {
    let folder = Folder::new(GOMOKU).with("gomoku-games/0-000000.games", "games/0.games");
    let folder = folder.with("gomoku.net", "old");
    folder.run("grow old new --hidden 64");
    let report = folder.run("fit games --out out --net new --rate 0 --epochs 1");
    assert!(report.ends_with("held out value 0.0603, policy 1.498\n"), "{report}");
    assert!(folder.read("new").len() > folder.read("old").len() + 6 * 2 * 64 * 64);
    folder.run("grow new wide --width 128 --mixed 32 --second 64");
    assert_eq!(folder.run("fit games --out out --net wide --rate 0 --epochs 1"), report);
    let refusal = folder.command("grow new out --hidden 32").output().unwrap().stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("has 64 hidden units already"));
}

#[test]
fn backgammon_samples_open_and_a_run_goes_on() {
    let folder = Folder::new(BACKGAMMON).with("backgammon.net", "run/backgammon.net");
    let folder = folder.with("backgammon.samples", "run/memory.samples");
    let report = folder.run("check run/memory.samples run/backgammon.net");
    assert_eq!(report, "run/backgammon.net: contact 0.08959, race 0.00000\n");
    let [nets, memory] = ["run/backgammon.net", "run/memory.samples"].map(|name| folder.read(name));
    assert!(folder.run("train run --games 3 --reuse 0").starts_with("3 games"));
    // After the header and the count of games, the stored positions are still the oldest. Each has
    // gained room for three equities.
    let now = folder.read("run/memory.samples");
    let mut pairs = now[20..].chunks(84).zip(memory[20..].chunks(72));
    assert!(now.len() > memory.len() / 72 * 84 && pairs.all(|(new, old)| new.starts_with(old)));
    assert!(folder.read("run/backgammon.net").ends_with(&nets[12..]));
}

#[test]
fn backgammon_nets_grow_and_keep_their_chances() {
    let folder = Folder::new(BACKGAMMON).with("backgammon.net", "old");
    let folder = folder.with("backgammon.samples", "samples");
    folder.run("grow old new --contact 288,70,33");
    assert_eq!(folder.run("check samples new"), "new: contact 0.08959, race 0.00000\n");
    assert!(folder.read("new").len() > folder.read("old").len() * 3 / 2);
}
