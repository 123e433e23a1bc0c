//! One player's matches added up: plain data.

use serde::Serialize;

use crate::Side;
use crate::review::backgammon::{
    Costs, DecisionKind, MatchReport, Mistake, PositionKind, Thresholds,
};

/// How many matches the running PR is taken over.
pub(super) const RUNNING_MATCHES: usize = 10;

/// A match, and the side that the player had in it.
pub(super) struct Played {
    /// Its place in the folder.
    pub index: usize,
    pub file: String,
    pub side: Side,
    pub report: MatchReport,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Profile {
    pub player: String,
    #[serde(flatten)]
    pub total: Costs,
    pub checker_pr: Option<f64>,
    pub cube_pr: Option<f64>,
    pub thresholds: Thresholds,
    /// The oldest is first, and those with no date are last.
    pub matches: Vec<MatchLine>,
    pub by_position: Vec<Share>,
    pub by_decision: Vec<Share>,
    /// The player's errors, the worst first.
    pub quiz: Vec<Question>,
    /// How many games were not in the cache.
    pub analysed_games: usize,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct MatchLine {
    pub file: String,
    pub date: Option<String>,
    pub opponent: String,
    /// 0 for money.
    pub length: u32,
    /// The player's is first.
    pub score: [u32; 2],
    /// `None` for a match that was not finished, and a level session.
    pub won: Option<bool>,
    pub pr: Option<f64>,
    pub checker_pr: Option<f64>,
    pub cube_pr: Option<f64>,
    pub decisions: u32,
    /// Over the last [`RUNNING_MATCHES`], up to and with this one.
    pub running_pr: Option<f64>,
    pub luck: Option<f64>,
}

/// What the decisions of one kind have cost.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Share {
    pub kind: &'static str,
    #[serde(flatten)]
    pub costs: Costs,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Question {
    pub file: String,
    /// By [`Side::index`].
    pub players: [String; 2],
    #[serde(flatten)]
    pub mistake: Mistake,
}

impl Profile {
    pub(super) fn new(player: &str, mut played: Vec<Played>, thresholds: Thresholds) -> Self {
        played.sort_by_cached_key(|one| {
            (one.report.date.is_none(), one.report.date.clone(), one.index)
        });
        let sum = |matches: &[Played], wanted: &dyn Fn(PositionKind, DecisionKind) -> bool| {
            let costs = matches
                .iter()
                .flat_map(|one| one.report.costs.iter().filter(|cost| cost.side == one.side));
            Costs::of(costs.filter(|cost| wanted(cost.position, cost.decision)), thresholds)
        };
        let line = |(index, one): (usize, &Played)| {
            let recent = &played[(index + 1).saturating_sub(RUNNING_MATCHES)..=index];
            one.line(sum(recent, &|_, _| true).pr)
        };
        let by_position = PositionKind::ALL.map(|kind| Share {
            kind: kind.name(),
            costs: sum(&played, &|other, _| other == kind),
        });
        let by_decision = DecisionKind::ALL.map(|kind| Share {
            kind: kind.name(),
            costs: sum(&played, &|_, other| other == kind),
        });
        let mut quiz: Vec<_> = played.iter().flat_map(Played::questions).collect();
        quiz.sort_by(|a, b| b.mistake.loss.total_cmp(&a.mistake.loss));
        Self {
            player: player.into(),
            total: sum(&played, &|_, _| true),
            checker_pr: sum(&played, &|_, kind| kind == DecisionKind::Play).pr,
            cube_pr: sum(&played, &|_, kind| kind != DecisionKind::Play).pr,
            thresholds,
            matches: played.iter().enumerate().map(line).collect(),
            by_position: by_position.into(),
            by_decision: by_decision.into(),
            quiz,
            analysed_games: 0,
            warnings: Vec::new(),
        }
    }
}

impl Played {
    fn line(&self, running_pr: Option<f64>) -> MatchLine {
        let MatchReport { players, length, score, date, figures, .. } = &self.report;
        let (own, other) = (self.side.index(), (!self.side).index());
        let is_decided = score[own] != score[other] && score[own].max(score[other]) >= *length;
        MatchLine {
            file: self.file.clone(),
            date: date.clone(),
            opponent: players[other].clone(),
            length: *length,
            score: [score[own], score[other]],
            won: is_decided.then_some(score[own] > score[other]),
            pr: figures.pr[own],
            checker_pr: figures.checker_pr[own],
            cube_pr: figures.cube_pr[own],
            decisions: figures.decisions[own],
            running_pr,
            luck: figures.luck[own],
        }
    }

    fn questions(&self) -> impl Iterator<Item = Question> {
        let mistakes = self.report.games.iter().flat_map(|game| &game.mistakes);
        mistakes.filter(|mistake| mistake.side == self.side.index()).map(|mistake| Question {
            file: self.file.clone(),
            players: self.report.players.clone(),
            mistake: mistake.clone(),
        })
    }
}
