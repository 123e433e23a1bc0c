//! Gomoku's analysis database: growing, searching with it, other files, and Yixin-Board.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use serde_json::Value;
use trilude::Game;
use trilude::gomoku::{Engine, Position};
use trilude_core::rules;
use trilude_core::text::Charset;
use trilude_gomoku::database::{Place, book, rapfi};

use crate::support::run::{json, run, text, trilude};

struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// The words after `trilude gomoku`, in which `@` stands for the folder.
    fn words(&self, line: &str) -> Vec<String> {
        let folder = format!("{}/", self.0.path().display());
        ["gomoku"]
            .into_iter()
            .chain(line.split(' '))
            .map(|word| word.replace('@', &folder))
            .collect()
    }

    fn json(&self, line: &str) -> Value {
        json(&self.words(line).iter().map(String::as_str).collect::<Vec<_>>())
    }

    fn error(&self, line: &str) -> String {
        let output = run(&self.words(line).iter().map(String::as_str).collect::<Vec<_>>(), "");
        assert_eq!(output.status.code(), Some(1), "{line}");
        String::from_utf8(output.stderr).unwrap()
    }

    /// All that a database holds, as Rapfi's file.
    fn contents(&self, name: &str) -> Vec<u8> {
        self.json(&format!("database export @{name} @contents.db"));
        std::fs::read(self.path("contents.db")).unwrap()
    }

    /// What Yixin-Board is told, without `MESSAGE DATABASE`, after a script whose lines `|` parts.
    fn yixin(&self, script: &str) -> Vec<String> {
        let path = self.path("gui.tdb");
        let start = format!(
            "yxshowinfo|START 15|INFO max_node 500|INFO rule 2|yxsetdatabase|{}",
            path.display()
        );
        let output = text(&[], &format!("{start}|info usedatabase 1|{script}|").replace('|', "\n"));
        let told = output.lines().filter_map(|line| match line.strip_prefix("MESSAGE DATABASE ") {
            None if line == "OK" || line.starts_with("MESSAGE") => None,
            rest => Some(rest.unwrap_or(line).trim_end().to_owned()),
        });
        told.collect()
    }
}

#[test]
fn a_grown_position_is_known_in_every_orientation_and_played_without_a_search() {
    let folder = Folder::new();
    let grow = "database grow @a.tdb h8i9j8 --searches 5 --nodes 1000";
    assert_eq!(folder.json(grow)["searches"], 5);
    let shown = folder.json("database show @a.tdb h8i9j8");
    // Turned half round.
    let turned = folder.json("database show @a.tdb h8g7f8");
    assert_eq!(shown["moves"][0]["score"], turned["moves"][0]["score"]);

    let best = |flags: &str| folder.json(&format!("best h8g7f8 --option Database=@a.tdb {flags}"));
    let recalled = best("--nodes 1000");
    assert_eq!([&recalled["move"], &recalled["nodes"]], [&turned["moves"][0]["move"], &0.into()]);
    assert_ne!(best("--nodes 20000")["nodes"], 0);
    assert_eq!(best("--nodes 20000")["nodes"], 0);
    assert_eq!(folder.json("database show @a.tdb h8i9j8 --rule renju")["known"], false);
}

#[test]
fn a_database_survives_kills_while_it_grows_and_growth_resumes() {
    let folder = Folder::new();
    let grow = |size| format!("database grow @a.tdb h8i9j8 --searches {size} --nodes 200");
    let mut searched = folder.json(&grow(3))["searched"].as_u64().unwrap();
    for _ in 0..3 {
        let before = searched;
        for millis in (1..).map(|attempt| 100 * attempt) {
            let mut child = trilude()
                .args(folder.words(&grow(1_000_000)))
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            std::thread::sleep(Duration::from_millis(millis));
            child.kill().unwrap();
            assert!(!child.wait().unwrap().success());
            let now = folder.json("database stats @a.tdb")["searched"].as_u64().unwrap();
            assert!(now >= std::mem::replace(&mut searched, now));
            if now > before {
                break;
            }
        }
    }
    assert_eq!(folder.json(&grow(1))["searches"], 0);
}

