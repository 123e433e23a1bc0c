//! Goes through recorded games, finds their mistakes and reports on them.

mod backgammon;
mod checkers;
mod findings;
mod format;
mod gomoku;
mod page;
mod report;
mod searched;

use findings::Findings;
pub(crate) use format::Format;
pub(crate) use page::Page;
pub(crate) use report::Totals;

use crate::{Engine, Game, Limits, Line, Outcome, Progress, Request, Signals};
use trilude_core::drawing::Drawing;
use trilude_core::game::MoveOf;
use trilude_core::record::{Record, append};

/// What a review needs of a game beyond its rules.
pub(crate) trait Reviewed: Game + PartialEq {
    type Judge: Judge<Self>;
    /// Whether a move is best shown on the position before it, not the one after.
    const SHOWS_MOVE_AHEAD: bool = false;

    /// Readies the position for a recorded move. If the move is one that loses the game by
    /// breaking the rules, gives that result.
    fn admit(&mut self, _mv: Self::Move) -> Option<Outcome> {
        None
    }

    /// Whether `mv` counts among a game's moves.
    fn is_counted(_mv: Self::Move) -> bool {
        true
    }

    /// Whether `mv` is a player's act that a list of the moves shows.
    fn is_listed(_mv: Self::Move) -> bool {
        true
    }

    /// `mv` as players quote it. `count` is how many counted moves there are up to and with it.
    fn quote(&self, mv: Self::Move, count: usize) -> String;

    fn draw(&self) -> Drawing;

    fn mark(&self, drawing: &mut Drawing, mv: Self::Move, colour: &str);
}

/// Analyses one game after another.
pub(crate) trait Judge<G: Reviewed>: Sized {
    type Engine: Engine<Game = G>;

    /// `limits` are for each position; `None` is the game's own default.
    fn new(engine: Self::Engine, limits: Option<Limits>) -> Self;

    fn judge(&mut self, review: &Review<G>) -> Findings<G::Move>;
}

/// An engine's lines, best first. Its warnings are collected.
fn search<E: Engine>(
    engine: &mut E,
    position: &E::Game,
    request: &Request<MoveOf<E>>,
    warnings: &mut Vec<String>,
) -> Vec<Line<MoveOf<E>>> {
    let analysis = engine.search(position, request, &Signals::default(), &mut |progress| {
        if let Progress::Warning(warning) = progress {
            warnings.push(warning.to_owned());
        }
    });
    analysis.lines
}

/// A game, replayed and perhaps analysed.
pub(crate) struct Review<G: Reviewed> {
    record: Record<G>,
    /// The position before each move, and the one after the last.
    positions: Vec<G>,
    /// How many counted moves lead to each position.
    counts: Vec<usize>,
    /// The end that the moves come to by the rules.
    ending: Option<Outcome>,
    findings: Option<Findings<G::Move>>,
}

impl<G: Reviewed> Review<G> {
    pub fn new(record: Record<G>) -> Self {
        let (mut positions, mut counts) = (Vec::new(), vec![0]);
        let (mut position, mut count, mut foul) = (record.start.clone(), 0, None);
        for mv in record.main.moves() {
            foul = position.admit(mv);
            positions.push(position.clone());
            let is_legal = position.play(mv).is_ok();
            debug_assert_eq!(is_legal, foul.is_none(), "readers check every move");
            count += usize::from(G::is_counted(mv));
            counts.push(count);
        }
        let ending = foul.or(position.outcome());
        positions.push(position);
        Self { record, positions, counts, ending, findings: None }
    }

    pub fn analyse(&mut self, judge: &mut G::Judge) {
        self.findings = Some(judge.judge(self));
    }

    /// What analysis has met that the user should know.
    pub fn warnings(&self) -> impl Iterator<Item = &String> {
        self.findings.iter().flat_map(|findings| &findings.warnings)
    }

    /// The stated result, or failing that the one on the board.
    fn result(&self) -> Option<Outcome> {
        self.record.result.or(self.ending)
    }

    /// The end on the board, if it is a win for someone other than the stated winner.
    fn contradiction(&self) -> Option<Outcome> {
        let stated = self.record.result?.winner;
        self.ending.filter(|ending| ending.winner.is_some() && ending.winner != stated)
    }

    fn quote(&self, step: usize) -> String {
        self.positions[step].quote(self.record.main.steps[step].mv, self.counts[step + 1])
    }

    /// The record with the findings added to all that it had. Nothing is added twice.
    pub fn annotated(&self) -> Record<G> {
        let mut record = self.record.clone();
        let Some(findings) = &self.findings else { return record };
        let problem = findings.problem.as_ref().map(|problem| self.describe_problem(problem));
        if let Some(note) = problem.filter(|note| !record.main.comment.contains(note)) {
            append(&mut record.main.comment, &note);
        }
        for mistake in &findings.mistakes {
            let note = self.describe_mistake(mistake);
            // A file keeps the note on an unlisted move with the next move that it lists.
            let listed =
                record.main.steps[mistake.step..].iter().find(|step| G::is_listed(step.mv));
            let is_noted = listed.is_some_and(|step| step.comment.contains(&note));
            let step = &mut record.main.steps[mistake.step];
            if !is_noted {
                append(&mut step.comment, &note);
            }
            if step.marks.is_empty() {
                step.marks = mistake.severity.marks().into();
            }
            let better = mistake.better.first().copied();
            if step.alternatives.iter().all(|line| line.moves().next() != better) {
                step.alternatives.push(mistake.better.iter().copied().collect());
            }
        }
        record
    }
}
