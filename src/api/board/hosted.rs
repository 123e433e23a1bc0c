//! What a game supplies to be played and analysed on the board.

use std::time::Duration;

use anyhow::Result;
use serde_json::Value;
use trilude_core::record::Record;

use super::call::{Call, Engines};
use crate::page::{Candidate, Depicted};
use crate::{Error, Limits, Line, Score, Side};

pub(super) trait Hosted: Depicted {
    /// For so many moves of a game, the engine chooses at random among those that are about as good.
    const VARIED_MOVES: usize = 0;
    /// The loss that makes an inaccuracy, a mistake and a blunder.
    const THRESHOLDS: [f64; 3] = [0.1, 0.2, 0.3];

    /// A search of a second or so, which repeats exactly.
    fn play_limits() -> Limits;

    /// Analysis rests after a while, unless it is to go `deep`.
    fn analysis_limits(deep: bool) -> Limits {
        if deep { Limits::default() } else { Limits::move_time(Duration::from_secs(20)) }
    }

    /// The start of a game, where chance has a say in it.
    fn begin(rules: &Self::Rules, _seed: u64) -> Self {
        Self::start(rules)
    }

    /// The position that the user has set up.
    fn from_cells(cells: &[u32], rules: &Self::Rules) -> Result<Self>;

    /// The moves that lead here from the start, where the position knows them.
    fn history(&self) -> Option<Vec<Self::Move>> {
        None
    }

    /// Reads a move as a record may have it: past a draw, or losing by a foul.
    fn read_recorded(&mut self, text: &str) -> Result<Self::Move, Error> {
        self.parse_move(text)
    }

    /// What the button says, for a move that is not made on the board.
    fn label(&self, mv: Self::Move) -> String {
        self.format_move(mv)
    }

    /// Adds to a view what only this game has.
    fn embellish_view(&self, _view: &mut Value) {}

    /// The engine's lines as rows of a table, where the game has such a table.
    fn candidates(
        &self,
        _engine: Option<&Self::Engine>,
        _lines: &[Line<Self::Move>],
    ) -> Vec<Candidate> {
        Vec::new()
    }

    /// What is given up by a move that scores `played`.
    fn loss(best: Score, played: Score) -> f64 {
        Self::prospects(best) - Self::prospects(played)
    }

    /// The points that `side` loses by resigning at this level, if the engine takes them.
    fn resignation(&self, _engine: &Self::Engine, _side: Side, _level: u32) -> Option<u32> {
        Some(1)
    }

    /// A game as files hold it.
    fn for_file(record: Record<Self>) -> Record<Self> {
        record
    }

    /// Answers a request that only this game has.
    fn answer(engines: &Engines<Self>, call: &mut Call) -> Result<Value>;
}

/// The side that a cell or a request names.
pub(super) fn side(number: u32) -> Side {
    Side::BOTH[usize::from(number > 0)]
}
