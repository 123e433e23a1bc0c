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
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\n1,1,0", 3, "taken"),
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\nl,2,0\n3,3,0", 3, "l,2,0"),
        ("Piskvorky 15x15, 0:0, 0\n1,1,0\n2,\n3,3,0", 3, "\"2,\""),
    ] {
        refused(psq, GAME, bad, line, reason);
    }
}
