//! The sums that describe how a game or a match was played.

use serde::Serialize;

use super::kinds::{DecisionKind, PositionKind};
use crate::Side;
use crate::review::report::rounded;

/// The equity lost from which a decision is an error, and a blunder. A blunder is an error too.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Thresholds {
    pub error: f64,
    pub blunder: f64,
}

impl Default for Thresholds {
    fn default() -> Self {
        Self { error: 0.02, blunder: 0.08 }
    }
}

/// What one choice cost.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub side: Side,
    pub decision: DecisionKind,
    pub position: PositionKind,
    pub loss: f64,
    /// Whether it is one of the decisions over which losses are averaged.
    pub counts: bool,
}

/// What some choices cost in all.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Costs {
    pub decisions: u32,
    pub equity_lost: f64,
    /// 500 times the equity lost per decision; `None` if there was no decision.
    pub pr: Option<f64>,
    pub errors: u32,
    pub blunders: u32,
}

impl Costs {
    pub fn of<'a>(costs: impl Iterator<Item = &'a Cost>, thresholds: Thresholds) -> Self {
        let (mut decisions, mut lost, mut errors, mut blunders) = (0, 0.0, 0, 0);
        for cost in costs {
            decisions += u32::from(cost.counts);
            lost += cost.loss;
            errors += u32::from(cost.loss >= thresholds.error);
            blunders += u32::from(cost.loss >= thresholds.blunder);
        }
        let pr = (decisions > 0).then(|| rounded(500.0 * lost / f64::from(decisions)));
        Self { decisions, equity_lost: rounded(lost), pr, errors, blunders }
    }
}

/// What the dice gave each player: in equity, and in the unit of [`Figures::result`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Luck {
    pub equity: [f64; 2],
    pub value: [f64; 2],
}

/// Each is a pair, by [`Side::index`].
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Figures {
    pub pr: [Option<f64>; 2],
    pub checker_pr: [Option<f64>; 2],
    pub cube_pr: [Option<f64>; 2],
    pub decisions: [u32; 2],
    pub checker_decisions: [u32; 2],
    pub cube_decisions: [u32; 2],
    pub equity_lost: [f64; 2],
    pub errors: [u32; 2],
    pub blunders: [u32; 2],
    pub missed_doubles: [u32; 2],
    pub wrong_doubles: [u32; 2],
    pub wrong_takes: [u32; 2],
    pub wrong_passes: [u32; 2],
    /// In equity; `None` where no throw has its luck.
    pub luck: [Option<f64>; 2],
    /// The chance of winning the match at the end, or for money the points won less those lost.
    pub result: [f64; 2],
    /// The result less the player's luck, plus the opponent's.
    pub luck_adjusted: [Option<f64>; 2],
}

impl Figures {
    pub(super) fn new(
        costs: &[Cost],
        luck: Option<Luck>,
        result: [f64; 2],
        thresholds: Thresholds,
    ) -> Self {
        let sum = |wanted: &dyn Fn(DecisionKind) -> bool| {
            let is_wanted = |cost: &&Cost, side| cost.side == side && wanted(cost.decision);
            Side::BOTH.map(|side| {
                Costs::of(costs.iter().filter(|cost| is_wanted(cost, side)), thresholds)
            })
        };
        let errors = |kind| sum(&|other| other == kind).map(|costs| costs.errors);
        let all = sum(&|_| true);
        let (plays, cube) =
            (sum(&|kind| kind == DecisionKind::Play), sum(&|kind| kind != DecisionKind::Play));
        let adjusted = |own: usize| Some(result[own] - luck?.value[own] + luck?.value[1 - own]);
        Self {
            pr: all.map(|costs| costs.pr),
            checker_pr: plays.map(|costs| costs.pr),
            cube_pr: cube.map(|costs| costs.pr),
            decisions: all.map(|costs| costs.decisions),
            checker_decisions: plays.map(|costs| costs.decisions),
            cube_decisions: cube.map(|costs| costs.decisions),
            equity_lost: all.map(|costs| costs.equity_lost),
            errors: all.map(|costs| costs.errors),
            blunders: all.map(|costs| costs.blunders),
            missed_doubles: errors(DecisionKind::NoDouble),
            wrong_doubles: errors(DecisionKind::Double),
            wrong_takes: errors(DecisionKind::Take),
            wrong_passes: errors(DecisionKind::Pass),
            luck: [0, 1].map(|own| luck.map(|luck| rounded(luck.equity[own]))),
            result: result.map(rounded),
            luck_adjusted: [0, 1].map(|own| adjusted(own).map(rounded)),
        }
    }
}
