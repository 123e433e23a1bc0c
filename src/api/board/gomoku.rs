//! Gomoku on the board, with its threats and proofs.

use std::time::Duration;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use trilude_core::record::{Record, Variation};
use trilude_core::search::Budget;
use trilude_gomoku::threats::codes::*;
use trilude_gomoku::threats::{
    Chain, Depth, Donors, Kind, Prover, Sequence, Verdict, after_a_pass,
};
use trilude_gomoku::{Move, OpeningRule, Position, Rule, Rules, opening, records};

use super::call::{Call, Engines};
use super::hosted::{Hosted, side};
use super::position::Place;
use crate::page::gomoku_cells::{BLACK, POINTS};
use crate::page::{Ply, Shown, index_of};
use crate::{Error, Game, Limits, Side};

const PROVER_MIB: usize = 128;
const PROOF_TIME: Duration = Duration::from_secs(20);
/// The most moves of a proof that the page is given.
const LARGEST_PROOF: usize = 30_000;
const LISTED_CHAINS: usize = 5;
/// What the prover may spend on each chain: about a tenth of a second.
const NODES_PER_CHAIN: u64 = 200_000;

impl Hosted for Position {
    const VARIED_MOVES: usize = 6;

    fn play_limits() -> Limits {
        Limits::nodes(400_000)
    }

    fn from_cells(cells: &[u32], rules: &Rules) -> Result<Self> {
        let stone = |(point, cell): (Move, &u32)| {
            Some((point, *Side::BOTH.get(cell.checked_sub(BLACK)? as usize)?))
        };
        let stones = rules.points().zip(&cells[POINTS..]).filter_map(stone);
        Ok(Self::from_stones(rules, side(cells[0]), stones)?.free())
    }

    fn history(&self) -> Option<Vec<Move>> {
        self.record().filter(|_| self.rules().opening == OpeningRule::Free).map(Iterator::collect)
    }

    fn read_recorded(&mut self, text: &str) -> Result<Move, Error> {
        let foul = text.parse().ok().filter(|&mv| records::foul(self, mv).is_some());
        foul.map_or_else(|| self.parse_move(text), Ok)
    }

    fn label(&self, mv: Move) -> String {
        let [own, other] = [self.turn(), !self.turn()].map(|side| Self::SIDES[side.index()]);
        match (mv, mv.fifths_named()) {
            (Move::SWAP, _) => format!("Swap to {other}"),
            (Move::STAY, _) => format!("Stay {own}"),
            (Move::TWO, _) => "Add two stones".into(),
            (_, Some(1)) => "1 fifth".into(),
            (_, Some(fifths)) => format!("{fifths} fifths"),
            _ => "Pass".into(),
        }
    }

    fn embellish_view(&self, view: &mut Value) {
        view["name"] = self.opening_name().filter(|_| self.rules().rule == Rule::Renju).into();
        view["stone"] = self.next_stone().index().into();
    }

    fn for_file(record: Record<Self>) -> Record<Self> {
        opening::record::to_stones(record)
    }

    fn transfer(&self, mv: Move, other: &Self) -> Option<Move> {
        let is_same = self.turn() == other.turn()
            && self.stones().count() == other.stones().count()
            && self.stones().all(|(point, side)| other.stone(point) == Some(side));
        is_same.then_some(mv)
    }

    fn answer(_: &Engines<Self>, call: &mut Call) -> Result<Value> {
        match call.ask() {
            "threats" => threats(call),
            "prove" => prove(call),
            _ => Err(call.unknown()),
        }
    }
}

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
fn threats(call: &Call) -> Result<Value> {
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
fn prove(call: &Call) -> Result<Value> {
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
