use crate::round_trip::mat;

use super::{clean, refused};

pub const MATCH: &str = r#"; [Event "Club night"]
; [CubeLimit "1024"]
; Transcribed from video

 3 point match

 Game 1
 Ann Lée : 0                    Bob 2 : 0
  1)                             41: 24/20 24/23
  2) 11: 6/5* 6/5 8/7 8/7         Doubles => 2
; 2) < Two points
  3)  Takes                      66:
  4) 21: ????
                                  Wins 2 points

 Game 2
 Ann Lée : 0                    Bob 2 : 2
  1) 65: 24/18 18/13
      Wins 1 point

 Game 3
 Ann Lée : 1                    Bob 2 : 2
  1) 31: 8/5 6/5                 21: 13/11 6/5
  2)  Doubles => 2                Drops
      Wins 1 point

"#;

/// The steps of a play may be written in any legal order.
fn sorted_words(text: &str) -> Vec<Vec<String>> {
    let sorted = |line: &str| {
        let mut words: Vec<_> = line.split_whitespace().map(|word| word.replace('*', "")).collect();
        words.sort();
        words
    };
    text.lines().map(sorted).collect()
}

#[test]
fn a_comment_never_becomes_a_tag() {
    let input = MATCH.replace("Transcribed from video", "[Variation\n; \"Nackgammon\"]");
    assert!(clean(mat, &input).contains("; > [Variation \"Nackgammon\"]\n"));
}

#[test]
fn tags_comments_resignations_and_cube_actions_are_kept() {
    let text = clean(mat, MATCH);
    assert_eq!(sorted_words(&text), sorted_words(MATCH));
    assert!(text.contains("6/5*") && text.contains(&format!("{:34}Wins 2 points", "")));
}

#[test]
fn other_programs_dialects_are_read() {
    let expected = clean(mat, MATCH);
    for (usual, other) in [
        ("6/5* 6/5 8/7 8/7", "8/7(2) 6/5(2)"),
        ("24/18 18/13", "24/13"),
        ("66:", "66: Cannot Move"),
        ("21: ????", "21:"),
        ("21: ????\n", "21: ????\n  5)  Losses 2 point"),
        ("Wins 1 point", "Wins 1 point and the match"),
        ("  1)                             41", "1) 41"),
        ("Doubles", "DOUBLES"),
        ("\n", "\r\n\r\n"),
    ] {
        assert_eq!(clean(mat, &MATCH.replace(usual, other)), expected, "{other}");
    }
}

#[test]
fn nobody_doubles_in_the_crawford_game_unless_the_rule_is_off() {
    let doubled = MATCH.replace("18/13", "18/13   Doubles => 2\n 2) Drops");
    assert!(matches!(&mat(doubled.as_bytes()).errors[..], [error] if error.contains("Crawford")));
    clean(mat, &format!("; [Crawford \"Off\"]\n{doubled}"));
}

#[test]
fn a_beaver_is_read_in_either_spelling() {
    let game = "0 point match\nGame 1\nA : 0  B : 0\n1) 31: 8/5 6/5  Doubles => 2\n";
    let expected = clean(mat, &format!("{game}2) Beavers => 4  21: 13/10"));
    assert!(expected.contains("Beavers => 4"));
    let as_double = format!("{game}2) Doubles => 4  Takes\n3){:30}21: 13/10", "");
    assert_eq!(clean(mat, &as_double), expected);
}

#[test]
fn a_game_may_start_from_a_position() {
    let id = "XGID=-A----------------------a-:0:0:-1:21:0:0:0:0:10";
    let text =
        clean(mat, &format!("0 point match\nGame 1\nA : 0  B : 0\n; [XGID \"{id}\"]\n21: 1/0"));
    assert!(text.contains(id) && text.contains(&format!("{:34}Wins 1 point", "")), "{text}");
}

#[test]
fn a_bad_game_is_reported_at_its_line_and_the_rest_are_read() {
    for (rows, line, reason) in [
        ("A and B", 2, "the score"),
        ("A : 3  B : 0", 2, "is over"),
        ("A : 0  B : 0\n 1) 31: 8/5 6/4", 3, "not a legal play"),
        ("A : 0  B : 0\n 1) 71: 8/1 6/5", 3, "not a throw"),
        ("A : 0  B : 0\n 1) 31:   21: 13/10", 3, "31 before this is missing"),
        ("A : 0  B : 0\n 1) 31: 8/4  21: 13/10\n 2) 31: 8/4\n 3) 31: 8/4", 5, "wrong column"),
        ("A : 0  B : 0\n 1) 31: 8/4  Takes", 3, "expected"),
        ("A : 0  B : 0\n tea break", 3, "tea break"),
    ] {
        refused(mat, MATCH, &format!("Game 4\n{rows}"), line, reason);
    }
}

#[test]
fn a_game_that_is_given_up_has_its_result() {
    let game = "; [Beaver \"On\"]\n0 point match\nGame 1\nA : 0  B : 0\n1) 31: 8/5 6/5  ";
    let taken = "Doubles => 2\n2) Takes  21: 13/10\n3)";
    for (rest, indent, result) in [
        ("Doubles => 2\n2) Beavers => 4  Drops".into(), 6, "Wins 2 points"),
        ("Doubles => 2\n2) Doubles => 4  Passes\n Wins 2 points".into(), 6, "Wins 2 points"),
        ("Drops".into(), 6, "Wins 1 point"),
        (format!("{taken} Drops"), 34, "Wins 2 points"),
        (format!("{taken} Drops  Wins 4 points"), 34, "Wins 4 points"),
        (format!("{taken} LOSSES 6 point"), 34, "Wins 6 points"),
        (format!("{taken} Resigns gammon"), 34, "Wins 4 points"),
        ("21:\n2) Wins 3 points  Loses 3 points".into(), 6, "Wins 3 points"),
    ] {
        let text = clean(mat, &format!("{game}{rest}"));
        assert!(text.ends_with(&format!("\n{:indent$}{result}\n\n", "")), "{text}");
        assert_eq!(text.contains("Drops"), text.contains("Beavers"), "{text}");
    }
    let refused = format!("{game}Resigns\n2){:30}21: 13/10", "");
    assert!(!clean(mat, &refused).contains("Wins"));
    let goes_on = mat(format!("{game}Drops\n2){:30}21: 13/10", "").as_bytes());
    assert!(goes_on.errors[0].contains("after a drop"));
}

#[test]
fn a_comment_keeps_its_words_and_offers_gnubg_no_move() {
    let id = "XGID=-a--B-DBB---dD---c-e---bA-:1:-1:-1:52:3:1:0:9:10";
    let comment = format!("At 10:45 as in Game 2: {id} or else: 31: 8/5");
    let text = clean(mat, &MATCH.replace("Two points", &comment));
    let lines: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("; 2) < ")).collect();
    assert_eq!(lines.join(" "), comment);
    assert!(lines.iter().all(|line| !line.contains("Game ")), "{text}");
    let short = clean(mat, &MATCH.replace("Two points", "else: 31: 8/5"));
    assert!(short.contains("; 2) < else:\n; 2) < 31: 8/5\n"), "{short}");
}

#[test]
fn tags_and_comments_may_follow_the_match_length() {
    let (heading, games) = MATCH.split_once("\n 3 point match\n").unwrap();
    assert_eq!(clean(mat, &format!("3 point match\n{heading}{games}")), clean(mat, MATCH));
}
