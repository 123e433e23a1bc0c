//! Gomoku's hot paths: making moves, the net, and the whole search.

use std::hint::black_box;
use std::sync::Arc;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use trilude_core::{Engine as _, Game, Limits, Request};
use trilude_gomoku::board::Board;
use trilude_gomoku::net::{Accumulator, Danger, Net, Network};
use trilude_gomoku::{Engine, Position, Rule, Rules};

const MIDDLE_GAME: &str = "h8i9j10h9g9i7i8j8h10k9l10i10f8i11";
const SEARCH_NODES: u64 = 20_000;

fn middle_game(rule: Rule) -> Position {
    Position::parse(MIDDLE_GAME, &Rules::new(rule, 15, 15).unwrap()).unwrap()
}

fn moves(criterion: &mut Criterion) {
    let mut board = Board::new(&middle_game(Rule::Freestyle));
    let mut net =
        Accumulator::new(Arc::new(Network::new(&Net::embedded(), Rule::Freestyle)), &board);
    let mut moves: Vec<_> = board.neighbourhood().into_iter().map(|mv| (mv, 0)).collect();
    let mut group = criterion.benchmark_group("gomoku/move");
    group.throughput(Throughput::Elements(moves.len() as u64));
    for (name, evaluates) in [("make and undo", false), ("make, evaluate and undo", true)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                for &(mv, _) in &moves {
                    board.make(mv);
                    black_box(evaluates.then(|| net.evaluate(&board)));
                    board.undo();
                }
            })
        });
    }
    group.bench_function("rank", |bencher| {
        bencher.iter(|| net.rank(&board, Danger::None, black_box(&mut moves)))
    });
}

fn search(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("gomoku/search");
    group.throughput(Throughput::Elements(SEARCH_NODES));
    for rule in [Rule::Freestyle, Rule::Renju, Rule::Caro] {
        let (position, mut engine) = (middle_game(rule), Engine::default());
        engine.set_option("Hash", "1").unwrap();
        group.bench_function(rule.to_string(), |bencher| {
            bencher.iter(|| {
                engine.new_game();
                engine.analyse(&position, &Request::new(Limits::nodes(SEARCH_NODES)))
            })
        });
    }
}

criterion_group!(benches, moves, search);
criterion_main!(benches);
