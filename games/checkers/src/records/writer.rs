//! Writes PDN 3.0.

use super::{ONLY_MOVE, ONLY_MOVE_GLYPH, OPENING_TAG, Record, TIME_COMMAND, result};
use crate::{Move, Position};
use trilude_core::record::{Step, Variation, append, one_line, result_text};
use trilude_core::{Game, Side};

const LINE_WIDTH: usize = 80;

/// One game and the blank line after it, so that games are joined as they are.
pub fn write(record: &Record) -> String {
    let mut tags = record.tags.clone();
    for (name, player) in ["Black", "White"].into_iter().zip(&record.players) {
        if !player.is_empty() {
            tags.supply(name, player);
        }
    }
    if tags.get("Result").is_none_or(|stated| matches!(stated.trim(), "" | "*" | "?")) {
        tags.set("Result", result_text(record.result));
    }
    tags.supply("GameType", "21");
    if record.start != Position::start(&()) {
        tags.supply("FEN", &record.start);
    }
    if record.opening > 0 {
        tags.set(OPENING_TAG, record.opening);
    }
    let mut page = Page::default();
    for (name, value) in tags.iter() {
        let value = one_line(value).replace('\\', "\\\\").replace('"', "\\\"");
        page.text += &format!("[{name} \"{value}\"]\n");
    }
    page.variation(&record.main, record.start.clone(), 1);
    // PDN 3.0 ends every game with `*`, but that would lose a result that the tag does not give.
    let is_tagged = tags.get("Result").and_then(result).is_some();
    page.word(if is_tagged { "*" } else { result_text(record.result) });
    page.text + "\n\n"
}

fn marks(step: &Step<Move>) -> String {
    let glyph = if step.marks.contains(ONLY_MOVE) { ONLY_MOVE_GLYPH } else { "" };
    step.marks.replace(ONLY_MOVE, "") + glyph
}

fn comment(step: &Step<Move>) -> String {
    let mut comment = String::new();
    if step.millis > 0 {
        let (minutes, seconds) = (step.millis / 60_000, f64::from(step.millis % 60_000) / 1000.0);
        comment = format!("{TIME_COMMAND}{}:{:02}:{seconds:06.3}]", minutes / 60, minutes % 60);
    }
    append(&mut comment, &step.comment);
    comment
}

/// Text that wraps between words.
#[derive(Default)]
struct Page {
    text: String,
    column: usize,
}

impl Page {
    fn word(&mut self, word: &str) {
        if self.column > 0 && !self.text.ends_with('(') {
            let fits = self.column + 1 + word.len() <= LINE_WIDTH;
            self.text.push(if fits { ' ' } else { '\n' });
            self.column = if fits { self.column + 1 } else { 0 };
        }
        self.text += word;
        self.column += word.len();
    }

    /// PDN has no escape for a brace, and readers take a `[` that starts a line for a new game.
    fn comment(&mut self, comment: &str) {
        if !comment.is_empty() {
            let lines: Vec<_> = comment.lines().map(one_line).collect();
            let text = lines.join("\n").replace('{', "(").replace('}', ")");
            self.word(&format!("{{{}}}", text.replace("\n[", "\n [")));
        }
    }

    /// `number` is that of the first move.
    fn variation(
        &mut self,
        variation: &Variation<Move>,
        mut position: Position,
        mut number: usize,
    ) {
        self.comment(&variation.comment);
        let mut is_interrupted = true;
        for step in &variation.steps {
            position.waive_draw();
            let before = position.clone();
            if position.play(step.mv).is_err() {
                return;
            }
            let label = match before.turn() {
                Side::First => format!("{number}. "),
                Side::Second if is_interrupted => format!("{number}... "),
                Side::Second => String::new(),
            };
            self.word(&format!("{label}{}{}", before.format_move(step.mv), marks(step)));
            self.comment(&comment(step));
            for alternative in &step.alternatives {
                self.word("(");
                self.variation(alternative, before.clone(), number);
                self.text.push(')');
                self.column += 1;
            }
            // A number after a mere comment is optional, and pydraughts misreads a repeated one.
            is_interrupted = !step.alternatives.is_empty();
            number += usize::from(before.turn() == Side::Second);
        }
    }
}
