//! Moves, notation and the ends of games.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use trilude::checkers::Position;
use trilude::{Game as _, Side};

use super::{after, position};
use crate::support::run::json;

fn moves(fen: &str) -> Vec<String> {
    let position = position(fen);
    position.moves().into_iter().map(|mv| position.format_move(mv)).collect()
}

fn refusal(fen: &str, mv: &str) -> String {
    position(fen).parse_move(mv).unwrap_err().to_string()
}

#[test]
fn a_man_stops_where_it_is_crowned() {
    assert_eq!(moves("B:W26,27:B22"), ["22x31"]);
    assert_eq!(after("B:W26,27:B22", "22x31").to_string(), "W:W27:BK31");
}

#[test]
fn an_ambiguous_capture_is_written_in_full_and_never_guessed() {
    let fen = "B:W6,7,14,15:B2";
    assert_eq!(moves(fen), ["2x9x18", "2x11x18"]);
    assert!(refusal(fen, "2x18").contains("2x9x18 or 2x11x18"));
    assert_eq!(after(fen, "2x11x18").to_string(), "W:W6,14:B18");
}

#[test]
fn a_loop_is_one_move_in_either_direction() {
    let fen = "B:W6,7,14,15,32:BK2";
    assert_eq!(moves(fen), ["2x9x18x11x2"]);
    for mv in ["2x9x18x11x2", "2x11x18x9x2", "2x2"] {
        assert_eq!(after(fen, mv).to_string(), "W:W32:BK2");
    }
}

#[test]
fn captures_are_read_as_books_write_them_but_not_in_part() {
    let fen = "B:W6,14,22:B1";
    for mv in ["1x26", "1-26", "01:26", "1x10x17x26", "1-10-17-26"] {
        assert_eq!(after(fen, mv).to_string(), "W:W:B26");
    }
    for mv in ["1x10", "1x10x26", "1-5"] {
        assert!(refusal(fen, mv).contains("a capture is due: 1x26"));
    }
}

#[test]
fn fens_are_read_in_all_their_forms() {
    assert_eq!(position("B:WK1:B").outcome().unwrap().winner, Some(Side::Second));
    for fen in ["B:W21-32:B1-12", "b:b1-12:w21-32.", " ?: W21-28, 29-32 :B01-12 ", "StartPos"] {
        assert_eq!(position(fen), Position::start(&()));
    }
}

#[test]
fn a_bad_fen_is_refused_with_its_cause() {
    for (fen, cause) in [
        ("W:WK4,WK5,33:B4", "\"WK5\""),
        ("W:W33:B4", "1 to 32"),
        ("W:W4:B29", "square 4 holds a man on its crowning row"),
        ("W:W9:B9", "square 9 holds two pieces"),
        ("W:W20-32:B1", "more than 12"),
        ("W:W:B", "empty"),
        ("W:W9:W10", "one list for B"),
        ("X:W9:B10", "side to move"),
        ("", "expected a FEN"),
    ] {
        let error = Position::parse(fen, &()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_stale_move_changes_nothing() {
    let mut position = Position::start(&());
    let mv = position.play_text("11-15").unwrap();
    let before = position.clone();
    assert!(position.play(mv).is_err() && position.play_text("11-15").is_err());
    assert_eq!(position, before);
}

#[test]
fn a_blocked_side_has_lost() {
    assert!(moves("B:W5,6,10:B1").is_empty());
    assert_eq!(position("B:W5,6,10:B1").outcome().unwrap().winner, Some(Side::Second));
}

#[test]
fn the_third_occurrence_draws() {
    let twice = "1-5 32-28 5-1 28-32 1-5 32-28 5-1";
    let mut position = after("B:WK32:BK1", twice);
    assert_eq!(position.outcome(), None);
    position.play_text("28-32").unwrap();
    assert_eq!(position.outcome().unwrap().reason, "threefold repetition");
    assert!(position.moves().is_empty() && position.play_text("1-5").is_err());
}

#[test]
fn eighty_quiet_plies_draw_and_either_sides_man_resets_the_count() {
    assert_eq!(after("B:WK32,21:BK1", "1-5 32-28 5-1").quiet_plies(), 3);
    assert_eq!(after("B:WK32,21:BK1", "1-5 32-28 5-1 21-17").quiet_plies(), 0);
    let (mut position, mut seen) = (position("W:WK29,K30,K31,K32:BK1,K2,K3"), Vec::new());
    while position.outcome().is_none() {
        let board = *position.board();
        let is_fresh = |&mv: &_| !seen.contains(&board.after(mv)) && !(13..=20).contains(&mv.to());
        let fresh = position.moves().into_iter().filter(is_fresh);
        position.play(fresh.max_by_key(|&mv| board.after(mv).key()).unwrap()).unwrap();
        seen.push(*position.board());
    }
    assert_eq!((seen.len(), position.outcome().unwrap().reason), (80, "40-move rule"));
}

#[test]
fn the_perft_command_counts_both_ways_round_a_loop() {
    assert_eq!(json(&["checkers", "perft", "8"])["nodes"], 845_931);
    assert_eq!(json(&["checkers", "perft", "1", "B:W6,7,14,15:BK2"])["nodes"], 2);
    assert_eq!(json(&["checkers", "perft", "2", "--divide"])["moves"]["11-15"], 7);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn boards_and_moves_read_back(choices in prop::collection::vec(any::<usize>(), 0..150)) {
        let mut game = Position::start(&());
        for choice in choices {
            let moves = game.moves();
            prop_assert_eq!(moves.is_empty(), game.outcome().is_some());
            let Some(&mv) = moves.get(choice % moves.len().max(1)) else { break };
            prop_assert_eq!(game.parse_move(&game.format_move(mv)), Ok(mv));
            game.play(mv).unwrap();
            prop_assert_eq!(*position(&game.to_string()).board(), *game.board());
        }
    }

    #[test]
    fn only_well_formed_text_is_accepted(text in "[BW?]?:?[WB]?[0-9K,x é-]{0,9}:?[WB]?[0-9K,.-]{0,9}") {
        if let Ok(read) = Position::parse(&text, &()) {
            prop_assert_eq!(position(&read.to_string()), read);
        }
        let start = Position::start(&());
        prop_assert!(start.parse_move(&text).ok().is_none_or(|mv| start.moves().contains(&mv)));
    }
}
