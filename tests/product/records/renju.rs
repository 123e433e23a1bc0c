//! The formats of renju's databases and sites.

use crate::round_trip::{bdt, playok, pos, rif};

use super::{clean, refused};

pub const BDT: &str = "Cup, 1999=[Ann,Bob,-,88899A7A6600,K10,R,Sharp, but sound]\r\n";
pub const PLAYOK: &str = "[Black \"Ann\"]\n[White \"Bob\"]\n[Result \"1-0\"]\n[BlackElo \"1500\"]\n
1. h8 -- 2. h9 -- 3. h7 black 4. h6 i8 5. -- j8 6. j8 -- 7.\ng8 f7 1-0\n";
pub const RIF: &str = r#"<?xml version="1.0"?><database>
<rules><rule id="1" name="Soosyrv-8" category="1"><info>-</info></rule><rule id="2" category="2"/></rules>
<games><game id="7" tournament="3" rule="1" black="1" white="2" bresult="0.5" alt="g9,g10" swap="-R">
<move>h8 h9 i8 g8
f7 a1</move><info>Q&amp;A</info></game>
<game rule="2" bresult="0"><move>a1</move></game></games>
<players><player id="1" name="Ann" surname="O&apos;Neil"/><player id="2" surname="Bob"/></players>
<tournaments><tournament id="3" name="Cup"/></tournaments></database>"#;

#[track_caller]
fn holds(text: &str, pieces: &[&str]) {
    let text = text.replace('\n', "");
    assert!(pieces.iter().all(|piece| text.contains(piece)), "{text}");
}

#[test]
fn bdt_keeps_all_its_fields() {
    assert_eq!(clean(bdt, &format!("My games\n\n{BDT}")), BDT);
    let record = trilude_gomoku::records::bdt::Reader::new(BDT.as_bytes(), None).next();
    let sgf = trilude_gomoku::records::sgf::write(&record.unwrap().unwrap());
    holds(&sgf, &["EV[Cup, 1999]", "RE[W+]XO[5]", "B[if]SW[]", "B[fj]OF[j10][f6];W[]"]);
    for (bad, reason) in
        [(",=[,,,8888,,,]", "taken"), (",=[,,,880,,,]", "two digits"), ("88", "event=")]
    {
        refused(bdt, BDT, bad, 1, reason);
    }
}

#[test]
fn playok_names_players_by_their_final_colours() {
    let pieces =
        ["WR[1500]", "RU[4]PB[Bob]PW[Ann]RE[W+]XO[5]", "B[hi]SW[];W[hj];B[jh]OF[i8][j8];W[gh]"];
    holds(&clean(playok, PLAYOK), &pieces);
    let swap2 =
        "Tuesday\r\n[Black \"Ann\"]\r\n[GameType \"61,19\"]\r\n1.D4 d5 2. e5 white 3. -- s19 0-1";
    holds(&clean(playok, swap2), &["SZ[19]", "RU[1]PB[Ann]RE[W+]XO[3]", "B[eo];W[sa])"]);
    refused(playok, PLAYOK, "[Black \"x\"]\n1. h8 hh 1-0", 2, "\"hh\"");
}

#[test]
fn rif_joins_games_to_their_players_and_rules() {
    let first = ["EV[Cup]", "OR[Soosyrv-8]", "RU[4]PB[Ann O'Neil]PW[Bob]RE[0]XO[5]C[Q&A]"];
    holds(&clean(rif, RIF), &first);
    holds(&clean(rif, RIF), &["W[gh]SW[];B[fi]OF[g9][g10][f7]", "RU[1]RE[W+];B[ao])"]);
    let bad = rif(RIF.replace("a1</move></game>", "a1 a1</move></game>").as_bytes());
    assert_eq!((bad.games, &bad.errors[0][..8]), (1, "line 6: "));
    let cut = rif(&RIF.as_bytes()[..RIF.find("<players>").unwrap()]);
    assert_eq!((cut.games, cut.errors), (2, vec!["line 7: the file is cut short".to_owned()]));
    assert_eq!(rif("<a>".repeat(100_000).as_bytes()).errors.len(), 1);
}

#[test]
fn pos_counts_points_from_the_top_left() {
    holds(&pos(&[4, 0, 224, 112, 0xf0]).text, &[";B[aa];W[oo];B[hh];W[])"]);
    holds(&pos(b"h8i9\r\n").text, &[";B[hh];W[ig])"]);
    assert_eq!(pos(&[3, 1, 2]).errors, ["it ends after 2 of its 3 moves"]);
    assert_eq!(pos(&[1, 225]).errors, ["byte 1: this is no point of the board"]);
}
