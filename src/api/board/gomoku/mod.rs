//! Gomoku on the board, with its opening rules.

mod library;
mod threats;

use anyhow::Result;
use serde_json::Value;
use trilude_core::record::Record;
use trilude_gomoku::{Move, OpeningRule, Position, Rule, Rules, opening, records};

use super::call::{Call, Engines};
use super::hosted::{Hosted, side};
use crate::page::gomoku_cells::{BLACK, POINTS};
use crate::{Error, Game, Limits, Side};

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

    fn answer(_: &Engines<Self>, call: &mut Call) -> Result<Value> {
        match call.ask() {
            "threats" => threats::threats(call),
            "prove" => threats::prove(call),
            "played" => library::played(call),
            _ => Err(call.unknown()),
        }
    }
}
