//! The cube, the pipple count and rollouts.

use std::io;

use anyhow::Result;
use serde_json::{Value, json};
use trilude_backgammon::engine::cube::CubeEquities;
use trilude_backgammon::engine::rollout::{Estimate, Ledger, Rollout, Settings};
use trilude_backgammon::race::{PIPS_PER_ROLL, outfield, woolsey};
use trilude_backgammon::{Engine, Move, Position};
use trilude_core::job::Shard;

use super::{USUAL_DEPTH, named};
use crate::api::board::call::Call;
use crate::api::board::position::Place;
use crate::page::Candidate;
use crate::{Limits, Side};

const ROLLED_PLAYS: usize = 4;
const MOST_TRIALS: u64 = 1_000_000;

fn cube_table(cube: &CubeEquities) -> Value {
    let best = if cube.is_double() { cube.doubled() } else { cube.no_double };
    let rows = [
        ("No double", Some(cube.no_double)),
        ("Double, take", Some(cube.double_take)),
        ("Double, pass", Some(cube.double_pass)),
        ("Double, beaver", cube.double_beaver),
    ];
    let row = |(label, equity): (_, Option<f32>)| {
        Some(json!({ "label": label, "equity": equity?, "best": equity? == best }))
    };
    json!({ "action": cube.action(), "rows": rows.into_iter().filter_map(row).collect::<Vec<_>>() })
}

/// The position before its throw, as the side on roll sees it.
pub(super) fn assess(engine: &Engine, call: &Call) -> Result<Value> {
    let position = &Place::<Position>::open(call)?.position;
    let assessment = engine.assess(position, &Limits::depth(USUAL_DEPTH));
    let race = (!position.board().has_contact()).then(|| {
        let men = Side::BOTH.map(|side| position.board_of(side).mover());
        let rolls = men.map(|men| outfield::rolls(engine.tables(), men).0);
        let roller = position.roller().index();
        json!({
            "pips": men.map(|men| men.pips()),
            "pipples": rolls.each_ref().map(|rolls| 100.0 * rolls.mean),
            "wastage": ([0, 1].map(|it| PIPS_PER_ROLL * rolls[it].mean - f64::from(men[it].pips()))),
            "misfit": position.board().is_bear_off().then(|| woolsey::Race::new(position.board()).misfit()).flatten(),
            "win": rolls[roller].beats(&rolls[1 - roller]),
        })
    });
    Ok(json!({
        "chances": assessment.chances.to_array(),
        "equity": assessment.equity,
        "cube": assessment.may_double.then(|| cube_table(&assessment.cube)),
        "race": race,
    }))
}

/// Rolls out the best plays or the cube decision. The result so far is news.
pub(super) fn rollout(engine: &mut Engine, call: &mut Call) -> Result<Value> {
    let position = &Place::<Position>::open(call)?.position;
    let trials = call.field::<u64>("trials")?.clamp(2, MOST_TRIALS);
    let moves = engine.moves_to_roll_out(position, ROLLED_PLAYS);
    let settings = Settings { trials, seed: 1, depth: 1, truncation: None };
    let rollout = Rollout::new(engine, position, &moves, settings);
    let result = |ledger: &Ledger| {
        let estimates = ledger.estimates();
        let row = |(&mv, estimate): (&Move, &Estimate)| {
            let chances = Some(estimate.chances.to_array());
            let candidate = Candidate::new(position, mv, estimate.equity, chances);
            (mv, Candidate { error: Some(estimate.equity_error), ..candidate })
        };
        let mut candidates = named(position, moves.iter().zip(&estimates).map(row));
        candidates.sort_by(|a, b| b.equity.total_cmp(&a.equity));
        let cube = rollout.cube_equities(&estimates).as_ref().map(cube_table);
        json!({ "trials": ledger.trials(), "candidates": candidates, "cube": cube })
    };
    let mut ledger = rollout.ledger();
    rollout.run(&mut ledger, Shard::WHOLE, |ledger| {
        (call.news)(result(ledger));
        if call.signals.is_stopped() { Err(io::Error::other("it was stopped")) } else { Ok(()) }
    })?;
    Ok(result(&ledger))
}
