//! How a match was played: plain data, made from the notes in its records.

use serde::Serialize;
use trilude_backgammon::Position;
use trilude_backgammon::engine::cube::MatchEquities;
use trilude_backgammon::position::Phase;
use trilude_backgammon::records::Record;
use trilude_backgammon::records::notes::{Note, Scale, Verdict};

use super::figures::{Cost, Figures, Luck, Thresholds};
use super::kinds::{DecisionKind, PositionKind};
use crate::review::Review;
use crate::review::report::rounded;
use crate::{Game, Side};

/// A match or a money session. Pairs are by [`Side::index`].
#[derive(Clone, Debug, Serialize)]
pub(crate) struct MatchReport {
    pub players: [String; 2],
    /// 0 for money.
    pub length: u32,
    /// At the end.
    pub score: [u32; 2],
    /// As `2026-01-31`, with the time if the file has it.
    pub date: Option<String>,
    /// The program whose analysis this is; `None` if there is none.
    pub analyst: Option<String>,
    pub thresholds: Thresholds,
    #[serde(flatten)]
    pub figures: Figures,
    pub games: Vec<GameReport>,
    #[serde(skip)]
    pub costs: Vec<Cost>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct GameReport {
    /// Its number in the match, from 1.
    pub game: usize,
    /// Before the game.
    pub score: [u32; 2],
    pub winner: Option<usize>,
    pub points: u32,
    #[serde(flatten)]
    pub figures: Figures,
    /// After each decision that was analysed, and at the end.
    pub chances: Vec<Chance>,
    pub mistakes: Vec<Mistake>,
}

/// The first player's chance of winning the match, or for money the points expected of the game.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Chance {
    /// The index of a move in the record, and the throws up to and with it.
    pub step: usize,
    pub ply: usize,
    pub value: f64,
}

/// A decision that lost at least [`Thresholds::error`].
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Mistake {
    pub game: usize,
    pub step: usize,
    pub ply: usize,
    pub side: usize,
    #[serde(serialize_with = "as_xgid")]
    pub position: Position,
    pub kind: &'static str,
    pub position_kind: &'static str,
    #[serde(rename = "move")]
    pub played: String,
    pub loss: f64,
    pub blunder: bool,
    /// The best is first.
    pub candidates: Vec<Choice>,
    #[serde(skip)]
    pub note: Note,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Choice {
    #[serde(rename = "move")]
    pub text: String,
    pub equity: f64,
    pub loss: f64,
    pub level: String,
    pub chances: [f64; 5],
}

fn as_xgid<S: serde::Serializer>(position: &Position, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(position)
}

/// Gathers the games of a file into matches.
#[derive(Default)]
pub(crate) struct Matches(Vec<Record>);

impl Matches {
    /// Returns the games of the match before, if `game` starts a new one.
    pub fn add(&mut self, game: Record) -> Option<Vec<Record>> {
        let is_new = self.0.last().is_some_and(|last| !follows(last, &game));
        let ended = is_new.then(|| std::mem::take(&mut self.0));
        self.0.push(game);
        ended
    }

    /// The games of the last match.
    pub fn finish(self) -> Option<Vec<Record>> {
        Some(self.0).filter(|games| !games.is_empty())
    }
}

/// Whether two games are of one match. A game that could not be read may lie between them.
pub(crate) fn follows(last: &Record, next: &Record) -> bool {
    let (before, after) = (last.start.stakes(), next.start.stakes());
    let has_grown =
        after.score != before.score && (0..2).all(|own| after.score[own] >= before.score[own]);
    let is_unscored = after.is_money() && after.score == before.score && last.tags == next.tags;
    last.players == next.players
        && before.match_length == after.match_length
        && (has_grown || is_unscored)
}

impl MatchReport {
    /// `games` are one match, and at least one. Chances of winning it come from `table`, or else
    /// from Trilude's own.
    pub fn new(games: &[Record], thresholds: Thresholds, table: Option<&MatchEquities>) -> Self {
        let (first, last) = (&games[0], &games[games.len() - 1]);
        let (mut costs, mut luck, mut reports) = (Vec::new(), None::<Luck>, Vec::new());
        let (mut analyst, mut result) = (None, [0.0; 2]);
        for (number, game) in (1..).zip(games) {
            let mut walk = Walk { number, thresholds, table, ..Walk::default() };
            let report = walk.through(&Review::new(game.clone()));
            for (own, result) in result.iter_mut().enumerate() {
                let earlier = if game.start.stakes().is_money() { *result } else { 0.0 };
                *result = earlier + report.figures.result[own];
                if let Some(more) = walk.luck {
                    luck.get_or_insert_default().equity[own] += more.equity[own];
                    luck.get_or_insert_default().value[own] += more.value[own];
                }
            }
            costs.append(&mut walk.costs);
            analyst = analyst.or(walk.analyst);
            reports.push(report);
        }
        let stakes = last.start.stakes();
        let GameReport { winner, points, .. } = reports[reports.len() - 1];
        Self {
            players: Side::BOTH.map(|side| first.player(side).to_owned()),
            length: stakes.match_length,
            score: winner
                .map_or(stakes.score, |winner| stakes.score_after(Side::BOTH[winner], points)),
            date: date(first),
            analyst,
            thresholds,
            figures: Figures::new(&costs, luck, result, thresholds),
            games: reports,
            costs,
        }
    }
}

fn date(game: &Record) -> Option<String> {
    let day = game.tags.get("EventDate").or(game.tags.get("Date"))?.trim().replace(['.', '/'], "-");
    let time = game.tags.get("EventTime").map(|time| format!(" {}", time.trim().replace('.', ":")));
    let starts_with_year = day.get(..4)?.bytes().all(|digit| digit.is_ascii_digit());
    starts_with_year.then(|| day + &time.unwrap_or_default())
}

/// What is gathered on the way through one game.
#[derive(Default)]
struct Walk<'a> {
    number: usize,
    thresholds: Thresholds,
    table: Option<&'a MatchEquities>,
    analyst: Option<String>,
    costs: Vec<Cost>,
    luck: Option<Luck>,
    chances: Vec<Chance>,
    mistakes: Vec<Mistake>,
}

