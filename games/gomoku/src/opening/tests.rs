use std::collections::HashSet;

use trilude_core::job::derive_seed;
use trilude_core::{Game, Plugin, Side, rules};

use super::record::{to_decisions, to_stones};
use crate::records::{Record, sgf};
use crate::{Move, OpeningRule, Position};

fn parse(rule: &str, text: &str) -> Result<Position, trilude_core::Error> {
    Position::parse(text, &rules::read::<Position>(&[("opening-rule", rule)])?)
}

/// Who made each move, A being the player who opened; and then who is in turn after the opening.
fn players(rule: &str, moves: &str) -> String {
    let (mut position, mut black) = (parse(rule, "startpos").unwrap(), 0);
    let mut players = String::new();
    for word in moves.split(' ').chain(["a1"]) {
        assert_eq!(position.prompt().is_none(), word == "a1", "{rule}: {position}");
        players.push(['A', 'B'][black ^ position.turn().index()]);
        black ^= usize::from(Position::swaps_sides(position.play_text(word).unwrap()));
    }
    players
}

#[test]
fn each_rule_gives_each_decision_to_its_player() {
    for (rule, moves, expected) in [
        ("swap", "c3 d4 k9 stay", "AAABB"),
        ("swap", "c3 d4 k9 swap", "AAABA"),
        ("swap2", "c3 d4 k9 swap", "AAABA"),
        ("swap2", "c3 d4 k9 two e5 f6 stay", "AAABBBAB"),
        ("swap2", "c3 d4 k9 two e5 f6 swap", "AAABBBAA"),
        ("pro", "h8 o15 k8", "ABAB"),
        ("long-pro", "h8 h9 l8", "ABAB"),
        ("outer-open", "b8", "AB"),
        ("rif", "h8 h9 j10 swap c3 g7 g8 g8", "AAABABBAA"),
        ("yamaguchi", "h8 i9 j6 3 stay i7 g7 g8 g9 g9", "AAAABBAAABB"),
        ("soosorv-8", "h8 h9 j10 stay i9 fifths2 swap g7 g8 g7", "AAABBBABBAA"),
        ("taraguchi-10", "h8 swap h9 swap j10 stay e5 swap l12 stay", "ABABABBABAA"),
        (
            "taraguchi-10",
            "h8 stay h9 stay j10 stay e5 fifths10 b1 b2 b3 b4 b5 b6 b7 b8 b9 b10 b4",
            "ABBAABBAAAAAAAAAAABB",
        ),
    ] {
        assert_eq!(players(rule, moves), expected, "{rule}: {moves}");
    }
}

#[test]
fn zones_have_their_points() {
    for (rule, text, points) in [
        ("outer-open", "startpos", 104),
        ("pro", "startpos", 1),
        ("pro", "h8h9", 225 - 25),
        ("long-pro", "h8h9", 225 - 49),
        ("rif", "h8", 8),
        ("rif", "h8h9", 23),
        ("taraguchi-10", "h8,stay,h9,stay,h10,stay", 49 - 3),
        ("taraguchi-10", "h8,stay,h9,stay,h10,stay,h11,stay", 81 - 4),
    ] {
        assert_eq!(parse(rule, text).unwrap().moves().len(), points, "{rule}: {text}");
    }
}

#[test]
fn fifths_are_symmetric_by_the_shape_of_the_four_stones() {
    for (stones, offers, is_symmetric) in [
        ("h8h9h10,stay,h7", "g8,i8", true),
        ("h8i9j10,stay,g7", "h9,i8", true),
        // Mirrored between two rows, and turned about a point that is not the centre.
        ("h8h9h7,stay,h6", "g8,g7", true),
        ("h8h9i8,stay,i7", "g9,j7", true),
        // That mirror would exchange the colours.
        ("h8h9i8,stay,i9", "g8,g9", false),
        ("h8h9h10,stay,i9", "g8,i8", false),
    ] {
        let error = parse("rif", &format!("{stones},{offers}")).err().map(|why| why.to_string());
        assert_eq!(error.is_some_and(|why| why.contains("symmetric")), is_symmetric, "{stones}");
    }
}

#[test]
fn a_point_where_the_player_could_stay_and_place_it_does_both() {
    assert_eq!(parse("swap2", "c3d4k9e5f6").unwrap().to_string(), "c3d4k9,stay,e5f6");
    assert!(parse("swap2", "c3d4k9,two,e5f6g7").is_err());
}

#[test]
fn set_up_stones_are_past_the_opening_but_for_the_three_of_a_swap() {
    assert_eq!(parse("swap2", "w:h8,j10:i9").unwrap().moves(), [Move::SWAP, Move::STAY, Move::TWO]);
    assert_eq!(parse("rif", "w:h8,j10:i9").unwrap().rules().opening, OpeningRule::Free);
}

#[test]
fn the_26_openings_are_named_in_every_orientation() {
    let name = |text: &str| parse("rif", text).unwrap().opening_name();
    let mut names = HashSet::new();
    for second in parse("rif", "h8").unwrap().moves() {
        for third in parse("rif", &format!("h8{second}")).unwrap().moves() {
            names.insert(name(&format!("h8{second}{third}")).unwrap());
        }
    }
    assert_eq!(names.len(), 26);
    assert_eq!(name("h8h9i9"), Some("D4 Kagetsu"));
    assert_eq!(name("h8g7g9,swap,a1"), Some("I7 Hogetsu"));
    assert_eq!(name("h8i9f6"), Some("I13 Suisei"));
    assert_eq!(parse("free", "h8h9h11").unwrap().opening_name(), None);
}

#[test]
fn random_openings_end_with_white_to_move_and_read_back_at_every_step() {
    for rule in &OpeningRule::NAMES[1..] {
        for seed in 0..20 {
            let size = ["9", "15", "20"][seed as usize % 3];
            let rules =
                rules::read::<Position>(&[("opening-rule", *rule), ("size", size)]).unwrap();
            let mut position = Position::start(&rules);
            let mut record = Record::new(position.clone());
            for step in 0.. {
                if position.prompt().is_none() {
                    break;
                }
                let moves = position.moves();
                let mv = moves[derive_seed(seed, step) as usize % moves.len()];
                position.play(record.main.push(mv).mv).unwrap();
                assert_eq!(Position::parse(&position.to_string(), &rules).unwrap(), position);
            }
            assert_eq!(position.turn(), Side::Second);
            assert_eq!(position.moves(), position.free().moves());

            record.main.push(position.moves()[0]);
            let stones = to_stones(record.clone());
            assert_eq!(stones.opening, position.stones().count());
            let text = sgf::write(&stones);
            let read = sgf::Reader::new(text.as_bytes(), None).next().unwrap().unwrap();
            assert!(to_decisions(&read).unwrap().main.moves().eq(record.main.moves()), "{text}");
        }
    }
}
