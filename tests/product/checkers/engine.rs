//! The search, through the library.

use std::time::Duration;

use trilude::checkers::{Engine, Move, Position};
use trilude::{Analysis, Clock, Engine as _, Game as _, Limits, Request, Score, Side, Signals};

use super::{after, position};

fn engine(options: &[(&str, &str)]) -> Engine {
    let mut engine = Engine::default();
    for (name, value) in [("Hash", "2")].iter().chain(options) {
        engine.set_option(name, value).unwrap();
    }
    engine
}

fn nodes(nodes: u64) -> Request<Move> {
    Request::new(Limits::nodes(nodes))
}

fn assert_legal(position: &Position, analysis: &Analysis<Move>) {
    assert!(!analysis.lines.is_empty());
    for line in &analysis.lines {
        assert_eq!(position.format_line(&line.moves).len(), line.moves.len(), "{position}");
    }
}

/// The winner of a game between these engines, Black's first.
fn play_out(
    mut position: Position,
    mut engines: [Engine; 2],
    request: &Request<Move>,
) -> Option<Side> {
    loop {
        if let Some(outcome) = position.outcome() {
            return outcome.winner;
        }
        let analysis = engines[position.turn().index()].analyse(&position, request);
        assert_legal(&position, &analysis);
        position.play(analysis.best_move().unwrap()).unwrap();
    }
}

#[test]
fn a_node_limited_search_repeats_after_a_new_game() {
    let (mut engine, start) = (engine(&[]), Position::start(&()));
    let first = engine.analyse(&start, &nodes(30_000));
    engine.new_game();
    let second = engine.analyse(&start, &nodes(30_000));
    assert_eq!((first.lines, first.nodes), (second.lines, second.nodes));
}

#[test]
fn contempt_favours_either_mover_and_only_on_a_clock() {
    let mut on_a_clock = nodes(3000);
    on_a_clock.limits.clock = Some(Clock::new(Duration::from_secs(9999), Duration::ZERO));
    for position in ["", "11-15"].map(|moves| after("B:W21-32:B1-12", moves)) {
        let scores = |request| {
            ["-200", "0", "200"].map(|contempt| {
                engine(&[("Contempt", contempt)]).analyse(&position, request).lines[0].score.centi()
            })
        };
        let [wary, plain, bold] = scores(&on_a_clock);
        assert!(wary < plain && plain < bold, "{wary} {plain} {bold}");
        assert_eq!(scores(&nodes(3000)), [plain; 3]);
    }
}

#[test]
fn a_forced_win_ends_an_unlimited_search_with_its_distance() {
    let position = position("B:W19,26:BK10,K11");
    let mut engine = engine(&[("TablePieces", "0")]);
    let analysis = engine.analyse(&position, &Request::new(Limits::default()));
    let Score::Win(plies) = analysis.lines[0].score else { panic!("{analysis:?}") };
    assert_eq!(plies as usize, analysis.lines[0].moves.len());
}

#[test]
fn every_move_gets_a_score_on_any_number_of_threads() {
    let start = Position::start(&());
    for threads in ["1", "3"] {
        let mut request = nodes(30_000);
        request.lines = usize::MAX;
        let analysis = engine(&[("Threads", threads)]).analyse(&start, &request);
        assert_legal(&start, &analysis);
        assert!(analysis.lines.is_sorted_by_key(|line| -line.score.centi()));
        let firsts: Vec<_> = analysis.lines.iter().map(|line| line.moves[0]).collect();
        assert!(firsts.len() == 7 && start.moves().iter().all(|mv| firsts.contains(mv)));
    }
}

#[test]
fn only_the_allowed_moves_are_played_even_from_book_or_tables() {
    for fen in ["startpos", "W:WK23,K27:B12,K28"] {
        let position = position(fen);
        for mv in position.moves() {
            let mut request = nodes(500);
            request.only = vec![mv];
            let analysis = engine(&[("OwnBook", "true")]).analyse(&position, &request);
            assert_eq!(analysis.best_move(), Some(mv));
        }
    }
}

#[test]
fn there_is_a_move_however_soon_the_search_ends_and_none_once_the_game_has() {
    let (start, stopped) = (Position::start(&()), Signals::default());
    stopped.stop();
    let unlimited = Request::new(Limits::default());
    assert_legal(&start, &engine(&[]).search(&start, &unlimited, &stopped, &mut |_| {}));
    for limits in [Limits::nodes(0), Limits::depth(0), Limits::move_time(Duration::ZERO)] {
        assert_legal(&start, &engine(&[]).analyse(&start, &Request::new(limits)));
    }
    assert!(engine(&[]).analyse(&position("B:W5,6,10:B1"), &unlimited).lines.is_empty());
}

#[test]
fn the_weaker_side_repeats_the_position() {
    let position = after("W:WK28,K29,K30,K31:BK1", "28-32 1-5 32-28 5-1 28-32 1-5 32-28");
    let analysis = engine(&[("TablePieces", "0")]).analyse(&position, &nodes(5000));
    assert_eq!(position.format_move(analysis.lines[0].moves[0]), "5-1");
    assert_eq!(analysis.lines[0].score, Score::Centi(0));
}

#[test]
fn first_position_is_won_against_the_best_defence() {
    let winner = play_out(position("W:WK23,K27:B12,K28"), [engine(&[]), engine(&[])], &nodes(100));
    assert_eq!(winner, Some(Side::Second));
}

#[test]
fn each_level_outscores_the_one_below() {
    for pair in ["beginner", "casual", "club", "expert"].windows(2) {
        let lead = |seed: usize| {
            let level = |side: usize| {
                engine(&[("Level", pair[side ^ (seed % 2)]), ("Seed", &seed.to_string())])
            };
            let winner = play_out(Position::start(&()), [level(0), level(1)], &nodes(20_000));
            winner.map_or(0, |side| if side.index() == seed % 2 { -1 } else { 1 })
        };
        assert!((0..4).map(lead).sum::<i32>() > 0, "{pair:?}");
    }
}
