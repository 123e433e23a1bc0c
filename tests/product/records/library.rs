//! RenLib's libraries, and looking positions up in them.

use serde_json::{Value, json};
use trilude::Game;
use trilude_core::text::{Charset, UTF_8};
use trilude_gomoku::library::{Library, Symmetry, renlib};
use trilude_gomoku::records::sgf;
use trilude_gomoku::{Move, Position};

use crate::round_trip::lib;
use crate::support::run::json;

/// h8, with a title and a body; then h9, marked and labelled; a label on i9; and g7 with an old
/// comment, followed by a pass.
pub const LIB: &[u8] = b"\xffRenLib\xff\x03\x04\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\
    \x00\x00\x78\x0cOne\x08two\r\n3\0\0\x68\xd1\x00\x01A\0\x69\xc3\x00\x01bc\0\0\x87\x20Ol\xe4\0\x00\x40";

#[test]
fn comments_marks_and_board_text_pass_through_sgf() {
    let text = lib(LIB).text;
    let tree = ";B[hh]LB[hg:A][ig:bc]C[One\ntwo\n3]\n(;W[hg]HO[1])\n(;W[gi]C[Old];B[]))\n";
    assert!(text.replace('\n', "").ends_with(&tree.replace('\n', "")), "{text}");
    let mut library = Library::new(renlib::rules());
    library.add_record(&sgf::Reader::new(text.as_bytes(), None).next().unwrap().unwrap()).unwrap();
    assert_eq!(lib(&renlib::write(&library, UTF_8).unwrap()).text, text);
}

#[test]
fn a_damaged_library_gets_a_clear_error() {
    let endless = [&LIB[..22], &[0; 1002]].concat();
    for (bytes, reason) in [
        (&LIB[..27], "byte 22: the file ends within this move"),
        (&LIB[..15], "header"),
        (b"\x78\x00\xf1\x40", "byte 2: this is no point"),
        (b"\xffRenLib\xff\x04\x00", "version is 4.0"),
        (&endless, "limit of 500"),
    ] {
        let errors = lib(bytes).errors;
        assert!(errors[0].contains(reason), "{errors:?}");
    }
    assert_eq!(renlib::read(&LIB[..42], &Charset::default()).unwrap().warnings.len(), 1);
}

#[test]
fn an_illegal_line_stays_in_the_library_and_is_cut_from_its_record() {
    let library = renlib::read(&b"\x78\x00\x78\x80\x11\x40\x12\x40"[..], &Charset::default());
    let library = library.unwrap().library;
    let record = library.to_record(None);
    assert_eq!((library.figures().nodes, record.main.steps.len()), (4, 2));
    assert!(record.warnings[0].ends_with("1, such as h8h8."), "{:?}", record.warnings);
}

#[test]
fn a_collection_says_what_was_played_by_any_order_and_in_any_mirror() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("games.sgf");
    let games = "(;RE[B+];B[hh];W[hg];B[ii];W[jj]C[Sharp])(;RE[W+];B[ii];W[hg];B[hh];W[jj])
                 (;RE[0];B[hh];W[gh];B[ig];W[aa])(;B[hh];W[ca];B[ii];W[hg])";
    std::fs::write(&file, games).unwrap();
    let ask = |position| json(&["gomoku", "library", file.to_str().unwrap(), position]);
    let brief = |answer: &Value| -> Vec<Value> {
        let keys = ["move", "games", "wins", "draws", "transposition"];
        answer["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|next| json!(keys.map(|key| &next[key])))
            .collect()
    };
    let answer = ask("h8h9i7");
    assert_eq!(answer["found"], json!(["h8h9i7", "i7h9h8", "h8g8i9"]));
    assert_eq!((&answer["games"], &answer["moves"][0]["comments"]), (&json!(3), &json!(["Sharp"])));
    let expected = [
        json!(["j6", 2, [1, 1], 0, false]),
        json!(["o15", 1, [0, 0], 1, false]),
        json!(["c15", 0, [0, 0], 0, true]),
    ];
    assert_eq!(brief(&answer), expected);
    let answer = ask("h8");
    assert_eq!(brief(&answer)[0], json!(["h9", 2, [1, 0], 1, false]));
    assert_eq!(answer["moves"][0]["twins"], json!(["h7", "g8", "i8"]));
    assert_eq!(ask("a2")["found"], json!([]));
}

/// The walk that follows only a position's stones finds what a look at every node finds.
#[test]
fn exploring_agrees_with_a_look_at_every_node() {
    let rules = renlib::rules();
    let mut library = Library::new(rules);
    let mut draws = (0..).map(|index| trilude_core::job::derive_seed(7, index) % 9);
    for _ in 0..300 {
        let mut node = Library::ROOT;
        for draw in draws.by_ref().take(4) {
            let mv = Move::at(6 + draw as u8 % 3, 6 + draw as u8 / 3);
            if !library.path(node).contains(&mv) {
                node = library.add(node, mv).unwrap();
            }
        }
    }
    let shape = |node| {
        let image = |symmetry: Symmetry| {
            let moves = library.path(node).into_iter().enumerate();
            let mut stones: Vec<_> =
                moves.map(|(ply, mv)| (symmetry.apply(mv, rules), ply % 2)).collect();
            stones.sort();
            stones
        };
        Symmetry::all(rules).map(image).min()
    };
    let shapes: Vec<_> = library.preorder().map(|node| (node, shape(node))).collect();
    for (node, own) in shapes.iter().step_by(5) {
        let mut position = Position::start(&rules);
        library.path(*node).into_iter().for_each(|mv| position.play(mv).unwrap());
        let mut found: Vec<_> =
            library.explore(&position).occurrences.iter().map(|found| found.node).collect();
        let mut same: Vec<_> =
            shapes.iter().filter(|(_, other)| other == own).map(|&(node, _)| node).collect();
        found.sort();
        same.sort();
        assert_eq!(found, same, "{position}");
    }
}
