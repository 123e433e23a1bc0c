//! Backgammon's rules and notation, through the library.

mod variants;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trilude::backgammon::{Position, Rules};
use trilude::{Game, Side};

const START: &str = "-b----E-C---eE---c-e----B-";
/// The bottom player, after 31 was played by each side.
const EARLY: &str = "-b---BD-B---eE---b-db---B-";

fn at(text: &str) -> Position {
    Position::parse(text, &Rules::default()).unwrap()
}

fn xgid(men: &str, rest: &str) -> Position {
    at(&format!("XGID={men}:{rest}"))
}

fn moves(position: &Position) -> Vec<String> {
    position.moves().into_iter().map(|mv| position.format_move(mv)).collect()
}

fn after(mut position: Position, line: &[&str]) -> Position {
    for text in line {
        position.play_text(text).unwrap();
    }
    position
}

fn respell(position: &Position, text: &str) -> String {
    position.format_move(position.parse_move(text).unwrap())
}

fn refusal(position: &Position, text: &str) -> String {
    position.parse_move(text).unwrap_err().to_string()
}

fn result(position: &Position) -> (Side, u32) {
    let outcome = position.outcome().unwrap();
    (outcome.winner.unwrap(), outcome.points)
}

#[test]
fn both_dice_are_played_where_some_order_allows_it() {
    let position = at("XGID=----b-M-A-------b-cdd---A-:0:0:1:62:0:0:0:0:10");
    assert_eq!(moves(&position), ["24/22 8/2"]);
    assert!(refusal(&position, "8/6").contains("must be 24/22 8/2"));
}

#[test]
fn a_play_is_read_in_every_spelling() {
    let position = xgid("-b----E-C---eE---cad----AA", "0:0:1:61:0:0:0:0:10");
    for text in ["bar/18", "Bar/18*", "25/24 24/18", "24/18*,b/24", "bar/24/18", "25-24 24-18"] {
        assert_eq!(respell(&position, text), "bar/18*");
    }
    let position = xgid("-BB--------------------bb-", "0:0:1:22:0:0:0:0:10");
    for text in ["2/off(2) 1/off(2)", "1/0 2/0 1/0 2/0", "2/Off (2), 1/o(2)"] {
        assert_eq!(respell(&position, text), "2/off(2) 1/off(2)");
    }
    for text in ["2/off(0)", "1/2", "2/off(2", "26/24", "2/", "pass", "31", "2/off(2)x"] {
        assert!(position.parse_move(text).is_err(), "{text}");
    }
}

#[test]
fn plays_that_hit_differently_are_different() {
    let position = xgid("-a---aE-C---eE---c-e----B-", "0:0:1:41:0:0:0:0:10");
    assert_eq!(respell(&position, "6/5*/1*"), "6/5*/1*");
    assert_eq!(respell(&position, "6/2/1*"), "6/1*");
    assert_eq!(respell(&position, "6/1"), "6/1*");
    assert!(refusal(&position, "13/8*").contains("no blot"));

    let either = xgid("--a--aE-C---eE---c-e----B-", "0:0:1:41:0:0:0:0:10");
    assert!(refusal(&either, "6/1").contains("6/2*/1 or 6/5*/1"));
    let forced = xgid("--b--aE-C---dE---c-e----B-", "0:0:1:41:0:0:0:0:10");
    assert_eq!(respell(&forced, "6/1"), "6/5*/1");
}

#[test]
fn a_blocked_side_passes() {
    let position = xgid("------N------------bbbbbbA", "0:0:1:64:0:0:0:0:10");
    assert_eq!(moves(&position), ["pass"]);
    assert!(Position::is_pass(position.parse_move("Cannot Move").unwrap()));
    assert_eq!(after(position, &["pass"]).turn(), Side::Second);
}

#[test]
fn ids_keep_the_bar_the_cube_and_the_score() {
    for text in [
        "XGID=bBA-B-BAB---cB---c-cd-B-A-:0:0:-1:66:0:0:3:0:10",
        "XGID=--CBCBC------B--b--cabbcb-:1:1:1:21:0:0:0:0:8",
        "XGID=--CBCBC------B--b--cabbcb-:2:-1:-1:D:3:1:0:11:10",
        "XGID=--CBCBC------B--b--cabbcb-:0:0:1:00:4:2:1:5:10",
    ] {
        assert_eq!(at(text).to_string(), text);
    }
    let owned = at("XGID=--CBCBC------B--b--cabbcb-:1:1:1:21:0:0:0:0:8");
    assert!(owned.diagram().contains("X has the cube at 2"));
    assert_eq!(
        at("4HPwAyDgc8UBMA:cIk2AQAACAAE"),
        at("XGID=-a----E-CAA-fC---c-e----B-:0:0:1:55:1:0:0:9:10")
    );
    assert_eq!(at("4HPwATDgc/ABMA"), at("startpos"));
    assert_eq!(at(START), at("startpos"));
}

