//! What a match says of its results, its clocks and its flags.

use super::{arguments, fake, read, text_of};
use crate::support::run::run;

/// The output and the error output.
fn said(args: &[&str]) -> [String; 2] {
    let output = run(args, "");
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
}

/// A match that the second engine loses by forfeits.
fn sweep(flags: &str, rest: &[&str]) -> [String; 2] {
    let (sound, mute) = (fake::spec("uci", "sound"), fake::spec("uci", "say:bestmove"));
    let engines = ["--engine", &sound, "--engine", &mute, "--set=1.name=A", "--set=2.name=B"];
    said(&arguments(flags, &[rest, &engines].concat()))
}

#[test]
fn few_games_and_sweeps_show_no_infinity() {
    for (flags, expected) in [
        ("checkers --games 1", "Elo +0.0 (too few games), from"),
        ("checkers --games 2 --sprt 0,5", "Elo unknown (too few games), from"),
        ("checkers --games 8", "Elo at least +7.0 (95%)"),
        ("backgammon --games 2 --sprt 0,0.1", "Points a game +3.000 (too few games)"),
    ] {
        let dir = tempfile::tempdir().unwrap();
        let [text, _] = sweep(flags, &["--nodes", "1", "--out", text_of(dir.path())]);
        assert!(
            text.contains(expected) && !text.contains("inf") && !text.contains("NaN"),
            "{text}"
        );
        let report = read(dir.path(), "report.html");
        assert!(
            ["+inf", "-inf", " inf<", "NaN,"].iter().all(|bad| !report.contains(bad)),
            "{flags}"
        );
    }
}

#[test]
fn clocks_are_printed_as_they_were_typed_and_resume_in_any_spelling() {
    let dir = tempfile::tempdir().unwrap();
    let out = ["--out", text_of(dir.path())];
    for (flags, rest, limits) in [
        ("--tc 180", &out[..], "180s"),
        ("--tc 3m+0", &out, "3m+0"),
        ("--tc 60+0.1 --time 30000ms", &[], "60+0.1, 30000ms a move"),
        ("--tc 3m+1 --set 1.odds=0.5", &[], "90+0.5"),
        ("--tc 3m --time 61 --set 1.odds=0.5", &[], "90s, 30.5s a move"),
    ] {
        let [text, _] = sweep(&format!("checkers --games 1 {flags}"), rest);
        assert!(text.contains(&format!("  {limits}\n")), "{flags}: {text}");
    }
}

#[test]
fn flags_that_cannot_apply_are_named() {
    let named = |warnings: &str| -> Vec<String> {
        let flag =
            |line: &str| Some(line.strip_prefix("warning: ")?.split_once(" cannot")?.0.into());
        warnings.lines().filter_map(flag).collect()
    };
    let dir = tempfile::tempdir().unwrap();
    let out = text_of(dir.path());
    let [_, warnings] = sweep("checkers --games 1 --nodes 1 --out", &[out]);
    assert_eq!(named(&warnings), [""; 0]);
    let [_, warnings] = sweep(
        "checkers --games 1 --depth 1 --shuffle --score-moves 2 --draw-after 9 --tables t \
         --set 1.margin=1s --set 1.frame=plain --set 2.odds=2",
        &[],
    );
    assert_eq!(
        named(&warnings),
        ["--margin", "frame", "odds", "--shuffle", "--score-moves", "--draw-after", "--tables"]
    );
    let mute = fake::spec("uci", "stillborn");
    for (words, rest, flags) in [
        ("match --games 5 --nodes 3 --merge", &[out][..], &["--games", "--nodes"][..]),
        ("match gomoku --rule renju --show", &[out], &["the game", "--rule"]),
        (
            "match gomoku --size 9 --nodes 3 --seed 1 --sprt 0,5 --check",
            &[&mute],
            &["--seed", "--sprt"],
        ),
        ("match backgammon --depth 1 --engine self --engine gnubg:./absent", &[], &["--depth"]),
        ("openings checkers --count 0 --rule renju --size 9", &[], &["--rule", "--size"]),
        ("engine --protocol gomocup --json --tables t", &[], &["--json", "--tables"]),
    ] {
        let args: Vec<_> = words.split(' ').chain(rest.iter().copied()).collect();
        assert_eq!(named(&said(&args)[1]), flags, "{words}");
    }
}
