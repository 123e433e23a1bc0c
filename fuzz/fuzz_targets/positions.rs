//! A position on the first line and a move on each other. The first byte chooses the game.
#![no_main]

use trilude_backgammon as backgammon;
use trilude_checkers as checkers;
use trilude_core::{Game, with};
use trilude_gomoku::{self as gomoku, OpeningRule, Rule, Rules};

fn check<G: Game>(text: &str, rules: &G::Rules) {
    // A pasted position has several lines.
    let (start, moves) = text.split_once('\n').unwrap_or((text, ""));
    let Ok(mut position) = G::parse(&start.replace('\r', "\n"), rules) else { return };
    for line in moves.lines() {
        let before = position.to_string();
        if position.play_text(line).is_err() {
            assert_eq!(position.to_string(), before, "a refused move changed the position");
            break;
        }
    }
    G::parse(&position.to_string(), rules).unwrap();
    position.diagram();
    for mv in position.moves().into_iter().take(2) {
        assert_eq!(position.parse_move(&position.format_move(mv)).unwrap(), mv);
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, Ok(text))) = bytes.split_first().map(|(c, rest)| (c, str::from_utf8(rest)))
    else {
        return;
    };
    let renju = Rules::new(Rule::Renju, 15, 15).unwrap();
    let opening = |name: &str| with!(renju, opening = name.parse::<OpeningRule>().unwrap());
    match choice % 8 {
        0 => check::<checkers::Position>(text, &()),
        1 => check::<gomoku::Position>(text, &renju),
        2 => check::<gomoku::Position>(text, &Rules::new(Rule::Caro, 22, 5).unwrap()),
        3 => check::<gomoku::Position>(text, &opening("swap2")),
        4 => check::<gomoku::Position>(text, &opening("soosorv-8")),
        5 => check::<gomoku::Position>(text, &opening("taraguchi-10")),
        _ => check::<backgammon::Position>(text, &Default::default()),
    }
});
