//! Which moves survive the opponent's threat.

use super::{Kind, Prover, Verdict};
use crate::{Move, Position};
use trilude_core::search::{Budget, Instant};
use trilude_core::with;
use trilude_core::{Game, Limits, Signals};

/// What each question gets in the first round. Each later round gives four times as much, so that
/// no hard question starves the rest.
const FIRST_ROUND_NODES: u64 = 2000;

/// The opponent's prospects, before and after each move.
pub struct Defences {
    /// What the opponent could do if it were to move.
    pub threat: Verdict,
    /// The moves after which the opponent has no such win.
    pub safe: Vec<Move>,
    /// The moves after which none was found before the limits were reached.
    pub unsettled: Vec<Move>,
    pub nodes: u64,
}

/// The same stones with the other side to move.
pub fn after_a_pass(position: &Position) -> Position {
    Position::from_stones(&position.rules(), !position.turn(), position.stones())
        .expect("the stones are those of a position")
}

impl Prover {
    /// Tries every legal move against the opponent's wins of this kind.
    pub fn defences(
        &mut self,
        position: &Position,
        kind: Kind,
        limits: &Limits,
        signals: &Signals,
    ) -> Defences {
        let started = Some(Instant::now());
        let limits = with!(*limits, started);
        let whole = Budget::new(&limits, signals, 1);
        let mut ask = |position: &Position, nodes: u64| {
            if whole.spend(0) {
                return Verdict::Unknown;
            }
            let part = Budget::new(&with!(limits, nodes = Some(nodes)), signals, 1);
            let verdict = self.solve(position, kind, &mut Self::counter(&part));
            whole.spend(part.nodes());
            verdict
        };
        let (mut threat, mut safe, mut unsettled) =
            (Verdict::Unknown, Vec::new(), position.moves());
        let mut nodes = FIRST_ROUND_NODES;
        while (threat == Verdict::Unknown || !unsettled.is_empty()) && !whole.spend(0) {
            if threat == Verdict::Unknown {
                // Without the threat the rest means little, so it gets as much as all of them.
                threat =
                    ask(&after_a_pass(position), nodes.saturating_mul(unsettled.len() as u64 + 1));
            }
            unsettled.retain(|&mv| {
                let mut after = position.clone();
                after.play(mv).expect("the move is among the legal ones");
                let verdict = ask(&after, nodes);
                safe.extend((verdict == Verdict::None).then_some(mv));
                verdict == Verdict::Unknown
            });
            nodes = nodes.saturating_mul(4);
        }
        safe.sort();
        Defences { threat, safe, unsettled, nodes: whole.nodes() }
    }
}
