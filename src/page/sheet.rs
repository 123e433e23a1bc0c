//! A recorded game with its review, and its line in a list of games.

use serde::Serialize;
use serde_json::{Map, Value, json};
use trilude_core::record::{Record, RecordError, result_text};
use trilude_core::rules;

use super::depicted::{Cells, Depicted, Figure};
use super::ply::{Ending, Fault, Lead, Ply};
use crate::Side;
use crate::review::Review;
use crate::review::findings::{Findings, Standing};

/// The tags that the board shows, with their names in SGF.
const TAGS: [(&str, &str); 6] = [
    ("Event", "EV"),
    ("Site", "PC"),
    ("Date", "DT"),
    ("Round", "RO"),
    ("Opening", "ON"),
    ("Annotator", "AN"),
];

fn tags<G: Depicted>(record: &Record<G>) -> impl Iterator<Item = (&'static str, &str)> {
    TAGS.into_iter().filter_map(|(name, short)| {
        let value = record.tags.get(name).or_else(|| record.tags.get(short))?;
        value.contains(char::is_alphanumeric).then_some((name, value))
    })
}

#[derive(Serialize)]
pub(crate) struct Sheet {
    game: &'static str,
    rules: Map<String, Value>,
    start: String,
    cells: Cells,
    players: [String; 2],
    pub ending: Option<Ending>,
    pub tags: Vec<(&'static str, String)>,
    comment: String,
    pub plies: Vec<Ply>,
    pub notes: Vec<String>,
    reviewed: bool,
    /// How the game stands at the start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<Lead>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    figures: Vec<Figure>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    solution: Vec<Ply>,
}

impl Sheet {
    pub fn new<G: Depicted>(review: &Review<G>) -> Self {
        let Review { record, ending, .. } = review;
        let rules = rules::write::<G>(&record.start.rules_in_force());
        let mut plies = Ply::tree(&record.start, &record.main);
        plies.iter_mut().take(record.opening).for_each(|ply| ply.notes.imposed = true);
        // The board knows why a game ended, where the record only says who won.
        let shown = ending.filter(|end| review.result().is_some_and(|it| it.winner == end.winner));
        let mut sheet = Self {
            game: G::NAME,
            rules: rules.into_iter().map(|(flag, value)| (flag.into(), value.into())).collect(),
            start: record.start.to_string(),
            cells: record.start.cells(),
            players: record.players.clone(),
            ending: shown.or(review.result()).map(Ending::from),
            tags: tags(record).map(|(name, value)| (name, value.into())).collect(),
            comment: record.main.comment.clone(),
            plies,
            notes: review.summary(),
            reviewed: false,
            score: None,
            figures: Vec::new(),
            solution: Vec::new(),
        };
        if let Some(findings) = &review.findings {
            sheet.add(review, findings);
        }
        sheet.notes.extend(review.warnings().cloned());
        sheet
    }

    fn add<G: Depicted>(&mut self, review: &Review<G>, findings: &Findings<G::Move>) {
        self.reviewed = true;
        self.figures = G::figures(std::slice::from_ref(review));
        // The summary ends with each player's tally, which the figures have too.
        self.notes.truncate(self.notes.len().saturating_sub(findings.tallies.map_or(0, |_| 2)));
        let lead = |it: Standing| Lead::with_prospects(Side::First, it.score, it.prospects);
        let mut leads = findings.standings.iter().map(|standing| standing.map(lead));
        self.score = leads.next().flatten();
        self.plies.iter_mut().zip(leads).for_each(|(ply, lead)| ply.notes.score = lead);
        for mistake in &findings.mistakes {
            let position = &review.positions[mistake.step];
            self.plies[mistake.step].notes.fault = Some(Box::new(Fault {
                severity: mistake.severity.name(),
                kind: mistake.kind,
                loss: mistake.loss,
                better: Ply::line(position, &mistake.better),
                better_score: Lead::new::<G>(position.turn(), mistake.better_score),
                candidates: Vec::new(),
                position: None,
            }));
        }
        if let Some(problem) = &findings.problem {
            self.solution = Ply::line(&review.record.start, &problem.line);
        }
        G::embellish(review, self);
    }
}

/// The figures of the reviewed games of a match, whose first has the place `group` in the list.
pub(crate) fn match_report<G: Depicted>(group: usize, reviews: &[Review<G>]) -> Option<Value> {
    let first = reviews.first().filter(|first| first.findings.is_some() && reviews.len() > 1)?;
    let named = |side: Side| match first.record.players[side.index()].as_str() {
        "" => ["Black", "White"][side.index()],
        name => name,
    };
    let (players, figures) = (Side::BOTH.map(named), G::figures(reviews));
    Some(json!({ "group": group, "games": reviews.len(), "players": players, "figures": figures }))
}

/// A game's line in a list.
#[derive(Clone, Default, Serialize)]
pub(crate) struct Heading {
    pub label: String,
    pub players: [String; 2],
    pub result: String,
    pub about: String,
    pub moves: usize,
    /// The place in the list of the first game of its match.
    pub group: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl Heading {
    pub fn result(winner: Option<Side>, points: u32) -> String {
        let points = points.max(1);
        match winner {
            Some(Side::First) => format!("{points}–0"),
            Some(Side::Second) => format!("0–{points}"),
            None => "½–½".into(),
        }
    }
}

/// Makes the headings of a file's games, one after another.
pub(crate) struct Lister<G: Depicted> {
    count: usize,
    /// The last game without its moves, and its group.
    before: Option<(Record<G>, usize)>,
}

impl<G: Depicted> Default for Lister<G> {
    fn default() -> Self {
        Self { count: 0, before: None }
    }
}

impl<G: Depicted> Lister<G> {
    pub fn add(&mut self, game: Result<&Record<G>, &RecordError>) -> Heading {
        let (index, before) = (self.count, self.before.take());
        self.count += 1;
        let heading = Heading { label: self.count.to_string(), group: index, ..Heading::default() };
        let record = match game {
            Ok(record) => record,
            Err(error) => return Heading { error: Some(error.to_string()), ..heading },
        };
        let before = before.filter(|(before, _)| G::continues(before, record));
        let group = before.map_or(index, |(_, group)| group);
        let (players, result) = (record.players.clone(), record.result);
        let bare = Record { tags: record.tags.clone(), ..Record::new(record.start.clone()) };
        self.before = Some((Record { players: players.clone(), ..bare }, group));
        let about = tags(record).filter(|(name, _)| ["Event", "Date"].contains(name));
        Heading {
            players,
            result: result.map_or_else(
                || result_text(None).into(),
                |result| Heading::result(result.winner, result.points),
            ),
            about: about.map(|(_, value)| value).collect::<Vec<_>>().join(", "),
            moves: record.main.moves().filter(|&mv| G::is_counted(mv)).count(),
            group,
            ..heading
        }
    }
}
