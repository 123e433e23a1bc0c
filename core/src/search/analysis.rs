//! What a search answers.

use std::fmt;
use std::time::Duration;

/// The worth of a move to the player who makes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Score {
    /// An estimate. In checkers 100 is a man.
    Centi(i32),
    /// A forced win that ends the game in this many plies.
    Win(u32),
    /// A forced loss that ends the game in this many plies.
    Loss(u32),
    /// A win by the endgame tables, with the plies to conversion where they are known.
    TableWin(Option<u32>),
    /// A loss by the endgame tables, with the plies to conversion where they are known.
    TableLoss(Option<u32>),
    /// A draw by the endgame tables.
    TableDraw,
    /// Backgammon equity, scaled so that winning the cube's present value is 1.
    Equity(f32),
}

impl Score {
    /// The score on one scale, for protocols and comparisons. Equity is in hundredths, table
    /// wins lie near 20,000 and forced wins near 30,000, the quicker the higher.
    pub fn centi(self) -> i32 {
        const UNKNOWN_DISTANCE: u32 = 1000;
        let near = |base: i32, plies: u32| base - plies.min(UNKNOWN_DISTANCE) as i32;
        match self {
            Self::Centi(centi) => centi,
            Self::Win(plies) => near(30_000, plies),
            Self::Loss(plies) => -near(30_000, plies),
            Self::TableWin(mtc) => near(20_000, mtc.unwrap_or(UNKNOWN_DISTANCE)),
            Self::TableLoss(mtc) => -near(20_000, mtc.unwrap_or(UNKNOWN_DISTANCE)),
            Self::TableDraw => 0,
            Self::Equity(equity) => (equity * 100.0).round() as i32,
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Centi(centi) => format!("{centi:+}"),
            Self::Win(plies) => format!("win in {plies}"),
            Self::Loss(plies) => format!("loss in {plies}"),
            Self::TableWin(Some(mtc)) => format!("table win, MTC {mtc}"),
            Self::TableLoss(Some(mtc)) => format!("table loss, MTC {mtc}"),
            Self::TableWin(None) => "table win".into(),
            Self::TableLoss(None) => "table loss".into(),
            Self::TableDraw => "table draw".into(),
            Self::Equity(equity) => format!("{equity:+.3}"),
        })
    }
}

/// A move, its score, and the play that is expected to follow.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Line<M> {
    pub score: Score,
    /// Starts with the move itself, so it is never empty.
    pub moves: Vec<M>,
}

impl<M> Line<M> {
    #[doc(hidden)]
    pub fn new(score: Score, moves: Vec<M>) -> Self {
        Self { score, moves }
    }
}

/// What a search has found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Analysis<M> {
    /// Best first. Empty where there is nothing to decide.
    pub lines: Vec<Line<M>>,
    /// The last depth completed.
    pub depth: u32,
    /// The longest variation looked at, in plies.
    pub selective_depth: u32,
    pub nodes: u64,
    pub elapsed: Duration,
    /// Where the answer came from, if not from search: a book or a kind of table.
    pub source: Option<&'static str>,
}

impl<M> Default for Analysis<M> {
    fn default() -> Self {
        Self {
            lines: Vec::new(),
            depth: 0,
            selective_depth: 0,
            nodes: 0,
            elapsed: Duration::ZERO,
            source: None,
        }
    }
}

impl<M: Copy> Analysis<M> {
    pub fn best_move(&self) -> Option<M> {
        self.lines.first()?.moves.first().copied()
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.elapsed.as_secs_f64().max(1e-6)) as u64
    }
}

/// News from a running search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a, M> {
    /// A depth has been completed.
    Iteration(&'a Analysis<M>),
    /// Something that the user should know, such as a damaged table.
    Warning(&'a str),
}
