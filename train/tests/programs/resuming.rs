//! A run that is killed and resumed, on other numbers of threads, ends as one that is not.

use trilude_backgammon::engine::eval::{FORMAT, Role, shapes};

use crate::{BACKGAMMON, CHECKERS, Folder, GOMOKU, after};

/// Runs `words` in the folders `whole` and `cut`, killing the second run at its first checkpoint.
fn run_both_ways(folder: &Folder, words: &str, results: &[&str]) -> String {
    let words = |name, threads| format!("{} --threads {threads}", words.replace("DIR", name));
    let report = folder.run(&words("whole", 1));
    folder.kill(&(words("cut", 2) + " --save-every 0"), "cut", |name| name.ends_with("checkpoint"));
    assert!(!folder.names("cut").iter().any(|name| name == results[0]), "it was killed too late");
    assert!(folder.run(&words("cut", 3)).contains("resuming"));
    assert_eq!(folder.names("cut"), folder.names("whole"));
    for name in results {
        let [cut, whole] = ["cut", "whole"].map(|run| folder.read(&format!("{run}/{name}")));
        assert!(cut == whole, "{name} differs");
    }
    report
}

#[test]
fn checkers_generations() {
    let words = "run DIR --generations 2 --games 20 --nodes 30 --batch 64 --epochs 6 --rate 0.02 --width 128";
    for words in [words, &format!("{words} --soap --patterns 300")] {
        let report = run_both_ways(&Folder::new(CHECKERS), words, &["002.net", "002.samples"]);
        let first = report.lines().rfind(|line| line.starts_with("epoch 1")).unwrap();
        assert!(after(&report, "trained error ") < after(first, "trained error "), "{report}");
    }
}

#[test]
fn a_checkers_fit_that_overwrites_its_start() {
    let folder = Folder::new(CHECKERS).with("checkers.samples", "samples");
    let folder = folder.with("checkers.net", "cut").with("checkers.net", "whole");
    let words = |net| format!("fit {net} samples --net {net} --epochs 30");
    folder.run(&words("whole"));
    let start = folder.read("cut");
    folder.kill(&words("cut"), "", |_| folder.read("cut") != start);
    assert!(folder.run(&words("cut")).contains("resuming"));
    assert!(folder.read("cut") == folder.read("whole"));
}

#[test]
fn gomoku_generations() {
    let folder = Folder::new(GOMOKU).with("gomoku.net", "net");
    let words = "run DIR --generations 1 --games 100 --nodes 1 --epochs 1 --net net --soap";
    run_both_ways(&folder, words, &["001.net"]);
}

#[test]
fn backgammon_rounds() {
    let words = "train DIR --games 200 --reuse 1 --race 32,10,6";
    let results = ["memory.samples", "backgammon.net", "checkpoint"];
    run_both_ways(&Folder::new(BACKGAMMON), words, &results);
}

#[test]
fn a_backgammon_fit_of_all_three_nets() {
    const SMALL: &str = "--contact 32,20,9 --race 32,8,8";
    let folder = Folder::new(BACKGAMMON).with("backgammon.net", "net");
    folder.run("label net samples --games 8");
    let words = |out, threads| {
        format!("fit {out} samples --epochs 4 --rate 0.4 {SMALL} --threads {threads}")
    };
    folder.run(&words("whole", 1));
    folder.kill(&(words("cut", 2) + " --save-every 0"), "", |name| name.ends_with("checkpoint"));
    assert!(folder.run(&words("cut", 3)).contains("resuming"));
    assert!(folder.read("cut") == folder.read("whole"));
    folder.run(&format!("fit untrained samples --epochs 0 {SMALL}"));
    let error = |net| after(&folder.run(&format!("check samples {net}")), "contact ");
    assert!(error("whole") < error("untrained") - 0.02);
}

#[test]
fn the_three_contact_nets_of_a_grown_file_begin_alike_and_learn_apart() {
    let folder = Folder::new(BACKGAMMON).with("backgammon.net", "net");
    folder.run("label net samples --games 8");
    folder.run("grow net grown --contact 256,64,32");
    folder.run("fit learned samples --from grown --epochs 40 --rate 0.02");
    let contact_nets = |name| {
        let (sizes, weights) = FORMAT.read(&folder.read(name)).unwrap();
        let mut weights = weights.into_iter();
        let nets = shapes(sizes).map(|shape| weights.by_ref().take(shape.weights()).collect());
        let nets: Vec<Vec<_>> = nets.collect();
        [Role::Contact, Role::Behind, Role::Ahead].map(|role| nets[role as usize].clone())
    };
    let ([old, behind, ahead], new) = (contact_nets("grown"), contact_nets("learned"));
    assert!(old == behind && old == ahead);
    assert!(!new.contains(&old) && new[0] != new[1] && new[1] != new[2] && new[2] != new[0]);
}

#[test]
fn backgammon_learns_races_from_nothing() {
    let folder = Folder::new(BACKGAMMON);
    let before =
        after(&folder.run("train run --games 30 --reuse 60 --rate 0.02 --race 32,16,16"), "race ");
    let report = folder.run("check run/memory.samples run/backgammon.net");
    assert!(after(&report, "race ") < before / 2.0, "{before} {report}");
}

#[test]
fn a_wider_gomoku_net_learns_and_plays() {
    let folder = Folder::new(GOMOKU).with("gomoku-games/0-000000.games", "games/0.games");
    let fit = |out, rate| {
        folder
            .run(&format!("fit games --out {out} --width 128 --hidden 64 --epochs 1 --rate {rate}"))
    };
    let (before, learned) = (fit("untrained", 0.0), fit("net", 0.03));
    assert!(after(&learned, "policy ") < after(&before, "policy ") - 0.5, "{before}{learned}");
    let duel = folder.run("duel net untrained --pairs 3 --nodes 20");
    assert!(after(duel.split('=').next().unwrap(), "+") > 3.0, "{duel}");
    let refusal = folder.command("fit games --out net --width 100").output().unwrap().stderr;
    assert!(String::from_utf8(refusal).unwrap().contains("multiples of 64 up to 1024"));
}

#[test]
fn shards_give_the_samples_of_one_run() {
    let folder = Folder::new(CHECKERS);
    let body = |shard, threads| {
        folder.run(&format!("play out --games 2 --nodes 50 --shard {shard} --threads {threads}"));
        folder.read("out").split_off(12)
    };
    let parts = [body("1/2", 1), body("2/2", 1)];
    assert!(!parts[1].is_empty() && parts.concat() == body("1/1", 2));
    assert_eq!(folder.names(""), ["out"]);
}

#[test]
fn trained_backgammon_nets_win_their_disputes_with_untrained_ones() {
    let folder = Folder::new(BACKGAMMON).with("backgammon.net", "trained");
    folder.run("train run --games 1 --reuse 0 --contact 32,8,8");
    let dispute =
        |defender| folder.run(&format!("dispute trained {defender} --games 2 --judge-depth 2"));
    assert_eq!(dispute("trained").matches(" 0 differ: +0.00 +/- 0.00").count(), 2);
    let report = dispute("run/backgammon.net");
    assert!(after(report.lines().nth(1).unwrap(), "differ: ") > 20.0, "{report}");
}
