//! Reads openings as people write them, one a line.

use anyhow::{Context, Result, bail};

use super::history::{History, Script};
use crate::Game;

/// The lines that say something, with their numbers. `#` starts a comment.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    // Spreadsheets quote cells and pad rows.
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '"' | ',' | ';');
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let content =
        lines.map(move |line| line.split('#').next().unwrap_or_default().trim_matches(is_padding));
    (1..).zip(content).filter(|(_, line)| !line.is_empty())
}

pub fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || matches!(c, ',' | ';'))
        .filter(|word| !word.is_empty())
}

/// Reads a file that has one opening a line.
pub fn read_lines<G: Game>(
    text: &str,
    read: impl Fn(&str) -> Result<History<G>>,
) -> Result<Vec<Script>> {
    let read =
        |(number, line)| read(line).and_then(playable).with_context(|| format!("line {number}"));
    lines(text).map(read).collect()
}

/// Reads a position, a list of moves, or `POSITION moves MOVES`.
pub fn read_line<G: Game>(line: &str, rules: &G::Rules) -> Result<History<G>> {
    let (start, moves) = match line.split_once(" moves ") {
        Some(parts) => parts,
        None if line.starts_with(|c: char| c.is_ascii_digit()) => ("startpos", line),
        None => (line, ""),
    };
    // What stands before a dot is the move's number.
    let moves = words(moves).filter_map(|word| word.rsplit('.').next()).filter(|mv| !mv.is_empty());
    History::replay(
        &Script { start: start.into(), moves: moves.map(str::to_owned).collect() },
        rules,
    )
}

pub fn playable<G: Game>(history: History<G>) -> Result<Script> {
    match history.position.outcome() {
        Some(outcome) => bail!("the game is already over ({})", outcome.reason),
        None => Ok(history.script),
    }
}
