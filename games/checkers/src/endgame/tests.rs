//! Tests of the built-in tables, and of how they choose moves.

use std::path::Path;

use super::build::{Job, Resources, build};
use super::proof::prove;
use super::storage::{BUILT_IN_PIECES, TableFolder, bundle};
use super::verify::verify;
use super::*;
use crate::board::Board;
use crate::{Move, Position};
use trilude_core::{Game, Score, Side};

/// The slowest win with three pieces: Black needs 33 plies to convert.
fn slow_win() -> Position {
    let file = Tables::default();
    let slices =
        Slice::all(3, 2).into_iter().map(|slice| file.files.file(slice, Kind::Wdl).unwrap());
    let mut tallies = slices.flat_map(|file| file.summary.tallies.clone());
    position(&tallies.find(|tally| tally.longest_mtc == 33).unwrap().longest.unwrap())
}

fn position(fen: &str) -> Position {
    Position::parse(fen, &()).unwrap()
}

fn build_in(folder: &Path, pieces: u8, resources: Resources) -> Vec<Job> {
    let jobs: Vec<Job> = Slice::all(pieces, pieces).into_iter().map(Job::new).collect();
    build(folder, &jobs, resources, &|_, _| {}).unwrap();
    jobs
}

const AMPLE: Resources = Resources { threads: 2, memory: 1 << 30 };

fn best_move(tables: &Tables, position: &Position) -> Move {
    let advice = tables.advise(position, &position.moves(), &|| false).unwrap();
    assert!(advice.settled, "{position}");
    advice.lines[0].moves[0]
}

/// Every 97th entry of the slices with this many pieces.
fn boards(pieces: u8) -> impl Iterator<Item = Board> {
    let slices =
        Slice::all(pieces, pieces).into_iter().filter(move |slice| slice.pieces() == pieces);
    slices.flat_map(|slice| slice.boards((0..slice.entries()).step_by(97)))
}

#[test]
fn the_built_in_tables_are_what_the_builder_makes() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = build_in(folder.path(), BUILT_IN_PIECES, AMPLE);
    assert_eq!(verify(folder.path(), &jobs, AMPLE, 2000, &|_, _| {}), [""; 0]);
    let rebuilt = bundle(folder.path()).unwrap();
    if rebuilt != include_bytes!("../../assets/checkers-endgames.bin") {
        let path = folder.keep().join("checkers-endgames.bin");
        std::fs::write(&path, rebuilt).unwrap();
        panic!("they differ: if that is meant, copy {} to assets/", path.display());
    }
}

#[test]
fn tables_built_with_no_memory_to_spare_agree_with_the_move_generator_everywhere() {
    let folder = tempfile::tempdir().unwrap();
    let jobs = build_in(folder.path(), 3, Resources { threads: 1, memory: 0 });
    assert_eq!(verify(folder.path(), &jobs, AMPLE, u64::MAX, &|_, _| {}), [""; 0]);
}

#[test]
fn the_leaf_probe_agrees_with_the_full_one_unless_a_capture_is_pending() {
    let tables = Tables::default();
    for board in boards(4) {
        let expected = tables.wdl(&board).ok().filter(|_| !board.has_capture());
        assert_eq!(tables.peek(&board, false), expected, "{board}");
    }
}

#[test]
fn best_play_brings_the_mtc_down_by_one_a_ply_and_wins() {
    let tables = Tables::default();
    let mut position = slow_win();
    for mtc in (1..=33).rev() {
        assert_eq!(tables.value(position.board()).unwrap().mtc, Some(mtc));
        position.play(best_move(&tables, &position)).unwrap();
    }
    while position.outcome().is_none() {
        position.play(best_move(&tables, &position)).unwrap();
    }
    assert_eq!(position.outcome().unwrap().winner, Some(Side::First));
}

#[test]
fn wdl_alone_plays_as_well() {
    let folder = tempfile::tempdir().unwrap();
    for job in build_in(folder.path(), 3, AMPLE) {
        std::fs::remove_file(Kind::Mtc.path(folder.path(), job.slice)).unwrap();
    }
    let (bare, position) = (Tables::new(TableFolder::new(folder.path()), 3, 1), slow_win());
    assert_eq!(bare.value(position.board()), Ok(Value { wdl: Wdl::Win, mtc: None }));
    let advice = bare.advise(&position, &position.moves(), &|| false).unwrap();
    assert_eq!(advice.lines[0].score, Score::TableWin(Some(33)));
    assert_eq!(advice.lines[0].moves.len(), 33);
    assert_eq!(bare.take_warnings(), [""; 0]);
}

#[test]
fn a_win_too_slow_for_the_counter_is_pressed_but_not_adjudicated() {
    let tables = Tables::default();
    let mut position = slow_win();
    assert_eq!(tables.adjudicate(&position).unwrap().winner, Some(Side::First));
    // Both sides dawdle, with the slowest king steps that keep the result and repeat nothing.
    let is_late =
        |position: &Position| tables.value(position.board()).unwrap().is_too_slow(position);
    while !is_late(&position) || position.turn() == Side::Second {
        let board = *position.board();
        let ranked = tables.rank(&position, &position.moves()).unwrap();
        let is_new = |mv| position.earlier_boards().all(|old| old != board.after(mv));
        let steps = ranked.iter().filter(|step| step.value.wdl == ranked[0].value.wdl);
        let step =
            steps.max_by_key(|step| (!board.converts(step.mv), is_new(step.mv), step.value.mtc));
        position.play(step.unwrap().mv).unwrap();
    }
    assert_eq!(tables.adjudicate(&position), None);
    let before = tables.value(position.board()).unwrap().mtc.unwrap();
    position.play(best_move(&tables, &position)).unwrap();
    assert_eq!(tables.value(position.board()), Ok(Value { wdl: Wdl::Loss, mtc: Some(before - 1) }));
}

#[test]
fn a_draw_leaves_the_opponent_the_most_losing_replies() {
    let tables = Tables::default();
    let traps = |board: Board| {
        board.moves().into_iter().filter(|&mv| tables.wdl(&board.after(mv)) == Ok(Wdl::Win)).count()
    };
    let mut found = 0;
    for board in boards(4).filter(|board| tables.wdl(board) == Ok(Wdl::Draw)).step_by(20) {
        let drawn = board.moves().into_iter().map(|mv| board.after(mv));
        let most = drawn.filter(|next| tables.wdl(next) == Ok(Wdl::Draw)).map(traps).max();
        let chosen = board.after(best_move(&tables, &Position::new(board)));
        assert_eq!((tables.wdl(&chosen), Some(traps(chosen))), (Ok(Wdl::Draw), most), "{board}");
        found += traps(chosen);
    }
    assert!(found > 100);
}

#[test]
fn what_a_search_into_smaller_tables_proves_is_true() {
    let (all, few) =
        (Tables::default(), Tables::new(TableFolder::with_built_in(Path::new("")), 3, 1));
    let mut proved = 0;
    for board in boards(4).step_by(400) {
        let proof = prove(&few, crate::eval::Network::embedded(), &board, &|| true).unwrap();
        assert!((proof.at_least..=proof.at_most).contains(&all.wdl(&board).unwrap()), "{board}");
        proved += usize::from(proof.line.len() > 1);
    }
    assert!(proved > 10);
}