impl Walk<'_> {
    fn through(&mut self, review: &Review<Position>) -> GameReport {
        let (steps, stakes) = (&review.record.main.steps, review.record.start.stakes());
        for (index, step) in steps.iter().enumerate() {
            let (position, Some(note)) = (&review.positions[index], Note::of(step)) else {
                continue;
            };
            self.analyst.get_or_insert_with(|| note.by.clone());
            let side = position.turn();
            let scale = Scale::new(position.stakes(), side, self.table);
            if let Some(equity) = note.luck.map(f64::from) {
                let luck = self.luck.get_or_insert_default();
                luck.equity[side.index()] += equity;
                luck.value[side.index()] += equity * scale.unit();
            }
            if let Some(verdict) = note.verdict(position, step.mv) {
                let value = scale.value(verdict.candidates[verdict.chosen].equity);
                let value = both(side, value, stakes.is_money())[0];
                self.chances.push(Chance {
                    step: index,
                    ply: review.counts[index + 1],
                    value: rounded(value),
                });
                self.judge(review, index, verdict, note);
            }
        }
        let won = review.result().and_then(|result| Some((result.winner?, result.points)));
        let value = match won {
            Some((winner, points)) => Scale::worth(stakes, Side::First, winner, points, self.table),
            None if stakes.is_money() => 0.0,
            None => MatchEquities::covering(stakes, self.table).chance(stakes, Side::First),
        };
        // A game that was broken off stands as it was last valued.
        let value = self.chances.last().filter(|_| won.is_none()).map_or(value, |last| last.value);
        self.chances.push(Chance {
            step: steps.len(),
            ply: review.counts[steps.len()],
            value: rounded(value),
        });
        let result = both(Side::First, value, stakes.is_money());
        GameReport {
            game: self.number,
            score: stakes.score,
            winner: won.map(|(winner, _)| winner.index()),
            points: won.map_or(0, |(_, points)| points),
            figures: Figures::new(&self.costs, self.luck, result, self.thresholds),
            chances: std::mem::take(&mut self.chances),
            mistakes: std::mem::take(&mut self.mistakes),
        }
    }

    fn judge(&mut self, review: &Review<Position>, step: usize, verdict: Verdict, note: Note) {
        let (position, ply) = (&review.positions[step], review.counts[step + 1]);
        let Verdict { candidates, chosen, loss, counts } = verdict;
        let throws = (review.record.start.phase() == Phase::Opening).then_some(ply);
        let cost = Cost {
            side: position.turn(),
            decision: DecisionKind::of(review.record.main.steps[step].mv),
            position: PositionKind::of(position.board(), throws),
            loss: loss.into(),
            counts,
        };
        self.costs.push(cost);
        if cost.loss < self.thresholds.error {
            return;
        }
        let choices = candidates.iter().map(|candidate| Choice {
            text: candidate.text.clone(),
            equity: rounded(candidate.equity.into()),
            loss: rounded((candidates[0].equity - candidate.equity).max(0.0).into()),
            level: candidate.level.to_string(),
            chances: candidate.chances.map(|chance| rounded(chance.into())),
        });
        self.mistakes.push(Mistake {
            game: self.number,
            step,
            ply,
            side: cost.side.index(),
            position: position.clone(),
            kind: cost.decision.error_name(),
            position_kind: cost.position.name(),
            played: candidates[chosen].text.clone(),
            loss: rounded(cost.loss),
            blunder: cost.loss >= self.thresholds.blunder,
            candidates: choices.collect(),
            note,
        });
    }
}

/// What it is worth to each player that the game is worth `value` to `side`.
fn both(side: Side, value: f64, is_money: bool) -> [f64; 2] {
    let other = if is_money { 0.0 - value } else { 1.0 - value };
    Side::BOTH.map(|own| if own == side { value } else { other })
}
