use trilude::Side;
use trilude_gomoku::Rule;
use trilude_gomoku::records::{Record, psq::Reader};

use crate::round_trip::psq;

use super::{clean, refused};

pub const GAME: &str =
    "Piskvorky 20x15, 11:11, 0\r\n20,15,0\r\n1,1,250\r\nOne.zip\r\nTwo 2\r\n-1\r\n0,renju\r\n";

#[test]
fn size_times_names_and_rule_are_kept() {
    assert_eq!(clean(psq, GAME), GAME);
}

#[test]
fn other_spellings_are_read() {
    let typed =
        "Round 1\n\npiskvorky 20x15, 7:7, 1\n20;15\n\n 1, 1, 250\nTwo 2\nOne.zip\n0\n2,Renju";
    assert_eq!(clean(psq, typed), GAME);
}

#[test]
fn a_bad_game_is_reported_at_its_line_and_the_rest_are_read() {
    for (bad, line, reason) in [
        ("Piskvorky\n1,1,0", 1, "15x15"),
        ("Piskvorky 50x50, 0:0, 0\n1,1,0", 1, "5 to 22"),
        ("Piskvorky 15x15, 0:0, 0\n0,1,0\n2,2,0", 2, "from 1 to 15"),
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\n1,1,0\n2,2,0", 3, "taken"),
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\nl,2,0\n3,3,0", 3, "l,2,0"),
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\n2,\n3,3,0", 3, "\"2,\""),
    ] {
        refused(psq, GAME, bad, line, reason);
    }
}

fn read(text: &str, rule: Option<Rule>) -> Result<Record, String> {
    Reader::new(text.as_bytes(), rule).next().unwrap().map_err(|error| error.to_string())
}

#[test]
fn rec_names_its_players_first_and_counts_from_zero() {
    let record = read("Round 2\n\nAnn\n7th brain\n0,0,5\n19,18,0\n", None).unwrap();
    assert_eq!(record.players, ["Ann", "7th brain"]);
    assert_eq!(format!("{:?}", record.main.moves().collect::<Vec<_>>()), "[a1, t19]");
    assert!(read("Ann\nBob\n20,0,5\n1,1,1", None).unwrap_err().contains("from 0 to 19"));
}

#[test]
fn play_past_an_overline_shows_the_rule_unless_one_is_given() {
    let black = [(1, 1), (1, 2), (1, 3), (1, 5), (1, 6), (1, 4), (9, 9)];
    let pair = |(x, y): (u8, u8)| format!("{x},{y},1\n{},{},1\n", 2 * y.min(7), 10 + x.min(2));
    let game = format!("Piskvorky 20x20, 0:0, 0\n{}", black.map(pair).concat());
    let record = read(&game, None).unwrap();
    assert_eq!((record.start.rules().rule, record.warnings.len()), (Rule::Standard, 1));
    assert!(read(&game, Some(Rule::Freestyle)).unwrap_err().contains("the game is over"));
}

#[test]
fn a_referees_opening_and_forfeit_are_seen() {
    for illegal in ["8,8", "16,3", "0,-1"] {
        let game =
            format!("Piskvorky 15x15, 0:0, 0\n8,8,0\n7,7,0\n6,6,9\n5,5,0\n{illegal},3\nA\nB");
        let record = read(&game, None).unwrap();
        assert_eq!((record.main.steps.len(), record.opening), (4, 2));
        assert_eq!(record.result.unwrap().winner, Some(Side::Second));
    }
}
