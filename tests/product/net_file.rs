//! The option `NetFile`: other nets play without a rebuild.

use std::fs;

use tempfile::TempDir;
use trilude::{Engine, Game, Limits, Request};
use trilude_core::job::derive_seed;
use trilude_nn::file::NetFormat;

use crate::released::fixture;

/// `changes` are places in the shape with other sizes that can be run.
fn check<E: Engine, const N: usize>(
    format: &NetFormat<N>,
    position: &str,
    changes: &[(usize, usize)],
) {
    let position = E::Game::parse(position, &Default::default()).unwrap();
    let lines = |engine: &mut E| {
        engine.new_game();
        engine.analyse(&position, &Request::new(Limits::depth(2))).lines
    };
    let (folder, mut engine) = (TempDir::new().unwrap(), E::default());
    let load = |engine: &mut E, bytes: &[u8]| {
        let path = folder.path().join("other.net");
        fs::write(&path, bytes).unwrap();
        engine.set_option("NetFile", path.to_str().unwrap()).map_err(|error| error.to_string())
    };
    let built_in = lines(&mut engine);

    let version_1 = fs::read(fixture(&format!("{}.net", E::Game::NAME))).unwrap();
    load(&mut engine, &version_1).unwrap();
    let released = lines(&mut engine);
    let (mut shape, weights) = format.read(&version_1).unwrap();
    load(&mut engine, &format.write(shape, weights)).unwrap();
    assert_eq!(lines(&mut engine), released);

    changes.iter().for_each(|&(place, size)| shape[place] = size);
    let weights = (0..(format.count)(shape) as u64).map(|at| derive_seed(1, at) as i16 >> 7);
    load(&mut engine, &format.write(shape, weights)).unwrap();
    let other = lines(&mut engine);
    assert_ne!(other, released);

    shape[changes[0].0] = 100;
    let refusal = load(&mut engine, &format.write(shape, [])).unwrap_err();
    assert!(refusal.contains("has 100 ") && refusal.contains("runs multiples of"), "{refusal}");
    assert!(load(&mut engine, b"text").unwrap_err().contains("it is not a Trilude"));
    assert!(engine.set_option("NetFile", folder.path().to_str().unwrap()).is_err());
    assert_eq!(lines(&mut engine), other);

    engine.set_option("NetFile", "").unwrap();
    assert_eq!(lines(&mut engine), built_in);
}

#[test]
fn checkers_plays_with_another_net() {
    let format = &trilude_checkers::eval::network::FORMAT;
    check::<trilude::checkers::Engine, _>(format, "startpos", &[(1, 384), (2, 24)]);
}

#[test]
fn a_checkers_net_of_version_2_opens_with_no_patterns() {
    let format = &trilude_checkers::eval::network::FORMAT;
    let read = |name| format.read(&fs::read(fixture(name)).unwrap()).unwrap();
    let (shape, weights) = read("../checkers-v2.net");
    assert_eq!(shape, [128, 256, 16, 4, 0, 0]);
    assert!(weights == read("checkers.net").1);
}

#[test]
fn gomoku_plays_with_another_net() {
    let format = &trilude_gomoku::net::file::FORMAT;
    check::<trilude::gomoku::Engine, _>(format, "h8i9j10", &[(3, 128), (4, 64), (6, 128), (7, 64)]);
}

#[test]
fn a_gomoku_net_of_version_2_opens_with_nothing_mixed() {
    let format = &trilude_gomoku::net::file::FORMAT;
    let read = |name| format.read(&fs::read(fixture(name)).unwrap()).unwrap();
    let (shape, weights) = read("../gomoku-v2.net");
    assert_eq!(shape, [6, 496, 11, 64, 32, 0, 0, 0]);
    assert!(weights == read("gomoku.net").1);
}

#[test]
fn a_gomoku_net_of_version_3_scores_as_it_did_without_regions() {
    let mut engine = trilude::gomoku::Engine::default();
    engine.set_option("NetFile", fixture("../gomoku-v3.net").to_str().unwrap()).unwrap();
    let position = Game::parse("h8i9j10h9", &Default::default()).unwrap();
    let line = engine.analyse(&position, &Request::new(Limits::depth(2))).lines.remove(0);
    assert_eq!((line.moves[0].to_string().as_str(), line.score.centi()), ("f9", 74));
}

#[test]
fn backgammon_plays_with_other_nets() {
    let format = &trilude_backgammon::engine::eval::FORMAT;
    let position = "XGID=-b----E-C---eE---c-e----B-:0:0:1:43:0:0:0:0:10";
    check::<trilude::backgammon::Engine, _>(format, position, &[(1, 96), (2, 40), (9, 64)]);
}

#[test]
fn backgammon_nets_of_version_2_have_no_outlook_and_no_cube() {
    let file = fs::read(fixture("../backgammon-v2.net")).unwrap();
    let (shape, _) = trilude_backgammon::engine::eval::FORMAT.read(&file).unwrap();
    assert_eq!(shape, [355, 32, 2, 2, 331, 32, 2, 2, 330, 32, 2, 2, 0, 0, 0]);
    let nets = trilude_backgammon::engine::eval::Nets::from_bytes(&file).unwrap();
    let verdict = nets.judge(trilude_backgammon::board::Board::START);
    assert_eq!((format!("{:.4}", verdict.chances.win).as_str(), verdict.cube), ("0.3303", None));
}

#[test]
fn backgammon_nets_of_version_3_value_a_back_game_by_their_one_contact_net() {
    let file = fs::read(fixture("../backgammon-v3.net")).unwrap();
    let (shape, _) = trilude_backgammon::engine::eval::FORMAT.read(&file).unwrap();
    assert_eq!(shape, [355, 32, 2, 2, 331, 32, 2, 2, 330, 32, 2, 2, 290, 3, 0]);
    let nets = trilude_backgammon::engine::eval::Nets::from_bytes(&file).unwrap();
    let back_game =
        trilude::backgammon::Position::parse("-c-cBCDBBB--------bbbba---", &Default::default())
            .unwrap();
    assert_eq!(format!("{:.4}", nets.evaluate(back_game.board()).win), "0.2607");
}
