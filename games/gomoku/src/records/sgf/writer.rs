//! Writes SGF.

use super::{GAME_TYPE, MOVES, OPENING, PLAYERS, STONES, point_name};
use crate::records::Record;
use crate::{Move, Rules};
use trilude_core::record::{Step, Tags, Variation, append};
use trilude_core::{Game, Side};

const LINE_WIDTH: usize = 80;
/// How SGF says each of the marks. A move has at most one of these properties.
const MARKS: [(&str, &str, &str); 7] = [
    ("!", "TE", "1"),
    ("*", "TE", "1"),
    ("!!", "TE", "2"),
    ("?", "BM", "1"),
    ("??", "BM", "2"),
    ("!?", "IT", ""),
    ("?!", "DO", ""),
];

/// One game and the line end after it, so that games are joined as they are.
pub fn write(record: &Record) -> String {
    let rules = record.start.rules();
    let mut page = Page { rules, ..Page::default() };
    page.text.push('(');
    page.node(&root(record));
    // A start that was reached by moves is written as those moves.
    let mut side = Side::First;
    for mv in record.start.record().into_iter().flatten() {
        page.node(&properties(&Step::new(mv), side, rules));
        side = !side;
    }
    page.steps(&record.main.steps, record.start.turn());
    page.text + ")\n"
}

fn root(record: &Record) -> Tags {
    let Rules { rule, width, height, .. } = record.start.rules();
    let mut tags = Tags::default();
    for (name, value) in [("FF", "4"), ("GM", GAME_TYPE), ("CA", "UTF-8")] {
        tags.push(name, value);
    }
    tags.push("SZ", if width == height { width.to_string() } else { format!("{width}:{height}") });
    for (name, value) in record.tags.iter() {
        if !["FF", "GM", "CA", "SZ"].contains(&name) {
            tags.push(name, value);
        }
    }
    tags.supply("AP", concat!("Trilude:", env!("CARGO_PKG_VERSION")));
    tags.supply("RU", rule.gomocup_code());
    for (name, player) in PLAYERS.into_iter().zip(&record.players) {
        if !player.is_empty() {
            tags.supply(name, player);
        }
    }
    if let Some(result) = record.result {
        tags.supply("RE", result.winner.map_or("0", |winner| ["B+", "W+"][winner.index()]));
    }
    if record.start.record().is_none() {
        if STONES.iter().all(|name| tags.get(name).is_none()) {
            for (stone, side) in record.start.stones() {
                tags.push(STONES[side.index()], point_name(stone, record.start.rules()));
            }
        }
        tags.supply("PL", MOVES[record.start.turn().index()]);
    }
    if record.opening > 0 {
        tags.set(OPENING, record.start.record().map_or(0, Iterator::count) + record.opening);
    }
    if !record.main.comment.is_empty() {
        tags.push("C", &record.main.comment);
    }
    tags
}

fn properties(step: &Step<Move>, side: Side, rules: Rules) -> Tags {
    let mut tags = Tags::default();
    tags.push(MOVES[side.index()], point_name(step.mv, rules));
    for (name, value) in step.tags.iter() {
        tags.push(name, value);
    }
    if MARKS.iter().all(|(_, name, _)| tags.get(name).is_none())
        && let Some((_, name, value)) = MARKS.iter().find(|(marks, ..)| *marks == step.marks)
    {
        tags.push(name, value);
    }
    let mut comment = if step.millis > 0 { format!("{}ms", step.millis) } else { String::new() };
    append(&mut comment, &step.comment);
    if !comment.is_empty() {
        tags.push("C", comment);
    }
    tags
}

/// Text that wraps between nodes.
#[derive(Default)]
struct Page {
    rules: Rules,
    text: String,
    line_start: usize,
}

impl Page {
    fn new_line(&mut self) {
        self.text.push('\n');
        self.line_start = self.text.len();
    }

    /// A name may stand only once in a node, with all its values after it.
    fn node(&mut self, tags: &Tags) {
        if self.text.len() - self.line_start > LINE_WIDTH {
            self.new_line();
        }
        self.text.push(';');
        let mut values: Vec<_> = tags.iter().collect();
        let mut firsts = std::collections::HashMap::new();
        for (index, (name, _)) in tags.iter().enumerate() {
            firsts.entry(name).or_insert(index);
        }
        values.sort_by_key(|(name, _)| firsts[name]);
        for property in values.chunk_by(|a, b| a.0 == b.0) {
            self.text += property[0].0;
            for (_, value) in property {
                self.text += &format!("[{}]", value.replace('\\', "\\\\").replace(']', "\\]"));
            }
        }
    }

    fn steps(&mut self, steps: &[Step<Move>], side: Side) {
        let turns = std::iter::successors(Some(side), |&side| Some(!side));
        let mut forks = Vec::new();
        for (step, side) in steps.iter().zip(turns) {
            if !step.alternatives.is_empty() {
                self.new_line();
                self.text.push('(');
                forks.push((&step.alternatives, side));
            }
            self.node(&properties(step, side, self.rules));
        }
        // The main line comes first, so the last fork's alternatives are the first to follow it.
        for (alternatives, side) in forks.into_iter().rev() {
            self.text.push(')');
            for alternative in alternatives {
                self.branch(alternative, side);
            }
        }
    }

    fn branch(&mut self, variation: &Variation<Move>, side: Side) {
        if variation.steps.is_empty() {
            return;
        }
        self.new_line();
        self.text.push('(');
        if !variation.comment.is_empty() {
            let mut tags = Tags::default();
            tags.push("C", &variation.comment);
            self.node(&tags);
        }
        self.steps(&variation.steps, side);
        self.text.push(')');
    }
}
