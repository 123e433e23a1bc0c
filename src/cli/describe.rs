//! Positions in words.

use crate::Game;

/// How the game ended, as a sentence, if it has.
pub fn verdict<G: Game>(position: &G) -> Option<String> {
    let outcome = position.outcome()?;
    Some(match (outcome.winner.map(|side| G::SIDES[side.index()]), outcome.points) {
        (None, _) => format!("The game is drawn: {}.", outcome.reason),
        (Some(winner), 1) => format!("{winner} has won: {}.", outcome.reason),
        (Some(winner), points) => format!("{winner} has won {points} points: {}.", outcome.reason),
    })
}

/// The board, the position as text, and whose move it is or how the game ended.
pub fn picture<G: Game>(position: &G) -> String {
    let state = verdict(position)
        .unwrap_or_else(|| format!("{} to move.", G::SIDES[position.turn().index()]));
    format!("{}\n{position}\n{state}\n", position.diagram().trim_end())
}
