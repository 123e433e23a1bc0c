//! Benchmarks of backgammon play generation, evaluation and search.

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use trilude_backgammon::board::{Board, Dice};
use trilude_backgammon::engine::eval::{Chances, Nets, Turn};
use trilude_backgammon::{Engine, Position, Rules};
use trilude_core::job::derive_seed;
use trilude_core::{Engine as _, Game as _, Limits, Request};

const MIDDLE_GAME: &str = "XGID=-a--a-E-CAA-dC--ac-e----B-:0:0:1:43:0:0:0:0:10";
const TURNS: u64 = 1000;

/// The turns with contact of some games that the nets play.
fn turns(nets: &Nets) -> Vec<(Board, Dice)> {
    let mut board = Board::START;
    let play = |number| {
        let turn = (board, Dice::from_random(derive_seed(1, number)));
        let after = Turn::new(nets, board).best(turn.1, Chances::equity).after;
        board = if after.has_contact() { after.flip() } else { Board::START };
        turn
    };
    (0..TURNS).map(play).collect()
}

fn benchmarks(criterion: &mut Criterion) {
    let nets = Nets::embedded();
    let turns = turns(nets);
    let plays = turns.iter().map(|&(board, dice)| board.plays(dice).len() as u64).sum();
    let mut group = criterion.benchmark_group("backgammon");
    let mut each_turn = |name: &str, elements: u64, work: &dyn Fn(Board, Dice)| {
        group.throughput(Throughput::Elements(elements));
        group.bench_function(name, |bencher| {
            bencher.iter(|| turns.iter().for_each(|&(board, dice)| work(board, dice)));
        });
    };
    each_turn("generate", plays, &|board, dice| {
        board.for_each_play(dice, |play, after| _ = black_box((play, after)));
    });
    each_turn("evaluate/from scratch", TURNS, &|board, _| _ = black_box(nets.evaluate(board)));
    each_turn("evaluate/every play", plays, &|board, dice| {
        let mut turn = Turn::new(nets, board);
        board.for_each_play(dice, |play, after| _ = black_box(turn.evaluate(play, after)));
    });
    each_turn("evaluate/screened", plays, &|board, dice| {
        black_box(Turn::new(nets, board).best(dice, Chances::equity));
    });

    let position = Position::parse(MIDDLE_GAME, &Rules::default()).expect("the XGID is right");
    let mut engine = Engine::default();
    let mut search = || {
        engine.new_game();
        engine.analyse(&position, &Request::new(Limits::depth(3))).nodes
    };
    group.throughput(Throughput::Elements(search()));
    group.bench_function("search", |bencher| bencher.iter(&mut search));
    group.finish();
}

criterion_group!(benches, benchmarks);
criterion_main!(benches);
