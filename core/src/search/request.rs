//! What a search is asked to do.

use std::time::Duration;

use web_time::Instant;

/// The game clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Clock {
    pub remaining: Duration,
    /// Credited after the move.
    pub increment: Duration,
    /// Moves to make before the clock is refilled.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    /// A Fischer clock that is never refilled.
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

/// When a search must end. Every limit that is set applies; with none it runs until stopped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    /// The most that this move may take.
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Time held back from each move for the way to the referee.
    pub overhead: Duration,
    /// When the referee's watch started, if that was before the search did.
    pub started: Option<Instant>,
}

impl Limits {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    /// Whether time is being kept, so that a forced move is best played at once.
    #[doc(hidden)]
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.clock.is_some()
    }

    #[doc(hidden)]
    pub fn is_unlimited(&self) -> bool {
        !self.is_timed() && self.depth.is_none() && self.nodes.is_none()
    }
}

/// One search's limits, and what it is to report on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request<M> {
    pub limits: Limits,
    /// How many of the best moves get a score and a line of their own; `usize::MAX` for all.
    pub lines: usize,
    /// The legal moves to choose among. Empty means all of them.
    pub only: Vec<M>,
}

impl<M> Request<M> {
    /// Asks for the best of all moves.
    pub fn new(limits: Limits) -> Self {
        Self { limits, lines: 1, only: Vec::new() }
    }
}

impl<M: PartialEq> Request<M> {
    #[doc(hidden)]
    pub fn allows(&self, mv: &M) -> bool {
        self.only.is_empty() || self.only.contains(mv)
    }
}
