//! The values of `A`, which rates plays, and of `DA`, which rates the cube.
//!
//! An evaluation starts with `E`, and a rollout with `X` or `R`. A play has its equity; the cube
//! has chances of winning the match, or equities for money.

use super::words::{read_play, write_play};
use crate::engine::eval::Chances;
use crate::position::{Action, Position};
use crate::records::notes::{Candidate, Cube, Level, Scale};
use trilude_core::Game;

/// The levels that GNU Backgammon has no name for. They are written as its 3-ply, with the name
/// at the end, where it does not look.
const NAMED: [Level; 5] =
    [Level::Roller(0), Level::Roller(1), Level::Roller(2), Level::Rollout, Level::Book];

/// A value's words, without its version.
struct Words<'a>(Vec<&'a str>);

impl<'a> Words<'a> {
    fn new(value: &'a str) -> Self {
        let mut words: Vec<_> = value.split_whitespace().take(100).collect();
        if let [_, "ver", _, ..] = words[..] {
            words.drain(1..3);
        }
        Self(words)
    }

    fn is_evaluation(&self) -> bool {
        self.0.first() == Some(&"E")
    }

    fn numbers<const N: usize>(&self, from: usize) -> Option<[f32; N]> {
        let words = self.0.get(from..)?.first_chunk::<N>()?;
        words.iter().map(|word| word.parse().ok()).collect::<Option<Vec<_>>>()?.try_into().ok()
    }

    /// The index after the first `keyword`.
    fn after(&self, keyword: &str) -> Option<usize> {
        Some(self.0.iter().position(|&word| word == keyword)? + 1)
    }

    fn named_level(&self) -> Option<Level> {
        NAMED.into_iter().find(|level| self.0.last() == Some(&level.to_string().as_str()))
    }

    fn level(&self, at: usize) -> Option<Level> {
        let plies: u8 = self.0.get(at)?.trim_end_matches('C').parse().ok()?;
        Some(self.named_level().unwrap_or(Level::Ply(plies.saturating_add(1))))
    }
}

/// `None` for a value that rates no legal play.
pub(super) fn read_candidate(position: &Position, value: &str) -> Option<Candidate> {
    let (letters, rest) = value.split_once(char::is_whitespace)?;
    let play = position.parse_move(&read_play(position.roller(), letters.as_bytes())?).ok()?;
    let words = Words::new(rest);
    let (chances, equity, level) = match words.is_evaluation() {
        true => (1, 6, words.level(7)?),
        false => (words.after("Output")?, words.after("Score")?, Level::Rollout),
    };
    let ([equity], chances) = (words.numbers(equity)?, words.numbers(chances)?);
    Some(Candidate { text: position.format_move(play), equity, chances, level })
}

pub(super) fn read_cube(position: &Position, value: &str) -> Option<Cube> {
    let words = Words::new(value);
    let (undoubled, taken, level) = if words.is_evaluation() {
        // The versions differ in what precedes the two sets of seven numbers.
        let start = words.0.len().checked_sub(14 + usize::from(words.named_level().is_some()))?;
        (start, start + 7, words.level(1).or(words.level(5))?)
    } else {
        (words.after("NoDouble")? + 1, words.after("DoubleTake")? + 1, Level::Rollout)
    };
    let scale = scale(position, None);
    let equity = |from: usize| words.numbers(from + 6).map(|[value]| scale.equity(value.into()));
    let (no_double, double_take) = (equity(undoubled)?, equity(taken)?);
    Some(Cube { no_double, double_take, chances: words.numbers(undoubled)?, level, scale: None })
}

fn scale(position: &Position, known: Option<Scale>) -> Scale {
    let stakes = position.stakes();
    match stakes.is_money() {
        true => Scale { won: 1.0, lost: -1.0 },
        false => known.unwrap_or_else(|| Scale::new(stakes, position.roller(), None)),
    }
}

pub(super) fn write_candidate(position: &Position, candidate: &Candidate) -> Option<String> {
    let Action::Play(play) = position.parse_move(&candidate.text).ok()?.0 else { return None };
    let (letters, (plies, name)) =
        (write_play(position.roller(), play), write_level(candidate.level));
    let (chances, equity) = (write_chances(candidate.chances), candidate.equity);
    Some(format!("{letters} E ver 3 {chances} {equity:.6} {plies}C 0 1 0.000000 1{name}"))
}

pub(super) fn write_cube(position: &Position, cube: Cube) -> String {
    let (plies, name) = write_level(cube.level);
    let (chances, cubeless) = (write_chances(cube.chances), Chances::from(cube.chances).equity());
    let [undoubled, taken] = [cube.no_double, cube.double_take].map(|equity| {
        format!("{chances} {cubeless:.6} {:.8}", scale(position, cube.scale).value(equity))
    });
    format!("E ver 3 {plies}C 1 0.000000 1 {undoubled} {taken}{name}")
}

fn write_chances(chances: [f32; 5]) -> String {
    chances.map(|chance| format!("{chance:.6}")).join(" ")
}

fn write_level(level: Level) -> (u8, String) {
    match level {
        Level::Ply(plies) => (plies.saturating_sub(1), String::new()),
        named => (3, format!(" {named}")),
    }
}
