use crate::round_trip::pdn;

use super::{clean, refused};

pub const ANNOTATED: &str = r#"[Event "The \"Old\" Fourteenth, C:\\games"]
[Black "Сергей"]
[White "高文龙"]
[Result "1/2-1/2"]
[GameType "21"]
{Before} 1. 11-15! 23-19 $2 {After} (1... 22-18?! 2. 15x22 25x18 (2... 26x17)) (
1... 24-20) 2. 8-11 $7 22-17(!) *

"#;

#[test]
fn tags_comments_marks_and_variations_are_kept() {
    let words =
        |text: &str| text.replace("(\n", "(").split_whitespace().collect::<Vec<_>>().join(" ");
    assert_eq!(words(&clean(pdn, ANNOTATED)), words(ANNOTATED));
}

#[test]
fn moves_are_read_however_they_are_typed() {
    let expected = clean(pdn, "1. 9-14 22-18 2. 5-9 18-15 3. 10x19 *");
    for typed in [
        "1.9-14 22-18 2.5-9 18-15 3.10x19",
        "09-14, 22-18, 05-09, 18-15, 10-19.",
        "1. 9 - 14\t22–18\r2. 5- 9\u{a0}18-15\r\n3. 10:19 *\u{1a}",
        "1. 9-14 1... 22-18 2. 5-9 ... 18-15 3. 10X19*",
    ] {
        assert_eq!(clean(pdn, typed), expected, "{typed}");
    }
}

#[test]
fn a_result_is_a_whole_word_and_its_first_figure_is_blacks() {
    let text = clean(pdn, "[FEN \"B:W6:B1\"] 1-10 1-0 11-15 0-2 11-15 1-1 11-15 ½-½ 11-15 0-0");
    let results: Vec<_> = text.lines().filter_map(|line| line.strip_prefix("[Result ")).collect();
    assert_eq!(results, ["\"1-0\"]", "\"0-1\"]", "\"1/2-1/2\"]", "\"1/2-1/2\"]", "\"*\"]"]);
    assert!(text.contains("1. 1x10 *"));
}

#[test]
fn games_are_told_apart_without_terminators() {
    let games = pdn(b"My games\n[Event \"a\"]\n\n[Event \"b\"]\n11-15\n[Event \"c\"] 9-14 * {end}");
    assert_eq!((games.games, games.errors.len()), (3, 0));
    assert!(games.text.contains("{My games}") && games.text.contains("9-14 {end}"));
}

#[test]
fn an_open_side_to_move_is_shown_by_the_first_move() {
    assert!(clean(pdn, "[FEN \"?:W29:B4\"] 29-25 *").contains("1... 29-25"));
}

#[test]
fn a_set_up_within_a_game_starts_another() {
    assert_eq!(pdn(b"11-15 /FEN \"W:W29:B4\"/ 29-25 *").games, 2);
}

#[test]
fn an_ambiguous_capture_is_written_in_full() {
    assert!(clean(pdn, "[FEN \"B:W6,7,14,15:B2\"] 2x11x18 *").contains("1. 2x11x18"));
}

#[test]
fn an_ambiguous_capture_is_settled_by_the_moves_that_follow() {
    let game = |reply| clean(pdn, &format!("[FEN \"B:W6,7,14,15:B2\"] 2x18 {{?}} {reply} *"));
    assert!(game("7-3").contains("2x9x18") && game("6-1").contains("2x11x18"));
}

#[test]
fn play_may_go_on_past_an_unclaimed_repetition() {
    let moves = "1-5 32-28 5-1 28-32 ".repeat(30);
    let text = clean(pdn, &format!("[FEN \"B:WK32:BK1\"] {moves}*"));
    assert!(text.contains("60. 5-1"));
}

#[test]
fn a_bad_game_is_reported_at_its_line_and_the_rest_are_read() {
    let good = "[Event \"good\"]\n1. 11-15 *\n";
    let deep = format!("11-15 {}", "(11-15 ".repeat(600));
    let long = format!("[FEN \"B:WK32:BK1\"] {}", "1-5 32-28 5-1 28-32 ".repeat(5001));
    let tags: String = (0..300).map(|index| format!("[T{index} \"\"]")).collect();
    for (bad, line, reason) in [
        ("[Event \"x\"]\n[FEN \"W:W4:B29\"]\n*", 2, "bad position"),
        ("[Event \"x\"]\n1. 11-15\n11-15 *", 3, "bad move \"11-15\""),
        ("[FEN \"B:W6,7,14,15:B2\"] 2x18 *", 1, "2x9x18"),
        ("[GameType \"20\"] 32-28 *", 1, "GameType 21"),
        ("[Event \"x\"]\n11-15 {open\n22-18 *", 2, "never closed"),
        ("[Event \"x\"]\n11-15 (9-14\n22-18 *", 2, "never closed"),
        ("[Event \"x\"]\n11-15 ) *", 2, "closes no variation"),
        ("[Event x]\n[Site \"y\"]\n11-15 *", 1, "[Name \"value\"]"),
        ("[Event \"x\"]\n11-15 resigns *", 2, "\"resigns\""),
        (&deep, 1, "limit of 500"),
        (&long, 1, "limit of 20000"),
        (&(tags + " *"), 1, "limit of 256"),
    ] {
        refused(pdn, good, bad, line, reason);
    }
}

