//! The engine's answers.

use std::time::Duration;

use trilude::gomoku::{Attack, Engine, Move, Position, Prover, Rule, Rules, Verdict};
use trilude::{Analysis, Engine as _, Game, Limits, Request, Score, Side, Signals};
use trilude_core::search::{Param, Tunable};

use super::{RULES, position};

const MIDDLE_GAME: &str = "h8i9j10h9g9i7i8j8";

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::default();
    options.iter().for_each(|(name, value)| engine.set_option(name, value).unwrap());
    engine
}

fn analyse(position: &Position, limits: Limits) -> Analysis<Move> {
    Engine::default().analyse(position, &Request::new(limits))
}

fn best(rule: Rule, text: &str) -> (String, Score) {
    let line = analyse(&position(rule, text), Limits::nodes(5000)).lines.remove(0);
    (line.moves[0].to_string(), line.score)
}

/// Plays a game out, checking every line, and returns its winner.
fn play_out(mut position: Position, engines: &mut [Engine; 2], nodes: u64) -> Option<Side> {
    while position.outcome().is_none() {
        let analysis = engines[position.turn().index()]
            .analyse(&position, &Request::new(Limits::nodes(nodes)));
        let line = &analysis.lines[0].moves;
        assert_eq!(position.format_line(line).len(), line.len(), "{position:?}: {line:?}");
        position.play(line[0]).unwrap();
    }
    position.outcome().unwrap().winner
}

#[test]
fn mirror_images_of_a_move_have_one_score_and_mirrored_lines() {
    let mut request = Request::new(Limits::nodes(20_000));
    request.lines = 8;
    let lines = Engine::default().analyse(&position(Rule::Freestyle, "h8h9h6h10"), &request).lines;
    let mirrored = |a: &Move, b: &Move| (a.x() + b.x(), a.y()) == (14, b.y());
    let off_axis: Vec<_> = lines[..7].iter().filter(|line| line.moves[0].x() != 7).collect();
    assert!(off_axis.len() >= 2);
    for line in off_axis {
        let twin = lines.iter().find(|twin| mirrored(&twin.moves[0], &line.moves[0])).unwrap();
        assert_eq!((twin.score, twin.moves.len()), (line.score, line.moves.len()));
        assert!(twin.moves.iter().zip(&line.moves).all(|(a, b)| mirrored(a, b)));
    }
}

#[test]
fn it_makes_five_rather_than_block() {
    for rule in RULES {
        assert_eq!(best(rule, "b:a1,a2,a3,a4:h5,h6,h7,h8"), ("a5".into(), Score::Win(1)));
    }
}

#[test]
fn the_gap_in_a_six_is_a_threat_only_in_freestyle() {
    let text = "w:c8,d8,e8,g8,h8:b8,i8,k1,k2,k3,l2,m2";
    assert_eq!(best(Rule::Freestyle, text).0, "f8");
    assert_ne!(best(Rule::Standard, text).0, "f8");
}

#[test]
fn when_the_only_block_is_forbidden_it_still_plays_a_legal_move() {
    let lost = position(Rule::Renju, "h8g6f6g5f7g4h7g3g2a1");
    let analysis = analyse(&lost, Limits::default());
    assert_eq!(analysis.lines[0].score, Score::Loss(2));
    assert!(lost.moves().contains(&analysis.best_move().unwrap()));
    assert!(analysis.nodes < 1000);
}

#[test]
fn white_wins_by_forcing_black_onto_a_forbidden_point() {
    assert_eq!(best(Rule::Renju, "w:h8,f6,f7,h7,g2:g6,g5,g4").1, Score::Win(3));
}

/// Black's last move allows a win that takes several unlikely threats in a row.
#[test]
fn it_neither_misses_nor_allows_a_win_that_the_prover_finds_at_once() {
    let limits = Limits::nodes(20_000);
    for (before, last) in [
        ("k4m3h1m5l5j3j6k3", "l3"),
        ("d2c2b3b2e2b4a3e4f5g5f6f7g7d5g8c6b7f4g4e5d6e8f9c8c5d8b8c10", "d9"),
        ("g6f2l2d4f4d5e3g5e5d6d7e4c6f7e6e8i5f8c8f5f9e7c5c7d8h8g9g2h2h7h9e9g7h4h5j5g8g10", "i3"),
    ] {
        let after = analyse(&position(Rule::Renju, &format!("{before}{last}")), limits);
        assert!(matches!(after.lines[0].score, Score::Win(_)), "{before}{last}");

        let mut game = position(Rule::Renju, before);
        game.play(analyse(&game, limits).best_move().unwrap()).unwrap();
        let (quick, signals) = (Limits::nodes(500), Signals::default());
        let verdict = Prover::default().solve(&game, Attack::Vct, &quick, &signals).verdict;
        assert!(!matches!(verdict, Verdict::Win(_)), "{game:?}");
    }
}

