//! From the protocol's stones to the game's positions.

use anyhow::{Result, anyhow};
use trilude_protocols::gomocup::{Owner, Point, Stone};

use crate::wire::gomocup::to_move;
use crate::{Error, Game, Side};
use trilude_gomoku::{Position, Rules};

/// Plays for the side to move. A refusal names the point as the manager wrote it.
pub fn play(position: &mut Position, point: Point) -> Result<()> {
    position.play(to_move(point)?).map_err(|error| match error {
        Error::Move { reason, .. } => anyhow!("bad move {point}: {reason}"),
        other => other.into(),
    })
}

/// The position with these stones, and the engine to move.
pub fn set_up(rules: Rules, stones: &[Stone]) -> Result<Position> {
    let own = own_colour(stones);
    let place = |stone: &Stone| {
        Ok((to_move(stone.at)?, if stone.owner == Owner::Own { own } else { !own }))
    };
    Ok(Position::from_stones(&rules, own, stones.iter().map(place).collect::<Result<Vec<_>>>()?)?)
}

/// The protocol names no colours. Playing order is not promised, so the counts come first; where
/// they fit no game, the first stone is Black's.
fn own_colour(stones: &[Stone]) -> Side {
    let own = stones.iter().filter(|stone| stone.owner == Owner::Own).count();
    match (stones.len() - own).checked_sub(own) {
        Some(0) => Side::First,
        Some(1) => Side::Second,
        _ if stones[0].owner == Owner::Own => Side::First,
        _ => Side::Second,
    }
}