#[test]
fn a_comment_cannot_break_out_of_its_braces() {
    let text = clean(pdn, "11-15 % a} 22-18 {b\n*");
    assert!(text.contains("11-15 {a) 22-18 (b} *"), "{text}");
}

#[test]
fn an_oversized_game_ends_the_file() {
    let input = format!("11-15 *\n11-15 {{{}}} *\n11-15 *", "x".repeat(4 << 20));
    let read = pdn(input.as_bytes());
    assert!(read.games <= 1);
    assert!(matches!(&read.errors[..], [error] if error.contains("limit of 4194304 bytes")));
}

#[test]
fn comments_set_off_by_a_blank_line_go_to_the_next_game_or_else_the_last() {
    let apart = clean(pdn, "11-15 *\n\n{a} {b}\n9-14 *\n\n{c}\n\n{d}\n");
    assert_eq!(apart, clean(pdn, "11-15 *\n\n{a b} 9-14 {c d} *"));
}

#[test]
fn a_star_against_a_move_ends_the_game_where_no_more_of_it_follows() {
    let two = clean(pdn, "11-15 23-19 * 9-13 22-18 *");
    for typed in [
        "1. 11-15 23-19*\n1. 9-13 22-18*",
        "1.11-15 23-19*1.9-13 22-18*\r\n",
        "11-15 23-19*\n\n9-13 22-18",
        "11-15 23-19*\n[Result \"*\"]\n9-13 22-18*",
    ] {
        assert_eq!(clean(pdn, typed), two, "{typed}");
    }
    assert_eq!(pdn(b"11-15* 11-16* 9-13*").games, 3, "White cannot play those");
    let after_a_bad_one = pdn(b"1. 11-18 23-19*\n1. 9-13 22-18*");
    assert_eq!((after_a_bad_one.games, after_a_bad_one.errors.len()), (1, 1));
}

#[test]
fn a_star_amid_the_moves_marks_an_only_move_and_is_written_as_a_glyph() {
    for (typed, written) in [
        ("1. 11-15 23-19*\n2. 9-13 *", "23-19 $7 2. 9-13 *"),
        ("1. 11-15* 1... 23-19*! 9-13* *", "11-15 $7 23-19! $7 2. 9-13 $7 *"),
        ("11-15 (9-13*) 23-19 $7 *", "9-13 $7) 1... 23-19 $7 *"),
    ] {
        let text = clean(pdn, typed);
        assert!(text.contains(written), "{text}");
    }
    let doubtful = trilude_checkers::records::Reader::new(&b"11-15 23-19*\n9-13"[..]).next();
    assert!(doubtful.unwrap().unwrap().warnings[0].contains("* on line 1"));
}

#[test]
fn whatever_follows_the_last_game_is_kept() {
    let text = clean(pdn, "11-15 1-0\n\nTyped in by Ann, 1999\n% Checked\n\n{twice}");
    assert!(text.contains("{Typed in by Ann, 1999 Checked twice}"), "{text}");
}

#[test]
fn times_and_the_length_of_the_opening_are_read_and_written() {
    let game = "[OpeningPlies \"1\"]\n1. 11-15 23-19 {[%emt 1:02:03.040] slow} *";
    let record = trilude_checkers::records::Reader::new(game.as_bytes()).next().unwrap().unwrap();
    let step = &record.main.steps[1];
    assert_eq!((record.opening, step.millis, &*step.comment), (1, 3_723_040, "slow"));
    assert!(clean(pdn, game).contains(game));
}

#[test]
fn positions_are_read_as_people_paste_them() {
    use trilude::Game;
    let read = |text| trilude::checkers::Position::parse(text, &()).map(|read| read.to_string());
    let ballot = "W:W18,21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,7,8,9,10,11,12,13";
    for text in ["9-13 22-18 6-9", "1. 09-13 22–18 2.6-9*", "9-13, 22-18, 6- 9.\r\n"] {
        assert_eq!(read(text).as_deref(), Ok(ballot), "{text}");
    }
    for text in
        ["[fen \"B:WK5:B9.\"]", "[SetUp \"1\"]\r\n[ FEN \"B:WK5:B9\" ]\r\n*", "FEN: B:WK5:B9"]
    {
        assert_eq!(read(text).as_deref(), Ok("B:WK5:B9"), "{text}");
    }
    assert!(read("9-13 9-14").unwrap_err().to_string().starts_with("bad position at \"9-14\""));
}