#[test]
fn an_impossible_position_is_refused_with_its_cause() {
    for (text, cause) in [
        ("XGID=-b----F-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10".into(), "16 men"),
        ("XGID=-b----E-C---eE---c-e----B:0:0:1:00:0:0:0:0:10".into(), "not 25"),
        ("XGID=Ab----E-C---eE---c-e----A-:0:0:1:00:0:0:0:0:10".into(), "wrong bar"),
        (format!("XGID={START}:0:0:1:71:0:0:0:0:10"), "dice"),
        (format!("XGID={START}:0:0:1:00:5:0:0:5:10"), "is over"),
        (format!("XGID={START}:1:1:1:00:4:0:1:5:10"), "Crawford"),
        (format!("XGID={START}:1:-1:1:D:0:0:0:0:10"), "may not double"),
        (format!("XGID={START}:40:0:1:00:0:0:0:0:10"), "at most 15"),
        (format!("XGID={START}:0:0:1"), "10 fields"),
        ("4HPwATDgc/ABMA:cIk2".into(), "match ID"),
        ("/////////////w".into(), "men"),
    ] {
        let message = Position::parse(&text, &Rules::default()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn the_opening_throw_is_no_doublet_and_follows_no_cube_action() {
    let start = at("startpos");
    assert_eq!(start.moves().len(), 15);
    assert!((0..60).all(|random| start.moves().contains(&start.throw(random).unwrap())));
    assert!(refusal(&start, "33").contains("doublet"));
    assert!(refusal(&start, "double").contains("before the opening"));
}

#[test]
fn the_cube_passes_to_the_taker() {
    let position = xgid(EARLY, "0:0:1:00:0:0:2:0:10");
    assert_eq!(moves(&position), ["roll", "double"]);
    assert!(position.throw(0).is_none());
    assert_eq!(after(position.clone(), &["roll", "31"]), after(position.clone(), &["13"]));

    let doubled = after(position, &["double"]);
    assert_eq!((doubled.turn(), moves(&doubled).len()), (Side::Second, 3));
    assert_eq!(result(&after(doubled.clone(), &["drop"])), (Side::First, 1));
    assert!(after(doubled.clone(), &["beaver"]).to_string().contains(":2:-1:1:00:"));
    let taken = after(doubled, &["take", "65", "24/13", "65", "24/13"]);
    assert!(taken.throw(0).is_some());
    assert!(refusal(&taken, "double").contains("opponent owns"));
}

#[test]
fn there_is_no_cube_decision_in_the_crawford_game_or_with_a_dead_cube() {
    let decides = |rest| xgid(EARLY, rest).throw(0).is_none();
    assert!(!decides("0:0:1:00:2:4:1:5:10"));
    assert!(decides("0:0:1:00:2:4:0:5:10"));
    assert!(!decides("0:0:1:00:4:2:0:5:10"));
    assert!(!decides("0:0:1:00:0:0:0:0:0"));
    assert!(!decides("3:1:1:00:0:0:0:0:3"));
}

#[test]
fn gammons_wait_for_the_cube_under_the_jacoby_rule() {
    let points = |men, rest| result(&after(xgid(men, rest), &["1/off"])).1;
    assert_eq!(points("-A-----------------o------", "0:0:1:21:0:0:0:0:10"), 2);
    assert_eq!(points("-A-----------------o------", "0:0:1:21:0:0:1:0:10"), 1);
    assert_eq!(points("-A-----------------o------", "1:-1:1:21:0:0:1:0:10"), 4);
    assert_eq!(points("-A----a------------n------", "1:1:1:21:0:0:0:7:10"), 6);
    let resigned = after(xgid(EARLY, "1:1:1:00:0:0:0:0:10"), &["resign-gammon"]);
    assert_eq!(result(&resigned), (Side::Second, 4));
    assert!(resigned.moves().is_empty());
}

#[test]
fn impossible_rules_are_refused_where_they_can_be() {
    let mut rules = Rules::default();
    (rules.match_length, rules.score, rules.cube) = (5, [7, 0], 3);
    assert!(rules.check().is_err() && Position::parse("startpos", &rules).is_err());
    let nearest = Position::start(&rules);
    assert_eq!(at(&nearest.to_string()), nearest);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn moves_and_positions_read_back(choices in prop::collection::vec(any::<usize>(), 400)) {
        let mut position = at("startpos");
        for choice in choices {
            let mut legal = position.moves();
            for &mv in legal.iter().take(40) {
                prop_assert_eq!(position.parse_move(&position.format_move(mv)), Ok(mv));
            }
            prop_assert_eq!(at(&position.to_string()).to_string(), position.to_string());
            legal.retain(|&mv| position.format_move(mv) != "drop");
            let Some(&mv) = legal.get(choice % legal.len().max(1)) else { break };
            position.play(mv).unwrap();
        }
    }

    #[test]
    fn no_text_panics(texts in prop::collection::vec("[-0-9a-oA-P:/*() ,é=$]{0,40}", 200)) {
        let position = xgid(START, "0:0:1:11:0:0:0:0:10");
        for text in texts {
            for text in [format!("XGID={START}:{text}"), format!("43D-{text}"), text] {
                if let Ok(read) = Position::parse(&text, &Rules::default()) {
                    prop_assert_eq!(at(&read.to_string()).to_string(), read.to_string());
                }
                if let Ok(mv) = position.parse_move(&text) {
                    prop_assert!(position.moves().contains(&mv));
                }
            }
        }
    }
}
