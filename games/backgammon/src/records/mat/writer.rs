//! Writes .mat as GNU Backgammon does, which is the dialect that every program reads.

use super::syntax::{self, POINTERS, START_TAG};
use crate::board::{Board, Play};
use crate::position::{Action, Phase, Position};
use crate::records::replay::{Record, beaver_dropper};
use crate::variant::Variant;
use trilude_core::record::{Tags, one_line};
use trilude_core::{Game, Outcome, Side};

const LEFT_CELL_WIDTH: usize = 27;
/// GNU Backgammon reads lines in pieces of 1,024 bytes, and a character takes up to 4.
const COMMENT_CHARS: usize = 200;

/// Writes games in turn, and starts a new match wherever the score, length or tags do.
#[derive(Default)]
pub struct Writer {
    written: u32,
    /// The present match's length and tags.
    heading: (u32, Tags),
}

impl Writer {
    pub fn write(&mut self, record: &Record) -> String {
        let stakes = record.start.stakes();
        let heading = (stakes.match_length, record.tags.clone());
        let is_new = stakes.score == [0, 0] || heading != self.heading;
        self.written = if is_new { 1 } else { self.written + 1 };
        self.heading = heading;
        write(record, self.written)
    }
}

/// The game with this number in its match. Game 1 comes under the match's tags and length.
/// The format has no room for marks or variations.
pub fn write(record: &Record, number: u32) -> String {
    let mut sheet = Sheet::default();
    if number == 1 {
        sheet.heading(record);
    }
    let [left, right] = [Side::First, Side::Second].map(|side| {
        let name = one_line(record.player(side)).replace(':', ";");
        format!("{} : {}", name.trim(), record.start.stakes().score[side.index()])
    });
    sheet.text += &format!(" Game {number}\n {left:<30} {right}\n");
    if record.start.phase() != Phase::Opening {
        sheet.text += &format!("; [{START_TAG} \"{}\"]\n", record.start);
    }
    if number != 1 {
        sheet.comment(Side::First, &record.main.comment);
    }
    let end = sheet.moves(record);
    if let Some(result) = record.result.or(end.outcome()) {
        sheet.result(result);
    }
    sheet.text + "\n"
}

#[derive(Default)]
struct Sheet {
    text: String,
    rows: usize,
    cells: [String; 2],
    /// To follow the present row.
    comments: Vec<(Side, String)>,
}

impl Sheet {
    fn heading(&mut self, record: &Record) {
        let stakes = record.start.stakes();
        let mut tags = record.tags.clone();
        if stakes.is_money() {
            for (name, is_on) in [("Jacoby", stakes.jacoby), ("Beaver", stakes.beavers)] {
                tags.supply(name, if is_on { "On" } else { "Off" });
            }
        }
        if stakes.raccoons {
            tags.supply("Raccoon", "On");
        }
        match stakes.variant {
            Variant::Backgammon => {}
            Variant::Nackgammon => tags.set("Variation", "NackGammon"),
            Variant::Hypergammon => tags.set("Variation", "HyperGammon (3)"),
        }
        tags.supply("CubeLimit", stakes.cube_limit);
        for (name, value) in tags.iter() {
            self.text += &format!("; [{} \"{}\"]\n", one_line(name), one_line(value));
        }
        for line in wrap(&record.main.comment) {
            // A line that has the form of a tag would be read as one.
            let quote = if syntax::tag(&line).is_some() { "> " } else { "" };
            self.text += &format!("; {quote}{line}\n");
        }
        self.text += &format!("\n {} point match\n\n", stakes.match_length);
    }

