//! Hub, as pydraughts speaks it.

use crate::support::run::run;
use crate::support::session::Session;

#[test]
fn positions_are_turned_and_moves_are_not() {
    let mut engine = Session::start(&[]);
    engine.ask("hub", "wait");
    engine.ask("init", "ready");
    engine.send("pos pos=Weeeeeeeeeebeeeeeeebeeeeeeebeeeew");
    engine.send("level time=-0.5 inc=1");
    assert_eq!(engine.ask("go think", "done"), "done move=1x26x6x14x22");
    engine.send("pos pos=Weeeeeeeeeebeeeeeeebeeeeeeebeeeew moves=\"1x26x22x6x14\"");
    engine.send("go think");
    assert_eq!(engine.line(), "done");
}

#[test]
fn a_refused_line_changes_nothing() {
    let mut engine = Session::start(&["hub"]);
    engine.send("set-param name=frame value=plain");
    engine.send("pos pos=Bbeeeeweeeeeeeweeeeeeeweeeeeeeeee");
    engine.send("level depth=2");
    for line in [
        "pos pos=Wbb",
        "pos start moves=\"11-15 11-15\"",
        "level depth=x",
        "set-param name=hash value=0",
    ] {
        engine.send(line);
        assert!(engine.line().starts_with("error message=\""), "{line}");
    }
    engine.send("words of a later version");
    engine.send("ping");
    assert_eq!(engine.line(), "pong");
    assert_eq!(engine.ask("go think", "done"), "done move=1x26x6x14x22");
}

#[test]
fn pondering_answers_pings_and_moves_after_the_hit() {
    let mut engine = Session::start(&["engine", "--protocol", "hub"]);
    engine.send("level move-time=0.01");
    engine.ask("go ponder", "info depth=6");
    engine.send("ping");
    assert!(!engine.until("pong").iter().any(|line| line.starts_with("done")));
    assert!(engine.ask("ponder-hit", "done").starts_with("done move="));
}

#[test]
fn a_damaged_table_is_a_warning_and_no_error() {
    let tables = tempfile::tempdir().unwrap();
    let folder = tables.path().join("checkers");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("0m3k-0m2k.wdl"), "no table").unwrap();
    let script = "hub\nset-param name=frame value=plain\ninit\n\
                  pos pos=BBBBeeeeeeeeeeeeeeeeeeeeeeeeeeeWW\nlevel depth=2\ngo think\n";
    let output = run(&["--tables", tables.path().to_str().unwrap(), "hub"], script);
    let [lines, warnings] =
        [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert!(lines.contains("\ndone move=") && !lines.contains("error"), "{lines}");
    assert!(warnings.starts_with("warning: ") && warnings.contains("0m3k-0m2k.wdl"), "{warnings}");
}
