//! What playing in the terminal needs to know of each game.

use crate::cli::games::{PositionOf, Variant};
use crate::cli::{backgammon, checkers, gomoku};
use crate::{Error, Game, Side};
use trilude_backgammon::notation::read_dice;
use trilude_backgammon::position::Phase;

pub trait Playable: Variant {
    /// The letters that stand for each side's pieces in a diagram.
    const PIECES: [&str; 2] = ["X", "O"];

    /// The rule flags that the text of a position does not carry.
    fn flags(&self) -> Vec<String> {
        Vec::new()
    }

    /// The position after a move or a throw.
    fn after(position: &PositionOf<Self>, text: &str) -> Result<PositionOf<Self>, Error> {
        played(position.clone(), text)
    }

    /// The game that follows a finished one in the same match.
    fn next_game(_position: &PositionOf<Self>) -> Option<PositionOf<Self>> {
        None
    }

    /// The throw that `random` selects, as [`Playable::after`] reads it.
    fn throw(_position: &PositionOf<Self>, _random: u64) -> Option<String> {
        None
    }

    fn is_throw(_text: &str) -> bool {
        false
    }

    /// How to type the dice that are due, where that is not obvious.
    fn dice_advice(_position: &PositionOf<Self>) -> Option<&'static str> {
        None
    }
}

fn played<G: Game>(mut position: G, text: &str) -> Result<G, Error> {
    position.play_text(text)?;
    Ok(position)
}

impl Playable for checkers::RuleArgs {
    const PIECES: [&str; 2] = ["bB", "wW"];
}

impl Playable for gomoku::RuleArgs {
    fn flags(&self) -> Vec<String> {
        vec![format!("--rule={}", self.rule), format!("--size={}", self.size)]
    }
}

/// In the opening throw each player has one die, X's first, and the higher one starts.
impl Playable for backgammon::RuleArgs {
    fn after(position: &PositionOf<Self>, text: &str) -> Result<PositionOf<Self>, Error> {
        let Some(dice) = read_dice(text).filter(|_| position.phase() == Phase::Opening) else {
            return played(position.clone(), text);
        };
        let starter =
            if text.starts_with(&dice.high().to_string()) { Side::First } else { Side::Second };
        played(PositionOf::<Self>::opening(position.stakes(), starter), text)
    }

    fn next_game(position: &PositionOf<Self>) -> Option<PositionOf<Self>> {
        position.next_game(Side::First).filter(|next| !next.stakes().is_money())
    }

    fn throw(position: &PositionOf<Self>, random: u64) -> Option<String> {
        let dice = position.format_move(position.throw(random)?);
        let is_os_start = position.phase() == Phase::Opening && random.leading_zeros() > 0;
        Some(if is_os_start { dice.chars().rev().collect() } else { dice })
    }

    fn is_throw(text: &str) -> bool {
        read_dice(text).is_some()
    }

    fn dice_advice(position: &PositionOf<Self>) -> Option<&'static str> {
        (position.phase() == Phase::Opening).then_some("The opening throw, X's die and then O's:")
    }
}