    /// Returns the position after the last move.
    fn moves(&mut self, record: &Record) -> Position {
        let mut position = record.start.clone();
        for (number, step) in (1..).zip(&record.main.steps) {
            let before = position.clone();
            if position.play(step.mv).is_err() {
                break;
            }
            let (side, cube) = (before.turn(), before.stakes().cube);
            let cell = match (step.mv.0, before.dice()) {
                (Action::Play(play), Some(dice)) => {
                    format!("{dice}:{}", steps(before.board(), play))
                }
                (Action::Resign(_), Some(dice)) => format!("{dice}: ????"),
                (Action::Double, _) => format!(" Doubles => {}", 2 * cube),
                (Action::Beaver, _) => format!(" Beavers => {}", 4 * cube),
                (Action::Raccoon, _) => format!(" Raccoons => {}", 2 * cube),
                (Action::Take, _) => " Takes".into(),
                (Action::Drop, _) => " Drops".into(),
                _ => String::new(),
            };
            self.cell(side, cell, &step.comment);
            // GNU Backgammon takes a beaver as accepted, but not a raccoon.
            let goes_on =
                number < record.main.steps.len() || beaver_dropper(record, &position).is_none();
            if step.mv.0 == Action::Raccoon && goes_on {
                self.cell(!side, " Takes".into(), "");
            }
        }
        if let Some(dice) = position.dice() {
            self.cell(position.turn(), format!("{dice}: ????"), "");
        } else if let Some(dropper) = beaver_dropper(record, &position) {
            self.cell(dropper, " Drops".into(), "");
        }
        self.end_row();
        position
    }

    fn cell(&mut self, side: Side, cell: String, comment: &str) {
        if self.cells[side.index()..].iter().any(|filled| !filled.is_empty()) {
            self.end_row();
        }
        self.cells[side.index()] = cell;
        self.comments.push((side, comment.to_owned()));
    }

    fn end_row(&mut self) {
        let [left, right] = std::mem::take(&mut self.cells);
        if !left.is_empty() || !right.is_empty() {
            self.rows += 1;
            self.text += format!("{:3}) {left:<LEFT_CELL_WIDTH$} {right}", self.rows).trim_end();
            self.text.push('\n');
        }
        for (side, comment) in std::mem::take(&mut self.comments) {
            self.comment(side, &comment);
        }
    }

    fn comment(&mut self, side: Side, comment: &str) {
        for line in wrap(comment).iter().flat_map(|line| harmless(line)) {
            self.text += &format!("; {}) {} {line}\n", self.rows, POINTERS[side.index()]);
        }
    }

    fn result(&mut self, Outcome { winner, points, .. }: Outcome) {
        if let Some(winner) = winner {
            let indent = " ".repeat(winner.index() * (LEFT_CELL_WIDTH + 1));
            let plural = if points == 1 { "" } else { "s" };
            self.text += &format!("      {indent}Wins {points} point{plural}\n");
        }
    }
}

/// One step a die, with 25 for the bar and 0 for off.
fn steps(mut board: Board, play: Play) -> String {
    let mut text = String::new();
    for step in play.steps() {
        let after = board.step(step).unwrap_or(board);
        let hit = if after.opponent() == board.opponent() { "" } else { "*" };
        text += &format!(" {}/{}{hit}", step.from, step.to());
        board = after;
    }
    text
}

/// Lines of at most [`COMMENT_CHARS`], with single spaces between their words.
fn wrap(comment: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in one_line(comment).split_whitespace() {
        let characters: Vec<_> = word.chars().collect();
        for piece in characters.chunks(COMMENT_CHARS).map(String::from_iter) {
            match lines.last_mut() {
                Some(line) if line.len() + piece.len() < COMMENT_CHARS => {
                    *line += &format!(" {piece}")
                }
                _ => lines.push(piece),
            }
        }
    }
    lines
}

/// Within a game GNU Backgammon knows no comments. It takes a line with `Game ` in it for a new
/// game, and dice before a line's second colon for a move. So the line is broken there, at a
/// space if it has one, which reading puts back.
fn harmless(mut line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    while !line.is_empty() {
        let mut end = line.find("Game ").map_or(line.len(), |at| at + "Game".len());
        let mut colons = line[..end].match_indices(':').map(|(at, _)| at);
        if let (Some(first), Some(second)) = (colons.next(), colons.next())
            && matches!(line.as_bytes()[..second], [.., b'1'..=b'6', b'1'..=b'6'])
        {
            end = line[..second].rfind(' ').unwrap_or(first + 1);
        }
        pieces.push(&line[..end]);
        line = line[end..].trim_start();
    }
    pieces
}
