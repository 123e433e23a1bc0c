//! The checkers endgame tables against independent solvers.
//!
//! The ignored tests need larger tables, and build what is absent in `TRILUDE_TABLES` or else in
//! the target folder. docs/development.md has the commands.

use std::collections::BTreeMap;

use serde_json::Value;
use trilude::checkers::{Engine, Position};
use trilude::{Engine as _, Game, Limits, Request};
use trilude_checkers::endgame::{Slice, Tables, Wdl};
use trilude_core::job::derive_seed;

use crate::{data, run};

const STRICKLAND: &str = "W:W28,K13,K14,K17:BK16,K22,K26";
const RULE_PLIES: u32 = 80;

/// A folder of tables.
struct Folder(String);

impl Folder {
    fn large(build: &str) -> Self {
        static ONE_BUILD_AT_A_TIME: std::sync::Mutex<()> = std::sync::Mutex::new(());
        let _turn = ONE_BUILD_AT_A_TIME.lock();
        let default = concat!(env!("CARGO_TARGET_TMPDIR"), "/large-tables");
        Self::built(&std::env::var("TRILUDE_TABLES").unwrap_or(default.into()), build)
    }

    fn built(path: &str, build: &str) -> Self {
        let folder = Self(path.into());
        folder.ask(&format!("tables build {build}"), "");
        folder
    }

    fn ask(&self, command: &str, input: &str) -> Vec<Value> {
        let args = ["checkers", "--tables", &self.0].into_iter().chain(command.split(' '));
        run::json_lines(&args.collect::<Vec<_>>(), input)
    }

    fn engine(&self) -> Engine {
        let mut engine = Engine::default();
        engine.set_option("Tables", &self.0).unwrap();
        engine
    }

    /// Compares the counts of up to `pieces` pieces, `side` a side. Returns the rows compared.
    fn check_counts(&self, pieces: u64, side: u64) -> usize {
        const COUNTS: [&str; 4] = ["positions", "wins", "draws", "losses"];
        const MATERIAL: [&str; 4] = ["own_men", "own_kings", "opp_men", "opp_kings"];
        let (mut by_material, mut by_split) = (BTreeMap::new(), BTreeMap::new());
        for tally in self.ask("tables stats", "") {
            let number = |key: &str| tally[key].as_u64().unwrap();
            let (material, counts) = (MATERIAL.map(number), COUNTS.map(number));
            by_material.insert(material, counts);
            let split = [material[0] + material[1], material[2] + material[3]];
            let (sums, longest) = by_split.entry(split).or_insert(([0; 4], 0));
            (0..4).for_each(|nth| sums[nth] += counts[nth]);
            *longest = number("longest_mtc").max(*longest);
        }
        let is_built = |own: u64, opp: u64| own + opp <= pieces && own.max(opp) <= side;
        let mut compared = 0;
        for row in data::rows("checkers/wdl_counts_by_material.tsv") {
            let number = |key: &str| row[key].parse::<u64>().unwrap();
            let material = MATERIAL.map(number);
            if is_built(material[0] + material[1], material[2] + material[3]) {
                assert_eq!(by_material[&material], COUNTS.map(number), "{material:?}");
                compared += 1;
            }
        }
        for row in data::rows("checkers/wdl_counts_by_split.tsv") {
            let number = |key: &str| row[key].parse::<u64>().unwrap();
            let split = ["own", "opponent"].map(number);
            if is_built(split[0], split[1]) {
                assert_eq!(
                    by_split[&split],
                    (COUNTS.map(number), number("longest_mtc")),
                    "{split:?}"
                );
                compared += 1;
            }
        }
        compared
    }

    /// Compares the positions of a file that have up to `pieces` pieces, `side` a side, and
    /// returns how many those are.
    fn check_values(&self, file: &str, pieces: u32, side: u32) -> usize {
        let mut rows = data::rows(file);
        rows.retain(|row| {
            let [black, white, _] = position(&row["fen"]).board().masks().map(u32::count_ones);
            black + white <= pieces && black.max(white) <= side
        });
        let fens: String = rows.iter().map(|row| format!("{}\n", row["fen"])).collect();
        let answers = self.ask("probe -", &fens);
        assert_eq!(answers.len(), rows.len());
        for (row, answer) in rows.iter().zip(answers) {
            assert_eq!(
                answer["result"],
                *row.get("result").unwrap_or_else(|| &row["value"]),
                "{row:?}"
            );
            if let Some(mtc) = row.get("mtc") {
                assert_eq!(answer["mtc"].to_string(), *mtc, "{row:?}");
            }
        }
        rows.len()
    }
}

