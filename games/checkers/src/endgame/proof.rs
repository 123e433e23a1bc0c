//! Proves the result of a position beyond the tables, by searching until every line enters them.
//!
//! Unlike the engine's search it prunes nothing on a guess, so what it finds is certain.

use std::collections::HashMap;

use super::{Miss, Tables, Wdl};
use crate::Move;
use crate::board::Board;

/// The most plies, captures aside, that a line may take to reach the tables.
const MAX_DEPTH: u8 = 60;
/// The most positions remembered, in about 200 MB.
const MAX_ENTRIES: usize = 3 << 20;
const NODES_PER_CLOCK_READING: u64 = 256;

/// What has been proved for the side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub at_least: Wdl,
    pub at_most: Wdl,
    /// Where the two agree: a line into the tables, or to the end of the game.
    pub line: Vec<Move>,
}

/// That one player gets at least a certain result.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Claim {
    for_mover: bool,
    result: Wdl,
}

impl Claim {
    fn after_move(self) -> Self {
        Self { for_mover: !self.for_mover, ..self }
    }
}

#[derive(Clone, Copy)]
enum Finding {
    /// With the claimant's move, or the defence that was the most work to beat.
    Proved(Option<Move>),
    /// Not to this depth.
    Unproved(u8),
}

struct Prover<'a> {
    tables: &'a Tables,
    give_up: &'a dyn Fn() -> bool,
    findings: HashMap<(Board, Claim), Finding>,
    nodes: u64,
    late: bool,
}

/// Searches ever deeper until the result is proved or it is told to `give_up`.
pub fn prove(tables: &Tables, board: &Board, give_up: &dyn Fn() -> bool) -> Result<Proof, Miss> {
    let mut prover = Prover { tables, give_up, findings: HashMap::new(), nodes: 0, late: false };
    // What the mover is sure of, and what its opponent is.
    let mut sure = [Wdl::Loss; 2];
    for depth in 0..=MAX_DEPTH {
        for result in [Wdl::Win, Wdl::Draw] {
            for (player, for_mover) in [(0, true), (1, false)] {
                let is_open = sure[player] < result && result <= -sure[1 - player];
                if is_open && prover.holds(board, Claim { for_mover, result }, depth)? {
                    sure[player] = result;
                }
            }
        }
    }
    let (at_least, at_most) = (sure[0], -sure[1]);
    let claim = Claim { for_mover: at_least != Wdl::Loss, result: at_least.max(-at_least) };
    let line = if at_least == at_most { prover.line(*board, claim) } else { Vec::new() };
    Ok(Proof { at_least, at_most, line })
}

impl Prover<'_> {
    fn holds(&mut self, board: &Board, claim: Claim, depth: u8) -> Result<bool, Miss> {
        self.nodes += 1;
        self.late |= self.nodes.is_multiple_of(NODES_PER_CLOCK_READING) && (self.give_up)();
        if let Some(wdl) = self.known(board)? {
            return Ok(claim.result <= if claim.for_mover { wdl } else { -wdl });
        }
        let forced = board.has_capture();
        if self.late || depth == 0 && !forced {
            return Ok(false);
        }
        match self.findings.get(&(*board, claim)) {
            Some(Finding::Proved(_)) => return Ok(true),
            Some(&Finding::Unproved(tried)) if tried >= depth => return Ok(false),
            _ => {}
        }
        let (mut holds, mut chosen, mut most_work) = (!claim.for_mover, None, 0);
        for mv in board.moves() {
            let before = self.nodes;
            holds = self.holds(&board.after(mv), claim.after_move(), depth - u8::from(!forced))?;
            if claim.for_mover || self.nodes - before > most_work {
                (chosen, most_work) = (Some(mv), self.nodes - before);
            }
            if holds == claim.for_mover {
                break;
            }
        }
        let finding = if holds { Finding::Proved(chosen) } else { Finding::Unproved(depth) };
        self.remember((*board, claim), finding);
        Ok(holds)
    }

    fn known(&self, board: &Board) -> Result<Option<Wdl>, Miss> {
        if board.piece_count() > self.tables.max_pieces() {
            return Ok((!board.can_move()).then_some(Wdl::Loss));
        }
        match self.tables.wdl(board) {
            Err(miss) if !miss.is_absence() => Err(miss),
            found => Ok(found.ok()),
        }
    }

    /// The first proof of a position stays, so that following the proofs never goes in a circle.
    fn remember(&mut self, key: (Board, Claim), finding: Finding) {
        self.late |= self.findings.len() >= MAX_ENTRIES;
        if !matches!(self.findings.get(&key), Some(Finding::Proved(_))) {
            self.findings.insert(key, finding);
        }
    }

    fn line(&self, mut board: Board, mut claim: Claim) -> Vec<Move> {
        let mut line = Vec::new();
        while let Some(&Finding::Proved(Some(mv))) = self.findings.get(&(board, claim)) {
            line.push(mv);
            (board, claim) = (board.after(mv), claim.after_move());
        }
        line
    }
}