#[test]
fn in_caro_a_five_can_be_closed_from_afar() {
    let request = {
        let mut request = Request::new(Limits::depth(2));
        request.lines = 3;
        request
    };
    let analysis =
        Engine::default().analyse(&position(Rule::Caro, "w:c8,d8,e8,f8:b8,c9,k3"), &request);
    let mut saving: Vec<_> =
        analysis.lines[..2].iter().map(|line| line.moves[0].to_string()).collect();
    saving.sort();
    assert_eq!((saving, analysis.lines[2].score), (vec!["g8".into(), "h8".into()], Score::Loss(2)));
}

#[test]
fn a_forced_move_is_played_without_using_the_clock() {
    let analysis = analyse(
        &position(Rule::Freestyle, "w:c8,d8,e8,f8:b8,c9,k3"),
        Limits::move_time(Duration::from_secs(60)),
    );
    assert_eq!((analysis.best_move(), analysis.depth), ("g8".parse().ok(), 1));
}

#[test]
fn without_the_winning_moves_it_plays_the_best_of_the_rest() {
    let game = position(Rule::Freestyle, "b:a1,a2,a3,a4:h5,h6,h7,o1");
    let mut request = Request::new(Limits::nodes(3000));
    request.only = game.moves();
    request.only.retain(|mv| mv.to_string() != "a5");
    let line = Engine::default().analyse(&game, &request).lines.remove(0);
    assert!(request.only.contains(&line.moves[0]));
    assert_ne!(line.score, Score::Win(1));

    request.only = vec!["o15".parse().unwrap()];
    assert_eq!(Engine::default().analyse(&game, &request).best_move(), Some(request.only[0]));
}

#[test]
fn every_move_can_be_ranked() {
    let game = position(Rule::Renju, MIDDLE_GAME);
    let mut request = Request::new(Limits::depth(2));
    request.lines = usize::MAX;
    let lines = Engine::default().analyse(&game, &request).lines;
    assert!(lines.is_sorted_by_key(|line| -line.score.centi()));
    let mut moves: Vec<_> = lines.iter().map(|line| line.moves[0]).collect();
    moves.sort();
    assert_eq!(moves, game.moves());
}

#[test]
fn a_node_limited_search_repeats_after_a_new_game() {
    let (mut engine, game) = (Engine::default(), position(Rule::Standard, MIDDLE_GAME));
    let [first, second] = [(); 2].map(|()| {
        engine.new_game();
        let analysis = engine.analyse(&game, &Request::new(Limits::nodes(10_000)));
        (analysis.lines, analysis.nodes)
    });
    assert_eq!(first, second);
}

#[test]
fn a_search_that_is_stopped_before_it_starts_still_wins_or_blocks() {
    let signals = Signals::default();
    signals.stop();
    for (text, mv) in [("b:a1,a2,a3,a4:h5,h6,h7,h8", "a5"), ("w:c8,d8,e8,f8:b8,c9,k3", "g8")] {
        let game = position(Rule::Freestyle, text);
        let analysis = engine(&[("Threads", "2")]).search(
            &game,
            &Request::new(Limits::default()),
            &signals,
            &mut |_| {},
        );
        assert_eq!(analysis.best_move(), mv.parse().ok());
    }
}

#[test]
fn a_finished_game_has_no_move() {
    assert_eq!(
        analyse(&position(Rule::Freestyle, "a1b1a2b2a3b3a4b4a5"), Limits::default()).lines,
        []
    );
}

#[test]
fn it_plays_whole_games_under_every_rule_on_every_size() {
    let mut engines = [engine(&[("Hash", "1")]), engine(&[("Hash", "1"), ("Threads", "2")])];
    for size in 5..=22 {
        for rule in RULES {
            let start = Position::start(&Rules::new(rule, size, size).unwrap());
            let first = engines[0].analyse(&start, &Request::new(Limits::nodes(20))).best_move();
            assert!(start.moves().contains(&first.unwrap()));
        }
        let rules = Rules::new(RULES[size % RULES.len()], size, 5 + size * 7 % 18).unwrap();
        play_out(Position::start(&rules), &mut engines, 40);
    }
}

#[test]
fn full_strength_beats_a_beginner_with_either_colour() {
    let mut engines = [engine(&[]), engine(&[("Level", "beginner")])];
    for strong in [Side::First, Side::Second] {
        assert_eq!(play_out(position(Rule::Freestyle, "h8i9"), &mut engines, 2000), Some(strong));
        engines.reverse();
    }
}

#[test]
fn tuned_numbers_change_the_search_and_every_extreme_plays() {
    let (start, request) = (position(Rule::Renju, MIDDLE_GAME), Request::new(Limits::nodes(5000)));
    let tuned = |pick: fn(&Param) -> i32| {
        let mut engine = Engine::default();
        engine.tune(&Engine::PARAMS.iter().map(pick).collect::<Vec<_>>()).unwrap();
        let lines = engine.analyse(&start, &request).lines;
        assert_eq!(start.format_line(&lines[0].moves).len(), lines[0].moves.len());
        lines
    };
    let usual = Engine::default().analyse(&start, &request).lines;
    assert_eq!(tuned(|param| param.default), usual);
    assert_ne!(tuned(|param| param.min), usual);
    assert_ne!(tuned(|param| param.max), usual);
}