#[test]
fn merging_gives_the_same_in_any_order_and_rapfis_file_keeps_the_scores() {
    let folder = Folder::new();
    folder.json("database grow @a.tdb h8i9 --searches 3 --nodes 300");
    folder.json("database grow @b.tdb h8g7 --searches 4 --nodes 900");
    folder.json("database merge @ab.tdb @a.tdb @b.tdb");
    folder.json("database merge @ba.tdb @b.tdb @a.tdb @b.tdb");
    let contents = folder.contents("ab.tdb");
    assert_eq!(contents, folder.contents("ba.tdb"));
    folder.json("database import @c.tdb @contents.db");
    assert_eq!(contents, folder.contents("c.tdb"));

    let written = folder.json("database export @c.tdb @c.lib --rule freestyle");
    assert_eq!(
        folder.json("database import @d.tdb @c.lib --rule freestyle")["positions"],
        written["positions"]
    );
    let best = &folder.json("database show @c.tdb h8i9")["moves"][0];
    let moves = &folder.json("database show @d.tdb h8i9")["moves"];
    assert!(
        moves
            .as_array()
            .unwrap()
            .iter()
            .any(|mv| mv["move"] == best["move"] && mv["text"] == best["tag"])
    );
}

/// An uncompressed file of Rapfi's, with these keys and values.
fn rapfi_file(records: &[(&[u8], &[u8])]) -> Vec<u8> {
    let fields = records.iter().flat_map(|&(key, value)| [key, value]);
    let fields = fields.flat_map(|field| [&(field.len() as u16).to_le_bytes(), field].concat());
    (records.len() as u32).to_le_bytes().into_iter().chain(fields).collect()
}

#[test]
fn rapfis_records_are_read_as_its_source_writes_them() {
    let folder = Folder::new();
    let file = rapfi_file(&[
        // h8 i9, which is not the least image, with a mark on j10 and a comment in Latin-1.
        (&[2, 15, 15, 7, 7, 8, 8], b"\xff\x10\0\x2b\0@BTXT@99A\x08caf\xe9"),
        // Then j10 wins in 5: the side to move has -29996, at depth 10.
        (&[2, 15, 15, 7, 7, 9, 9, 8, 8], b"W\xd4\x8a\x2b\0"),
        (&[2, 15, 15, 7, 7, 0xff, 0xff], b""),
    ]);
    std::fs::write(folder.path("r.db"), &file).unwrap();
    assert!(folder.error("database import @a.tdb @r.db").contains("--encoding"));
    assert_eq!(folder.json("database import @a.tdb @r.db --encoding latin1")["positions"], 3);
    let shown = folder.json("database show @a.tdb h8i7 --rule renju");
    let mv = &shown["moves"][0];
    assert_eq!(
        [&shown["comment"], &mv["move"], &mv["tag"], &mv["text"]],
        ["café", "j6", "w5", "A"]
    );
    assert_eq!(folder.json("database show @a.tdb h8pass --rule renju")["known"], true);
    for length in 0..file.len() {
        assert!(rapfi::read(&file[..length], &Charset::new(None)).is_err(), "{length}");
    }
}

#[test]
fn a_damaged_or_foreign_file_is_named_and_left_as_it_is() {
    let folder = Folder::new();
    let foreign = rapfi_file(&[(&[2, 15, 15, 7, 15], b"")]);
    std::fs::write(folder.path("r.db"), &foreign).unwrap();
    assert!(
        folder
            .error("database import @a.tdb @r.db")
            .contains("record 1 of Rapfi's .db: its stone 7,15 is off")
    );
    assert!(folder.error("database stats @r.db").contains("imported"));
    assert_eq!(std::fs::read(folder.path("r.db")).unwrap(), foreign);
    assert!(folder.error("database stats @none.tdb").contains("there is no database"));
    assert!(folder.error("database export @a.tdb @a.tdb").contains("the database itself"));

    folder.json("database grow @a.tdb h8i9 --searches 2 --nodes 100");
    let whole = std::fs::read(folder.path("a.tdb")).unwrap();
    std::fs::write(folder.path("cut.tdb"), &whole[..whole.len() / 3]).unwrap();
    assert!(folder.error("database stats @cut.tdb").contains("cannot open"));
}

