//! Between libraries and records.
//!
//! A record has a library's notes as SGF does: the comment; `HO` for a mark; and `LB`, with the
//! move before, for board text.

use trilude_core::record::{RecordError, Step, Tags, Variation};
use trilude_core::{Game, Side};

use super::tree::{Library, NodeId, Note, Results};
use crate::records::sgf::{named_point, point_name};
use crate::records::{RENJU_FIRST, Record, foul};
use crate::{Move, Position, Rule, Rules};

const MARK: &str = "HO";
const LABEL: &str = "LB";

impl Library {
    /// Adds a record's moves, variations and notes, and counts its result along its main line.
    pub fn add_record(&mut self, record: &Record) -> Result<(), RecordError> {
        let refuse = |reason: String| RecordError::new(record.line, reason);
        let (own, other) = (self.rules(), record.start.rules());
        if (own.width, own.height) != (other.width, other.height) {
            let (width, height) = (own.width, own.height);
            return Err(refuse(format!("its board is not the library's {width}x{height}")));
        }
        let opening = start_moves(&record.start).ok_or_else(|| {
            refuse("its set-up stones cannot have been played by turns, as in a library".into())
        })?;
        let start = opening.into_iter().try_fold(Self::ROOT, |node, mv| self.add(node, mv))?;
        let end = self.add_line(start, &record.main)?;
        self.add_labels(start, &record.tags)?;
        self.count(end, Results::of_game(record.result));
        Ok(())
    }

    /// Returns the line's last node.
    fn add_line(
        &mut self,
        mut node: NodeId,
        line: &Variation<Move>,
    ) -> Result<NodeId, RecordError> {
        self.annotate(node, note_of(&line.comment));
        let mut labels = None;
        for step in &line.steps {
            let parent = node;
            node = self.add(parent, step.mv)?;
            self.confirm(node);
            let is_marked = step.tags.get(MARK).is_some();
            self.annotate(node, Note { is_marked, ..note_of(&step.comment) });
            for alternative in &step.alternatives {
                self.add_line(parent, alternative)?;
            }
            // Labels come after the moves, whose order they must not change.
            labels.replace(&step.tags).map_or(Ok(()), |tags| self.add_labels(parent, tags))?;
        }
        labels.map_or(Ok(()), |tags| self.add_labels(node, tags))?;
        Ok(node)
    }

    fn add_labels(&mut self, parent: NodeId, tags: &Tags) -> Result<(), RecordError> {
        let values = tags.iter().filter(|&(name, _)| name == LABEL);
        for (point, text) in values.filter_map(|(_, value)| value.split_once(':')) {
            let Some(point) = named_point(point, self.rules()) else { continue };
            let is_label =
                self.children(parent).all(|child| self.mv(child) != point || self.is_label(child));
            let node = self.add(parent, point)?;
            self.annotate(node, Note { board_text: text.into(), is_label, ..Note::default() });
        }
        Ok(())
    }

    /// The whole tree as one record, whose main line is the first. Lines are cut at an illegal
    /// move, with a warning. With no `rule` it is the one that cuts least, renju before others.
    pub fn to_record(&self, rule: Option<Rule>) -> Record {
        let mut best: Option<(Vec<NodeId>, Record)> = None;
        for rule in rule.into_iter().chain(RENJU_FIRST.into_iter().filter(|_| rule.is_none())) {
            let mut record = Record::new(Position::start(&Rules { rule, ..self.rules() }));
            let mut cuts = Vec::new();
            record.main = self.line(Self::ROOT, record.start.clone(), &mut cuts);
            record.main.comment = self.note(Self::ROOT).map(Note::comment).unwrap_or_default();
            self.list_labels(Self::ROOT, &mut record.tags);
            let is_whole = cuts.is_empty();
            if best.as_ref().is_none_or(|(fewest, _)| cuts.len() < fewest.len()) {
                best = Some((cuts, record));
            }
            if is_whole {
                break;
            }
        }
        let (cuts, mut record) = best.expect("one rule at least is tried");
        if let Some(&first) = cuts.first() {
            let path: String = self.path(first).iter().map(Move::to_string).collect();
            let (count, rule) = (cuts.len(), record.start.rules().rule);
            record.warnings.push(format!(
                "Lines that are cut at a move that is illegal in {rule}: {count}, such as {path}."
            ));
        }
        record
    }

    /// All that follows `node`, at which the game stands at `position`.
    fn line(&self, node: NodeId, position: Position, cuts: &mut Vec<NodeId>) -> Variation<Move> {
        let mut line = Variation::default();
        self.extend(&mut line, node, Some(position), cuts);
        line
    }

    /// `position` is `None` after a forbidden move.
    fn extend(
        &self,
        line: &mut Variation<Move>,
        mut node: NodeId,
        mut position: Option<Position>,
        cuts: &mut Vec<NodeId>,
    ) {
        loop {
            let mut main: Option<(NodeId, Option<Position>, Step<Move>)> = None;
            for child in self.children(node).filter(|&child| !self.is_label(child)) {
                // The last child needs no copy.
                let before = if self.next_sibling(child).is_some() {
                    position.clone()
                } else {
                    position.take()
                };
                let Some(after) = before.and_then(|before| played(before, self.mv(child))) else {
                    cuts.push(child);
                    continue;
                };
                let step = self.step(child);
                match &mut main {
                    None => main = Some((child, after, step)),
                    Some((.., first)) => {
                        let mut other = Variation { comment: String::new(), steps: vec![step] };
                        self.extend(&mut other, child, after, cuts);
                        first.alternatives.push(other);
                    }
                }
            }
            let Some((child, after, step)) = main else { return line.steps.shrink_to_fit() };
            line.steps.push(step);
            (node, position) = (child, after);
        }
    }

    fn step(&self, node: NodeId) -> Step<Move> {
        let mut step = Step::new(self.mv(node));
        if let Some(note) = self.note(node) {
            step.comment = note.comment();
            if note.is_marked {
                step.tags.push(MARK, 1);
            }
        }
        self.list_labels(node, &mut step.tags);
        step
    }

    fn list_labels(&self, parent: NodeId, tags: &mut Tags) {
        for child in self.children(parent).filter(|&child| !self.mv(child).is_pass()) {
            if let Some(note) = self.note(child).filter(|note| !note.board_text.is_empty()) {
                let point = point_name(self.mv(child), self.rules());
                tags.push(LABEL, format!("{point}:{}", note.board_text));
            }
        }
    }
}

/// `None` for an illegal move, and `Some(None)` for a forbidden one, which may end a line.
fn played(mut position: Position, mv: Move) -> Option<Option<Position>> {
    match position.play(mv) {
        Ok(()) => Some(Some(position)),
        Err(_) => foul(&position, mv).map(|_| None),
    }
}

/// The moves that lead to a start. Set-up stones are placed by turns, if their numbers allow it.
fn start_moves(start: &Position) -> Option<Vec<Move>> {
    if let Some(moves) = start.record() {
        return Some(moves.collect());
    }
    let [black, white] = Side::BOTH.map(|side| {
        start.stones().filter(|&(_, owner)| owner == side).map(|(at, _)| at).collect::<Vec<_>>()
    });
    let is_white = start.turn() == Side::Second;
    (black.len() == white.len() + usize::from(is_white)).then(|| {
        (0..black.len() + white.len()).map(|ply| [&black, &white][ply % 2][ply / 2]).collect()
    })
}

/// A comment's first line is its title.
fn note_of(comment: &str) -> Note {
    let (title, body) = comment.split_once('\n').unwrap_or((comment, ""));
    Note { title: title.into(), body: body.into(), ..Note::default() }
}
