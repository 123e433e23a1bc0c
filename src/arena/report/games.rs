//! An event's games, with what each engine said of its moves and the time that it took.

use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use trilude_core::record::Record;

use crate::arena::history::{History, Script};
use crate::arena::result::{GameResult, InPlay, Notes, Played};
use crate::page::{Depicted, Ending, Heading, Lead, Sheet};
use crate::review::Review;

/// A heading for the game, or for each game of a backgammon match. The first has the place `group`.
pub fn headings<G: Depicted>(result: &GameResult, group: usize) -> impl Iterator<Item = Heading> {
    result.played.iter().zip(1..).map(move |(Played { script, ending, .. }, nth)| Heading {
        label: match result.played.len() {
            1 => result.game.to_string(),
            _ => format!("{}.{nth}", result.game),
        },
        players: result.names.clone(),
        result: Heading::result(ending.result.side(), ending.points),
        about: ending.reason.clone(),
        moves: match script.moves.iter().filter(|text| G::is_throw(text)).count() {
            0 => script.moves.len(),
            throws => throws,
        },
        group,
        error: None,
    })
}

pub fn finished<G: Depicted>(result: &GameResult, nth: usize, rules: &G::Rules) -> Result<Sheet> {
    let Played { script, notes, ending, .. } = result.played.get(nth).context("no such game")?;
    let mut sheet = sheet::<G>(&result.names, script, notes, rules)?;
    let (winner, reason) = (ending.result.side().map(|side| side.index()), ending.reason.clone());
    sheet.ending = Some(Ending { winner, points: ending.points, reason });
    sheet.notes.extend(result.describe_forfeit().filter(|_| nth + 1 == result.played.len()));
    Ok(sheet)
}

pub fn in_play<G: Depicted>(game: &InPlay, rules: &G::Rules) -> Result<Value> {
    let sheet = sheet::<G>(&game.names, &game.script, &game.notes, rules)?;
    Ok(json!({ "label": game.game.to_string(), "sheet": sheet }))
}

fn sheet<G: Depicted>(
    names: &[String; 2],
    script: &Script,
    notes: &Notes,
    rules: &G::Rules,
) -> Result<Sheet> {
    let (start, moves) =
        (G::parse(&script.start, rules)?, History::<G>::replay(script, rules)?.moves);
    let (players, main) = (names.clone(), moves.into_iter().collect());
    let review =
        Review::new(Record { players, main, opening: notes.opening, ..Record::new(start) });
    let mut sheet = Sheet::new(&review);
    let said = notes.scores.iter().zip(&notes.micros).zip(&review.positions);
    for (ply, ((score, micros), position)) in sheet.plies.iter_mut().zip(said) {
        ply.notes.score = score.map(|centi| Lead::new::<G>(position.turn(), G::score(centi)));
        ply.notes.millis = micros.map(|micros| (micros as f32 / 100.0).round() / 10.0);
    }
    Ok(sheet)
}
