//! Proofs and threats in gomoku.

use trilude_core::record::Variation;
use trilude_core::search::Budget;
use trilude_core::{Game, Limits, Signals};
use trilude_gomoku::threats::{self, Depth, Donors, Kind};
use trilude_gomoku::{Move, Position};

/// The most that a prover grows to. Past that it forgets what is cheapest to redo.
const MEMORY_MIB: usize = 256;

/// The moves that an attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attack {
    /// Victory by continuous fours.
    Vcf,
    /// Victory by continuous threats: fours and threes.
    Vct,
}

impl Attack {
    fn kind(self) -> Kind {
        match self {
            Self::Vcf => Kind::Vcf,
            Self::Vct => Kind::Vct,
        }
    }
}

/// Threats that lead to a fork if the defence does no more than block them. It is no proof.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chain {
    /// Fours alone make a delay; with threes it is a dilay.
    pub attack: Attack,
    /// The attacker's moves, the fork last.
    pub moves: Vec<Move>,
}

/// The mover's cheapest chain of donors to each fork, delays first.
pub fn chains(position: &Position) -> Vec<Chain> {
    if position.outcome().is_some() {
        return Vec::new();
    }
    let position = &position.free();
    let found = Donors::of(position, position.turn(), Depth::FULL).chains(position);
    let chain = |threats::Chain { is_delay, moves, .. }| Chain {
        attack: if is_delay { Attack::Vcf } else { Attack::Vct },
        moves,
    };
    found.into_iter().map(chain).collect()
}

/// Whether an attack wins.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It does, and this is the line against the longest defence.
    Win(Vec<Move>),
    /// It is proved not to.
    NoWin,
    /// A limit was reached first.
    Unknown,
}

impl Verdict {
    pub(crate) fn new(verdict: threats::Verdict) -> Self {
        match verdict {
            threats::Verdict::Win(line) => Self::Win(line),
            threats::Verdict::None => Self::NoWin,
            threats::Verdict::Unknown => Self::Unknown,
        }
    }
}

/// The answer of [`Prover::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    pub verdict: Verdict,
    pub nodes: u64,
}

/// The answer of [`Prover::defences`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defences {
    /// What the opponent could do if it were to move.
    pub threat: Verdict,
    /// The moves after which the opponent has no such win.
    pub safe: Vec<Move>,
    /// The moves after which none was found before a limit was reached.
    pub unsettled: Vec<Move>,
    pub nodes: u64,
}

/// Proves wins by threats, or that there are none. With a node limit its answers repeat exactly.
///
/// ```
/// use trilude::gomoku::{Attack, Position, Prover, Rules, Verdict};
/// use trilude::{Game, Limits, Signals};
///
/// let open_three = Position::parse("h8a1i8a3j8a5", &Rules::default())?;
/// let (limits, signals) = (Limits::nodes(10_000), Signals::default());
/// let solution = Prover::default().solve(&open_three, Attack::Vcf, &limits, &signals);
/// assert!(matches!(solution.verdict, Verdict::Win(line) if line.len() == 3));
/// # Ok::<(), trilude::Error>(())
/// ```
pub struct Prover(threats::Prover);

impl Default for Prover {
    fn default() -> Self {
        Self(threats::Prover::new(MEMORY_MIB))
    }
}

impl Prover {
    pub(crate) fn without_donors() -> Self {
        Self(threats::Prover::without_donors(MEMORY_MIB))
    }

    /// Whether the side to move wins by this attack.
    pub fn solve(
        &mut self,
        position: &Position,
        attack: Attack,
        limits: &Limits,
        signals: &Signals,
    ) -> Solution {
        self.0.clear();
        let budget = Budget::new(limits, signals, 1);
        let verdict =
            self.0.solve(&position.free(), attack.kind(), &mut threats::Prover::counter(&budget));
        Solution { verdict: Verdict::new(verdict), nodes: budget.nodes() }
    }

    /// Which moves survive the opponent's attack.
    pub fn defences(
        &mut self,
        position: &Position,
        attack: Attack,
        limits: &Limits,
        signals: &Signals,
    ) -> Defences {
        self.0.clear();
        let threats::Defences { threat, safe, unsettled, nodes } =
            self.0.defences(&position.free(), attack.kind(), limits, signals);
        Defences { threat: Verdict::new(threat), safe, unsettled, nodes }
    }

    /// A win with every defence. It is quick just after that position was solved.
    pub(crate) fn proof(
        &mut self,
        position: &Position,
        attack: Attack,
        limits: &Limits,
    ) -> Option<Variation<Move>> {
        let signals = Signals::default();
        let budget = Budget::new(limits, &signals, 1);
        self.0.proof(&position.free(), attack.kind(), &mut threats::Prover::counter(&budget))
    }
}
