//! The men on the board, the dice, and the legal plays. No cube, score or notation.

mod dice;
mod men;
mod places;
mod plays;
mod sides;
#[cfg(test)]
mod tests;

pub use dice::Dice;
pub use men::{BoardError, Men};
pub use places::{BAR, HOME, MEN, OFF, across};
pub use plays::{Play, Step};
pub use sides::Board;