fn position(fen: &str) -> Position {
    Position::parse(fen, &()).unwrap()
}

/// Lets the engine play both sides of a won position. Returns whether it won; if not, some phase
/// must have needed more plies than the 40-move rule gives.
fn play_out(engine: &mut Engine, tables: &Tables, start: &Position) -> bool {
    let (mut position, mut longest) = (start.clone(), 0);
    while position.outcome().is_none() {
        longest = longest.max(tables.value(position.board()).unwrap().mtc.unwrap());
        let analysis = engine.analyse(&position, &Request::new(Limits::nodes(1000)));
        position.play(analysis.best_move().unwrap()).unwrap();
    }
    let winner = position.outcome().unwrap().winner;
    assert_eq!(winner, (longest <= RULE_PLIES).then_some(start.turn()), "{start}");
    winner.is_some()
}

#[test]
fn the_built_in_tables_have_the_right_values() {
    let empty = tempfile::tempdir().unwrap();
    let folder = Folder(empty.path().to_str().unwrap().into());
    assert!(folder.check_values("checkers/endgame_values.tsv", 4, 3) > 500);
    assert!(folder.check_values("checkers/classic_positions.tsv", 4, 3) >= 4);
}

#[test]
fn five_pieces_with_three_a_side_have_the_right_counts_and_values() {
    let empty = tempfile::tempdir().unwrap();
    let folder = Folder::built(empty.path().to_str().unwrap(), "--pieces 5 --side 3");
    assert_eq!(folder.check_counts(5, 3), 65 + 8);
    assert!(folder.check_values("checkers/endgame_values.tsv", 5, 3) > 1000);
    assert!(folder.check_values("checkers/classic_positions.tsv", 5, 3) >= 7);
}

#[test]
#[ignore = "builds all 6-piece tables"]
fn six_pieces_have_the_right_counts_and_values() {
    let folder = Folder::large("--pieces 6");
    assert_eq!(folder.check_counts(6, 5), 86 + 15);
    assert_eq!(folder.check_values("checkers/endgame_values.tsv", 6, 5), 2752);
    assert_eq!(folder.check_values("checkers/classic_positions.tsv", 6, 5), 8);
}

#[test]
#[ignore = "builds the 3 v 3 tables"]
fn six_pieces_win_a_thousand_won_endings() {
    let folder = Folder::large("--pieces 6 --side 3");
    let tables = Tables::open(folder.0.as_ref(), Tables::DEFAULT_CACHE_MIB);
    let is_won = |start: &Position| tables.wdl(start.board()) == Ok(Wdl::Win);
    let slices: Vec<Slice> =
        Slice::all(6, 3).into_iter().filter(|slice| slice.pieces() == 6).collect();
    // The slowest position of each slice and side to move, and those that best play leads it to.
    let mut starts = Vec::new();
    for tally in folder.ask("tables stats", "") {
        if slices.iter().any(|slice| tally["slice"] == slice.to_string())
            && let Some(fen) = tally["longest"].as_str()
        {
            let mut board = *position(fen).board();
            for mv in tables.best_play(board).take(20) {
                starts.extend(Some(Position::new(board)).filter(is_won));
                board = board.after(mv);
            }
        }
    }
    let random = (0..).flat_map(|nth| {
        let slice = slices[nth as usize % slices.len()];
        slice.boards([derive_seed(1, nth) % slice.entries()]).map(Position::new)
    });
    let slowest = starts.len();
    starts.extend(random.filter(is_won).take(1000 - slowest));
    let mut engine = folder.engine();
    let won = starts.iter().filter(|start| play_out(&mut engine, &tables, start)).count();
    println!("won {won} of 1000, {slowest} of them from the slowest lines");
    assert!(won >= 990);
}

#[test]
#[ignore = "builds 7-piece tables"]
fn seven_pieces_win_stricklands_position() {
    let folder = Folder::large(&format!("--for {STRICKLAND}"));
    let answer = folder.ask(&format!("probe {STRICKLAND}"), "").remove(0);
    assert_eq!((&answer["result"], &answer["mtc"]), (&"win".into(), &52.into()));
    let tables = Tables::open(folder.0.as_ref(), Tables::DEFAULT_CACHE_MIB);
    assert!(play_out(&mut folder.engine(), &tables, &position(STRICKLAND)));
}

#[test]
#[ignore = "builds the 4 v 3 tables"]
fn four_against_three_has_the_classic_values() {
    let folder = Folder::large("--pieces 7 --side 4");
    assert_eq!(folder.check_values("checkers/classic_positions.tsv", 7, 4), 13);
}
