use trilude_gomoku::records::{Record, sgf::Reader};

use crate::round_trip::sgf;

use super::{clean, refused};

pub const ANNOTATED: &str = r"(;FF[4]GM[4]CA[UTF-8]SZ[15]AP[Editor:1]RU[Renju]PB[A \] b\\]PW[高]RE[B+R]XY[1][2]C[Before]
;B[hh]TR[aa][bb]C[one
two]
(;W[ii]BM[2](;B[jj];W[])(;B[gg]))
(;C[Or];W[hi](;B[ih])(;B[gh]C[last]))
(;W[aa]))
";

#[test]
fn properties_comments_and_variations_are_kept() {
    assert_eq!(clean(sgf, ANNOTATED).replace('\n', ""), ANNOTATED.replace('\n', ""));
}

#[test]
fn an_independent_parser_sees_the_same_tree() {
    let parse = |text: &str| sgf_parse::serialize(&sgf_parse::parse(text).unwrap());
    // It keeps a list of points in no fixed order.
    let input = ANNOTATED.replace("[aa][bb]", "[aa]");
    assert_eq!(parse(&clean(sgf, &input)), parse(&input));
}

#[test]
fn old_and_typed_spellings_are_read() {
    let expected = clean(sgf, "(;SZ[15];B[hh];W[ii])");
    for typed in ["Title (1)\r\n( ; SiZe [15]\r\n;Black[hh] ;w[II]\r\n)", "(;B[hh](;W[ii]))"] {
        assert_eq!(clean(sgf, typed), expected, "{typed}");
    }
}

#[test]
fn set_up_stones_give_the_turn_by_their_count() {
    assert!(
        clean(sgf, "(;SZ[9:7]AB[aa:bb]AW[cc]AP[x])")
            .contains("SZ[9:7]AB[aa:bb]AW[cc]AP[x]RU[0]PL[W]")
    );
    assert!(clean(sgf, "(;AB[aa];AW[cc];W[dd])").contains("PL[W];W[dd]"));
}

#[test]
fn an_erased_stone_is_not_set_up() {
    let text = clean(sgf, "(;AB[aa:ca]AW[cc];AE[aa:ba];AW[aa];B[ba])");
    assert!(text.contains("RU[0]AB[ca]AW[cc][aa]PL[B];B[ba]"), "{text}");
}

#[test]
fn what_stands_before_a_variations_first_move_stays_with_it() {
    let text = clean(sgf, "(;B[hh](;W[aa])(;N[Sharp]LB[cc:x];W[bb]))");
    assert!(text.contains("(;W[bb]N[Sharp]LB[cc:x])"), "{text}");
}

#[test]
fn a_bad_game_is_reported_at_its_line_and_the_rest_are_read() {
    let good = "(;FF[4]GM[4];B[hh]\n(;W[ii])\n(;W[jj]))\n";
    let deep = format!("(;FF[4]{}", "(;".repeat(600));
    let five = "(;GM[4];B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea]\n;W[eb])";
    for (bad, line, reason) in [
        ("(;GM[1];B[hh])", 1, "GM[4]"),
        ("(;GM[1]SZ[15]KM[6.5];B[hh])", 1, "GM[4]"),
        ("(;GM[3]SZ[15];B[hh])", 1, "GM[4]"),
        ("(;SZ[99])", 1, "5 to 22"),
        ("(;GM[4];B[hh]\n;W[hh])", 2, "taken"),
        ("(;GM[4];B[hh]\n;B[ii])", 2, "out of turn"),
        ("(;GM[4];B[hh]\n;W[ii]B[jj])", 2, "a node of its own"),
        ("(;GM[4];B[hh]\n;W[pp])", 2, "on the board"),
        ("(;GM[4];B[hh]\n;AB[aa])", 2, "only at the start"),
        ("(;GM[4];B[hh]\n;W[ii]", 1, "never closed"),
        ("(;GM[4];B[hh]\n;W ii\n(;B[aa])\n(;B[bb]))", 2, "a value in [ ]"),
        (five, 2, "the game is over"),
        (&deep, 1, "limit of 500"),
    ] {
        refused(sgf, good, bad, line, reason);
    }
}

#[test]
fn the_deepest_nesting_allowed_is_read() {
    assert_eq!(sgf(format!("{}{}", "(;".repeat(501), ")".repeat(501)).as_bytes()).games, 1);
}

fn read(bytes: &[u8]) -> Vec<Record> {
    Reader::new(bytes, None).map(Result::unwrap).collect()
}

#[test]
fn rows_count_from_the_top() {
    let game = "(;SZ[9:7]AB[ba:bb];W[aa];B[ig])";
    let record = &read(game.as_bytes())[0];
    assert_eq!(record.start.to_string(), "w:b6,b7:");
    assert_eq!(format!("{:?}", record.main.moves().collect::<Vec<_>>()), "[a7, i1]");
    assert!(clean(sgf, game).contains(";W[aa];B[ig]"));
}

#[test]
fn gomoku_under_another_games_number_is_read() {
    let five = ";B[aa];W[ab];B[ba];W[bb];B[ca];W[cb];B[da];W[db];B[ea]";
    for game in
        [&format!("(;GM[1]SZ[19]{five})"), "(;GM[5]SZ[15];B[hh])", "(;GM[1]SZ[19]RU[ruleSTANDARD])"]
    {
        assert!(clean(sgf, game).contains("GM[4]"));
    }
}

#[test]
fn each_game_is_decoded_by_its_own_charset() {
    // In GBK the second byte of 乗 is a backslash, and that of 乚 a closing bracket.
    let games = b"(;PB[\x81\\]CA[gb2312]PW[\x81]\\]])\n(;CA[windows-1251]PB[\xdf])(;PB[\xc3\xa9])";
    let players: Vec<_> = read(games).into_iter().map(|record| record.players).collect();
    assert_eq!(players, [["乗", "乚]"], ["Я", ""], ["é", ""]]);
}

#[test]
fn the_opening_and_the_times_of_a_referee_are_kept() {
    let game = "(;B[hh]C[opening move];W[ii]C[431ms +12])";
    let record = &read(clean(sgf, game).as_bytes())[0];
    let step = &record.main.steps[1];
    assert_eq!((record.opening, step.millis, &*step.comment), (1, 431, "+12"));
}
