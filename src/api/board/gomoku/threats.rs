//! Donors, acceptors and proofs.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use trilude_core::record::Variation;
use trilude_core::search::Budget;
use trilude_gomoku::threats::codes::*;
use trilude_gomoku::threats::{
    Chain, Depth, Donors, Kind, Prover, Sequence, Verdict, after_a_pass,
};
use trilude_gomoku::{Move, Position};

use crate::api::board::call::Call;
use crate::api::board::hosted::side;
use crate::api::board::position::Place;
use crate::page::{Ply, Shown, index_of};
use crate::{Game, Limits};

const PROVER_MIB: usize = 128;
const PROOF_TIME: Duration = Duration::from_secs(20);
/// The most moves of a proof that the page is given.
const LARGEST_PROOF: usize = 30_000;
const LISTED_CHAINS: usize = 5;
/// What the prover may spend on each chain: about a tenth of a second.
const NODES_PER_CHAIN: u64 = 200_000;

fn verdict_name(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Win(_) => "proved",
        Verdict::None => "refuted",
        Verdict::Unknown => "unsettled",
    }
}

/// The letter for one of [`Donors::code`]'s codes.
fn sign(code: u16) -> Option<char> {
    Some(match code {
        0 => return None,
        THREE | DELAY_BY_THREE => 'C',
        DILAY_BY_THREE | TWO_DILAYS => 'c',
        FOUR => 'M',
        DILAY_BY_FOUR | DELAY_BY_FOUR => 'm',
        OPEN_FOUR.. => 'D',
        _ => '*',
    })
}

/// One side's signs, and its best chains of donors, each put to the prover.
pub(super) fn threats(call: &Call) -> Result<Value> {
    let (position, side) =
        (Place::<Position>::open(call)?.position.free(), side(call.field("side")?));
    let position = &if position.turn() == side { position } else { after_a_pass(&position) };
    let donors = Donors::of(position, side, Depth::SHALLOW);
    let signed = |point: Move| {
        let mut after = position.clone();
        after.play(point).ok()?;
        let is_five = after.outcome().is_some_and(|outcome| outcome.winner.is_some());
        let sign = if is_five { 'F' } else { sign(donors.code(point))? };
        Some(json!({ "point": index_of(position, point), "sign": sign }))
    };
    let signs: Vec<_> = position.rules().points().filter_map(signed).collect();

    let mut prover = Prover::new(PROVER_MIB);
    let sequence = |Sequence { ends, shape, .. }: &Sequence| {
        let name = format!("{}–{}", ends[0], ends[1]);
        json!({ "ends": ends.map(|end| index_of(position, end)), "name": name, "shape": shape })
    };
    let chain = |chain: &Chain| {
        let kind = if chain.is_delay { Kind::Vcf } else { Kind::Vct };
        let budget = Budget::new(&Limits::nodes(NODES_PER_CHAIN), call.signals, 1);
        let first = Some(chain.moves[0]);
        let verdict = prover.solve_from(position, first, kind, &mut Prover::counter(&budget));
        json!({
            "delay": chain.is_delay,
            "moves": chain.moves.iter().map(|&mv| Shown::new(position, mv)).collect::<Vec<_>>(),
            "donors": chain.donors.iter().map(sequence).collect::<Vec<_>>(),
            "acceptor": sequence(&chain.acceptor),
            "joint": Shown::new(position, chain.acceptor.joint),
            "verdict": verdict_name(&verdict),
        })
    };
    let chains = Donors::of(position, side, Depth::FULL).chains(position);
    let chains: Vec<_> = chains.iter().take(LISTED_CHAINS).map(chain).collect();
    Ok(json!({ "signs": signs, "chains": chains }))
}

fn size(tree: &Variation<Move>) -> usize {
    tree.steps.iter().map(|step| 1 + step.alternatives.iter().map(size).sum::<usize>()).sum()
}

/// A win for the side to move, with every defence.
pub(super) fn prove(call: &Call) -> Result<Value> {
    let position = &Place::<Position>::open(call)?.position;
    ensure!(position.phase().is_none(), "the opening rule has decisions left to make");
    let kind = if call.flag("fours") { Kind::Vcf } else { Kind::Vct };
    let budget = || Budget::new(&Limits::move_time(PROOF_TIME), call.signals, 1);
    let mut prover = Prover::new(PROVER_MIB);
    let verdict = prover.solve(position, kind, &mut Prover::counter(&budget()));
    let (plies, size) = match &verdict {
        Verdict::Win(line) => match prover.proof(position, kind, &mut Prover::counter(&budget())) {
            Some(tree) if size(&tree) <= LARGEST_PROOF => {
                (Ply::tree(position, &tree), Some(size(&tree)))
            }
            _ => (Ply::line(position, line), None),
        },
        _ => (Vec::new(), None),
    };
    Ok(json!({ "verdict": verdict_name(&verdict), "plies": plies, "size": size }))
}