#[test]
fn yixin_board_sees_what_was_searched_and_its_edits_steer_the_engine() {
    let folder = Folder::new();
    let (moves, board) = ("7,7|6,8|5,7|done", "start 15|board|7,7,2|6,8,1|5,7,2|done");
    let told =
        folder.yixin(&format!("yxquerydatabaseallt|{moves}|{board}|yxquerydatabaseall|{moves}"));
    assert_eq!(told[..3], ["REFRESH", "DONE", "TEXT \"\""]);
    let best = &told[3];
    let row =
        told.iter().find_map(|line| line.strip_prefix(&format!("{} ", best.replace(',', " "))));
    let numbers: Vec<i32> = row.unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    assert_eq!((numbers.len(), numbers[0].to_be_bytes()[3], numbers[3]), (5, b'%', 3));

    // In a later session the move is marked as lost, and then another as the best.
    let told = folder.yixin(&format!(
        "yxedittvddatabase 1 108 0 0|7,7|6,8|5,7|{best}|done|{board}|yxsetbestmovedatabase|7,7|6,8|5,7|0,1|done|{board}"
    ));
    assert!(told[0].starts_with("ONE 108 ") && told[0].ends_with(" l*"), "{told:?}");
    assert!(told[1] != *best && told[2] == "0,1", "{told:?}");

    let told = folder.yixin(&format!(
        "yxdeletedatabaseall nonwl|{moves}|yxquerydatabaseone|7,7|6,8|5,7|0,1|done"
    ));
    let lost = i32::from_be_bytes(*b"\0\0l*").to_string();
    assert!(
        told[1..told.len() - 2].iter().all(|row| row.split(' ').nth(2) == Some(&lost)),
        "{told:?}"
    );
    assert!(told.len() > 3 && told[told.len() - 1] == "ONE 0 0 0 0", "{told:?}");
}

#[test]
fn yixin_boards_texts_come_back_in_the_mirror_unless_it_is_read_only() {
    let told = Folder::new().yixin(
        "yxedittextdatabase \"say \\\"end\\\"|done\"|7,7|6,9|done|yxeditlabeldatabase 5,5 A|7,7|6,9|done|\
         info database_readonly 1|yxdeletedatabaseone|7,7|6,9|done|yxquerydatabaseallt|7,7|8,9|done",
    );
    let text = ["TEXT \"say \\\"end\\\"", "done\""];
    assert_eq!(
        told[..4],
        ["ERROR the database is read-only", "REFRESH", "9 5 -1 0 0 0 0 A", "DONE"]
    );
    assert_eq!(told[4..], text);
}

#[test]
fn the_built_in_book_scores_the_26_openings_and_the_start_of_every_proposal() {
    for (rule, least) in [("rif", 26), ("swap2", 200)] {
        let start = Position::start(&rules::read::<Position>(&[("opening-rule", rule)]).unwrap());
        let beginnings = Engine::beginnings(&start);
        assert!(beginnings.len() >= least);
        for beginning in beginnings {
            let mut places =
                beginning.free().moves().into_iter().filter_map(|mv| Place::after(&beginning, mv));
            assert!(
                places.any(|place| book::get(&place.key).is_some_and(|entry| entry.depth > 0)),
                "{beginning}"
            );
        }
    }
}

#[test]
fn the_first_version_of_the_format_opens() {
    let folder = Folder::new();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/gomoku-v1.tdb");
    std::fs::copy(fixture, folder.path("a.tdb")).unwrap();
    assert_eq!(folder.json("database stats @a.tdb")["searched"], 3);
}
