//! Proves that a race is lost whatever the dice.

use crate::board::{BAR, Board, Dice, HOME, Men, OFF};
use crate::position::Position;
use trilude_core::Game;

/// Proofs look this many of the winner's throws ahead.
const MOST_THROWS: u32 = 2;
/// The most men that one throw moves.
const STEPS_PER_THROW: u32 = 4;

/// What the side to move loses even with double sixes: 1, 2 for a gammon or 3 for a backgammon.
/// `None` if some roll could still save it anything.
pub fn certain_loss(position: &Position) -> Option<u8> {
    let side = position.turn();
    let board = position.board_of(side);
    let (loss, men) = (position.worst_loss(side), board.mover());
    let steps_to_save = match loss {
        1 => sixes_to(men, OFF),
        2 => sixes_to(men, HOME) + 1,
        _ => sixes_to(men, BAR - HOME - 1),
    };
    let throws_too_few = (steps_to_save.saturating_sub(1) / STEPS_PER_THROW).min(MOST_THROWS);
    (!board.has_contact() && is_off_within(board.flip(), throws_too_few)).then_some(loss)
}

/// The sixes that bring every man to `place` or lower.
fn sixes_to(men: Men, place: u8) -> u32 {
    (place..=BAR).map(|from| u32::from(men.at(from) * (from - place).div_ceil(6))).sum()
}

/// Whether the mover of a race bears off in `throws` throws, however bad they are.
fn is_off_within(board: Board, throws: u32) -> bool {
    let can_follow = |dice| board.plays(dice).iter().any(|play| is_off_within(play.1, throws - 1));
    let may_fit = sixes_to(board.mover(), OFF) <= 2 * throws;
    board.result().is_some() || may_fit && Dice::ALL.into_iter().all(can_follow)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rules;

    #[test]
    fn only_what_no_roll_can_save_is_resigned() {
        for (men, loss) in [
            // Against two men on the ace point: four men can still get off, five cannot.
            ("-D----------------------b-", None),
            ("-E----------------------b-", Some(1)),
            // The last man needs three sixes to get home and one to bear off; then five in all.
            ("------M-----A-----A-----b-", None),
            ("------M-----------B-----b-", Some(2)),
            // A man on the three point can miss.
            ("-E--------------------aa--", None),
            // Four men can leave the winner's home in time, five cannot.
            ("------K------------D----b-", None),
            ("------J------------E----b-", Some(3)),
        ] {
            let position = Position::parse(men, &Rules::default()).unwrap();
            assert_eq!(certain_loss(&position), loss, "{men}");
        }
    }
}
