//! Which net values a board, and what it is shown.

use super::Parts;
use super::features::ROLL_PIPS;
use super::inputs::{self, Inputs, Patterns};
use crate::board::Board;

/// A lead of so many pips, with contact, mostly means a back game or a late hit.
const LOPSIDED: i32 = 50;

/// What a net is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Contact,
    Race,
    Screen,
    /// Contact, with the side on roll far behind in the race,
    Behind,
    /// or far ahead.
    Ahead,
}

impl Role {
    /// In the order of their weights in a file.
    pub const ALL: [Self; 5] = [Self::Contact, Self::Race, Self::Screen, Self::Behind, Self::Ahead];

    /// The net that values a board whose mover is on roll.
    ///
    /// Two nets err differently, which blurs a choice between their positions. Plays of one throw
    /// leave the same pips unless they hit, so this border seldom runs between them.
    #[inline]
    pub fn of(board: Board, parts: Parts) -> Self {
        Self::with_more_lead(board, 0, parts)
    }

    /// The same if the mover led by `pips` more.
    #[inline]
    pub fn with_more_lead(board: Board, pips: i32, parts: Parts) -> Self {
        if !board.has_contact() {
            return Self::Race;
        }
        let (mine, theirs) = (board.mover().pips() as i32, board.opponent().pips() as i32);
        match theirs - mine + i32::from(ROLL_PIPS) + pips {
            lead if !parts.lopsided || lead.abs() < LOPSIDED => Self::Contact,
            ..0 => Self::Behind,
            _ => Self::Ahead,
        }
    }

    /// What this net is shown of a board whose mover is on roll.
    #[inline]
    pub fn inputs(self, board: Board, parts: Parts) -> Inputs {
        let mut inputs = Inputs::new();
        inputs::push_men(board, &mut inputs);
        self.push_features(board, parts.outlook.then(Patterns::default), &mut inputs);
        inputs
    }

    /// A net that is shown outlooks has some patterns `known` already.
    #[inline]
    pub(super) fn push_features(self, board: Board, known: Option<Patterns>, inputs: &mut Inputs) {
        match self {
            Self::Race => inputs::push_race_features(board, inputs),
            Self::Screen => {}
            _ => inputs::push_contact_features(board, known, inputs),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Position, Rules};
    use trilude_core::Game as _;

    #[test]
    fn a_back_game_has_a_net_for_each_side_on_roll_if_the_file_has_them() {
        let board = |men| Position::parse(men, &Rules::default()).unwrap().board();
        let (back_game, race) =
            (board("-c-cBCDBBB--------bbbba---"), board("-O----------o-------------"));
        let roles = |lopsided| {
            let parts = Parts { outlook: true, cube: true, lopsided };
            [Board::START, back_game, back_game.flip(), race].map(|board| Role::of(board, parts))
        };
        assert_eq!(roles(true), [Role::Contact, Role::Ahead, Role::Behind, Role::Race]);
        assert_eq!(roles(false), [Role::Contact, Role::Contact, Role::Contact, Role::Race]);
    }
}
